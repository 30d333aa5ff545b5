"""Brings what compiled code writes to its file descriptors into the cell.

While a cell runs, descriptors 1 and 2 point at files. Those are emptied into Python's streams
before each of Python's own writes, so `print` and `printf` keep their order.
"""

import codecs
import contextlib
import ctypes
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from typing import Any, TextIO

CHUNK_SIZE = 1 << 20
flush_c_streams = ctypes.CDLL(None).fflush


class Diverted:
    """Stands in for `sys.stdout` or `sys.stderr`, and feeds it what was written to a file."""

    def __init__(self, stream: TextIO, file: int) -> None:
        self._stream, self._file, self._position = stream, file, 0
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._lock = threading.RLock()
        self._is_open = True

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def catch_up(self, *, last: bool = False) -> None:
        with self._lock:
            flush_c_streams(None)
            while self._is_open and (data := os.pread(self._file, CHUNK_SIZE, self._position)):
                self._position += len(data)
                self._stream.write(self._decode(data))
            self._is_open &= not last

    def write(self, text: str) -> int:
        self.catch_up()
        return self._stream.write(text)

    def flush(self) -> None:
        self.catch_up()
        self._stream.flush()


def writes_to(stream: TextIO, descriptor: int) -> bool:
    try:
        return stream.fileno() == descriptor
    except OSError:
        return False


@contextlib.contextmanager
def divert(name: str, descriptor: int) -> Iterator[None]:
    stream = getattr(sys, name)
    if writes_to(stream, descriptor):  # a terminal, where it arrives by itself
        yield
        flush_c_streams(None)
        return
    with tempfile.TemporaryFile("ab+") as file:
        flush_c_streams(None)
        original = os.dup(descriptor)
        os.dup2(file.fileno(), descriptor)
        diverted = Diverted(stream, file.fileno())
        setattr(sys, name, diverted)
        try:
            yield
        finally:
            flush_c_streams(None)
            os.dup2(original, descriptor)
            os.close(original)
            if getattr(sys, name) is diverted:
                setattr(sys, name, stream)
            diverted.catch_up(last=True)


class NativeOutput:
    """IPython's callbacks around each cell. A cell can run another, as `%%capture` does."""

    def __init__(self) -> None:
        self._running: list[contextlib.ExitStack] = []

    def begin(self, info: object = None) -> None:
        with contextlib.ExitStack() as stack:
            stack.enter_context(divert("stdout", 1))
            stack.enter_context(divert("stderr", 2))
            self._running.append(stack.pop_all())

    def end(self, result: object = None) -> None:
        if self._running:
            self._running.pop().close()
