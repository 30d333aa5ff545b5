"""Files that live in memory, where no mount option forbids running them and none is left behind."""

from __future__ import annotations

import os

TYPE_CHECKING = False  # typing and ctypes are slow to import; see repeats.py
if TYPE_CHECKING:
    from typing import BinaryIO

MFD_CLOEXEC = 1


def new_descriptor() -> int:
    if hasattr(os, "memfd_create"):  # it is missing from Pythons built for an old glibc, as conda's
        return os.memfd_create("pyobjrt", MFD_CLOEXEC)
    import ctypes

    descriptor: int = ctypes.CDLL(None, use_errno=True).memfd_create(b"pyobjrt", MFD_CLOEXEC)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor


def memory_file(content: bytes | bytearray = b"") -> BinaryIO:
    file = os.fdopen(new_descriptor(), "w+b")
    file.write(content)
    file.flush()
    return file


def map_for_good(file: BinaryIO) -> None:
    """Unlike the mmap module, this keeps no descriptor open."""
    import ctypes

    protect_read = map_shared = 1
    size, offset = ctypes.c_size_t(file.tell()), ctypes.c_long(0)
    ctypes.CDLL(None).mmap(None, size, protect_read, map_shared, file.fileno(), offset)
