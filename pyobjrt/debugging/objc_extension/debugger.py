"""What the shared commands need of a debugger."""

from __future__ import annotations

import re
from typing import Iterator, NamedTuple, Protocol

ARGUMENT_REGISTERS = {
    "x86_64": ("rdi", "rsi", "rdx", "rcx", "r8", "r9"),
    "aarch64": ("x0", "x1", "x2", "x3", "x4", "x5"),
}
CATCH_FUNCTION = "__cxa_begin_catch"  # Objective-C's and C++'s handlers both start with it


def quoted(path: str) -> str:
    """As one argument of a command, in either debugger."""
    return '"' + re.sub(r'["\\`]', r"\\\g<0>", path) + '"'


class CommandError(Exception):
    """Its message is all that the user needs to see."""


class Value(NamedTuple):
    kind: str  # pointer, number, or other
    number: int | float
    text: str  # as it is shown if it turns out to be no object


class Place(NamedTuple):
    """Where a frame is. Inlined calls are no frames of their own."""

    pc: int
    frame: int  # the stack pointer at the call, so a callee's is lower
    image: str
    function: str
    is_stub: bool  # on the way to another image
    line: tuple[str, int] | None
    starts_line: bool
    inlined: str  # the function whose line that is, if it is inlined in this one
    prologue: range


class Memory(Protocol):
    def read(self, address: int, size: int) -> bytes: ...

    def symbol(self, name: str) -> int:
        """The address of one of our libraries' symbols, or zero."""

    def argument(self, index: int) -> int:
        """What the register for that argument of a call holds."""


class Debugger(Memory, Protocol):
    """It is about the selected thread. Any method may raise CommandError."""

    def process_number(self) -> int: ...

    def write(self, address: int, content: bytes) -> None: ...

    def call(self, function: int, *, alone: bool) -> int:
        """Calls a function without arguments, passing any breakpoint, and undoes it if it crashes.
        With `alone`, no other thread runs meanwhile."""

    def evaluate(self, expression: str) -> Value:
        """Of C, in the selected frame."""

    def pointer_variables(self) -> Iterator[tuple[str, int, int]]:
        """The name, value and address of each in the selected frame. The address may be zero."""

    def add_symbols(self, path: str, base: int) -> None: ...

    def has_symbols_at(self, address: int) -> bool: ...

    def stack(self) -> Iterator[Place]: ...

    def step_instruction(self) -> bool:
        """This and the next print nothing. They return False if something else stopped them."""

    def run_to_caller(self) -> bool:
        """Or to where an exception that leaves this frame is caught."""

    def show_stop(self, *, with_frame: bool) -> bool:
        """Returns False if the last move was stopped by something else, and says by what."""

    def break_on(self, name: str) -> None:
        """On a function, or on a method of any kind."""
