"""Compiled code: each program built from one source for this project and for a peer; scaling."""

import math
import shlex
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from bench.report import (
    GROWTH_LIMIT,
    figure,
    growth_cells,
    print_summary,
    print_table,
    ratio,
    target,
)
from pyobjrt.compiling import build
from pyobjrt.compiling.toolchain import find_compiler

HERE = Path(__file__).parent
FLAGS = ["-O2", "-w", f"-I{HERE}"]
IMAGE_CLASSES = 5000
# Rows that have no peer, and are given after their table.
FOR_SCALE = {
    "c_malloc": "a `calloc` and `free` take {} ns",
    "jump_1": "a function that only jumps to one method takes {} ns",
    "jump_10": "to ten, {} ns",
    "jump_1000": "to a thousand, {} ns",
}

Command = Sequence[str | Path]
Times = dict[str, float]


class Options(NamedTuple):
    scratch: Path
    runs: int
    rows: Sequence[str]  # all, if empty
    libobjc2: Path | None
    libdispatch: Path | None
    gnustep: bool


def output_of(command: Command) -> list[list[str]]:
    text = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [line.split("\t") for line in text.splitlines()]


@dataclass
class Contender:
    """Builds programs into a folder of its own: by the project's driver, or by a peer's command."""

    folder: Path
    compiler: Sequence[str] = ()
    flags: Sequence[str] = ()

    def build(self, source: Path, *flags: str, arc: bool = False, shared: bool = False) -> Path:
        self.folder.mkdir(exist_ok=True)
        output = self.folder / (source.stem + (".so" if shared else ""))
        if not self.compiler:
            return build([source], output, arc=arc, shared=shared, flags=[*FLAGS, *flags])
        modes = [*(["-fobjc-arc"] if arc else []), *(["-shared"] if shared else [])]
        command: Command = [*self.compiler, source, *self.flags, *FLAGS, *flags, *modes]
        subprocess.run([*command, "-o", output], check=True, cwd=self.folder)
        return output


def installed_at(prefix: Path) -> list[str]:
    return [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]


def find_peer(name: str, options: Options) -> Contender | None:
    if name == "libobjc2" and options.libobjc2:
        flags = "-fobjc-runtime=gnustep-2.0 -fblocks -fobjc-exceptions -fPIC -DOWN_ROOT "
        flags += f"-fuse-ld=lld -rdynamic {shlex.join(installed_at(options.libobjc2))} -lobjc"
        return Contender(options.scratch / name, find_compiler(), shlex.split(flags))
    if name == "libdispatch" and options.libdispatch:
        flags = f"-fblocks -pthread {shlex.join(installed_at(options.libdispatch))} "
        flags += "-ldispatch -lBlocksRuntime"
        return Contender(options.scratch / name, find_compiler(), shlex.split(flags))
    if name == "GNUstep Base" and options.gnustep:
        asked = (output_of(["gnustep-config", each]) for each in ("--objc-flags", "--base-libs"))
        flags = " ".join(lines[0][0] for lines in asked)
        return Contender(options.scratch / "gnustep", ["gcc", "-std=gnu11"], shlex.split(flags))
    return None


# Builds a table's programs, and gives each one's command with a suffix for its rows' names.
Programs = Callable[[Contender, Sequence[str]], list[tuple[str, Command]]]


def programs(*sources: str, arc: bool = False) -> Programs:
    return lambda contender, rows: [
        ("", [contender.build(HERE / source, arc=arc), *rows]) for source in sources
    ]


def sends(contender: Contender, rows: Sequence[str]) -> list[tuple[str, Command]]:
    """From an executable, and from a shared object."""
    program = contender.build(HERE / "sends.m")
    library = contender.build(HERE / "sends.m", shared=True)
    # The library has the main function, so its launcher needs no code.
    launcher = contender.folder / "sends_launcher"
    subprocess.run([*find_compiler(), library, "-o", launcher], check=True)
    return [("", [program, *rows]), (" (shared object)", [launcher, *rows])]


def write_image_source(path: Path) -> None:
    lines = ["#define ROOT_IS_ELSEWHERE", '#include "root.h"']
    for number in range(IMAGE_CLASSES):
        lines += [
            f"@interface C{number} : NSObject {{ long value; }} @end",
            f"@implementation C{number}",
            f"+ (long)one {{ return 1; }} - (long)value{number} {{ return value; }} @end",
        ]
    messages = "".join(f"n += [C{number} one];\n" for number in range(IMAGE_CLASSES))
    lines.append(f"long message_each_class(void) {{ long n = 0; {messages} return n; }}")
    path.write_text("\n".join(lines))


def runtime(contender: Contender, rows: Sequence[str]) -> list[tuple[str, Command]]:
    program = contender.build(HERE / "native.m")
    commands: list[tuple[str, Command]] = [("", [program, *rows])]
    if not rows or any(row.startswith("image_load") for row in rows):
        write_image_source(contender.folder / "classes.m")
        image = contender.build(contender.folder / "classes.m", "-O0", shared=True)
        commands.append((f" (per class, of {IMAGE_CLASSES:,})", [program, "--load", image]))
    return commands


