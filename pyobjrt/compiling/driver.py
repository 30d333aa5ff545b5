"""Runs the compiler, through the cache where that is safe."""

import hashlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pyobjrt.compiling import cache
from pyobjrt.compiling.toolchain import CXX_SUFFIXES, Toolchain, find_compiler, run_path_flags
from pyobjrt.errors import CompileError

StrPath = str | os.PathLike[str]

SOURCE_SUFFIXES = (".m", ".c", *CXX_SUFFIXES)
STOPS_BEFORE_LINKING = {"-c", "-S", "-E", "-fsyntax-only"}
# Given only a warning, an NSString literal from a file that is not UTF-8 would hold other text.
STRICT_FLAGS = ("-Werror=CFString-literal",)
LINKER_ENVIRONMENT = ("LIBRARY_PATH", "LD_RUN_PATH", "CCC_OVERRIDE_OPTIONS")


@dataclass(frozen=True)
class Source:
    """Source text that is in no file. Diagnostics call it by `name`."""

    text: str
    name: str = "<source>"
    cxx: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise TypeError(f"source must be a str, not {type(self.text).__name__}")

    def encode(self) -> bytes:
        name = json.dumps(self.name, ensure_ascii=False)  # as good as a C string literal
        return f"#line 1 {name}\n".encode() + self.text.removeprefix("\ufeff").encode()


Input = StrPath | Source


def compile_error(diagnostics: str) -> CompileError:
    error = CompileError(diagnostics)
    error.diagnostics = diagnostics
    return error


def ending(status: int) -> str:
    """How a child process ended, to follow its name in a sentence."""
    if status >= 0:
        return f"exited with status {status}"
    name = {each.value: each.name for each in signal.Signals}.get(-status, "a signal")
    return f"was ended by {name} ({signal.strsignal(-status)})"


class Job:
    """One run of the compiler over files, flags and at most one `Source`."""

    def __init__(self, inputs: Sequence[Input], flags: Sequence[str], *, arc: bool) -> None:
        if isinstance(flags, str):
            raise TypeError(f"flags must be a list of strings, such as {flags.split()!r}")
        try:
            self.toolchain = Toolchain(find_compiler())
        except LookupError as error:
            raise CompileError(str(error)) from None
        texts = [item for item in inputs if isinstance(item, Source)]
        if len(texts) > 1:
            raise ValueError("only one input can be a Source; put the others in files")
        self.arc = arc
        self.stdin = texts[0].encode() if texts else b""
        self.words = [*(os.fspath(item) for item in inputs if not isinstance(item, Source)), *flags]
        # zig copies its input to a folder of its own, so "here" has to be spelled out.
        language = "objective-c++" if texts and texts[0].cxx else "objective-c"
        from_stdin = ["-iquote", os.curdir, "-x", language, "-", "-x", "none"]
        self.stdin_arguments = from_stdin if texts else []

    @property
    def links(self) -> bool:
        return STOPS_BEFORE_LINKING.isdisjoint(self.words)

    def run(self, command: list[str], scratch: str) -> subprocess.CompletedProcess[bytes]:
        environment = os.environ | {
            "TMPDIR": scratch,
            "ZIG_GLOBAL_CACHE_DIR": os.path.join(cache.private_folder() or scratch, "zig"),
            "ZIG_LOCAL_CACHE_DIR": scratch,
        }
        environment.pop("LD_PRELOAD", None)  # a sanitizer's library is not for the compiler
        done = subprocess.run(command, input=self.stdin, capture_output=True, env=environment)
        if done.returncode != 0:
            message = done.stderr.decode(errors="replace").rstrip()
            raise compile_error(message or f"{command[0]} {ending(done.returncode)}")
        return done

    def preprocess(self, arguments: Sequence[str]) -> bytes:
        command = self.toolchain.compile_command([*arguments, "-E", "-w"], arc=self.arc)
        with tempfile.TemporaryDirectory(prefix="pyobjrt-") as scratch:
            return self.run(command, scratch).stdout

    def produce(self, command: list[str]) -> tuple[bytes, bytes]:
        """Returns the content of the output file, and the warnings."""
        with tempfile.TemporaryDirectory(prefix="pyobjrt-") as scratch:
            output = Path(scratch, "image")
            warnings = self.run([*command, "-o", str(output)], scratch).stderr
            if not output.exists():
                raise CompileError("the compiler wrote no output, given these flags")
            return output.read_bytes(), warnings

    def command(self, *, shared: bool) -> list[str]:
        arguments = [*STRICT_FLAGS, *self.stdin_arguments]
        arguments += (part for word in self.words for part in anchored(word))
        if self.links:
            return self.toolchain.link_command(arguments, arc=self.arc, shared=shared)
        return self.toolchain.compile_command(arguments, arc=self.arc)

    def cache_key(self, command: list[str]) -> str | None:
        """A digest of all that the result depends on, or None if that cannot be known."""
        sources = [word for word in self.words if word.endswith(SOURCE_SUFFIXES) and word[0] != "-"]
        flags = [word for word in self.words if word not in sources]
        if not all(map(cache.is_cacheable, flags)) or not all(map(os.path.isfile, sources)):
            return None
        # One at a time: given several, zig preprocesses with other headers than it compiles with.
        units = filter(None, [self.stdin_arguments, *([source] for source in sources)])
        preprocessed = b"".join(self.preprocess([*unit, *flags]) for unit in units)
        if b".incbin" in preprocessed:
            return None
        tools = [Path(command[0]), *sorted(self.toolchain.kit.lib.glob("*.*o"))]
        versions = [(status.st_size, status.st_mtime_ns) for status in map(os.stat, tools)]
        facts = [command, versions, os.getcwd(), *map(os.environ.get, LINKER_ENVIRONMENT)]
        texts = [self.stdin, *(Path(source).read_bytes() for source in sources)]
        # zig's line markers name its temporary copy of standard input.
        lines = [line for line in preprocessed.splitlines() if b"-stdin.m" not in line[-24:]]
        return hashlib.sha256(repr([facts, texts, lines]).encode()).hexdigest()

    def link(self, *, shared: bool) -> bytes:
        """Returns the content of the output file, and passes any warnings on to `sys.stderr`."""
        command = self.command(shared=shared)
        key = self.cache_key(command)
        entry = cache.fetch(key) if key else None
        if entry is None:
            content, warnings = self.produce(command)
            entry = warnings.replace(b"\0", b"") + b"\0" + content
            if key and key == self.cache_key(command):  # or a file was saved meanwhile
                cache.store(key, entry)
        warnings, _, content = entry.partition(b"\0")
        sys.stderr.write(warnings.decode(errors="replace"))
        return content


