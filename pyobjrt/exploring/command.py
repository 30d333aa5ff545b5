"""`pyobjrt run --explore`."""

import importlib.util
import os
from collections.abc import Callable, Sequence

from pyobjrt.compiling.process import scratch_folder
from pyobjrt.errors import ObjCError
from pyobjrt.exploring.options import Limits
from pyobjrt.exploring.server import build_flags
from pyobjrt.exploring.session import explore_program
from pyobjrt.pictures.words import counted


def explore_and_report(
    build: Callable[[list[str]], bytes],
    arguments: Sequence[str],
    limits: Limits,
) -> int:
    """`build` makes the program, with some more flags. Returns the command's exit status."""
    if not importlib.util.find_spec("elftools"):
        raise ObjCError("--explore needs pyelftools: pip install 'pyobjrt[testing]'")
    with scratch_folder() as folder:
        program = folder / "program"
        program.write_bytes(build(build_flags()))
        program.chmod(0o700)
        outcome = explore_program([str(program), *arguments], os.environ, limits)
    if not outcome.findings:
        print(outcome.first_run.output, end="")
    for finding in outcome.findings:
        print(f"{finding}\n")
    found = counted(len(outcome.findings), "finding") if outcome.findings else "No findings"
    print(f"{found}. {outcome.summary}")
    return 1 if outcome.findings else outcome.first_run.status
