"""Compiles one source to an object file, through the cache."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from pyobjrt.compiling import process
from pyobjrt.compiling.arguments import Input, flatten
from pyobjrt.compiling.compilation import Compilation
from pyobjrt.compiling.dependencies import Dependencies, stamp_of

# What reads the declarations is part of the compiler, as far as the cache is concerned.
READER_NAMES = ["syntax_tree", "declarations", "type_probe", "contracts", "outlines"]
READER_NAMES += ["argument_flows"]
READERS = [Path(__file__).with_name(f"{name}.py") for name in READER_NAMES]


class ObjectFile(NamedTuple):
    content: bytes
    warnings: str
    dependencies: Dependencies | None
    """None if they cannot be known, as with a flag that may name other files."""


class IREditor(Protocol):
    """Changes a source's LLVM IR on its way to the code generator."""

    @property
    def facts(self) -> object:
        """What, besides the IR, decides the result."""

    def __call__(self, text: str) -> str: ...


def produce_edited(unit: Compilation, scratch: Path, editor: IREditor) -> process.Printed:
    """LLVM's passes run only after the edit."""
    flags = ["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", *unit.dependency_flags(scratch)]
    text, warnings = process.produce(unit.command(*flags), scratch, unit.stdin)
    words = [*flatten(unit.options), "-w", "-c", "-x", "ir", "-"]
    command = unit.toolchain.compile_command(words, arc=unit.arc)
    edited = editor(text.decode()).encode()
    return process.Printed(process.produce(command, scratch, edited).output, warnings)


def compile_object(
    source: Input,
    flags: Sequence[str] = (),
    *,
    arc: bool = True,
    declarations: bool = True,
    dump: str | None = None,
    editor: IREditor | None = None,
) -> ObjectFile:
    """Any number of threads and processes may call this at once. Flags for the linker are ignored.

    With `declarations`, the object says how to call its methods, which only Python needs to know.
    A caller that has clang's `dump` of those methods already saves a run.
    """
    unit = Compilation(source, flags, arc=arc)
    declarations &= unit.language.startswith("objective-c")

    def produce(scratch: Path) -> process.Printed:
        if editor:
            return produce_edited(unit, scratch, editor)
        command = unit.command("-c", *unit.dependency_flags(scratch))
        return process.produce(command, scratch, unit.stdin)

    def work(scratch: Path) -> tuple[bytes, str]:
        if not declarations:
            return produce(scratch)

        from pyobjrt.compiling import contracts, outlines, syntax_tree
        from pyobjrt.compiling.declarations import declared_methods

        with contextlib.ExitStack() as stack:
            wait = None if dump else stack.enter_context(syntax_tree.dumping(unit, scratch))
            content, warnings = produce(scratch)
            tree = wait() if wait else dump or ""
        content = contracts.embed(declared_methods(tree, unit, scratch), content)
        return outlines.embed(tree, unit.kit_headers, arc, content), warnings

    readers = declarations and [stamp_of(str(path)) for path in READERS]
    return ObjectFile(*unit.cached(work, readers, editor and editor.facts))