@dataclass
class Comparison:
    title: str
    peer: str
    programs: Programs
    mean: float  # the target for the geometric mean
    each: float  # and for each row, unless `targets` has one; there, None means "may be slower"
    targets: Mapping[str, float | None] = field(default_factory=dict)


SEND_TARGETS = dict.fromkeys(["send_10_selectors", "send_1000_selectors"], 1)
RUNTIME_TARGETS = {
    **dict.fromkeys(["retain_release", "retain_release_shared"], 5),
    **dict.fromkeys(["alloc_release", "autorelease"], 4),
    "weak_load": 3,
    "assoc_lifetime": 20,
    **dict.fromkeys(["cache_miss", "throw_catch", "image_load"], 1),
    **dict.fromkeys(["swizzle", "swizzle_100_subclasses"], None),
}
REFLECTION_TARGETS = {"method_setImplementation_root_5000": None}
WHOLE_PROGRAMS = programs("interpreter.m", "tree.m", "events.m", "containers.m", arc=True)
BASE = "GNUstep Base"

COMPARISONS = {
    "programs": Comparison("Whole programs", "libobjc2", WHOLE_PROGRAMS, 4, 3),
    "sends": Comparison("Sends", "libobjc2", sends, 2, 2, SEND_TARGETS),
    "runtime": Comparison("The runtime", "libobjc2", runtime, 2, 2, RUNTIME_TARGETS),
    "reflection": Comparison(
        "Reflection", "libobjc2", programs("reflection.m", arc=True), 2, 1, REFLECTION_TARGETS
    ),
    "dispatch": Comparison("Dispatch", "libdispatch", programs("dispatch.c"), 1.5, 1),
    "concurrency": Comparison("Operations and run loops", BASE, programs("concurrency.m"), 3, 1),
    "foundation": Comparison("Foundation", BASE, programs("foundation.m"), 3, 1),
    "keyvalue": Comparison("Key-value coding", BASE, programs("key_value.m"), 10, 10),
    "collections": Comparison("Collections", BASE, programs("collections.m"), 3, 1),
    "text": Comparison("Text", BASE, programs("text.m"), 3, 1),
    "storage": Comparison("Storage", BASE, programs("storage.m"), 3, 1),
}


def best_times(table: Comparison, options: Options) -> list[Times]:
    """Ours, then the peer's if there is one. They take turns, so a noisy spell falls on both."""
    contenders = [Contender(options.scratch / "ours"), find_peer(table.peer, options)]
    commands = [table.programs(each, options.rows) for each in contenders if each]
    best: list[Times] = [{} for _ in commands]
    for _ in range(options.runs):
        for rivals in zip(*commands, strict=True):
            for (suffix, command), times in zip(rivals, best, strict=True):
                for name, time in output_of(command):
                    times[name + suffix] = min(float(time), times.get(name + suffix, math.inf))
    return best


def compare(table: Comparison, options: Options) -> None:
    ours, *peers = best_times(table, options)
    names = [name for name in ours if name.split()[0] not in FOR_SCALE]
    if peers:
        speedups = {name: peers[0][name] / ours[name] for name in names}

        def row(name: str) -> list[str]:
            speedup, limit = speedups[name], table.targets.get(name.split()[0], table.each)
            verdict = "may be slower" if limit is None else target(limit, met=speedup >= limit)
            return [name, figure(ours[name]), figure(peers[0][name]), ratio(speedup), verdict]

        header = ["Row", "pyobjrt, ns", f"{table.peer}, ns", "Times as fast", "Target"]
        print_table(table.title, header, map(row, names))
        print_summary(speedups, table.mean)
    else:
        print_table(table.title, ["Row", "ns"], ([name, figure(ours[name])] for name in names))
    notes = [text.format(figure(ours[name])) for name, text in FOR_SCALE.items() if name in ours]
    if notes:
        print(f"For scale, {'; '.join(notes)}.")


def scale(options: Options) -> None:
    program = Contender(options.scratch / "ours").build(HERE / "scale.m")
    growths: dict[str, float] = {}

    def measure(name: str, count: int) -> list[float]:
        results = [output_of([program, name, str(count)])[0] for _ in range(options.runs)]
        return min([float(number) for number in result] for result in results)

    def rows() -> Iterator[list[str]]:
        for name, largest in output_of([program]):
            if options.rows and name not in options.rows:
                continue
            small, large = (measure(name, int(largest) // part) for part in (10, 1))
            times, sizes = (f"{figure(small[i])} / {figure(large[i])}" for i in (0, 1))
            growths[name] = large[0] / small[0]
            verdict = growth_cells(growths[name])
            yield [name, f"{int(largest):,}", times, *verdict, sizes, figure(large[2] / 1024)]

    header = ["Items", "N", "ns each, at N/10 / N", "Growth", "At most"]
    header += ["Bytes each, at N/10 / N", "KB left afterwards"]
    print_table("Scale and memory", header, rows())
    print_summary(growths, GROWTH_LIMIT, costs=True)
