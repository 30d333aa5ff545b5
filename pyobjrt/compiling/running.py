"""Turns this process into a program that has just been linked."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from typing import NoReturn

from pyobjrt.compiling import cache
from pyobjrt.compiling.memory_file import memory_file

SANITIZER_SYMBOLS = (b"__asan_init", b"__tsan_init", b"__msan_init", b"__ubsan_handle_")


def become(program: bytes, argv: Sequence[str], environment: Mapping[str, str]) -> NoReturn:
    """The program runs from memory, unless a sanitizer will need its file to name its functions."""
    if any(symbol in program for symbol in SANITIZER_SYMBOLS):
        path = cache.keep("programs", hashlib.sha256(program).hexdigest(), program, 0o700)
        if path and os.access(path, os.X_OK):
            os.execve(path, list(argv), environment)
    file = memory_file(program)
    os.execve(file.fileno(), list(argv), environment)
