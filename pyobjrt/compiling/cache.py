"""The compile cache: one file per result, in a folder that only its user can enter.

An entry is renamed into place when complete, and carries a checksum, so a reader gets all of it or
nothing. The cache only saves time: where it cannot be used, results are simply not kept.
"""

import contextlib
import hashlib
import marshal
import os
import tempfile
from pathlib import Path

from pyobjrt.compiling.dependencies import Dependencies

VERSION = (
    2  # of an entry's layout. It is part of each key, so other versions' entries are not found
)
# How many files each folder keeps. Objects and images take tens of kilobytes, the others megabytes.
LIMITS = {"compiled": 4000, "headers": 64, "programs": 16}
DIGEST_SIZE = hashlib.sha256().digest_size


def private_folder(name: str) -> Path | None:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = Path(os.environ.get("PYOBJRT_CACHE") or Path(base, "pyobjrt"), name).absolute()
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.stat()
    except OSError:
        return None
    is_private = status.st_uid == os.geteuid() and not status.st_mode & 0o077
    return folder if is_private and os.access(folder, os.W_OK | os.X_OK) else None


def key_for(*facts: object) -> str:
    return hashlib.sha256(ascii([VERSION, marshal.version, facts]).encode()).hexdigest()


def checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


def fetch(key: str) -> tuple[bytes, str, Dependencies] | None:
    """A result with its warnings, unless something that it depends on has changed."""
    if folder := private_folder("compiled"):
        with contextlib.suppress(OSError):
            entry = (folder / key).read_bytes()
            if entry[:DIGEST_SIZE] == checksum(key, entry[DIGEST_SIZE:]):
                content, warnings, fields = marshal.loads(entry[DIGEST_SIZE:])
                if (dependencies := Dependencies(*fields)).are_unchanged():
                    os.utime(folder / key)
                    return content, warnings, dependencies
    return None


def store(key: str, content: bytes, warnings: str, dependencies: Dependencies) -> None:
    entry = marshal.dumps((content, warnings, tuple(dependencies)))
    keep("compiled", key, checksum(key, entry) + entry)


def keep(folder_name: str, name: str, content: bytes, mode: int = 0o600) -> Path | None:
    """Puts a whole file into one of the cache's folders."""
    if folder := private_folder(folder_name):
        with contextlib.suppress(OSError):
            evict(folder, LIMITS[folder_name])
            with tempfile.NamedTemporaryFile(dir=folder, delete=False) as partial:
                partial.write(content)
            os.chmod(partial.name, mode)
            os.replace(partial.name, folder / name)
            return folder / name
    return None


def evict(folder: Path, limit: int) -> None:
    """Drops the least recently used files, which in time include those of killed writers."""
    if len(os.listdir(folder)) >= limit:
        with contextlib.suppress(FileNotFoundError):  # another process is doing the same
            entries = [entry for entry in os.scandir(folder) if entry.is_file()]
            entries.sort(key=lambda entry: entry.stat().st_mtime)
            for entry in entries[: 1 - limit * 9 // 10]:
                os.unlink(entry)
