"""Foundation from Python, beside Python's own types and its json module."""

import json
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import pyobjrt as rt
from bench.from_python import best_of_each
from bench.report import figure, print_summary, print_table, ratio, target
from pyobjrt import foundation
from pyobjrt.foundation import ns_from_py, observe, py_from_ns

N = 100_000
CALLS = 5000
ROUNDS = 5
MEAN_COST, WORST_COST, JSON_SPEEDUP = 3, 20, 1.5

Job = Callable[[], object]
Row = tuple[str, int, Job, Job]  # a name, how many items a job handles, ours and Python's

SOURCE = """
#import <Foundation/Foundation.h>
@interface Gauge : NSObject @property long level; @end
@implementation Gauge
- (long)twice:(long)x { return 2 * x; }
- (long)plain:(long)x { return 2 * x; }
- (void)fail { [NSException raise:@"Failure" format:@"no"]; }
- (void)relay:(id)target { [target performSelector:@selector(fail)]; }
@end
"""


def both(name: str, items: int, use: Callable[[Any], object], ours: object, theirs: object) -> Row:
    return name, items, partial(use, ours), partial(use, theirs)


def repeated(function: Callable[..., object], count: int = CALLS) -> Callable[..., None]:
    def run(*args: object) -> None:
        for _ in range(count):
            function(*args)

    return run


def each_call(name: str, use: Callable[[Any], object], ours: object, theirs: object) -> Row:
    return both(name, CALLS, repeated(use), ours, theirs)


def walk(members: Any) -> None:
    for _ in members:
        pass


def conversions() -> Iterator[Row]:
    ints, words = list(range(N)), [f"customer-record-{i}" for i in range(N)]
    table, encoded = dict(zip(words, ints, strict=True)), [word.encode() for word in words]
    baselines: list[tuple[str, object, Job, Job]] = [
        ("ints", ints, lambda: list(ints), lambda: list(range(N))),
        ("strs", words, lambda: [w.encode() for w in words], lambda: [w.decode() for w in encoded]),
        ("a dict", table, lambda: dict(table.items()), lambda: dict(table.items())),
    ]
    for name, value, there, back in baselines:
        yield f"`ns_from_py`, {name}", N, partial(ns_from_py, value), there
        yield f"`py_from_ns`, {name}", N, partial(py_from_ns, ns_from_py(value)), back


def strings() -> Iterator[Row]:
    for name, unit, codec in [
        ("ASCII", "the quick brown fox ", "ascii"),
        ("wide", "thé quick br世wn fox ", "utf-16-le"),
    ]:
        text = unit * 50_000
        string, raw = ns_from_py(text), text.encode(codec)
        yield (
            f"`ns_from_py`, long {name}",
            1,
            partial(ns_from_py, text),
            partial(text.encode, codec),
        )
        yield f"`str(s)`, long {name}", 1, partial(str, string), partial(raw.decode, codec)
        yield each_call(f"`'qui' in s`, long {name}", lambda s: "qui" in s, string, text)
        yield each_call(f"`s == 'x'`, long {name}", lambda s: s == "x", string, text)
        yield each_call(f"`hash(s)`, long {name}", lambda s: hash(s), string, text)
        yield each_call(f"`s[i]`, long {name}", lambda s: s[500], string, text)
        yield each_call(f"`len(s)`, long {name}", lambda s: len(s), string, text)
    word = "customer-record-5"
    yield each_call("`s == 'a'`, short", lambda s: s == "a", ns_from_py(word), word)
    yield each_call("`s.startswith('cu')`", lambda s: s.startswith("cu"), ns_from_py(word), word)
    yield each_call("`f'{s}'`", lambda s: f"{s}", ns_from_py(word), word)
    yield each_call(
        "`hasattr(s, 'nothing')`", lambda s: hasattr(s, "nothing"), ns_from_py(word), word
    )
    yield each_call("`number + 1`", lambda n: n + 1, ns_from_py(5), 5)
    yield each_call("`data[i]`", lambda data: data[5], ns_from_py(word.encode()), word.encode())


