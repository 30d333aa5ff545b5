"""Compiled code: the runtime beside libobjc2, Foundation beside GNUstep Base, and scaling."""

import math
import shlex
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from bench.report import figure, print_table, ratio, target
from pyobjrt.compiling import build
from pyobjrt.compiling.toolchain import find_compiler

HERE = Path(__file__).parent
FLAGS = ["-O2", "-w", f"-I{HERE}"]
IMAGE_CLASSES = 5000
SENDS = ["send", "send_super", "send_many_classes"]

TARGETS = {
    **dict.fromkeys([*SENDS, *(f"{name} (shared object)" for name in SENDS)], 2),
    **dict.fromkeys(["retain_release", "retain_release_shared"], 5),
    **dict.fromkeys(["alloc_release", "autorelease"], 4),
    "weak_load": 3,
    "assoc_lifetime": 20,
    **dict.fromkeys(["weak_store", "weak_lifetime", "assoc_get", "atomic_set", "synchronize"], 2),
    **dict.fromkeys(["block_copy", "selector", "class_create", "weak_load_2threads"], 2),
    **dict.fromkeys(["alloc_release_2threads", "retain_contended_2threads"], 2),
}
FOUNDATION_TARGETS = {"foundation": 10, "storage": 1, "concurrency": 1, "text": 1, "collections": 1}

Command = Sequence[str | Path]
Times = dict[str, float]


def output_of(command: Command) -> list[list[str]]:
    text = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [line.split("\t") for line in text.splitlines()]


def best_times(contenders: Sequence[Mapping[str, Command]], runs: int) -> list[Times]:
    """Runs each contender's commands in turn, so that a noisy spell falls on all of them. A
    command's key is added to the names of its rows."""
    best: list[Times] = [{} for _ in contenders]
    for _ in range(runs):
        for suffix in contenders[0]:
            for commands, times in zip(contenders, best, strict=True):
                for name, time in output_of(commands[suffix]):
                    times[name + suffix] = min(float(time), times.get(name + suffix, math.inf))
    return best


def print_comparison(
    title: str, peer: str, best: Sequence[Times], targets: Mapping[str, float]
) -> None:
    ours, *theirs = best
    if not theirs:
        print_table(title, ["Row", "ns"], ([name, figure(time)] for name, time in ours.items()))
        return

    def row(name: str) -> list[str]:
        speedup, limit = theirs[0][name] / ours[name], targets.get(name)
        verdict = target(limit, met=limit is None or speedup >= limit)
        return [name, figure(ours[name]), figure(theirs[0][name]), ratio(speedup), verdict]

    header = ["Row", "pyobjrt, ns", f"{peer}, ns", "Times as fast", "Target"]
    print_table(title, header, map(row, ours))


def write_image_source(path: Path) -> None:
    lines = ["#define ROOT_IS_ELSEWHERE", '#include "root.h"']
    for number in range(IMAGE_CLASSES):
        lines += [
            f"@interface C{number} : NSObject {{ long value; }} @end",
            f"@implementation C{number}",
            f"+ (long)one {{ return 1; }} - (long)value{number} {{ return value; }} @end",
        ]
    sends = "".join(f"n += [C{number} one];\n" for number in range(IMAGE_CLASSES))
    lines.append(f"long message_each_class(void) {{ long n = 0; {sends} return n; }}")
    path.write_text("\n".join(lines))


class Ours:
    def build(self, source: Path, output: Path, *flags: str, shared: bool = False) -> Path:
        return build([source], output, arc=False, shared=shared, flags=[*FLAGS, *flags])


