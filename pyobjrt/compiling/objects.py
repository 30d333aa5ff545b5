"""Compiles one source to an object file, through the cache."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pyobjrt.compiling import cache, process
from pyobjrt.compiling.arguments import Input
from pyobjrt.compiling.compilation import Compilation
from pyobjrt.compiling.dependencies import Dependencies, stamp_of

# What reads the declarations is part of the compiler, as far as the cache is concerned.
READERS = [Path(__file__).with_name(f"{name}.py") for name in ("declarations", "type_probe")]


class ObjectFile(NamedTuple):
    content: bytes
    warnings: str
    dependencies: Dependencies | None
    """None if they cannot be known, as with a flag that may name other files."""


def compile_object(
    source: Input, flags: Sequence[str] = (), *, arc: bool = True, declarations: bool = True
) -> ObjectFile:
    """Any number of threads and processes may call this at once. Flags for the linker are ignored.

    With `declarations`, the object says how to call its methods, which only Python needs to know.
    """
    unit = Compilation(source, flags, arc=arc)
    declarations &= unit.language.startswith("objective-c")
    key = unit.key(declarations and [stamp_of(str(path)) for path in READERS])
    if unit.is_cacheable and (entry := cache.fetch(key)):
        return ObjectFile(*entry)

    def work(scratch: Path) -> ObjectFile:
        since = time.time_ns()
        command = unit.command("-c", *unit.dependency_flags(scratch))
        if not declarations:
            content, warnings = process.produce(command, scratch, unit.stdin)
            return ObjectFile(content, warnings, unit.dependencies(scratch, since))

        from pyobjrt.compiling import contracts, syntax_tree
        from pyobjrt.compiling.declarations import declared_methods

        with syntax_tree.dumping(unit, scratch) as dump:
            content, warnings = process.produce(command, scratch, unit.stdin)
            content = contracts.embed(declared_methods(dump(), unit, scratch), content)
        return ObjectFile(content, warnings, unit.dependencies(scratch, since))

    result = unit.attempt(work)
    if result.dependencies:
        cache.store(key, result.content, result.warnings, result.dependencies)
    return result