def collections() -> Iterator[Row]:
    ints, words = list(range(N)), [f"customer-record-{i}" for i in range(N)]
    table, few = dict(zip(words, ints, strict=True)), words[::10][::-1]
    arrays, tables = (ns_from_py(ints), ints), (ns_from_py(table), table)
    sets = ns_from_py(set(ints)), set(ints)
    yield both("`for x in array`, ints", N, walk, *arrays)
    yield both("`for x in array`, strs", N, walk, ns_from_py(words), words)
    yield both("`list(array)`", N, list, *arrays)
    yield both("`sum(array)`", N, sum, *arrays)
    yield both("`sorted(array)`, strs", len(few), sorted, ns_from_py(few), few)
    yield both("`array[:50_000]`", 50_000, lambda a: a[:50_000], *arrays)
    yield both("`last in array`", N, lambda a: N - 1 in a, *arrays)
    yield each_call("`array[i]`", lambda a: a[500], *arrays)
    yield each_call("`array[i] = x`", lambda a: a.__setitem__(500, 500), *arrays)
    yield each_call("`len(array)`", lambda a: len(a), *arrays)
    yield each_call("`array.append(x)`", lambda a: a.append(1), ns_from_py([]), [])
    yield each_call("`array.append(array.pop())`", lambda a: a.append(a.pop()), *arrays)
    yield both("`for key in dictionary`", N, walk, *tables)
    yield both("`dictionary.items()`", N, lambda d: walk(d.items()), *tables)
    yield each_call("`dictionary[key]`", lambda d: d["customer-record-7"], *tables)
    yield each_call("`dictionary.get(absent)`", lambda d: d.get("absent"), *tables)
    yield each_call(
        "`dictionary[key] = x`", lambda d: d.__setitem__("customer-record-7", 7), *tables
    )
    yield both("`for x in set`", N, walk, *sets)
    yield each_call("`x in set`", lambda s: 7 in s, *sets)
    yield each_call("`set.add(x)`", lambda s: s.add(7), *sets)


class Plain:
    """What a Python program would have in place of Gauge."""

    _level = 0

    def twice(self, x: int) -> int:
        return 2 * x

    def hooked(self, x: int) -> int:
        return self.twice(x)

    def fail(self) -> None:
        raise ValueError("no")

    def relay(self) -> None:
        self.fail()

    @staticmethod
    def watch(change: object) -> None:
        pass

    @property
    def level(self) -> int:
        return self._level

    @level.setter
    def level(self, level: int) -> None:
        old, self._level = self._level, level
        self.watch((old, level))


def catching(function: Job) -> Job:
    def run() -> None:
        for _ in range(1000):
            try:  # noqa: SIM105
                function()
            except Exception:
                pass

    return run


def hooks_and_errors() -> Iterator[Row]:
    cls: Any = rt.compile(SOURCE, flags=["-O2", "-w"]).Gauge
    original = cls.instanceMethodForSelector_("twice:")

    class Hook(rt.Category, of=cls):
        def hooked_(self, x: int) -> int:
            return self.hooked_(x)

        def direct_(self, x: int) -> Any:
            return original(self, "twice:", x)

    class Watcher(rt.NSObject):
        def observeValueForKeyPath_ofObject_change_context_(self, *arguments: object) -> None:
            pass

        @rt.objc_method
        def fail(self) -> None:
            raise ValueError("no")

    rt.swizzle(cls, "plain:", "hooked:")
    gauge, plain, watcher = cls(), Plain(), Watcher()
    calls: list[tuple[str, Job, Job]] = [
        ("call an IMP", lambda: original(gauge, "twice:", 2), lambda: plain.twice(2)),
        ("a hook calls the original by selector", lambda: gauge.plain_(2), lambda: plain.hooked(2)),
        ("a hook calls the original IMP", lambda: gauge.direct_(2), lambda: plain.hooked(2)),
    ]
    for name, ours, theirs in calls:
        yield name, CALLS, repeated(ours), repeated(theirs)
    yield each_call("`hasattr(obj, 'nothing')`", lambda x: hasattr(x, "nothing"), gauge, plain)
    yield (
        "an NSException reaches Python",
        1000,
        catching(lambda: gauge.fail()),
        catching(lambda: plain.fail()),
    )
    relay = catching(lambda: gauge.relay_(watcher))
    yield "a Python exception crosses compiled code", 1000, relay, catching(lambda: plain.relay())
    with observe(gauge, "level", lambda change: None):
        yield each_call("KVO by `observe`", lambda x: setattr(x, "level", 3), gauge, plain)
    gauge.addObserver_forKeyPath_options_context_(watcher, "level", 3, None)
    yield each_call("KVO by an observer", lambda x: setattr(x, "level", 3), gauge, plain)
    gauge.removeObserver_forKeyPath_(watcher, "level")


