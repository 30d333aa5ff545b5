"""The `%%objc` cell magic."""

import contextlib
import ctypes
import linecache
import os
import shlex
import sys
from collections.abc import Callable, MutableMapping
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from pyobjrt import _loading, _testing, compiling
from pyobjrt.compiling.driver import Job
from pyobjrt.compiling.running import DEBUG_SWITCHES, switch_environment
from pyobjrt.compiling.snippets import advice
from pyobjrt.compiling.snippets.snippet import RESULT
from pyobjrt.errors import CompileError
from pyobjrt.exploring.command import explore_and_report
from pyobjrt.exploring.options import FOR_PROGRAM
from pyobjrt.notebook import crashes, native_output, showing
from pyobjrt.notebook.lowered import describe_lowering, rewritten
from pyobjrt.notebook.program import build_whole_program, run_program
from pyobjrt.notebook.stepped import SteppedCell
from pyobjrt.notebook.tracebacks import short_tracebacks
from pyobjrt.notebook.traced import Watch, traced
from pyobjrt.notebook.units import CELL_NAME, ENTRY, Unit
from pyobjrt.notebook.variables import TABLE, Variables, read_table
from pyobjrt.notebook.workspace import Workspace
from pyobjrt.stepping.command import refuse_with_step
from pyobjrt.stepping.instrumenting import FLAGS as STEP_FLAGS

OPTIONS = {"--no-arc", "--cxx", "--lowered", "-rewrite-objc", "--child", "--no-zombies"}
OPTIONS |= {f"--{name}" for name in [*DEBUG_SWITCHES, "explore", "step"]}


def address_in(image: compiling.Image, symbol: str) -> int:
    return ctypes.cast(image.library[symbol], ctypes.c_void_p).value or 0


class ObjCMagic:
    """Compiles and runs the cell as Objective-C: %%objc [options] [compiler flags]

    It may mix definitions, statements and bare methods. Its classes, protocols and variables become
    Python names, and later cells can use what it declares. A last expression is displayed.
    Foundation and the runtime's headers are imported already.

    --no-arc       manual retain and release
    --cxx          Objective-C++
    --lowered      also show the runtime calls that the compiler made of each line
    -rewrite-objc  also show the C++ that clang rewrites it to
    --step         show a page that goes through it line by line
    --trace        also show what the runtime did
    --no-zombies   free the objects that die, so that a message to one is not caught
    --child        run it in a child process, as a cell with a `main` function is
    --leaks        the same, and report what it has leaked
    --explore      the same, under many schedules, looking for races and deadlocks
    """

    def __init__(self, namespace: MutableMapping[str, Any], display: Callable[..., None]) -> None:
        """`display` is IPython's function of that name."""
        self._namespace, self._display = namespace, display
        self.workspace, self.variables = Workspace(), Variables(namespace)

    def __call__(self, line: str, cell: str, first_line: int = 2) -> Any:
        """An editor counts the line that says %%objc, so the cell begins on the second."""
        with short_tracebacks():
            return self._run(shlex.split(line), cell.replace("\r\n", "\n"), first_line)

    def _run(self, words: list[str], cell: str, first_line: int) -> Any:
        options = OPTIONS.intersection(words)
        flags = ["-g", *(word for word in words if word not in options)]
        if "--step" in options:
            refuse_with_step(options)
            flags += STEP_FLAGS
        arc, cxx = "--no-arc" not in options, "--cxx" in options
        unit = self.workspace.unit_for(cell, first_line, arc=arc, cxx=cxx, flags=flags)
        sys.stdout.write(advice.for_snippet(unit.snippet))
        if "--lowered" in options:
            print(describe_lowering(unit, cell))
        if "-rewrite-objc" in options:
            print(rewritten(unit))
        stepped = SteppedCell(unit, cell, self._display) if "--step" in options else None
        if unit.reading.has_main or options & {"--child", "--leaks", "--explore"}:
            self._run_in_child(unit, cell, options, stepped)
            return None
        unit.image_content = Job([unit.image_source()], flags, arc=arc).link(
            shared=True, dump=unit.reading.dump, editor=stepped.editor if stepped else None
        )
        watching: AbstractContextManager[Watch] = contextlib.nullcontext(contextlib.nullcontext)
        if stepped:
            watching = stepped.recorded_here(self.variables)
        elif "--trace" in options:
            watching = traced(self._display)
        showing.show_with(self._display)
        with watching as watch:
            return self._run_here(unit, cell, watch, "--no-zombies" not in options)

    def _run_in_child(
        self, unit: Unit, cell: str, options: set[str], stepped: SteppedCell | None
    ) -> None:
        if used := self.workspace.moved_variables_used(unit):
            raise CompileError(
                f"this cell runs in a child process, which has no variable {used[0]}: "
                "the statements of earlier cells do not run there"
            )
        if "--explore" in options:
            # The report quotes its lines. Every cell has the one name, so those must be this one's.
            lines = [] if unit.uses else [""] * (unit.snippet.first_line - 1) + cell.split("\n")
            linecache.cache[os.path.abspath(CELL_NAME)] = (len(cell), None, lines, CELL_NAME)
            explore_and_report(partial(build_whole_program, unit), [], FOR_PROGRAM)
            return
        if not unit.reading.has_main and not options & {"--no-zombies", "--leaks"}:
            options = options | {"--zombies"}
        switches = switch_environment([name for name in DEBUG_SWITCHES if f"--{name}" in options])
        if stepped:
            stepped.run_in_child(switches)
        else:
            run_program(unit, switches, lambda forms: self._display(forms, raw=True))

    def _run_here(self, unit: Unit, cell: str, watch: Watch, has_zombies: bool) -> Any:
        with watch():
            image = compiling.load_compiled(unit.image_content, CELL_NAME)
        lines = dict(enumerate(cell.split("\n"), unit.snippet.first_line))
        crashes.survive_crashes(crashes.Cell(image.addresses, unit.image_content, CELL_NAME, lines))
        self.workspace.remember(unit, image)
        try:
            has_work = unit.kept or unit.snippet.has_statements
            return self._run_statements(unit, image, watch, has_zombies) if has_work else None
        finally:
            # This realizes the classes, which the statements should be seen to do first.
            # A class wins over a protocol of the same name. An image also lists those it adopts.
            declared = {each.key for each in unit.declarations}
            protocols = [name for name in image.protocols if f"@protocol {name}" in declared]
            self._namespace.update({n: image.protocols[n] for n in protocols}, **image.classes)

    def _run_statements(
        self, unit: Unit, image: compiling.Image, watch: Watch, has_zombies: bool
    ) -> Any:
        result, unset = None, {each.key for each in unit.declarations if each.is_moved}
        had_zombies = _testing.set_zombies(True) if has_zombies else None
        try:
            with native_output.relayed_at_once(sys.stdout.flush):
                self.variables.withdraw()
                for node, _ in unit.kept:
                    self.variables.discard(node.name)
                try:
                    with watch():
                        _loading.run(address_in(image, ENTRY), 0, 0, crashes.note_lines)
                finally:  # what was queued may fail after the statements have come to their end
                    for variable in read_table(address_in(image, TABLE), unit.kept):
                        if variable.node.name == RESULT:
                            result = variable.shown(has_zombies)
                            variable.clear()
                        else:
                            self.variables.add(variable)
                            unset.discard(variable.node.name)
        finally:
            self.workspace.forget(unset)
            self.variables.publish(trusts_unowned=has_zombies)
            if had_zombies is not None:
                _testing.set_zombies(had_zombies)
        return result
