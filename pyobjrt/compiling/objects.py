"""Compiles one source to an object file, through the cache."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pyobjrt.compiling import process
from pyobjrt.compiling.arguments import Input
from pyobjrt.compiling.compilation import Compilation
from pyobjrt.compiling.dependencies import Dependencies, stamp_of

# What reads the declarations is part of the compiler, as far as the cache is concerned.
READER_NAMES = ("syntax_tree", "declarations", "type_probe", "contracts")
READERS = [Path(__file__).with_name(f"{name}.py") for name in READER_NAMES]


class ObjectFile(NamedTuple):
    content: bytes
    warnings: str
    dependencies: Dependencies | None
    """None if they cannot be known, as with a flag that may name other files."""


def compile_object(
    source: Input,
    flags: Sequence[str] = (),
    *,
    arc: bool = True,
    declarations: bool = True,
    dump: str | None = None,
) -> ObjectFile:
    """Any number of threads and processes may call this at once. Flags for the linker are ignored.

    With `declarations`, the object says how to call its methods, which only Python needs to know.
    A caller that has clang's `dump` of those methods already saves a run.
    """
    unit = Compilation(source, flags, arc=arc)
    declarations &= unit.language.startswith("objective-c")

    def work(scratch: Path) -> tuple[bytes, str]:
        command = unit.command("-c", *unit.dependency_flags(scratch))
        if not declarations:
            return process.produce(command, scratch, unit.stdin)

        from pyobjrt.compiling import contracts, syntax_tree
        from pyobjrt.compiling.declarations import declared_methods

        with contextlib.ExitStack() as stack:
            wait = None if dump else stack.enter_context(syntax_tree.dumping(unit, scratch))
            content, warnings = process.produce(command, scratch, unit.stdin)
            methods = declared_methods(wait() if wait else dump or "", unit, scratch)
        return contracts.embed(methods, content), warnings

    return ObjectFile(*unit.cached(work, declarations and [stamp_of(str(p)) for p in READERS]))
