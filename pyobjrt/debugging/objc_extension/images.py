"""The symbols of the images that Python loaded before the debugger was attached.

Such an image has no file to open. But pyobjrt's loader keeps the whole of each one mapped, shared
and read-only, beside the parts that run.
"""

from __future__ import annotations

import functools
import os
import tempfile
from pathlib import Path

from .debugger import Debugger


@functools.lru_cache(maxsize=None)
def folder() -> tempfile.TemporaryDirectory[str]:
    """It lasts as long as the debugger does."""
    return tempfile.TemporaryDirectory(prefix="pyobjrt-")


def add_earlier_images(debugger: Debugger) -> int:
    """Returns how many there were."""
    process = debugger.process_number()
    parts: dict[str, dict[str, tuple[int, int]]] = {}  # by inode, the first of each protection
    for line in Path(f"/proc/{process}/maps").read_text(errors="replace").splitlines():
        addresses, protection, _, _, inode, *path = line.split()
        if path[:1] == ["/memfd:pyobjrt"]:
            start, end = (int(each, 16) for each in addresses.split("-"))
            parts.setdefault(inode, {}).setdefault(protection, (start, end))
    count = 0
    for inode, found in parts.items():
        whole, code = found.pop("r--s", None), found.get("r-xp")
        file = Path(folder().name, f"image-{process}-{inode}.so")
        if whole and code and not file.exists() and not debugger.has_symbols_at(sum(code) // 2):
            file.write_bytes(debugger.read(whole[0], whole[1] - whole[0]))
            debugger.add_symbols(os.fspath(file), min(found.values())[0])
            count += 1
    return count
