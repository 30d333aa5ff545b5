"""Prints the tables of docs/performance.md."""

import argparse
import tempfile
from pathlib import Path

from bench import from_python, lookup_routes, native

TABLES = ["runtime", *native.FOUNDATION_TARGETS, "dispatch", "python", "lookup", "scale"]

parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
parser.add_argument("--only", choices=TABLES, action="append", help="print this table alone")
parser.add_argument("--libobjc2", type=Path, metavar="PREFIX", help="where libobjc2 is installed")
parser.add_argument("--libdispatch", type=Path, metavar="PREFIX", help="the same for libdispatch")
parser.add_argument("--gnustep", action="store_true", help="compare with gnustep-config's Base")
parser.add_argument("--runs", type=int, default=3, help="keep the best of this many (default 3)")
options = parser.parse_args()
wanted = options.only or TABLES

with tempfile.TemporaryDirectory() as folder:
    scratch = Path(folder)
    if "runtime" in wanted:
        native.runtime(scratch, options.libobjc2 and options.libobjc2.resolve(), options.runs)
    for name in native.FOUNDATION_TARGETS:
        if name in wanted:
            native.beside_gnustep(name, scratch, options.gnustep, options.runs)
    if "dispatch" in wanted:
        native.dispatch(
            scratch, options.libdispatch and options.libdispatch.resolve(), options.runs
        )
    if "python" in wanted:
        from_python.operations(scratch, options.runs)
    if "lookup" in wanted:
        lookup_routes.table(scratch, options.runs)
    if "scale" in wanted:
        native.scale(scratch, options.runs)
        from_python.tools(options.runs)
