"""What `pyobjrt run` does: makes a program of sources or of a snippet, and becomes that program."""

import contextlib
import hashlib
import io
import os
import re
import sys
import time
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from pyobjrt.compiling import arguments, cache, repeats
from pyobjrt.compiling.arguments import Source
from pyobjrt.compiling.dependencies import Dependencies, is_newer, lasting_stamp
from pyobjrt.compiling.driver import Job
from pyobjrt.compiling.memory_file import memory_file
from pyobjrt.compiling.toolchain import Kit
from pyobjrt.errors import CompileError

# The variable that each sets, its value, and what it does.
DEBUG_SWITCHES = {
    "trace": ("OBJC_TRACE", "YES", "print what the runtime does"),
    "zombies": ("NSZombieEnabled", "YES", "report a message to a dead object, with its history"),
    "leaks": ("OBJC_DEBUG_LEAKS", "FATAL", "report leaks at exit, and fail if there are any"),
}
SANITIZER_SYMBOLS = (b"__asan_init", b"__tsan_init", b"__msan_init", b"__ubsan_handle_")
SHOW_HOOK = "objcrt_show_hook"  # a program that names this needs Python to draw for it
LACKS_FOUNDATION = re.compile(r"error: (cannot find|unknown|use of undeclared|implicit).* 'NS[A-Z]")
PICTURE_MARK = "\x1epyobjrt picture "


def switch_environment(names: Collection[str]) -> dict[str, str]:
    """The variables for the debug switches with these names."""
    environment = dict(DEBUG_SWITCHES[name][:2] for name in names)
    if "zombies" in names:
        environment["OBJC_DEBUG_HISTORY"] = "YES"
    if "leaks" in names:  # the runtime has malloc wipe its blocks, which this cache would skip
        wipe = "glibc.malloc.tcache_count=0"
        environment["GLIBC_TUNABLES"] = f"{wipe}:{os.environ.get('GLIBC_TUNABLES', '')}".strip(":")
    if switch_flags(names):
        from pyobjrt.compiling.symbolizer import COMMAND

        environment["OBJC_SYMBOLIZER"] = COMMAND
    return environment


def switch_flags(names: Collection[str]) -> list[str]:
    """Reports need debug information."""
    return ["-g"] if "zombies" in names or "leaks" in names else []


def lone_source(job: Job) -> str | None:
    """The file, if the job is one Objective-C file and no other that might have the `main`."""
    others = filter(arguments.is_file_name, arguments.options_in(job.flags))
    has_others = any(Path(other[0]).parent != Kit().lib for other in others)
    path = job.sources[0][0] if len(job.sources) == 1 and not has_others else None
    return (
        path
        if isinstance(path, str) and path.endswith((".m", ".mm")) and os.path.isfile(path)
        else None
    )


def snippet_job(job: Job, path: str) -> Job | None:
    from pyobjrt.compiling.snippets.program import program_in

    found = program_in(path, job.flags, arc=job.arc)
    return Job([found[0]], found[1], arc=job.arc) if found else None


def linked(job: Job) -> tuple[Job, bytes]:
    """A file is taken for a snippet if it has no `main`, or fails for want of any import."""
    if not job.links:
        raise CompileError("these flags stop before linking, so there is no program to run")
    path = lone_source(job)
    text = Path(path).read_bytes() if path else b""
    if path and not re.search(rb"^[^/\n]*\bmain\s*\(", text, re.MULTILINE):
        job = snippet_job(job, path) or job
    elif (
        path
        and re.search(rb"@|\bNS[A-Z]", text)
        and not re.search(rb"[#@]\s*import\s*<?(Foundation|objc/|ObjectiveC)", text)
    ):
        strict = Job([], [*job.words, "-Werror=implicit-function-declaration"], arc=job.arc)
        try:
            return job, strict.link(shared=False)
        except CompileError as error:
            lacks_foundation = LACKS_FOUNDATION.search(str(error))
        try:
            if pasted := snippet_job(job, path):
                return pasted, pasted.link(shared=False)
        except CompileError:
            if lacks_foundation:  # then the file's own errors would only hide the real one
                raise
    try:
        return job, job.link(shared=False)
    except CompileError as error:
        # A header of its own may have been pasted into it, as well as imported.
        header = re.search(r"'(\w+)(?:\+\w+)?\.h' file not found", str(error))
        is_pasted = header and re.search(rf"@interface\s+{header[1]}\b".encode(), text)
        if path and is_pasted and (pasted := snippet_job(job, path)):
            return pasted, pasted.link(shared=False)
        raise


def host_command(form: str, image: str, argv: Sequence[str]) -> list[str]:
    return [sys.executable, "-P", "-m", "pyobjrt.notebook.host", form, image, *argv]


def needs_its_file(program: bytes) -> bool:
    """A sanitizer reads it to name its functions."""
    return any(symbol in program for symbol in SANITIZER_SYMBOLS)


def become(program: bytes, argv: Sequence[str], environment: Mapping[str, str]) -> NoReturn:
    """The program runs from memory if it can."""
    if needs_its_file(program):
        path = cache.keep("programs", hashlib.sha256(program).hexdigest(), program, 0o700)
        if path and os.access(path, os.X_OK):
            repeats.execute(str(path), argv, environment)
    repeats.execute(program, argv, environment)


def run(
    job: Job, argv: Sequence[str], switches: Mapping[str, str], words: Sequence[str]
) -> NoReturn:
    """`words` are the command line's, under which the program is kept for the next time."""
    environment, since, warnings = {**os.environ, **switches}, time.time_ns(), io.StringIO()
    paths = [os.fspath(source) for source, _ in job.sources if not isinstance(source, Source)]
    # The compiler does not read a snippet's file, but only what is made of it.
    files = {path: lasting_stamp(path, since) if os.path.isfile(path) else None for path in paths}
    repeats.start_noting()
    try:
        with contextlib.redirect_stderr(warnings):
            job, program = linked(job)
    finally:
        sys.stderr.write(warnings.getvalue())
    if SHOW_HOOK.encode() not in program:
        is_known = all(stamp and not is_newer(path, since) for path, stamp in files.items())
        if is_known and not needs_its_file(program):
            repeats.note_step(Dependencies(files))
            repeats.keep(words, program, argv[0], switches, warnings.getvalue())
        become(program, argv, environment)
    with contextlib.redirect_stderr(io.StringIO()):  # its warnings have been shown
        image = memory_file(job.link(shared=True))
    os.set_inheritable(image.fileno(), True)
    command = host_command("text", f"/proc/self/fd/{image.fileno()}", argv)
    os.execve(command[0], command, environment)
