"""Compiling Objective-C, and loading the result into this process."""

import itertools
import os
from collections.abc import Sequence
from pathlib import Path

from pyobjrt.compiling.arguments import Source, StrPath
from pyobjrt.compiling.driver import Job, build, translate
from pyobjrt.compiling.image import Image
from pyobjrt.compiling.loader import LoadError, map_image
from pyobjrt.compiling.process import compile_error

__all__ = ["Image", "LoadError", "Source", "build", "compile", "load", "translate"]

_serial_numbers = itertools.count(1)  # the runtime tells images apart by name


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
    return load_compiled(Job([Source(source, name, cxx)], flags, arc=arc).link(shared=True), name)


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
