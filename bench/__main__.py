"""Prints the tables of docs/performance.md."""

import argparse
import contextlib
import io
import multiprocessing
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import (
    compiling,
    from_python,
    fuzzing,
    growth,
    lookup_routes,
    machines,
    native,
    python_types,
    schedules,
)
from bench.report import with_table

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"

TABLES: dict[str, Callable[[native.Options], None]] = {
    **{name: partial(native.compare, table) for name, table in native.COMPARISONS.items()},
    "compiling": compiling.table,
    "python": lambda options: from_python.operations(options.scratch, options.runs),
    "fuzzing": fuzzing.rates,
    "types": lambda options: python_types.operations(options.runs, options.rows),
    "json": lambda options: python_types.json_documents(options.runs, options.rows),
    "growth": lambda options: growth.table(options.runs, options.rows),
    "lookup": lambda options: lookup_routes.table(options.scratch, options.runs),
    "machines": lambda options: machines.table(options.runs),
    "scale": native.scale,
    "schedules": schedules.table,
    "tools": lambda options: from_python.tools(options.runs),
}


def absolute(text: str) -> Path:
    return Path(text).resolve()


def print_table(name: str, options: native.Options, *, writes: bool) -> None:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        TABLES[name](options)
    print(printed.getvalue(), end="", flush=True)
    if writes:
        try:
            PAGE.write_text(with_table(PAGE.read_text(), name, printed.getvalue()))
        except LookupError as error:
            print(f"not written: {error}", file=sys.stderr)


parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
parser.add_argument("--only", choices=TABLES, action="append", help="print this table alone")
parser.add_argument("--row", action="append", default=[], help="time this row alone")
parser.add_argument("--libobjc2", type=absolute, metavar="PREFIX", help="where it is installed")
parser.add_argument("--libdispatch", type=absolute, metavar="PREFIX", help="where it is installed")
parser.add_argument("--gnustep", action="store_true", help="compare with gnustep-config's Base")
parser.add_argument("--runs", type=int, default=3, help="keep the best of this many (default 3)")
parser.add_argument("--keep", type=absolute, metavar="FOLDER", help="leave the programs there")
parser.add_argument("--write", action="store_true", help="put the tables in docs/performance.md")
arguments = parser.parse_args()
if arguments.write and arguments.row:
    parser.error("--write needs whole tables, so it cannot be used with --row")

with tempfile.TemporaryDirectory() as folder:
    options = native.Options(
        arguments.keep or Path(folder),
        arguments.runs,
        arguments.row,
        arguments.libobjc2,
        arguments.libdispatch,
        arguments.gnustep,
    )
    options.scratch.mkdir(parents=True, exist_ok=True)
    # A process for each, because check() walks whatever classes an earlier table has left behind.
    for name in arguments.only or TABLES:
        process = multiprocessing.get_context("fork").Process(
            target=partial(print_table, name, options, writes=arguments.write)
        )
        process.start()
        process.join()
        if process.exitcode:
            sys.exit(f"the table {name} failed")