class Libobjc2:
    def __init__(self, prefix: Path) -> None:
        self.flags = shlex.split("-fobjc-runtime=gnustep-2.0 -fblocks -fobjc-exceptions -fPIC")
        self.flags += ["-DOWN_ROOT", "-fuse-ld=lld", "-rdynamic", f"-I{prefix}/include"]
        self.flags += [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lobjc"]

    def build(self, source: Path, output: Path, *flags: str, shared: bool = False) -> Path:
        command = [*find_compiler(), str(source), *FLAGS, *flags, *self.flags, "-o", str(output)]
        subprocess.run([*command, *(["-shared"] if shared else [])], check=True)
        return output


def runtime_commands(runtime: Ours | Libobjc2, folder: Path) -> dict[str, Command]:
    folder.mkdir()
    program = runtime.build(HERE / "native.m", folder / "native")
    library = runtime.build(HERE / "native.m", folder / "native.so", shared=True)
    # The library has the main function, so its launcher needs no code.
    launcher = folder / "launcher"
    subprocess.run([*find_compiler(), library, "-o", launcher], check=True)
    write_image_source(folder / "classes.m")
    image = runtime.build(folder / "classes.m", folder / "classes.so", "-O0", shared=True)
    return {
        "": [program],
        " (shared object)": [launcher, *SENDS],
        f" (per class, of {IMAGE_CLASSES:,})": [program, "--load", image],
    }


def runtime(scratch: Path, libobjc2: Path | None, runs: int) -> None:
    contenders = [runtime_commands(Ours(), scratch / "ours")]
    if libobjc2:
        contenders.append(runtime_commands(Libobjc2(libobjc2), scratch / "libobjc2"))
    print_comparison("The runtime", "libobjc2", best_times(contenders, runs), TARGETS)


def beside_gnustep(name: str, scratch: Path, gnustep: bool, runs: int) -> None:
    """The table of one of FOUNDATION_TARGETS, whose source has that name."""
    source = HERE / f"{name}.m"
    programs = [Ours().build(source, scratch / name)]
    if gnustep:
        programs.append(scratch / f"{name}-gnustep")
        options = [output_of(["gnustep-config", o])[0][0] for o in ("--objc-flags", "--base-libs")]
        flags = shlex.split(" ".join(options))
        command = ["gcc", "-std=gnu11", str(source), *flags, *FLAGS, "-o", str(programs[-1])]
        subprocess.run(command, check=True, cwd=scratch)
    best = best_times([{"": [program]} for program in programs], runs)
    targets = dict.fromkeys(best[0], FOUNDATION_TARGETS[name])
    print_comparison(name.capitalize(), "GNUstep Base", best, targets)


def dispatch(scratch: Path, libdispatch: Path | None, runs: int) -> None:
    source = HERE / "dispatch.c"
    programs = [Ours().build(source, scratch / "dispatch")]
    if libdispatch:
        programs.append(scratch / "libdispatch")
        flags = ["-fblocks", f"-I{libdispatch}/include", f"-L{libdispatch}/lib", "-pthread"]
        flags += [f"-Wl,-rpath,{libdispatch}/lib", "-ldispatch", "-lBlocksRuntime"]
        subprocess.run([*find_compiler(), source, *FLAGS, *flags, "-o", programs[-1]], check=True)
    best = best_times([{"": [program]} for program in programs], runs)
    print_comparison("Dispatch", "libdispatch", best, dict.fromkeys(best[0], 1))


def scale(scratch: Path, runs: int) -> None:
    program = Ours().build(HERE / "scale.m", scratch / "scale")

    def measure(name: str, count: int) -> list[float]:
        results = [output_of([program, name, str(count)])[0] for _ in range(runs)]
        return min([float(field) for field in result] for result in results)

    def rows() -> Iterator[list[str]]:
        for name, largest in output_of([program]):
            small, large = (measure(name, int(largest) // part) for part in (10, 1))
            times, sizes = (f"{figure(small[i])} / {figure(large[i])}" for i in (0, 1))
            yield [name, f"{int(largest):,}", times, sizes, figure(large[2] / 1024)]

    header = ["Items", "N", "ns each, at N/10 / N", "Bytes each, at N/10 / N", "KB left afterwards"]
    print_table("Scale and memory", header, rows())