def anchored(word: str) -> list[str]:
    """Makes a library that is named as an input findable at run time, from any folder."""
    if word.startswith("-") or not word.endswith(".so") or not os.path.isfile(word):
        return [word]
    path = os.path.abspath(word)
    return [path, *run_path_flags(os.path.dirname(path))]


def build(
    inputs: Sequence[Input],
    output: StrPath,
    *,
    arc: bool = True,
    shared: bool = False,
    flags: Sequence[str] = (),
) -> Path:
    """Compiles and links an executable, or with `shared` an image for `load`.

    `output` is replaced in one step, and left as it was if anything fails.
    """
    job, output = Job(inputs, flags, arc=arc), Path(output)
    if output.name.endswith((*SOURCE_SUFFIXES, ".h")) or (
        output.exists() and any(os.path.exists(w) and output.samefile(w) for w in job.words)
    ):
        raise CompileError(f"the output would overwrite a source file or an input: {output}")
    if not output.parent.is_dir():
        raise CompileError(f"the output's folder does not exist: {output.parent}")
    if output.exists() and not output.is_file():  # /dev/null, say, must not be replaced
        output.write_bytes(job.link(shared=shared))
        return output
    if not os.access(output.parent, os.W_OK):
        raise CompileError(f"the output's folder cannot be written to: {output.parent.absolute()}")
    content = job.link(shared=shared)
    with tempfile.TemporaryDirectory(prefix=".pyobjrt-", dir=output.parent) as folder:
        partial = Path(folder, "image")
        partial.touch(mode=0o777 if job.links else 0o666)
        partial.write_bytes(content)
        partial.replace(output)
    return output


def translate(source: Input, flags: Sequence[str], *, arc: bool = True) -> str:
    """Returns what the compiler makes of a source with flags such as `-S -emit-llvm` or `-E`."""
    job = Job([source], flags, arc=arc)
    return job.produce(job.command(shared=False))[0].decode(errors="replace")
