"""The `pyobjrt` command."""

from __future__ import annotations

import importlib.util
import os
import shlex
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from pyobjrt import CompileError, ObjCError
from pyobjrt.compiling import repeats
from pyobjrt.compiling.arguments import SOURCE_SUFFIXES, is_file_name, options_in
from pyobjrt.compiling.driver import Job, build, write_output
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

PASS_THROUGH = "Any other argument, such as -O2, -DNAME or -lz, goes to the compiler."


def make_parser() -> argparse.ArgumentParser:
    import argparse

    from pyobjrt.exploring import options as exploring

    parser = argparse.ArgumentParser(
        prog="pyobjrt", description="Compile and run Objective-C on Apple's runtime, on Linux."
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def add_compiling_command(name: str, summary: str, usage: str) -> argparse.ArgumentParser:
        command = commands.add_parser(
            name, help=summary, usage=f"pyobjrt {name} {usage}", epilog=PASS_THROUGH
        )
        command.allow_abbrev = False
        command.add_argument("--no-arc", action="store_true", help="use manual retain and release")
        return command

    run = add_compiling_command(
        "run", "compile a program and run it", "[options] (FILE... | FOLDER) [-- ARGS]"
    )
    debug = add_compiling_command(
        "debug",
        "compile a program and start a debugger on it",
        "[options] (FILE... | FOLDER | SCRIPT.py | --pid N) [-- DEBUGGER'S OPTIONS]",
    )
    debug.add_argument("--lldb", action="store_true", help="use lldb, and not gdb")
    debug.add_argument("--pid", type=int, metavar="N", help="attach to a running process")
    debug.add_argument("--init", action="store_true", help="print a line for .gdbinit or .lldbinit")
    for name, (variable, value, summary) in DEBUG_SWITCHES.items():
        for each in (run, debug):
            each.add_argument(
                f"--{name}", action="store_true", help=f"{summary} ({variable}={value})"
            )
    run.add_argument("--step", metavar="OUT.html", help="write a page that shows it line by line")
    exploring.add_options(run.add_argument, exploring.FOR_PROGRAM)

    make = add_compiling_command(
        "build", "compile a program or an image", "[options] (-o OUT FILE... | [-o OUT] FOLDER)"
    )
    make.add_argument("-o", dest="output", metavar="OUT", help="the file to write")
    make.add_argument("--shared", action="store_true", help="make an image for load()")
    make.add_argument("--tests", action="store_true", help="write a project's test programs to OUT")

    commands.add_parser("test", help="build a project and run its XCTest cases")

    config = commands.add_parser("config", help="print flags for your own build")
    config.add_argument("--cflags", action="store_true", help="compiler flags (add -fobjc-arc)")
    config.add_argument("--libs", action="store_true", help="linker flags")

    commands.add_parser(
        "fuzz", help="fuzz Objective-C classes with no harness, or run state machines"
    )
    return parser


def is_source_file(word: str) -> bool:
    return word[:1] != "-" and word.endswith(SOURCE_SUFFIXES) and os.path.isfile(word)


def take_project(options: argparse.Namespace, words: list[str]) -> Path | None:
    """Removes a project's path from the words, if it is the only input."""
    inputs = [Path(option[0]) for option in options_in(words) if is_file_name(option)]
    if not any(
        path.is_dir() or ".podspec" in path.name or path.suffix == ".swift" for path in inputs
    ):
        return None
    if len(inputs) > 1:
        raise CompileError("name either one project's folder, or files")
    if options.no_arc:
        raise CompileError(
            "a project says which files use ARC; `no_arc` in pyobjrt.toml overrides it"
        )
    words[:] = [word for each in options_in(words) if not is_file_name(each) for word in each]
    return inputs[0]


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


def explore_program(
    options: argparse.Namespace, words: list[str], arguments: list[str], limits: Limits
) -> int:
    from pyobjrt import projects
    from pyobjrt.exploring.command import explore_and_report

    path = take_project(options, words)

    def build_with(flags: list[str]) -> bytes:
        if path:
            return projects.build_program(projects.read_project(path), [*words, *flags])
        return linked(Job([], [*words, *flags], arc=not options.no_arc))[1]

    if options.leaks or options.trace:
        raise ObjCError("--explore cannot be combined with --leaks or --trace")
    return explore_and_report(build_with, arguments, limits)


def switches_in(options: argparse.Namespace) -> list[str]:
    return [name for name in DEBUG_SWITCHES if getattr(options, name)]


def program_name(words: list[str]) -> str:
    return next((Path(word).stem for word in words if os.path.isfile(word)), "a.out")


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
        from pyobjrt import projects

        project = projects.read_project(path)
        program = projects.build_program(project, words)
        become(program, [project.programs[0].name, *arguments], os.environ | switches)
    job = Job([], words, arc=not options.no_arc)
    run_job(job, [program_name(words), *arguments], switches, own_words)


def debug_program(options: argparse.Namespace, words: list[str], passed_on: list[str]) -> int:
    from pyobjrt.debugging import command

    debugger = "lldb" if options.lldb else "gdb"
    if options.init:
        print(command.loading_command(debugger))
        return 0
    session = command.Session(debugger, passed_on, switch_environment(switches_in(options)))
    if options.pid:
        return session.attach(options.pid)
    if words and (words[0] == "-m" or words[0].endswith(".py")):
        return session.start([sys.executable, *words])
    if all(word.startswith("-") for word in words):
        raise ObjCError("debug needs a source file, a project's folder, a Python script or --pid")
    words = [*command.BUILD_FLAGS, *words]
    if path := take_project(options, words):
        from pyobjrt import projects

        project = projects.read_project(path)
        program = projects.build_program(project, words)
        return session.start_program(project.programs[0].name, program)
    program = linked(Job([], words, arc=not options.no_arc))[1]
    return session.start_program(program_name(words), program)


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


def dispatch(argv: list[str]) -> int:
    if argv[:1] == ["fuzz"]:
        return run_fuzzer(argv[1:])

    unwind_when_terminated()
    if argv[:1] == ["test"]:
        return run_tests(argv[1:])

    own_words, passed_on = repeats.split(argv)
    files = own_words[1:]
    if argv[:1] == ["run"] and files and all(map(is_source_file, files)):  # no parser is needed
        run_job(Job([], files, arc=True), [program_name(files), *passed_on], {}, own_words)

    from pyobjrt.exploring import options as exploring

    parser = make_parser()
    options, words = parser.parse_known_args(own_words)
    if options.command in ("run", "build"):
        page = getattr(options, "step", None)
        if page is not None and not page.lower().endswith((".html", ".htm")):
            parser.error("--step needs the HTML file to write, as in: --step page.html main.m")
        if all(word.startswith("-") for word in words):
            parser.error(f"{options.command} needs a source file or a project's folder")
        if page:
            return step_program(options, words, passed_on)
        if options.command == "run":
            if limits := exploring.limits_in(options, exploring.FOR_PROGRAM):
                return explore_program(options, words, passed_on, limits)
            run_program(options, words, argv)
        flags = words + passed_on
        path = take_project(options, flags)
        if not options.output and (options.tests or not path):
            parser.error("the following arguments are required: -o")
        if path:
            return build_project(path, options, flags)
        if options.tests:
            parser.error("--tests needs a project's folder")
        build([], options.output, arc=not options.no_arc, shared=options.shared, flags=flags)
    elif options.command == "debug":
        return debug_program(options, words, passed_on)
    elif words:
        parser.error(f"unrecognized arguments: {shlex.join(words)}")
    elif options.command == "config":
        if not (options.cflags or options.libs):
            parser.error("config needs --cflags or --libs")
        print(" ".join(map(quote_if_needed, config_flags(options))))
    elif options.version:
        from importlib.metadata import version

        print("pyobjrt", version("pyobjrt"))
    else:
        parser.error("choose a command: run, build, test, debug, config or fuzz")
    return 0


def quote_if_needed(flag: str) -> str:
    """Quotes survive `eval` and make, but not a bare `$(...)`, so accents alone get none."""
    ascii_part = flag.encode("ascii", "ignore").decode()
    return flag if shlex.quote(ascii_part) == ascii_part else shlex.quote(flag)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return dispatch(list(sys.argv[1:] if argv is None else argv))
    except (ObjCError, OSError) as error:
        print(getattr(error, "diagnostics", "") or f"pyobjrt: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
