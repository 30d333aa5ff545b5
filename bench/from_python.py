"""Python: each operation beside the same interpreter doing its own equivalent."""

import itertools
import math
import subprocess
import sys
import sysconfig
import time
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyobjrt as rt
from bench.report import (
    GROWTH_LIMIT,
    figure,
    growth_cells,
    print_summary,
    print_table,
    ratio,
    target,
)

HERE = Path(__file__).parent
ROUNDS = 100  # many short ones, so that some are undisturbed
PROCESS_ROUNDS = 10


class Row(NamedTuple):
    name: str
    statement: str
    baseline: str
    limit: float
    repeats: int = 10_000


def class_statement(base: str, decorator: str) -> str:
    methods = (f"{decorator}\n    def method{i}_(self, value): pass" for i in range(10))
    return f"class Ten({base}):\n" + "\n".join(methods)


CALL = "plain.nothing()"
GIL = "gil_noop()"
BASELINES = {
    CALL: "plain method call",
    GIL: "C no-op that gives up the GIL",
    "ctypes_send(address, selector)": "the same send by ctypes",
    "plain_child.nothing()": "plain super() call",
    "Plain()": "plain class with `__init__`",
    "reference()": "`weakref.ref` call",
    class_statement("", ""): "plain class statement",
}
ROWS = [
    Row("send to a built-in method", "parent.isProxy()", CALL, 1),
    Row("send to a built-in method, integer result", "parent.retainCount()", CALL, 1),
    Row("read an integer property", "parent.age", CALL, 1),
    Row("read an object property", "parent.friend", CALL, 1),
    Row("the same, if Python does not hold the object", "child.friend", CALL, 2.5),
    Row("write an integer property", "parent.age = 3", CALL, 2),
    Row("send to a compiled method", "compiled.nothing()", GIL, 1.3),
    Row("send to a compiled method", "compiled.nothing()", "ctypes_send(address, selector)", 0.25),
    Row("send to a Python method", "parent.nothing()", CALL, 2.5),
    Row("create and free an object", "Parent()", "Plain()", 1),
    Row("read a `Weak`", "weak()", "reference()", 1.5),
    Row(
        "define a class of ten methods",
        class_statement("NSObject", "    @objc_method"),
        class_statement("", ""),
        4,
        repeats=20,
    ),
    Row("two arguments", "compiled.add_to_(1, 2)", GIL, 2),
    Row("keyword form", "compiled.add(1, to=2)", GIL, 2),
    Row("object argument and result", "compiled.same_(parent)", GIL, 2),
    Row("`send`", "rt.send(compiled, 'nothing')", GIL, 2),
    Row("struct argument and result", "compiled.mirror_(point)", GIL, 5),
    Row("pass a block that compiled code calls", "compiled.call_(block)", GIL, 5),
    Row("`super()`", "child.nothing()", "plain_child.nothing()", 2.5),
    Row("`runtime.class_getName`", "class_getName(Parent)", CALL, 2.5),
    Row("`valueForKey:`", "parent.valueForKey_('age')", GIL, 4),
]


def best_of_each(rounds: int, *timers: Callable[[], float]) -> list[float]:
    """The timers take turns, so that a noisy spell falls on all of them."""
    best = [math.inf] * len(timers)
    for _ in range(rounds):
        best = [min(so_far, timer()) for so_far, timer in zip(best, timers, strict=True)]
    return best


def statement_timer(statement: str, namespace: dict[str, Any], count: int) -> Callable[[], float]:
    timer = timeit.Timer(statement, globals=namespace)
    return lambda: timer.timeit(count) / count * 1e9


def process_timer(code: str) -> Callable[[], float]:
    command = [sys.executable, "-c", code]
    return lambda: timeit.timeit(lambda: subprocess.run(command, check=True), number=1) * 1e9


def load_extension(name: str, scratch: Path) -> Any:
    include = "-I" + sysconfig.get_path("include")
    output = scratch / f"{name}.so"
    subprocess.run(
        ["cc", "-O2", "-shared", "-fPIC", include, HERE / f"{name}.c", "-o", output], check=True
    )
    sys.path.append(str(scratch))
    return __import__(name)


def operations(scratch: Path, runs: int) -> None:
    from bench import python_subjects

    namespace = {**vars(python_subjects), "gil_noop": load_extension("gil_noop", scratch).noop}

    def line(name: str, baseline: str, times: list[float], limit: float) -> list[str]:
        cost = times[0] / times[1]
        verdict = target(limit, met=cost <= limit)
        return [name, figure(times[0]), baseline, figure(times[1]), ratio(cost), verdict]

    def lines() -> Iterator[list[str]]:
        for row in ROWS:
            timers = [statement_timer(s, namespace, row.repeats) for s in row[1:3]]
            yield line(
                row.name, BASELINES[row.baseline], best_of_each(runs * ROUNDS, *timers), row.limit
            )
        times = best_of_each(
            runs * PROCESS_ROUNDS, process_timer("import pyobjrt"), process_timer("pass")
        )
        yield line("`import pyobjrt`, whole process", "`python -c pass`", times, 2)

    version = sys.version.split()[0]
    header = ["Operation", "ns", "Baseline", "ns", "Cost", "At most"]
    print_table(f"From Python {version}", header, lines())


def tools(runs: int) -> None:
    """The tools that walk every object or event, on a chain of objects with a weak link back."""

    class Link(rt.NSObject):
        following = rt.objc_property()
        previous = rt.objc_property(weak=True)

    def traced_sends(links: list[Link]) -> None:
        with rt.trace():
            for link in links:
                link.isProxy()

    jobs: dict[str, Callable[[list[Link]], object]] = {
        "`check()`": lambda _: rt.check(),
        "`find_cycles()`": lambda _: rt.find_cycles(),
        "`trace()`, one send each": traced_sends,
    }
    sizes = [100_000, 1_000_000]
    costs: dict[str, list[float]] = {name: [] for name in jobs}
    for size in sizes:
        links = [Link() for _ in range(size)]
        for first, second in itertools.pairwise(links):
            first.following, second.previous = second, first
        for name, job in jobs.items():
            best = math.inf
            for _ in range(runs):
                start = time.process_time()
                job(links)
                best = min(best, time.process_time() - start)
            costs[name].append(best / size * 1e9)
    growths = {name: large / small for name, (small, large) in costs.items()}
    header = ["Tool", *(f"ns per object, of {size:,}" for size in sizes), "Growth", "At most"]
    rows = ([name, *map(figure, costs[name]), *growth_cells(growths[name])] for name in costs)
    print_table("Tools", header, rows)
    print_summary(growths, GROWTH_LIMIT, costs=True)
