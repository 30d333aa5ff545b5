"""Runs a program again, unchanged, before the command line or the compiler driver is imported.

Importing those takes several times as long as starting Python. So `pyobjrt run` keeps each program
under its command line, with all that its compiles and links depended on. This module and those that
it imports must stay as cheap: no typing, re or pathlib.
"""

from __future__ import annotations

import marshal
import os
import signal
import sys

from pyobjrt.compiling import cache
from pyobjrt.compiling.dependencies import TOOL_VARIABLES, Dependencies, stamp_of
from pyobjrt.compiling.memory_file import memory_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import NoReturn

IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)
VARIABLES = (*TOOL_VARIABLES, "PATH", "PYOBJRT_CC", "GLIBC_TUNABLES")

# While a program is being made, what each step has depended on; None for one that cannot say.
_steps: list[Dependencies | None] | None = None


def split(command_line: Sequence[str]) -> tuple[list[str], list[str]]:
    """Our own words, and those after `--`."""
    words = list(command_line)
    end = words.index("--") if "--" in words else len(words)
    return words[:end], words[end + 1 :]


def key_for(words: Sequence[str]) -> str:
    variables = [os.environ.get(name) for name in VARIABLES]
    return cache.key_for("run", list(words), os.getcwd(), variables, sys.executable, __file__)


def note_step(used: Dependencies | None) -> None:
    if _steps is not None:
        _steps.append(used)


def start_noting() -> None:
    """A compiler that is installed later would change one of the search path's folders."""
    global _steps
    folders = [folder or os.curdir for folder in os.get_exec_path()]
    _steps = [Dependencies({folder: stamp_of(folder) for folder in folders})]


def keep(
    words: Sequence[str], program: bytes, name: str, switches: Mapping[str, str], warnings: str
) -> None:
    """Our own code is a dependency too, since it may have rewritten a snippet."""
    ours = (module for name, module in list(sys.modules.items()) if name.startswith("pyobjrt"))
    code = {path: stamp_of(path) for each in ours if (path := getattr(each, "__file__", None))}
    steps = [each.fields() for each in _steps or () if each]
    if _steps and len(steps) == len(_steps):
        content = marshal.dumps((program, name, dict(switches), steps))
        cache.store(key_for(words), content, warnings, Dependencies(code))


def execute(program: bytes | str, argv: Sequence[str], environment: Mapping[str, str]) -> NoReturn:
    """Becomes a program, given its content or its path."""
    for number in IGNORED_BY_PYTHON:
        signal.signal(number, signal.SIG_DFL)
    sys.stderr.flush()
    if isinstance(program, str):
        os.execve(program, list(argv), environment)
    file = memory_file(program)
    os.execve(file.fileno(), list(argv), environment)


def run_if_unchanged(command_line: Sequence[str]) -> None:
    """Returns only if there is no such program."""
    words, arguments = split(command_line)
    if entry := cache.fetch(key_for(words)):
        program, name, switches, steps = marshal.loads(entry[0])
        if all(Dependencies(*fields).are_unchanged() for fields in steps):
            sys.stderr.write(entry[1])
            execute(program, [name, *arguments], {**os.environ, **switches})
