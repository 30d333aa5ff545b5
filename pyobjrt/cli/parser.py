"""The command's options, and their help."""

import argparse

from pyobjrt.compiling.running import DEBUG_SWITCHES
from pyobjrt.exploring import options as exploring

PASS_THROUGH = "Any other argument, such as -O2, -DNAME or -lz, goes to the compiler."


def make_parser() -> argparse.ArgumentParser:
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
