"""What each command does with its options. Each imports what only it needs."""

from __future__ import annotations

import importlib.util
import os
import shlex
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from pyobjrt import CompileError, ObjCError
from pyobjrt.cli.inputs import program_name, take_project
from pyobjrt.compiling import repeats
from pyobjrt.compiling.driver import Job, write_output
from pyobjrt.compiling.running import (
    DEBUG_SWITCHES,
    become,
    linked,
    switch_environment,
    switch_flags,
)
from pyobjrt.compiling.running import run as run_job
from pyobjrt.compiling.toolchain import Kit

if TYPE_CHECKING:
    import argparse

    from pyobjrt.exploring.options import Limits


def build_project(path: Path, options: argparse.Namespace, flags: list[str]) -> int:
    """Its program if it has one, or else its library. With no output, it only checks the build."""
    from pyobjrt import projects

    project = projects.read_project(path)
    if options.tests:
        built = projects.build_tests(project, Path(options.output).absolute(), flags)
        sys.stderr.writelines(f"{line}\n" for line in [*built.omissions, *built.errors])
        sys.stdout.writelines(f"{bundle.executable}\n" for bundle in built.bundles)
        return 1 if built.errors else 0
    is_image = options.shared or not project.programs
    make = projects.build_image if is_image else projects.build_program
    write_output(Path(options.output or os.devnull), lambda: make(project, flags))
    return 0


def run_tests(words: list[str]) -> int:
    if not all(map(importlib.util.find_spec, ("pytest", "elftools"))):
        raise ObjCError("test needs pytest and pyelftools: pip install 'pyobjrt[testing]'")
    from pyobjrt.xctest.command import main as test

    switches = {f"--{name}": name for name in DEBUG_SWITCHES}
    environment = switch_environment([switches[word] for word in words if word in switches])
    return test([word for word in words if word not in switches], environment)


def program_from(path: Path | None, words: list[str], *, arc: bool) -> tuple[str, bytes]:
    """The name and the content of a project's program, or else of the one that the words give."""
    if not path:
        return program_name(words), linked(Job([], words, arc=arc))[1]
    from pyobjrt import projects

    project = projects.read_project(path)
    program = projects.build_program(project, words)
    return project.programs[0].name, program


def explore_program(
    options: argparse.Namespace, words: list[str], arguments: list[str], limits: Limits
) -> int:
    from pyobjrt.exploring.command import explore_and_report

    path = take_project(options, words)

    def build_with(flags: list[str]) -> bytes:
        return program_from(path, [*words, *flags], arc=not options.no_arc)[1]

    if options.leaks or options.trace:
        raise ObjCError("--explore cannot be combined with --leaks or --trace")
    return explore_and_report(build_with, arguments, limits)


def switches_in(options: argparse.Namespace) -> list[str]:
    return [name for name in DEBUG_SWITCHES if getattr(options, name)]


def step_program(options: argparse.Namespace, words: list[str], arguments: list[str]) -> int:
    from pyobjrt.exploring import options as exploring
    from pyobjrt.stepping import command

    names = switches_in(options)
    explores = exploring.limits_in(options, exploring.FOR_PROGRAM) is not None
    command.refuse_with_step([f"--{name}" for name in names] + ["--explore"] * explores)
    if take_project(options, words):
        raise CompileError("--step takes source files, and not a project's folder")
    job, argv = Job([], words, arc=not options.no_arc), [program_name(words), *arguments]
    return command.step(job, Path(options.step), argv, os.environ | switch_environment(names))


def run_program(options: argparse.Namespace, words: list[str], command_line: list[str]) -> NoReturn:
    """Becomes the program, so that its signals, input and exit status are simply its own."""
    own_words, arguments = repeats.split(command_line)
    names = switches_in(options)
    switches, words = switch_environment(names), [*switch_flags(names), *words]
    if path := take_project(options, words):
        name, program = program_from(path, words, arc=True)
        become(program, [name, *arguments], os.environ | switches)
    job = Job([], words, arc=not options.no_arc)
    run_job(job, [program_name(words), *arguments], switches, own_words)


def debug_program(options: argparse.Namespace, words: list[str], passed_on: list[str]) -> int:
    from pyobjrt.debugging import command

    debugger = "lldb" if options.lldb else "gdb"
    if options.init:
        print(command.loading_command(debugger))
        return 0
    session = command.Session(debugger, passed_on, switch_environment(switches_in(options)))
    if options.pid is not None:
        if words:
            raise ObjCError(f"--pid debugs a running process, and so takes no {words[0]}")
        return session.attach(options.pid)
    if words and (words[0] == "-m" or words[0].endswith(".py")):
        return session.start([sys.executable, *words])
    if all(word.startswith("-") for word in words):
        raise ObjCError("debug needs a source file, a project's folder, a Python script or --pid")
    words = [*command.BUILD_FLAGS, *words]
    path = take_project(options, words)
    return session.start_program(*program_from(path, words, arc=not options.no_arc))


def config_flags(options: argparse.Namespace) -> list[str]:
    kit, flags = Kit(), []
    if options.cflags:
        # The specs make gcc drop the flags that only clang knows, so one line serves both.
        flags += [f"-specs={kit.package / 'compiling' / 'gcc.specs'}", *kit.compile_flags()]
    if options.libs:
        # The last keeps the metadata even if the user's own --gc-sections comes after ours.
        flags += [*kit.target_flags(), *kit.link_flags(), "-Wl,-z,nostart-stop-gc"]
    return flags


def unwind_when_terminated() -> None:
    """Unwinding ends the compiler and the tests too, and removes their files."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def run_fuzzer(words: list[str]) -> int:
    from pyobjrt.fuzzing import command

    if command.is_for_sources(words):
        unwind_when_terminated()
        return command.main(words, take_project)
    if not importlib.util.find_spec("hypothesis"):
        raise ObjCError("fuzz needs Hypothesis: pip install hypothesis")
    from pyobjrt.testing.fuzz import main as run_machines

    return run_machines(words)


def quote_if_needed(flag: str) -> str:
    """Quotes survive `eval` and make, but not a bare `$(...)`, so accents alone get none."""
    ascii_part = flag.encode("ascii", "ignore").decode()
    return flag if shlex.quote(ascii_part) == ascii_part else shlex.quote(flag)
