"""Runs a cell in a child process, as a program of its own."""

import json
import os
import subprocess
import sys
from codecs import getincrementaldecoder
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from pyobjrt.compiling import Source, driver, elf
from pyobjrt.compiling.objects import IREditor, compile_object
from pyobjrt.compiling.process import ending, scratch_folder
from pyobjrt.compiling.running import PICTURE_MARK, SHOW_HOOK, host_command
from pyobjrt.errors import CompileError
from pyobjrt.notebook.units import Unit


def link_cell(unit: Unit, folder: Path, *, shared: bool, editor: IREditor | None = None) -> Path:
    """Makes a program of the cell and the images of the earlier cells that it uses."""
    libraries = [folder / f"cell{number}.so" for number in range(len(unit.uses))]
    for used, library in zip(unit.uses, libraries, strict=True):
        library.write_bytes(used.image_content)
    # The dynamic loader takes a symbol from the first that has it, and ours from the last.
    inputs: list[Source | Path] = [unit.program_source(), *libraries[:: 1 if shared else -1]]
    job = driver.Job(inputs, unit.flags, arc=unit.arc)
    try:
        return driver.write_output(folder / "cell", lambda: job.link(shared=shared, editor=editor))
    except CompileError as error:
        for name in {name for each in [unit, *unit.uses] for name in each.foreign_classes}:
            if f"OBJC_CLASS_$_{name}" in str(error):
                raise CompileError(
                    f"this cell runs in a child process, which has no class {name}: "
                    "only classes from %%objc cells go with it"
                ) from None
        raise


def build_program(unit: Unit, folder: Path) -> list[str]:
    """Gives the command that runs the cell."""
    program = link_cell(unit, folder, shared=False)
    contents = [program.read_bytes(), *(used.image_content for used in unit.uses)]
    if any(SHOW_HOOK.encode() in content for content in contents):
        return host_command("html", str(link_cell(unit, folder, shared=True)), ["cell"])
    return [str(program)]


def build_whole_program(unit: Unit, flags: list[str]) -> bytes:
    """Compiles the earlier cells that it uses again, with the flags, into the one program."""
    sources = [
        (unit, unit.program_source()),
        *((each, each.image_source()) for each in unit.uses[::-1]),
    ]
    objects = [
        compile_object(source, [*each.flags, *flags], arc=each.arc, declarations=False)
        for each, source in sources
    ]
    # A later cell's definition wins. zig's linker has no option to allow a second one.
    objects[1:] = (
        each._replace(content=elf.with_weak_definitions(each.content)) for each in objects[1:]
    )
    return driver.link(objects, [*unit.flags, *flags], shared=False)


def relay_output(pipe: IO[bytes], show_picture: Callable[[dict[str, str]], None]) -> None:
    decode, pending = getincrementaldecoder("utf-8")("replace").decode, ""
    while data := os.read(pipe.fileno(), 1 << 16):
        pending += decode(data)
        while pending:
            text, mark, rest = pending.partition(PICTURE_MARK[0])
            sys.stdout.write(text)
            sys.stdout.flush()
            pending = mark + rest
            if not PICTURE_MARK.startswith(pending[: len(PICTURE_MARK)]):  # the program's own
                sys.stdout.write(mark)
                pending = rest
            elif "\n" in pending:
                line, _, pending = pending.partition("\n")
                show_picture(json.loads(line.removeprefix(PICTURE_MARK)))
            else:
                break
    sys.stdout.write(pending + decode(b"", final=True))


def run_child(
    command: Sequence[str], switches: Mapping[str, str], show: Callable[[dict[str, Any]], None]
) -> None:
    """Relays what the program prints, and says how it ended if that was badly."""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env={**os.environ, **switches},
    ) as child:
        try:
            assert child.stdout is not None
            relay_output(child.stdout, show)
            status = child.wait()
        finally:
            child.kill()
    if status:
        sys.stdout.flush()
        print(f"The program {ending(status)}.", file=sys.stderr)


def run_program(
    unit: Unit, switches: Mapping[str, str], show_picture: Callable[[dict[str, str]], None]
) -> None:
    with scratch_folder() as folder:
        run_child(build_program(unit, folder), switches, show_picture)
