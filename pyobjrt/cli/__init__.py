"""The `pyobjrt` command: checks a command line, and hands it to the command that it names."""

import shlex
import signal
import sys
from collections.abc import Sequence

from pyobjrt import ObjCError
from pyobjrt.cli import commands
from pyobjrt.cli.inputs import is_source_file, program_name, take_project
from pyobjrt.compiling import repeats
from pyobjrt.compiling.driver import Job, build
from pyobjrt.compiling.running import run as run_job


def dispatch(argv: list[str]) -> int:
    if argv[:1] == ["fuzz"]:
        return commands.run_fuzzer(argv[1:])

    commands.unwind_when_terminated()
    if argv[:1] == ["test"]:
        return commands.run_tests(argv[1:])

    own_words, passed_on = repeats.split(argv)
    files = own_words[1:]
    if argv[:1] == ["run"] and files and all(map(is_source_file, files)):  # no parser is needed
        run_job(Job([], files, arc=True), [program_name(files), *passed_on], {}, own_words)

    from pyobjrt.cli.parser import make_parser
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
            return commands.step_program(options, words, passed_on)
        if options.command == "run":
            if limits := exploring.limits_in(options, exploring.FOR_PROGRAM):
                return commands.explore_program(options, words, passed_on, limits)
            commands.run_program(options, words, argv)
        flags = words + passed_on
        path = take_project(options, flags)
        if not options.output and (options.tests or not path):
            parser.error("the following arguments are required: -o")
        if path:
            return commands.build_project(path, options, flags)
        if options.tests:
            parser.error("--tests needs a project's folder")
        build([], options.output, arc=not options.no_arc, shared=options.shared, flags=flags)
    elif options.command == "debug":
        return commands.debug_program(options, words, passed_on)
    elif words:
        parser.error(f"unrecognized arguments: {shlex.join(words)}")
    elif options.command == "config":
        if not (options.cflags or options.libs):
            parser.error("config needs --cflags or --libs")
        print(" ".join(map(commands.quote_if_needed, commands.config_flags(options))))
    elif options.version:
        from importlib.metadata import version

        print("pyobjrt", version("pyobjrt"))
    else:
        parser.error("choose a command: run, build, test, debug, config or fuzz")
    return 0


def explanation(error: Exception, words: Sequence[str]) -> str:
    from pyobjrt.compiling.snippets.advice import GIVE_NO_ARC, NEEDS_NO_ARC

    text = getattr(error, "diagnostics", "") or f"pyobjrt: {error}"
    needs_advice = NEEDS_NO_ARC in text and GIVE_NO_ARC not in text
    is_for_files = any(map(is_source_file, words))  # a project says which files use ARC
    return f"{text.rstrip()}\n{GIVE_NO_ARC}" if needs_advice and is_for_files else text


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        return dispatch(words)
    except (ObjCError, OSError) as error:
        print(explanation(error, words), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
