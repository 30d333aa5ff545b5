"""Breakpoints on built-in methods. A compiled method has a symbol, which debuggers find alone."""

from __future__ import annotations

import contextlib
import re
from typing import NamedTuple

from . import helper, layouts
from .debugger import CommandError, Debugger, Memory


class Method(NamedTuple):
    class_name: str
    selector: str
    is_class_method: bool

    def functions(self, debugger: Debugger) -> list[str]:
        """The names of those that implement it; none unless it is built in."""
        return list(helper.run(debugger, "built_in", *self))

    def is_being_called(self, memory: Memory) -> bool:
        """At the start of one of its functions, which may serve other methods too."""
        for first in (0, 1):  # a result in memory takes the first register, on x86-64
            with contextlib.suppress(CommandError):
                if layouts.text(memory, memory.argument(first + 1)) == self.selector:
                    classes = layouts.ancestry(memory, memory.argument(first))
                    return any(
                        each[:2] == (self.class_name, self.is_class_method) for each in classes
                    )
        return False


def method_named(name: str) -> Method | None:
    found = re.fullmatch(r"""\s*["']?([-+])\[(\w+)(?:\(\w*\))?\s+([\w:]+)\]["']?\s*""", name)
    return Method(found[2], found[3], found[1] == "+") if found else None
