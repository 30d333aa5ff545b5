"""One source with its flags, and the runs of the compiler over it."""

import contextlib
import fcntl
import os
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from pyobjrt.compiling import arguments, cache, dependencies, preamble, process, repeats
from pyobjrt.compiling.arguments import LANGUAGES, Input, Option, Source
from pyobjrt.compiling.dependencies import SEARCH_VARIABLES, TOOL_VARIABLES, Dependencies
from pyobjrt.compiling.toolchain import Toolchain, find_compiler
from pyobjrt.errors import CompileError

Result = TypeVar("Result")

# Given only a warning, an NSString literal from a file that is not UTF-8 would hold other text.
STRICT_FLAGS = ("-Werror=CFString-literal",)
NOT_FOR_PRECOMPILING = ("-W", "-w", "-include", "-Xclang", "-ferror-limit", "-fdiagnostics-")
NEEDS_MODULES = "when modules are disabled"
BLAMES_PRECOMPILED = r"precompiled (header|file)|PCH file|AST file|was ended by|PLEASE submit"
FAILED = b"failed"  # in the cache, in place of a result


def is_mistake_in_source(diagnostics: str) -> bool:
    """Whether clang read all of it, and each error has a place in it. Others may not happen again,
    and after a fatal one the list of files is not whole."""
    errors = re.findall(r"(?m)^(.*?)(fatal )?error: ", diagnostics)
    return (
        all(re.search(r":\d+:\d+: $", place) and not is_fatal for place, is_fatal in errors)
        and re.search(r"\d errors? generated\.$", diagnostics) is not None
        and re.search(BLAMES_PRECOMPILED, diagnostics) is None
    )


def toolchain_for(options: Sequence[Option]) -> Toolchain:
    try:
        toolchain = Toolchain(find_compiler())
    except LookupError as error:
        raise CompileError(str(error)) from None
    if toolchain.is_zig and any(option[0].startswith("-fsanitize=") for option in options):
        raise CompileError("sanitizers need clang: ziglang does not have their libraries")
    return toolchain


def tool_facts(toolchain: Toolchain) -> list[object]:
    """What, besides its arguments, decides what the compiler does."""
    return [dependencies.stamp_of(toolchain.compiler[0]), *map(os.environ.get, TOOL_VARIABLES)]


