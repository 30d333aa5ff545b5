"""The files that a process has mapped, from /proc."""

import contextlib
import functools
import os
from pathlib import Path


@functools.cache
def mappings_of(process: int | str) -> list[tuple[range, str, str]]:
    """The addresses, inode and path of each private mapping, as those of an image are."""
    rows = (line.split(None, 5) for line in Path(f"/proc/{process}/maps").read_bytes().splitlines())
    return [
        (range(*(int(end, 16) for end in row[0].split(b"-"))), row[4].decode(), os.fsdecode(row[5]))
        for row in rows
        if len(row) == 6 and row[1].endswith(b"p")
    ]


@functools.cache
def content_of(process: int | str, inode: str, path: str) -> bytes:
    """An image that pyobjrt loaded has no path, but the process may have it open."""
    for file in [Path(path), *Path(f"/proc/{process}/fd").iterdir()]:
        with contextlib.suppress(OSError):
            if file.is_file() and (str(file) == path or str(file.stat().st_ino) == inode):
                return file.read_bytes()
    return b""


def file_at(process: int | str, address: int) -> tuple[bytes, int]:
    """The content of the image at an address, if it can be had, and the address in it."""
    mappings = mappings_of(process)
    file = next((rest for addresses, *rest in mappings if address in addresses), None)
    if file is None:
        return b"", 0
    base = min(addresses.start for addresses, *rest in mappings if rest == file)
    return content_of(process, *file), address - base
