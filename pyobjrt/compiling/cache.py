"""The compile cache: one file per result, in a folder that only its user can enter.

An entry is renamed into place when complete, and carries a checksum, so a reader gets all of it or
nothing. The cache only saves time: where it cannot be used, results are simply not kept.

It must be cheap to import and to read from; see repeats.py.
"""

from __future__ import annotations

import hashlib
import marshal
import os

from pyobjrt.compiling.dependencies import Dependencies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

# Of an entry's layout. It is part of each key, so other versions' entries are not found.
VERSION = 3
# How many files each folder keeps. Objects and images take tens of kilobytes, the others megabytes.
LIMITS = {"compiled": 4000, "headers": 64, "programs": 16}
DIGEST_SIZE = hashlib.sha256().digest_size


def private_path(name: str) -> str | None:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    parent = os.environ.get("PYOBJRT_CACHE") or os.path.join(base, "pyobjrt")
    folder = os.path.join(parent, name)
    try:
        if not os.path.isdir(folder):
            os.makedirs(parent, mode=0o700, exist_ok=True)
            os.makedirs(folder, mode=0o700, exist_ok=True)
        status = os.stat(folder)
    except OSError:
        return None
    is_private = status.st_uid == os.geteuid() and not status.st_mode & 0o077
    return folder if is_private and os.access(folder, os.W_OK | os.X_OK) else None


def private_folder(name: str) -> Path | None:
    from pathlib import Path

    folder = private_path(name)
    return Path(folder).absolute() if folder else None


def key_for(*facts: object) -> str:
    return hashlib.sha256(ascii([VERSION, marshal.version, facts]).encode()).hexdigest()


def checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


def fetch(key: str) -> tuple[bytes, str, Dependencies] | None:
    """A result with its warnings, unless something that it depends on has changed."""
    if not (folder := private_path("compiled")):
        return None
    try:
        with open(f"{folder}/{key}", "rb") as file:
            entry = file.read()
            os.utime(file.fileno())
    except OSError:
        return None
    if entry[:DIGEST_SIZE] != checksum(key, entry[DIGEST_SIZE:]):
        return None
    content, warnings, fields = marshal.loads(entry[DIGEST_SIZE:])
    dependencies = Dependencies(*fields)
    return (content, warnings, dependencies) if dependencies.are_unchanged() else None


def store(key: str, content: bytes, warnings: str, dependencies: Dependencies) -> None:
    entry = marshal.dumps((content, warnings, dependencies.fields()))
    keep("compiled", key, checksum(key, entry) + entry)


def keep(folder_name: str, name: str, content: bytes, mode: int = 0o600) -> Path | None:
    """Puts a whole file into one of the cache's folders."""
    import contextlib

    if folder := private_folder(folder_name):
        with contextlib.suppress(OSError):
            evict(folder, LIMITS[folder_name])
            partial = folder / f"partial-{os.urandom(8).hex()}"
            partial.touch(mode, exist_ok=False)
            partial.write_bytes(content)
            partial.replace(folder / name)
            return folder / name
    return None


def evict(folder: Path, limit: int) -> None:
    """Drops the least recently used files, which in time include those of killed writers."""
    import contextlib

    # Listing a large folder takes milliseconds, so that may grow a few hundredths past its limit.
    is_due = int.from_bytes(os.urandom(2)) % (limit // 200 + 1) == 0
    if is_due and len(os.listdir(folder)) >= limit:
        with contextlib.suppress(FileNotFoundError):  # another process is doing the same
            entries = [entry for entry in os.scandir(folder) if entry.is_file()]
            entries.sort(key=lambda entry: entry.stat().st_mtime)
            for entry in entries[: 1 - limit * 9 // 10]:
                os.unlink(entry)
