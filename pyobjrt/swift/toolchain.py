"""The Swift compiler, and what is built with it once for all cells."""

import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from pyobjrt.compiling import process
from pyobjrt.errors import CompileError

HERE = Path(__file__).parent
MODULE = "Cell"
READER = "PyobjrtReader"
CELL_FILE = "main.swift"  # the name under which Swift allows statements at the top level


def find_compiler() -> list[str] | None:
    command = shlex.split(os.environ.get("PYOBJRT_SWIFTC") or "swiftc")
    return command if command and shutil.which(command[0]) else None


def without_modules(name: str) -> str:
    """A demangled name as the cell would write it."""
    return re.sub(rf"\b(?:{MODULE}|Swift)\.(?=\w|\W+ infix)| in {MODULE}\b", "", name)


class Toolchain:
    def __init__(self) -> None:
        command = find_compiler()
        if command is None:
            chosen = os.environ.get("PYOBJRT_SWIFTC")
            raise process.compile_error(
                f"PYOBJRT_SWIFTC is {chosen!r}, which is not a command"
                if chosen
                else "%%swift needs swiftc: install Swift (on Debian 13, apt install swiftlang), "
                "or set PYOBJRT_SWIFTC"
            )
        self._command = command
        self._temporary = tempfile.TemporaryDirectory(prefix="pyobjrt-swift-")
        self._folder = Path(self._temporary.name)

    def _compile(self, *arguments: str | Path) -> process.Printed:
        return process.run([*self._command, *map(str, arguments)], self._folder)

    def _own_source(self, path: Path) -> Path:
        """A copy, since a compiler in a container may share only the temporary folder."""
        return Path(shutil.copy(path, self._folder))

    @cached_property
    def _reader(self) -> Path:
        sources = map(self._own_source, sorted((HERE / "reader").glob("*.swift")))
        output = self._folder / f"{READER}.o"
        flags = ["-module-name", READER, "-parse-as-library", "-wmo", "-c", "-emit-module-path"]
        self._compile(*sources, *flags, output.with_suffix(".swiftmodule"), "-o", output)
        return output

    @cached_property
    def _demangler(self) -> Path:
        program = self._folder / "demangler"
        self._compile(self._own_source(HERE / "demangler.swift"), "-o", program)
        return program

    def demangle(self, symbols: Iterable[str]) -> dict[str, str]:
        distinct = sorted(set(symbols))
        lines = "".join(f"{symbol}\n" for symbol in distinct).encode()
        printed = process.run([str(self._demangler)], self._folder, lines).output.decode()
        return dict(zip(distinct, map(without_modules, printed.splitlines()), strict=True))

    def _compile_cell(self, source: Path, flags: Sequence[str | Path]) -> process.Printed:
        """Swift 6 would open an existential that is passed to `show`, so 5 is the default."""
        imports = [f"-I{self._reader.parent}", "-Xfrontend", "-import-module", "-Xfrontend", READER]
        try:
            output, diagnostics = self._compile(
                source, "-module-name", MODULE, "-swift-version", "5", *imports, *flags
            )
        except CompileError as error:
            raise process.compile_error(error.diagnostics.replace(str(source), "cell")) from None
        return process.Printed(output, diagnostics.replace(str(source), "cell"))

    def translate(self, source: Path, flags: Sequence[str]) -> str:
        """What the compiler prints for a stage, with the source's path given as `cell`."""
        output, diagnostics = self._compile_cell(source, [*flags, "-suppress-warnings"])
        # Some versions dump the syntax tree on standard error.
        return output.decode(errors="replace").replace(str(source), "cell") or diagnostics

    def build(self, source: Path, program: Path, flags: Sequence[str]) -> str:
        """Gives the compiler's warnings."""
        return self._compile_cell(source, [*flags, self._reader, "-o", program]).diagnostics

    def symbols_of(self, program: Path) -> dict[int, list[str]]:
        """By their offsets in the program."""
        listing = process.run(["nm", "--defined-only", str(program)], self._folder).output.decode()
        symbols: dict[int, list[str]] = {}
        for offset, name in re.findall(r"^(\w+) \w (.*)$", listing, re.MULTILINE):
            symbols.setdefault(int(offset, 16), []).append(name)
        return symbols
