"""Builds programs and images: each source is compiled to an object, and the objects are linked."""

import hashlib
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from pyobjrt.compiling import arguments, cache, process, repeats
from pyobjrt.compiling.arguments import SOURCE_SUFFIXES, Input, Option, Source, StrPath
from pyobjrt.compiling.compilation import Compilation, tool_facts, toolchain_for
from pyobjrt.compiling.dependencies import Dependencies, stamp_of
from pyobjrt.compiling.linker import direct_command
from pyobjrt.compiling.objects import IREditor, ObjectFile, compile_object
from pyobjrt.compiling.toolchain import run_path_flags
from pyobjrt.errors import CompileError


def link(
    objects: Sequence[ObjectFile | StrPath], flags: Sequence[str] = (), *, shared: bool
) -> bytes:
    """Returns an executable, or with `shared` an image. Warnings go to `sys.stderr`.

    The flags may name more objects and libraries, and may include those for compiling.
    """
    contents = [each.content for each in objects if isinstance(each, ObjectFile)]
    paths = [os.fspath(each) for each in objects if not isinstance(each, ObjectFile)]
    options = [each for each in arguments.options_in([*paths, *flags]) if each[0] != "-x"]
    toolchain = toolchain_for(options)
    words = [part for word in arguments.flatten(options) for part in anchored(word)]

    def command(files: list[str]) -> list[str]:
        return toolchain.link_command([*files, *words], arc=False, shared=shared)

    digests = [hashlib.sha256(content).digest() for content in contents]
    tools = [toolchain.compiler[0], *map(str, sorted(toolchain.kit.lib.iterdir()))]
    stamps = {path: stamp_of(path) for path in tools}
    key = cache.key_for(command([]), digests, list(stamps.values()), tool_facts(toolchain))
    is_cacheable = all(map(arguments.is_cacheable, options))
    repeats.note_step(Dependencies(stamps) if is_cacheable else None)
    if is_cacheable and (entry := cache.fetch(key)):
        image, warnings, _ = entry
    else:
        with process.scratch_folder() as scratch:
            files = {str(scratch / f"{number}.o"): each for number, each in enumerate(contents)}
            for path, content in files.items():
                Path(path).write_bytes(content)
            direct = is_cacheable and direct_command(toolchain, files, words, shared, scratch)
            image, warnings = process.produce(direct or command(list(files)), scratch)
        if is_cacheable:
            cache.store(key, image, warnings, Dependencies({}))
    sys.stderr.write(warnings)
    return image


class Job:
    """What one command line of the compiler asks for."""

    def __init__(self, inputs: Sequence[Input], flags: Sequence[str], *, arc: bool) -> None:
        self.arc = arc
        files = [(os.fspath(item),) for item in inputs if not isinstance(item, Source)]
        options = [*files, *arguments.options_in(flags)]
        self.words = arguments.flatten(options)
        self.sources: list[tuple[Input, Option]] = [
            (i, ()) for i in inputs if isinstance(i, Source)
        ]
        self.flags: list[str] = []
        language: Option = ()  # -x holds for the files after it
        for option in options:
            if option[0] in ("-", "/dev/stdin"):
                raise CompileError("a source cannot come from standard input: name its file")
            if option[0] == "-x":
                language = () if option[-1] == "none" else option
            elif arguments.is_file_name(option) and (
                language or option[0].endswith(SOURCE_SUFFIXES)
            ):
                self.sources.append((option[0], language))
            else:
                self.flags += option

    @property
    def links(self) -> bool:
        return arguments.STOPS_BEFORE_LINKING.isdisjoint(self.flags)

    def link(
        self, *, shared: bool, dump: str | None = None, editor: IREditor | None = None
    ) -> bytes:
        """Returns the content of the output file, and passes any warnings on to `sys.stderr`.

        `dump` is clang's dump of the methods of the first source, if the caller has it.
        """
        if not self.links and len(self.sources) != 1:
            raise CompileError("these flags stop before linking, so they need exactly one source")
        flags = [flag for flag in self.flags if flag != "-c"]
        if not arguments.STOPS_BEFORE_LINKING.isdisjoint(flags) or "-emit-llvm" in flags:
            source, language = self.sources[0]
            content, warnings = translated(source, [*self.flags, *language], self.arc)
            sys.stderr.write(warnings)
            return content
        for_python = shared or "-shared" in flags or not self.links
        objects: list[ObjectFile] = []
        for source, language in self.sources:
            objects.append(
                compile_object(
                    source,
                    [*flags, *language],
                    arc=self.arc,
                    declarations=for_python,
                    dump=None if objects else dump,
                    editor=editor,
                )
            )
            sys.stderr.write(objects[-1].warnings)
        return link(objects, flags, shared=shared) if self.links else objects[0].content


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
    job = Job(inputs, flags, arc=arc)
    mode = 0o777 if job.links else 0o666
    return write_output(Path(output), lambda: job.link(shared=shared), job.words, mode)


def write_output(
    output: Path, make: Callable[[], bytes], inputs: Sequence[str] = (), mode: int = 0o777
) -> Path:
    """Checks that the output can be written before it is made."""
    if output.name.endswith((*SOURCE_SUFFIXES, ".h")) or (
        output.exists() and any(os.path.exists(w) and output.samefile(w) for w in inputs)
    ):
        raise CompileError(f"the output would overwrite a source file or an input: {output}")
    if not output.parent.is_dir():
        raise CompileError(f"the output's folder does not exist: {output.parent}")
    if output.exists() and not output.is_file():  # /dev/null, say, must not be replaced
        output.write_bytes(make())
        return output
    if not os.access(output.parent, os.W_OK):
        raise CompileError(f"the output's folder cannot be written to: {output.parent.absolute()}")
    import tempfile

    content = make()
    with tempfile.TemporaryDirectory(prefix=".pyobjrt-", dir=output.parent) as folder:
        partial = Path(folder, "image")
        partial.touch(mode=mode)
        partial.write_bytes(content)
        partial.replace(output)
    return output


def translated(source: Input, flags: Sequence[str], arc: bool) -> process.Printed:
    unit = Compilation(source, flags, arc=arc)
    return unit.attempt(
        lambda scratch: process.produce(unit.command(), scratch, unit.stdin), precompile=False
    )


def translate(source: Input, flags: Sequence[str], *, arc: bool = True) -> str:
    """Returns what the compiler makes of a source with flags such as `-S -emit-llvm` or `-E`."""
    return translated(source, flags, arc).output.decode(errors="replace")
