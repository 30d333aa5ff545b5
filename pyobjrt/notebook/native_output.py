"""Brings what compiled code writes to its file descriptors into the cell.

While a cell runs, descriptors 1 and 2 point at one file, and C's stdout has no buffer, so `printf`
and `NSLog` keep their order. The file is emptied into Python's `sys.stdout` before each of Python's
own writes, so `print` keeps its place among them.
"""

import codecs
import contextlib
import ctypes
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from typing import Any, TextIO

CHUNK_SIZE = 1 << 20
RELAY_SECONDS = 0.2


class Relay:
    """Feeds a stream what was written to a file."""

    def __init__(self, stream: TextIO, file: int) -> None:
        self._stream, self._file, self._position = stream, file, 0
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._lock = threading.RLock()
        self._is_open = True

    def catch_up(self, *, last: bool = False) -> None:
        with self._lock:
            end = os.fstat(self._file).st_size if self._is_open else 0
            while self._position < end and (
                data := os.pread(self._file, CHUNK_SIZE, self._position)
            ):
                self._position += len(data)
                self._stream.write(self._decode(data))
                self._stream.flush()
            self._is_open &= not last


class Diverted:
    """Stands in for `sys.stdout` or `sys.stderr`."""

    def __init__(self, stream: TextIO, relay: Relay) -> None:
        self._stream, self._relay = stream, relay

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._relay.catch_up()
        return self._stream.write(text)

    def flush(self) -> None:
        self._relay.catch_up()
        self._stream.flush()


def writes_to(stream: TextIO, descriptor: int) -> bool:
    try:
        return stream.fileno() == descriptor
    except OSError:
        return False


def unbuffer_c_output() -> None:
    library = ctypes.CDLL(None)
    stream = ctypes.c_void_p.in_dll(library, "stdout")
    library.fflush(stream)
    library.setbuf(stream, None)


@contextlib.contextmanager
def redirected(descriptor: int, file: int) -> Iterator[None]:
    original = os.dup(descriptor)
    os.dup2(file, descriptor)
    try:
        yield
    finally:
        os.dup2(original, descriptor)
        os.close(original)


@contextlib.contextmanager
def divert(name: str, descriptor: int, file: int, relay: Relay) -> Iterator[None]:
    stream = getattr(sys, name)
    setattr(sys, name, diverted := Diverted(stream, relay))
    try:
        with redirected(descriptor, file):
            yield
    finally:
        if getattr(sys, name) is diverted:
            setattr(sys, name, stream)


@contextlib.contextmanager
def relayed_at_once(catch_up: Callable[[], object]) -> Iterator[None]:
    """For native code that may run long, or hang, with no write of Python's to show its output."""
    done = threading.Event()

    def relay() -> None:
        while not done.wait(RELAY_SECONDS):
            catch_up()

    catch_up()
    thread = threading.Thread(target=relay, name="pyobjrt output", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
        catch_up()


class NativeOutput:
    """IPython's callbacks around each cell. A cell can run another, as `%%capture` does."""

    def __init__(self) -> None:
        self._running: list[contextlib.ExitStack] = []
        unbuffer_c_output()

    def begin(self, info: object = None) -> None:
        with contextlib.ExitStack() as stack:
            if not writes_to(sys.stdout, 1):  # in a terminal, it arrives by itself
                file = stack.enter_context(tempfile.TemporaryFile("ab+")).fileno()
                relay = Relay(sys.stdout, file)
                stack.callback(relay.catch_up, last=True)
                for name, descriptor in (("stdout", 1), ("stderr", 2)):
                    stack.enter_context(divert(name, descriptor, file, relay))
            self._running.append(stack.pop_all())

    def end(self, result: object = None) -> None:
        if self._running:
            self._running.pop().close()
