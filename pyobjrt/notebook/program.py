"""Runs a cell that has a `main`, in a child process."""

import os
import selectors
import subprocess
import sys
import tempfile
from codecs import getincrementaldecoder
from dataclasses import replace
from pathlib import Path

from pyobjrt.compiling import Source, build
from pyobjrt.compiling.process import ending
from pyobjrt.errors import CompileError
from pyobjrt.notebook.units import Unit

# A crash must not lose what printf had buffered.
UNBUFFER_STDOUT = """#include <stdio.h>
__attribute__((constructor(101))) static void unbuffer(void) { setvbuf(stdout, 0, _IONBF, 0); }
"""


def build_program(unit: Unit, folder: Path) -> Path:
    """Links the cell with its own copy of each earlier cell that it uses."""
    libraries: dict[Unit, Path] = {}
    for number, used in enumerate(unit.uses):
        inputs: list[Source | Path] = [used.source, *(libraries[each] for each in used.uses)]
        output = folder / f"cell{number}.so"
        libraries[used] = build(inputs, output, arc=used.arc, shared=True, flags=used.flags)
    source = replace(unit.source, text=UNBUFFER_STDOUT + unit.source.text)
    try:
        return build([source, *libraries.values()], folder / "cell", arc=unit.arc, flags=unit.flags)
    except CompileError as error:
        for name in {name for each in [unit, *unit.uses] for name in each.foreign_classes}:
            if f"OBJC_CLASS_$_{name}" in str(error):
                raise CompileError(
                    f"a cell with main runs in a child process, which has no class {name}: "
                    "only classes from %%objc cells go with it"
                ) from None
        raise


def relay_output(child: subprocess.Popen[bytes]) -> None:
    with selectors.DefaultSelector() as waiting:
        for pipe, stream in ((child.stdout, sys.stdout), (child.stderr, sys.stderr)):
            assert pipe is not None
            decoder = getincrementaldecoder("utf-8")("replace")
            waiting.register(pipe, selectors.EVENT_READ, (stream, decoder))
        while waiting.get_map():
            for key, _ in waiting.select():
                data, (stream, decoder) = os.read(key.fd, 1 << 16), key.data
                stream.write(decoder.decode(data, final=not data))
                if not data:
                    waiting.unregister(key.fileobj)


def run_program(unit: Unit) -> None:
    with tempfile.TemporaryDirectory(prefix="pyobjrt-") as folder:
        program = build_program(unit, Path(folder))
        pipe = subprocess.PIPE
        with subprocess.Popen(
            [program], stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe
        ) as child:
            try:
                relay_output(child)
                status = child.wait()
            finally:
                child.kill()
    if status:
        print(f"The program {ending(status)}.", file=sys.stderr)
