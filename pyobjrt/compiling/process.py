"""Runs the compiler as a child process, and turns its failure into a `CompileError`."""

import contextlib
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pyobjrt.compiling import cache
from pyobjrt.compiling.memory_file import memory_file
from pyobjrt.compiling.repeats import IGNORED_BY_PYTHON
from pyobjrt.errors import CompileError


class Printed(NamedTuple):
    output: bytes
    diagnostics: str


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


def status_of(child: int) -> int:
    try:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    except ChildProcessError:  # SIGCHLD is ignored, so only the output can tell of a failure
        return 0


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """The usual case does without tempfile and shutil, whose imports are a twentieth of a run."""
    parent = os.path.abspath(os.environ.get("TMPDIR") or "/tmp")
    folder = Path(parent, f"pyobjrt-{os.urandom(8).hex()}")
    try:
        folder.mkdir(0o700)
    except OSError:
        import tempfile

        folder = Path(tempfile.mkdtemp(prefix="pyobjrt-"))
    try:
        yield folder
    finally:
        try:
            for file in folder.iterdir():
                file.unlink()
            folder.rmdir()
        except OSError:
            import shutil

            shutil.rmtree(folder, ignore_errors=True)


@contextlib.contextmanager
def started(command: Sequence[str], scratch: Path, stdin: bytes) -> Iterator[Callable[[], Printed]]:
    """Gives a function that waits for the command. Leaving without that ends the command.

    Its streams are files, so that it runs to its end while this process waits for another.
    """
    environment = os.environ | {
        "TMPDIR": str(scratch),
        "ZIG_GLOBAL_CACHE_DIR": str(cache.private_folder("zig") or scratch),
        "ZIG_LOCAL_CACHE_DIR": str(scratch),
    }
    environment.pop("LD_PRELOAD", None)  # a sanitizer's library is not for the compiler
    with contextlib.ExitStack() as stack:
        text, out, err = (stack.enter_context(memory_file(each)) for each in (stdin, b"", b""))
        text.seek(0)
        streams = [
            (os.POSIX_SPAWN_DUP2, each.fileno(), n) for n, each in enumerate((text, out, err))
        ]
        # The subprocess module takes longer to import than all of this takes to run.
        child: int | None = os.posix_spawnp(
            command[0],
            list(command),
            environment,
            file_actions=streams,
            setsigdef=IGNORED_BY_PYTHON,
        )

        def wait() -> Printed:
            nonlocal child
            status, child = status_of(child) if child else 0, None
            out.seek(0)
            err.seek(0)
            diagnostics = err.read().decode(errors="replace")
            if status != 0:
                raise compile_error(diagnostics.rstrip() or f"{command[0]} {ending(status)}")
            return Printed(out.read(), diagnostics)

        try:
            yield wait
        finally:
            if child:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(child, signal.SIGKILL)
                status_of(child)


def run(command: Sequence[str], scratch: Path, stdin: bytes = b"") -> Printed:
    with started(command, scratch, stdin) as wait:
        return wait()


def produce(command: Sequence[str], scratch: Path, stdin: bytes = b"") -> Printed:
    """Like `run`, but the output is that of a command's `-o`."""
    output = scratch / "image"
    diagnostics = run([*command, "-o", str(output)], scratch, stdin).diagnostics
    if not output.exists():
        raise CompileError("the compiler wrote no output, given these flags")
    return Printed(output.read_bytes(), diagnostics)
