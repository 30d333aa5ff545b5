"""Fuzzing of the format parser. FUZZ_SECONDS=600 makes it a long, coverage-guided run."""

import os
from pathlib import Path

TARGET = Path(__file__).with_name("format.c")
FOUNDATION = Path(__file__).parents[2] / "csrc" / "foundation"
SEEDS = ["%@ é %-8.3s%%", "%2$*1$.*3$Lf", "%+05d,%#lx,%hu,%.2e", "%c%C%S%p%zu%"]


def test_no_format_breaks_the_parser(fuzz):
    # The parser needs the rest of its library, which takes too long to instrument for a short run.
    if os.environ.get("FUZZ_SECONDS"):
        fuzz([TARGET, *FOUNDATION.rglob("*.c")], SEEDS, link=["start.o"])
    else:
        fuzz([TARGET], SEEDS, link=["start.o", "libobjcrt-foundation.so"])
