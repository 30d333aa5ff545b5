"""The compile cache: one file per result, in a folder that only its user can enter.

An entry is renamed into place when complete, and carries a checksum, so a reader gets all of it or
nothing. The cache only saves time: where it cannot be used, results are simply not kept.
"""

import contextlib
import hashlib
import os
import tempfile
from pathlib import Path

MAX_ENTRIES = 1000  # tens of megabytes, for typical snippets
DIGEST_SIZE = hashlib.sha256().digest_size

# The effect of these flags shows in the command or in the preprocessed text. Any other argument
# might name a file that the compiler reads or writes behind the cache's back.
CACHEABLE_PREFIXES = ("-D", "-U", "-I", "-O", "-std=", "-W", "-fobjc-", "-fno-objc-")
CACHEABLE_FLAGS = {"-g", "-g0", "-gline-tables-only", "-w", "-pthread", "-lm"}
UNCACHEABLE_PREFIXES = ("-Wl,", "-Wa,", "-Wp,")


def is_cacheable(flag: str) -> bool:
    is_plain = flag.startswith(CACHEABLE_PREFIXES) and not flag.startswith(UNCACHEABLE_PREFIXES)
    return is_plain or flag in CACHEABLE_FLAGS


def private_folder() -> Path | None:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = Path(os.environ.get("PYOBJRT_CACHE") or Path(base, "pyobjrt"), "compiled").absolute()
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.stat()
    except OSError:
        return None
    is_private = status.st_uid == os.geteuid() and not status.st_mode & 0o077
    return folder if is_private and os.access(folder, os.W_OK | os.X_OK) else None


def checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


def fetch(key: str) -> bytes | None:
    if folder := private_folder():
        with contextlib.suppress(OSError):
            entry = (folder / key).read_bytes()
            if entry[:DIGEST_SIZE] == checksum(key, entry[DIGEST_SIZE:]):
                os.utime(folder / key)
                return entry[DIGEST_SIZE:]
    return None


def store(key: str, content: bytes) -> None:
    if folder := private_folder():
        with contextlib.suppress(OSError):
            with tempfile.NamedTemporaryFile(dir=folder, delete=False) as partial:
                partial.write(checksum(key, content) + content)
            os.replace(partial.name, folder / key)
            evict(folder)


def evict(folder: Path) -> None:
    """Drops the least recently used files, which in time include those of killed writers."""
    entries = [entry for entry in os.scandir(folder) if entry.is_file()]
    if len(entries) > MAX_ENTRIES:
        entries.sort(key=lambda entry: entry.stat().st_mtime)
        for entry in entries[: -MAX_ENTRIES * 9 // 10]:
            os.unlink(entry)