class Compilation:
    def __init__(self, source: Input, flags: Sequence[str], *, arc: bool) -> None:
        given = [each for each in arguments.options_in(flags) if not arguments.is_for_linker(each)]
        self.options = [option for option in given if option[0] != "-x"]
        self.toolchain, self.arc = toolchain_for(given), arc
        if isinstance(source, Source):
            self.path, self.stdin = None, source.encode()
            self.language = "objective-c++" if source.cxx else "objective-c"
        else:
            self.path, self.stdin = os.fspath(source), b""
            self.language = LANGUAGES.get(os.path.splitext(self.path)[1], "none")
        self.language = next((each[-1] for each in given[::-1] if each[0] == "-x"), self.language)
        self.is_cacheable = all(map(arguments.is_cacheable, self.options))
        self.is_cacheable &= self.path is None or os.path.isfile(self.path)
        self.remapped = arguments.remapped_files(self.options)
        self._header_flags: list[str] = []  # for a precompiled header, or for modules

    @property
    def kit_headers(self) -> str:
        return f"{self.toolchain.kit.package / 'include'}/"

    @property
    def search_folders(self) -> list[str]:
        listed = [os.environ[name].split(":") for name in SEARCH_VARIABLES if name in os.environ]
        extra = [folder or os.curdir for folders in listed for folder in folders]
        return [*arguments.search_folders(self.options), *extra]

    def command(self, *more: str, appended: bool = False) -> list[str]:
        """With `appended`, the input is `self.stdin` and then any text that is to follow it."""
        inputs = ["-x", self.language, self.path or "-"]
        if appended and self.path:
            inputs = ["-include", os.path.abspath(self.path), "-x", self.language, "-"]
        flags = [*STRICT_FLAGS, *self._header_flags, *arguments.flatten(self.options)]
        return self.toolchain.compile_command([*flags, *more, *inputs], arc=self.arc)

    def cached(
        self, work: Callable[[Path], tuple[bytes, str]], *facts: object
    ) -> tuple[bytes, str, Dependencies | None]:
        """The result and the warnings of `work`, which runs clang with `dependency_flags`.

        Mistakes in the source are remembered too, since a snippet is read by trial.
        """
        tools = tool_facts(self.toolchain)
        key = cache.key_for(self.command(), self.stdin, os.getcwd(), tools, facts)
        used: Dependencies | None = None

        def recorded(scratch: Path) -> tuple[bytes, str]:
            nonlocal used
            since, used = time.time_ns(), None
            try:
                result = work(scratch)
            except CompileError as error:
                if is_mistake_in_source(str(error)):
                    used = self._dependencies(scratch, since)
                raise
            used = self._dependencies(scratch, since)
            return result

        if self.is_cacheable and (entry := cache.fetch(key)):
            content, warnings, used = entry
        else:
            try:
                content, warnings = self.attempt(recorded)
            except CompileError as error:
                if not used:
                    repeats.note_step(None)
                    raise
                content, warnings = FAILED, str(error)
            if used:
                cache.store(key, content, warnings, used)
        repeats.note_step(used)
        if content == FAILED:
            raise process.compile_error(warnings)
        return content, warnings, used

    def attempt(self, work: Callable[[Path], Result], *, precompile: bool = True) -> Result:
        """Calls `work` with a scratch folder, and again if headers must be read another way."""
        with process.scratch_folder() as scratch:
            modules = cache.private_folder("modules") or scratch
            with_modules = ["-fmodules", "-fcxx-modules", f"-fmodules-cache-path={modules}"]
            if ("-fmodules",) in self.options:
                self._header_flags = with_modules
            elif precompile and self.is_cacheable and (header := self._precompiled(scratch)):
                self._header_flags = ["-include-pch", header]
            try:
                while True:
                    try:
                        return work(scratch)
                    except CompileError as error:
                        has_header = "-include-pch" in self._header_flags
                        may_change = self._header_flags != with_modules
                        may_change &= ("-fno-modules",) not in self.options
                        if NEEDS_MODULES in str(error) and may_change:
                            self._header_flags = with_modules
                        elif has_header and re.search(BLAMES_PRECOMPILED, str(error)):
                            self._header_flags = []  # it was evicted, or a header has just changed
                        else:
                            raise
            finally:
                self._header_flags = []

    def dependency_flags(self, scratch: Path) -> list[str]:
        return ["-MD", "-MT", "result", "-MF", str(scratch / "rule")] if self.is_cacheable else []

    def _dependencies(self, scratch: Path, since: int) -> Dependencies | None:
        """After a run with `dependency_flags` that began at the time `since`."""
        if not self.is_cacheable or not (scratch / "rule").exists():
            return None
        paths = [*self._files_read(scratch), *self.remapped.values()]
        paths += filter(os.path.isfile, self.search_folders)  # header maps
        folders = [os.curdir, *self.search_folders]
        text = b"\n".join([self.stdin, *map(os.fsencode, arguments.flatten(self.options))])
        return dependencies.record(paths, folders, text=text, since=since, kit=self.kit_headers)

    def _files_read(self, scratch: Path) -> list[str]:
        listed = dependencies.read_rule((scratch / "rule").read_bytes())
        return [path for path in listed if path not in ("-", "<stdin>", *self._header_flags)]

    def _preamble(self) -> list[str]:
        included = [option[-1] for option in self.options if option[0] == "-include"]
        names = [*included, *([self.path] if self.path else [])]
        text = b"".join(b'#include "%s"\n' % os.fsencode(name) for name in names) + self.stdin
        system = [self.kit_headers, *dependencies.SYSTEM_FOLDERS]
        headers = preamble.Headers(self.search_folders, self.remapped, system)
        return headers.precompilable(text, self.language)

    def _precompiled(self, scratch: Path) -> str | None:
        """The path of a precompiled header for this source, made now if need be."""
        if not (headers := self._preamble()) or not (folder := cache.private_folder("headers")):
            return None
        flags = [each for each in self.options if not each[0].startswith(NOT_FOR_PRECOMPILING)]
        text = "".join(f"#import <{name}>\n" for name in headers).encode()
        words = [*arguments.flatten(flags), "-w", "-x", f"{self.language}-header", "-"]
        command = self.toolchain.compile_command(words, arc=self.arc)
        is_relative = not all(map(os.path.isabs, self.search_folders))
        key = cache.key_for(command, text, is_relative and os.getcwd(), tool_facts(self.toolchain))
        with contextlib.ExitStack() as stack, contextlib.suppress(CompileError, OSError):
            if not (entry := cache.fetch(key)):
                # The files of a parallel build wait for one of them. The lock dies with its holder.
                lock = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, lock)
                fcntl.flock(lock, fcntl.LOCK_EX)
                entry = cache.fetch(key)
            return os.fsdecode(entry[0]) if entry else self._precompile(key, command, text, scratch)
        return None  # compiling without it will tell the user what is wrong

    def _precompile(self, key: str, command: list[str], text: bytes, scratch: Path) -> str | None:
        since = time.time_ns()
        content = process.produce([*command, *self.dependency_flags(scratch)], scratch, text).output
        paths = self._files_read(scratch)
        used = dependencies.record(
            paths, self.search_folders, text=b"", since=since, kit=self.kit_headers
        )
        if not used or not (path := cache.keep("headers", f"{key}-{since}.pch", content)):
            return None
        # clang refuses the header if a file's time has changed, even though its text has not.
        used.files = {name: dependencies.stamp_of(name) for name in [*used.files, str(path)]}
        cache.store(key, os.fsencode(path), "", used)
        return str(path)
