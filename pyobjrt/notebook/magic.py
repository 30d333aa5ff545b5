"""The `%%objc` cell magic."""

import shlex
from collections.abc import Callable
from typing import Any

from pyobjrt import compiling
from pyobjrt.errors import CompileError
from pyobjrt.notebook.lowered import describe_lowering
from pyobjrt.notebook.program import run_program
from pyobjrt.notebook.units import Workspace

OPTIONS = ("--no-arc", "--lowered", "--cxx")


class ObjCMagic:
    """Compiles the cell as Objective-C: %%objc [--no-arc] [--lowered] [--cxx] [compiler flags]

    Its classes and protocols become Python names, and later cells can use what it declares.
    Foundation and the runtime's headers are imported already. A cell with a `main` function runs
    in a child process instead.

    --no-arc   manual retain and release
    --lowered  also show the runtime calls that the compiler made of each line
    --cxx      Objective-C++
    """

    def __init__(self, define_names: Callable[[dict[str, Any]], None]) -> None:
        self._define_names = define_names
        self._workspace = Workspace()

    def __call__(self, line: str, cell: str) -> None:
        try:
            self._run(shlex.split(line), cell.replace("\r\n", "\n"))
        except CompileError as error:
            # IPython shows these lines in place of a traceback through the compiler driver.
            vars(error)["_render_traceback_"] = [str(error)].copy
            raise

    def _run(self, words: list[str], cell: str) -> None:
        flags = [word for word in words if word not in OPTIONS]
        arc, cxx = "--no-arc" not in words, "--cxx" in words
        unit = self._workspace.unit_for(cell, arc=arc, cxx=cxx, flags=flags)
        if "--lowered" in words:
            print(describe_lowering(unit, cell))
        if unit.has_main:
            run_program(unit)
            return
        source = unit.source
        image = compiling.compile(source.text, arc, flags=flags, name=source.name, cxx=cxx)
        self._workspace.remember(unit, image)
        # A class wins over a protocol of the same name. An image also lists those that it adopts.
        declared = {each.key for each in unit.declarations}
        protocols = [name for name in image.protocols if f"@protocol {name}" in declared]
        self._define_names({**{name: image.protocols[name] for name in protocols}, **image.classes})