def documents() -> Iterator[Row]:
    generator = random.Random(1)
    record = {"id": 12345, "name": "Customer number one", "score": 12.625, "ratio": 0.123456789}
    samples: dict[str, list[Any]] = {
        "records": [{**record, "tags": ["a", "bb"], "ok": True}] * 5000,
        "integers": [generator.randrange(10**9) for _ in range(20_000)],
        "doubles of 17 digits": [generator.random() * 1000 for _ in range(20_000)],
        "ASCII text": ['A line of "text",\nand another that is somewhat longer than that.'] * 5000,
        "other text": ["Grüße aus Zürich, 世界你好, and a few more words"] * 5000,
    }
    coder = foundation.NSJSONSerialization
    for name, value in samples.items():
        dump = partial(json.dumps, value, ensure_ascii=value[0] != samples["other text"][0])
        text = dump(separators=(",", ":")).encode()
        read = partial(coder.JSONObjectWithData_options_error_, ns_from_py(text), 0, None)
        write = partial(coder.dataWithJSONObject_options_error_, ns_from_py(value), 0, None)
        yield f"read {name}", len(value), read, partial(json.loads, text)
        yield f"write {name}", len(value), write, dump


def timed(
    rows: Iterator[Row], runs: int, wanted: Sequence[str]
) -> Iterator[tuple[str, float, float]]:
    def time_of(job: Job) -> float:
        start = time.thread_time_ns()
        job()
        return time.thread_time_ns() - start

    for name, items, *jobs in rows:
        if not wanted or any(part in name for part in wanted):
            ours, theirs = best_of_each(runs * ROUNDS, *(partial(time_of, job) for job in jobs))
            yield name, ours / items, theirs / items


def operations(runs: int, wanted: Sequence[str]) -> None:
    groups = (conversions, strings, collections, hooks_and_errors)
    times = [row for group in groups for row in timed(group(), runs, wanted)]
    lines = (
        [name, figure(a), figure(b), ratio(a / b), target(WORST_COST, met=a / b <= WORST_COST)]
        for name, a, b in times
    )
    header = ["Operation", "ns", "Python's own, ns", "Cost", "At most"]
    print_table(f"Foundation from Python {sys.version.split()[0]}", header, lines)
    print_summary({name: a / b for name, a, b in times}, MEAN_COST, costs=True)


def json_documents(runs: int, wanted: Sequence[str]) -> None:
    times = list(timed(documents(), runs, wanted))
    lines = (
        [name, figure(a), figure(b), ratio(b / a), target(JSON_SPEEDUP, met=b / a >= JSON_SPEEDUP)]
        for name, a, b in times
    )
    header = ["Row", "ns for each member", "`json`, ns", "Times as fast", "Target"]
    print_table(f"JSON from Python {sys.version.split()[0]}", header, lines)
    print_summary({name: b / a for name, a, b in times}, JSON_SPEEDUP)
