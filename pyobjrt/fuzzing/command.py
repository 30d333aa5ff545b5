"""`pyobjrt fuzz PATH`."""

import argparse
import importlib.util
import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from pyobjrt.compiling.arguments import SOURCE_SUFFIXES
from pyobjrt.errors import ObjCError

DESCRIPTION = (
    "Fuzzes Objective-C classes through their public interfaces, and reports leaks, retain cycles, "
    "uses of dead objects, crashes, deadlocks and data races. It exits with 1 on a finding."
)
EPILOG = (
    "A PATTERN is a class, a selector or '-[Class selector]', and may have stars. Any other "
    "argument, such as -DNAME or -lz, goes to the compiler. Given a Python file or the name of a "
    "shipped machine, it runs Hypothesis machines instead: see `pyobjrt fuzz lifetime --help`."
)
MOST_NESTED_TYPES = 20_000  # of Python's calls, for a library whose classes all lead to each other


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pyobjrt fuzz",
        usage="pyobjrt fuzz [options] (FILE... | FOLDER)",
        description=DESCRIPTION,
        epilog=EPILOG,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("-t", "--time", type=float, default=60, metavar="SECONDS", help="how long (default: 60)")
    add("--threads", action="store_true", help="also call from several threads at once")
    add("--no-arc", action="store_true", help="the files use manual retain and release")
    add("--first", action="store_true", help="stop at the first finding")
    add("-j", "--jobs", type=int, metavar="N", help="how many processors to use (default: all)")
    add("--seed", type=int, help="start from this seed, and not from the corpus that was kept")
    for name, summary in (
        ("--also", "call these methods too, though they are not public"),
        ("--only", "call no methods but these, and those that make objects"),
        ("--skip", "never call these methods"),
    ):
        add(name, action="append", default=[], metavar="PATTERN", help=summary)
    add("--unconfined", action="store_true", help="let the code change files and open sockets")
    return parser


def is_for_sources(words: Sequence[str]) -> bool:
    """Or else for state machines, which a package's folder or `--database DIR` may name."""

    def names_sources(word: str) -> bool:
        is_project = os.path.isdir(word) and not os.path.exists(os.path.join(word, "__init__.py"))
        is_file = word.endswith((*SOURCE_SUFFIXES, ".h", "Package.swift")) or ".podspec" in word
        return (is_project or is_file) and word not in ("lifetime", "dispatch", "threads")

    named = [
        word for before, word in zip(["", *words], words, strict=False) if before != "--database"
    ]
    return list(words) in (["-h"], ["--help"]) or any(map(names_sources, named))


def main(
    argv: Sequence[str], take_project: Callable[[argparse.Namespace, list[str]], Path | None]
) -> int:
    parser = make_parser()
    joined = re.sub(r"(?<![^\0])(--also|--only|--skip)\0", r"\1=", "\0".join(argv))  # for -[A b]
    options, words = parser.parse_known_args(joined.split("\0"))
    if not options.time > 0 or (options.jobs is not None and options.jobs < 1):
        parser.error("--time and --jobs must be positive")
    if not importlib.util.find_spec("elftools"):
        raise ObjCError("fuzz needs pyelftools: pip install 'pyobjrt[testing]'")
    from pyobjrt.compiling.process import scratch_folder
    from pyobjrt.fuzzing import subject as subjects
    from pyobjrt.fuzzing.campaign import Campaign, Settings
    from pyobjrt.fuzzing.catalog import Catalog
    from pyobjrt.fuzzing.public_api import PublicAPI
    from pyobjrt.fuzzing.shared_memory import MOST_CALLS_LISTED

    sys.setrecursionlimit(MOST_NESTED_TYPES)
    if path := take_project(options, words):
        subject = subjects.of_project(path, words)
    else:
        subject = subjects.of_files(words, arc=not options.no_arc)
    api = PublicAPI(subject.interfaces, subject.is_public_file, options.also, options.skip)
    catalog = Catalog(api, options.only)
    if not any(call.is_operation and call.entry for call in catalog.calls):
        reasons = "".join(f"\n  {name}: {reason}" for name, reason in catalog.left_out.items())
        advice = "\nName methods that no public @interface declares with --also."
        subset = " that matches --only" if options.only else ""
        raise ObjCError(f"there is no public method to call{subset}{reasons or advice}")
    if len(catalog.calls) > MOST_CALLS_LISTED:
        raise ObjCError(f"there are over {MOST_CALLS_LISTED:,} calls; choose some with --only")
    settings = Settings(
        seconds=options.time,
        jobs=options.jobs or len(os.sched_getaffinity(0)),
        seed=options.seed,
        uses_threads=options.threads,
        stops_at_first=options.first,
        is_confined=not options.unconfined,
    )
    with scratch_folder() as folder, Campaign(subject, catalog, settings, folder) as campaign:
        findings = campaign.run()
        print(*campaign.closing_lines(), sep="\n")
    return 1 if findings else 0
