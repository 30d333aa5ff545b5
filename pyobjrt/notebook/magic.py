"""The `%%objc` cell magic."""

import contextlib
import ctypes
import linecache
import os
import shlex
import traceback
from collections.abc import Callable, MutableMapping
from functools import partial
from typing import Any

from pyobjrt import _loading, _testing, compiling, tracing
from pyobjrt.compiling.driver import Job
from pyobjrt.compiling.running import DEBUG_SWITCHES, switch_environment
from pyobjrt.compiling.snippets.snippet import RESULT
from pyobjrt.errors import CompileError, ObjCError
from pyobjrt.exploring.command import explore_and_report
from pyobjrt.exploring.options import FOR_PROGRAM
from pyobjrt.notebook import crashes, native_output, showing
from pyobjrt.notebook.lowered import describe_lowering, rewritten
from pyobjrt.notebook.program import build_whole_program, run_program
from pyobjrt.notebook.units import CELL_NAME, ENTRY, Unit
from pyobjrt.notebook.variables import TABLE, Variables, read_table
from pyobjrt.notebook.workspace import Workspace

OPTIONS = {"--no-arc", "--cxx", "--lowered", "-rewrite-objc", "--child", "--no-zombies"}
OPTIONS |= {f"--{name}" for name in [*DEBUG_SWITCHES, "explore"]}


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
        try:
            return self._run(shlex.split(line), cell.replace("\r\n", "\n"), first_line)
        except ObjCError as error:
            if not self._has_passed_through_users_python(error):
                # IPython shows these lines in place of a traceback through this package.
                heading = "" if isinstance(error, CompileError) else f"{type(error).__name__}: "
                vars(error)["_render_traceback_"] = [f"{heading}{error}"].copy
            raise

    @staticmethod
    def _has_passed_through_users_python(error: BaseException) -> bool:
        frames = traceback.walk_tb(error.__traceback__)
        return any(not f.f_globals.get("__name__", "").startswith("pyobjrt") for f, _ in frames)

    def _run(self, words: list[str], cell: str, first_line: int) -> Any:
        options = OPTIONS.intersection(words)
        flags = ["-g", *(word for word in words if word not in options)]
        arc, cxx = "--no-arc" not in options, "--cxx" in options
        unit = self.workspace.unit_for(cell, first_line, arc=arc, cxx=cxx, flags=flags)
        if "--lowered" in options:
            print(describe_lowering(unit, cell))
        if "-rewrite-objc" in options:
            print(rewritten(unit))
        if unit.reading.has_main or options & {"--child", "--leaks", "--explore"}:
            self._run_in_child(unit, cell, options)
            return None
        with contextlib.ExitStack() as stack:
            unit.image_content = Job([unit.image_source()], flags, arc=arc).link(
                shared=True, dump=unit.reading.dump
            )
            if "--trace" in options:
                stack.callback(lambda: self._display(events))
                events = stack.enter_context(tracing.trace())
            has_zombies = "--no-zombies" not in options
            return self._run_here(unit, self._load(unit, cell), has_zombies)

    def _run_in_child(self, unit: Unit, cell: str, options: set[str]) -> None:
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
        run_program(unit, switches, lambda forms: self._display(forms, raw=True))

    def _load(self, unit: Unit, cell: str) -> compiling.Image:
        showing.show_with(self._display)
        image = compiling.load_compiled(unit.image_content, CELL_NAME)
        lines = dict(enumerate(cell.split("\n"), unit.snippet.first_line))
        crashes.survive_crashes(crashes.Cell(image.addresses, unit.image_content, CELL_NAME, lines))
        self.workspace.remember(unit, image)
        # A class wins over a protocol of the same name. An image also lists those that it adopts.
        declared = {each.key for each in unit.declarations}
        protocols = [name for name in image.protocols if f"@protocol {name}" in declared]
        self._namespace.update({name: image.protocols[name] for name in protocols}, **image.classes)
        return image

    def _run_here(self, unit: Unit, image: compiling.Image, has_zombies: bool) -> Any:
        if not unit.kept and not unit.snippet.has_statements:
            return None
        result, unset = None, {each.key for each in unit.declarations if each.is_moved}
        had_zombies = _testing.set_zombies(True) if has_zombies else None
        try:
            with native_output.relayed_at_once():
                self.variables.withdraw()
                for node, _ in unit.kept:
                    self.variables.discard(node.name)
                try:
                    _loading.run(address_in(image, ENTRY))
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
