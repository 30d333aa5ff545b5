"""Reading this process's memory in a way that a stray pointer cannot crash."""

import contextlib
import os
import sys

WORD = 8
MAX_STRING_LENGTH = 1 << 16


def read_bytes(address: int, size: int) -> bytes:
    """As many of them as can be read."""
    with (
        open("/proc/self/mem", "rb", buffering=0) as memory,
        contextlib.suppress(OSError, OverflowError),
    ):
        return os.pread(memory.fileno(), size, address)
    return b""


def read_word(address: int) -> int:
    """Zero if it cannot be read."""
    return int.from_bytes(read_bytes(address, WORD), sys.byteorder)


def c_string(address: int) -> str | None:
    text = read_bytes(address, MAX_STRING_LENGTH)
    return text.partition(b"\0")[0].decode(errors="replace") if text else None
