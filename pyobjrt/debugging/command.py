"""`pyobjrt debug`: starts gdb or lldb on a program, with the extension loaded."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from pyobjrt.compiling.process import scratch_folder
from pyobjrt.compiling.toolchain import Kit
from pyobjrt.errors import ObjCError

# Bound at once, a call into another image is two instructions to step through, and not thousands.
BUILD_FLAGS = ("-g", "-O0", "-fstandalone-debug", "-Wl,-z,now")


def runtime_sources() -> Path:
    """The folder that the runtime's debug information is relative to."""
    shipped = Kit().lib / "source"
    return (
        shipped
        if shipped.is_dir()
        else next(
            (folder for folder in Kit().package.parents if (folder / "csrc").is_dir()), shipped
        )
    )


def loading_command(debugger: str, restored: Mapping[str, str | None] | None = None) -> str:
    """The debugger's command that loads the extension, and puts those variables back."""
    module = f"objc_extension.in_{debugger}"
    helper = [sys.executable, "-P", "-m", "pyobjrt.debugging.helper"]
    settings = f"{helper!a}, {str(runtime_sources())!a}"
    if debugger == "lldb":
        settings += f", lldb.debugger, {dict(restored or {})!a}"
    return (
        f"{'python' if debugger == 'gdb' else 'script'} import sys; "
        f"sys.path.append({os.path.dirname(__file__)!a}); "
        f"import {module}; {module}.install({settings})"
    )


def environment_for_lldb(path: str) -> dict[str, str]:
    """lldb takes the first python3 on the search path for its own, and Debian's lldb 14 looks for
    its own module in the wrong place."""
    installed = Path(path).resolve().parent.parent
    modules = [found.parent for found in installed.glob("lib/python3.*/*-packages/lldb")]
    folders = {"PATH": [Path(path).parent], "PYTHONPATH": modules}
    return {
        name: os.pathsep.join(filter(None, [*map(str, first), os.environ.get(name)]))
        for name, first in folders.items()
    }


class Session:
    """Each way to start it waits for the debugger, and returns its exit status."""

    def __init__(self, debugger: str, options: Sequence[str], switches: Mapping[str, str]) -> None:
        if not (path := shutil.which(debugger)):
            raise ObjCError(
                f"{debugger} was not found: install it, as with `apt install {debugger}`"
            )
        self.is_gdb, self.options = debugger == "gdb", list(options)
        changes = {} if self.is_gdb else environment_for_lldb(path)
        load = loading_command(debugger, {name: os.environ.get(name) for name in changes})
        self.command = [path, "-q", "-iex", load] if self.is_gdb else [path, "-Q", "-O", load]
        self.environment = {**os.environ, "OBJC_DEBUG_INSTANCES": "YES", **switches, **changes}

    def run(self, words: list[str]) -> int:
        previous = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the debugger
        try:
            status = subprocess.call([*self.command, *words], env=self.environment)
        finally:
            signal.signal(signal.SIGINT, previous)
        return status if status >= 0 else 128 - status

    def attach(self, process: int) -> int:
        first = ["-ex" if self.is_gdb else "-o", "objc images"]
        return self.run(["-p", str(process), *first, *self.options])

    def start(self, command: Sequence[str]) -> int:
        return self.run([*self.options, "--args" if self.is_gdb else "--", *command])

    def start_program(self, name: str, program: bytes) -> int:
        with scratch_folder() as folder:
            (folder / name).touch(0o700)
            (folder / name).write_bytes(program)
            return self.start([str(folder / name)])
