"""`compile` and `load`, which bring Objective-C into this process."""

import itertools
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from pyobjrt.compiling.arguments import Source, StrPath
from pyobjrt.compiling.driver import Job
from pyobjrt.compiling.image import Image
from pyobjrt.compiling.loader import LoadError, is_being_debugged, map_image
from pyobjrt.compiling.process import compile_error

_serial_numbers = itertools.count(1)  # the runtime tells images apart by name
_debugged_sources: list[tempfile.TemporaryDirectory[str]] = []


def compile(
    source: str,
    arc: bool = True,
    *,
    flags: Sequence[str] = (),
    name: str = "<source>",
    cxx: bool = False,
) -> Image:
    """Compiles Objective-C source text (Objective-C++ with `cxx`) and loads it.

    The source may use the classes of Python and of earlier images, given their `@interface`.
    Warnings go to `sys.stderr`, and errors raise `CompileError`; both call the source `name`.
    """
    text = Source(source, name, cxx)
    flags = [*flags_for_debugger(text), *flags] if is_being_debugged() else flags
    return load_compiled(Job([text], flags, arc=arc).link(shared=True), name)


def flags_for_debugger(source: Source) -> list[str]:
    """Asks for debug information, which names a file that has the text until this process ends."""
    _debugged_sources.append(folder := tempfile.TemporaryDirectory(prefix="pyobjrt-"))
    path = Path(folder.name, "source.mm" if source.cxx else "source.m")
    path.write_text(source.text, encoding="utf-8")
    return ["-g", "-fstandalone-debug", f"-fdebug-prefix-map={source.name}={path}"]


def load_compiled(content: bytes, name: str) -> Image:
    """For an image that has just been built, where a missing symbol is a mistake in the source."""
    try:
        return map_image(content, f"{name} #{next(_serial_numbers)}")
    except LoadError as error:
        raise compile_error(str(error)) from None


def load(path: StrPath) -> Image:
    """Loads a shared object made by `pyobjrt build --shared`, or builds a project's folder.

    Each call maps a fresh copy, whose classes, categories and protocols take over their names.
    """
    name = os.path.abspath(path)
    if os.path.isdir(name):
        from pyobjrt import projects

        return map_image(projects.build_image(projects.read_project(Path(name))), name)
    if os.path.exists(name) and not os.path.isfile(name):
        raise LoadError(f"{name} is not a file")
    with open(name, "rb") as file:
        return map_image(file.read(), name)
