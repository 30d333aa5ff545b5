"""The `%%swift` cell magic."""

import shlex
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from pyobjrt.compiling.process import scratch_folder
from pyobjrt.notebook.program import run_child
from pyobjrt.notebook.tracebacks import short_tracebacks
from pyobjrt.swift.diagrams import Picture
from pyobjrt.swift.pointers import name_targets
from pyobjrt.swift.stages import stage
from pyobjrt.swift.toolchain import CELL_FILE, Toolchain

STAGES = {"--ast": "--ast", "--sil": "--sil", "--ir": "--ir"}
STAGES |= {"-dump-ast": "--ast", "-emit-silgen": "--sil", "-emit-sil": "--sil", "-emit-ir": "--ir"}


class SwiftMagic:
    """Compiles the cell with swiftc and runs it: %%swift [--ast] [--sil] [--ir] [compiler flags]

    Each cell is a program of its own. `show(value)` and `show(Type.self)` draw what is in memory.

    --ast  also show the syntax tree
    --sil  also show the SIL, raw and optimized
    --ir   also show the LLVM IR
    """

    def __init__(self, display: Callable[[object], None]) -> None:
        self._display = display

    @cached_property
    def _toolchain(self) -> Toolchain:
        return Toolchain()

    def __call__(self, line: str, cell: str) -> None:
        words = shlex.split(line)
        stages = dict.fromkeys(STAGES[word] for word in words if word in STAGES)
        flags = [word for word in words if word not in STAGES]
        with short_tracebacks(), scratch_folder() as folder:
            source = folder / CELL_FILE
            # An editor counts the line that says %%swift.
            source.write_text("\n" + cell.replace("\r\n", "\n"), encoding="utf-8")
            for option in stages:
                self._display(stage(option, self._toolchain, source, flags))
            if not (stages and "-enable-objc-interop" in flags):  # that could not be linked
                self._run(source, flags)

    def _run(self, source: Path, flags: list[str]) -> None:
        program = source.with_name("cell")
        sys.stderr.write(self._toolchain.build(source, program, flags))

        def show(facts: dict[str, Any]) -> None:
            name_targets(facts, program, self._toolchain)
            self._display(Picture(facts))

        # Unbuffered, what was printed before a trap is not lost.
        run_child(["stdbuf", "-o0", str(program)], {"SWIFT_BACKTRACE": "enable=no"}, show)
