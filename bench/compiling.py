"""Times the wait for `pyobjrt run`, `compile` and a cell, beside clang compiling and linking.

    python -m bench --only compiling

Figures are the medians of CPU time, with that of child processes, in a cache that is warm.
The package is compiled to bytecode first, as pip does when it installs it.
"""

import compileall
import itertools
import os
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import pyobjrt as rt
from bench.native import Options
from bench.report import figure, print_table, ratio, target

CLASS = """
@interface Counter : NSObject
@property long count;
@end
@implementation Counter
- (long)next { return _count += %d; }
@end
"""
WITH_BLOCK = CLASS.replace("- (long)next", "- (long)next:(void (^)(int))block")
IMPORT = "#import <Foundation/Foundation.h>\n"
MAIN = "int main(void) { @autoreleasepool { return [[Counter new] next] < 0; } }\n"
SNIPPET = "NSMutableArray *list = [NSMutableArray new];\n[list addObject:@%d];\n"
USED_CELLS = 30
# Each row's peer, and the most that it may cost beside that.
CLANG, PYTHON = "clang compiling and linking the same text", "`python -c pass`"
AFTER_EDIT, UNCHANGED = (CLANG, 0.7), (PYTHON, 4)  # what a row is beside, and its target


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def workloads(folder: Path) -> dict[str, Callable[[], object]]:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    edits, source = itertools.count(2), folder / "a.m"
    pyobjrt = [sys.executable, "-m", "pyobjrt"]
    cflags, libs = (
        shlex.split(subprocess.check_output([*pyobjrt, "config", option], text=True))
        for option in ("--cflags", "--libs")
    )
    clang = ["clang", "-fobjc-arc", "-w", *cflags, str(source), *libs, "-o", str(folder / "a.out")]
    shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))  # type: ignore[no-untyped-call]
    rt.load_ipython_extension(shell)

    def after_edit(command: list[str], step: int) -> None:
        source.write_text(IMPORT + CLASS % step + MAIN)
        subprocess.run(command, check=True)

    def cell(text: str) -> None:
        shell.run_cell_magic("objc", "", text)  # type: ignore[no-untyped-call]

    def run_snippet(step: int | None) -> None:
        if step:
            (folder / "snippet.m").write_text(SNIPPET % step)
        subprocess.run([*pyobjrt, "run", folder / "snippet.m"], check=True)

    for number in range(USED_CELLS):
        cell(CLASS.replace("Counter", f"Used{number}") % 1)
    uses = "".join(f"[Used{number} new];" for number in range(USED_CELLS))

    return {
        CLANG: lambda: after_edit(clang, next(edits)),
        PYTHON: lambda: subprocess.run([sys.executable, "-c", "pass"]),
        "`pyobjrt run`, after an edit": lambda: after_edit(
            [*pyobjrt, "run", str(source)], next(edits)
        ),
        "`pyobjrt run`, unchanged": lambda: subprocess.run([*pyobjrt, "run", source], check=True),
        "`pyobjrt run` of a snippet, after an edit": lambda: run_snippet(next(edits)),
        "`pyobjrt run` of a snippet, unchanged": lambda: run_snippet(None),
        "`compile`, after an edit": lambda: rt.compile(IMPORT + CLASS % next(edits)),
        "The same, with a method that takes a block": lambda: rt.compile(
            IMPORT + WITH_BLOCK % next(edits)
        ),
        "`compile`, unchanged": lambda: rt.compile(IMPORT + CLASS % 1),
        "A cell, after an edit": lambda: cell(CLASS % next(edits)),
        "A cell, unchanged": lambda: cell(CLASS % 1),
        f"A cell with a `main` that uses {USED_CELLS} others": lambda: cell(
            f"int main(void) {{ {uses} return {next(edits)} < 0; }}"
        ),
    }


def main(rounds: int) -> None:
    compileall.compile_dir(Path(rt.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PYOBJRT_CACHE"] = os.environ["IPYTHONDIR"] = folder
        work = workloads(Path(folder))
        times: dict[str, list[float]] = {name: [] for name in work}
        for _ in range(rounds + 1):
            for name, run in work.items():
                start = cpu_seconds()
                run()
                times[name].append(cpu_seconds() - start)
    medians = {name: statistics.median(each[1:]) for name, each in times.items()}

    def row(name: str, seconds: float) -> list[str]:
        if name in (CLANG, PYTHON):
            return [name, figure(seconds * 1000), "", "", ""]
        peer, limit = UNCHANGED if name.endswith("unchanged") else AFTER_EDIT
        cost = seconds / medians[peer]
        aim = target(limit, met=cost <= limit)
        return [
            name,
            figure(seconds * 1000),
            "clang" if peer == CLANG else "Python",
            ratio(cost),
            aim,
        ]

    header = ("Work", "ms", "Beside", "Costs", "Target")
    print_table("Compiling", header, itertools.starmap(row, medians.items()))


def table(options: Options) -> None:
    """In a process of its own, since IPython and the cells leave their mark on one."""
    command = [sys.executable, "-m", "bench.compiling", str(3 * options.runs)]
    print(subprocess.check_output(command, cwd=Path(__file__).parent.parent, text=True), end="")


if __name__ == "__main__":
    main(int(sys.argv[1]))
