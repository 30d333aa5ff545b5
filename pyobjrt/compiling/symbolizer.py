"""Replaces the marks in the runtime's reports with names and lines. It also runs as a filter.

csrc/runtime/heap/places.h describes the marks.
"""

import ctypes
import importlib.util
import os
import re
import shlex
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from pyobjrt.compiling.debug_information import DebugInformation
from pyobjrt.compiling.snippets.snippet import END, FUNCTION

MARK = re.compile("\x02(\\w+)\x1f([^\x1f]*)\x1f(\\d+)\x1f(\\d+)\x03")
# The symbolizer loads the runtime too, and must not be watched as the program is.
COMMAND = (
    "unset OBJC_DEBUG_LEAKS OBJC_DEBUG_HISTORY OBJC_TRACE LD_PRELOAD; "
    f"exec {shlex.quote(sys.executable)} -P -m pyobjrt.compiling.symbolizer"
)


@cache
def open_image(path: str) -> DebugInformation | None:
    return read_image(Path(path).read_bytes()) if os.path.isfile(path) else None


@cache
def read_image(content: bytes) -> DebugInformation | None:
    return DebugInformation(content) if content and importlib.util.find_spec("elftools") else None


def demangled(symbol: str) -> str:
    if not symbol.startswith("_Z"):
        return symbol
    demangle = ctypes.CDLL("libstdc++.so.6")["__cxa_demangle"]
    demangle.restype = ctypes.c_void_p
    buffer = ctypes.c_void_p(demangle(os.fsencode(symbol), None, None, None))
    name = os.fsdecode(ctypes.string_at(buffer)) if buffer else symbol
    ctypes.CDLL(None).free(buffer)
    return name


def without_parameters(name: str) -> str:
    """Those of a C++ function can run to several lines."""
    depth = 0
    for index in reversed(range(len(name) if name.endswith((")", ") const")) else 0)):
        depth += (name[index] == ")") - (name[index] == "(")
        if name[index] == "(" and not depth:
            return f"{name[:index]}()"
    return name


def source_name(function: str) -> str:
    """clang names a block after the function that it is written in. The function that holds a
    snippet's statements has no name in its source."""
    if FUNCTION in function:
        return "a block" * ("_block_invoke" in function)
    found = re.fullmatch(r"__(?:\d+(?=[-+]))?(.*?)_block_invoke[_.\d]*", function)
    name = without_parameters(demangled(found[1] if found else function))
    return f"a block in {name}" if found else name


def variable_name(symbol: str) -> str:
    """clang puts a function's name before that of its static variable, and may add a number."""
    return re.split(r"\.|::", demangled(re.sub(r"\.\d+$", "", symbol)))[-1]


def is_scaffolding(path: str, function: str) -> bool:
    """Whether a frame is in the code that is put around a snippet to run it."""
    return function == "objcrt_snippet_run" or (
        function in ("main", "pyobjrt_let_go") and path.endswith(END)
    )


def line_at(image: DebugInformation, offset: int, shorten: Callable[[str], str]) -> str:
    def frame(path: str, line: int, function: str) -> str:
        return " in ".join(
            filter(None, [path and f"{shorten(path)}:{line}", source_name(function)])
        )

    return ", inlined at ".join(frame(*each) for each in image.frames(offset))


def describe(mark: re.Match[str], shorten: Callable[[str], str]) -> str:
    kind, path, offset, detail = mark[1], mark[2], int(mark[3]), int(mark[4])
    image = open_image(path)
    if kind == "capture":
        return (image and image.capture(offset, detail)) or f"capture at +{detail}"
    if not image:
        text = ""
    elif kind == "variable":
        text = variable_name(image.function(offset))
    elif kind == "call":
        text = line_at(image, offset - 1, shorten)  # the call, not its return
    else:
        text = line_at(image, offset, shorten).replace("a block in ", "", 1)
        text = text.removesuffix(" in a block")
    return text or f"{os.path.basename(path)}+{offset:#x}"


def from_here(path: str) -> str:
    return os.path.normpath(path).removeprefix(os.path.join(os.getcwd(), ""))


def resolve(text: str, shorten: Callable[[str], str] = from_here) -> str:
    def caller(line: re.Match[str]) -> str:
        image = open_image(line[2])
        frames = image.frames(int(line[3]) - 1) if image else ()
        return "" if any(is_scaffolding(path, name) for path, _, name in frames) else line[0]

    text = re.sub(f"\n *from {MARK.pattern}", caller, text)
    return MARK.sub(lambda mark: describe(mark, shorten), text)


if __name__ == "__main__":
    sys.stderr.write(resolve(sys.stdin.buffer.read().decode(errors="surrogateescape")))
    if not importlib.util.find_spec("elftools"):
        print("For names and lines: pip install 'pyobjrt[testing]'", file=sys.stderr)
