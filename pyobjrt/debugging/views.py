"""Shows pyobjrt.inspect's views of another process.

The views know the runtime only through a few native functions. Here each of those is replaced by a
request to the debugged process, so this must run in a process of its own, before they are imported.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pyobjrt
from pyobjrt.compiling import loader
from pyobjrt.debugging.mappings import file_at, mappings_of

Ask = Callable[..., list[list[Any]]]

# The enumerations of objcrt/snapshot.h, heap.h and references.h, as the bridge spells them.
NOTHING, FLAG, NUMBER, TEXT, FUNCTION, LIST, RECORD, END = range(8)
NODE_KINDS = ("object", "block", "byref", "class", "tagged", "memory",
              "static", "owner", "thread", "methods")  # fmt: skip
EDGE_KINDS = ("ivar", "capture", "collection", "association", "word")
STRENGTHS = ("strong", "weak", "unretained", "strong")
ADDRESSES_PER_REQUEST = 2000


class Remote(int):
    """An object in the debugged process. The views would take a plain int for a pasted word."""


def value_of(item: list[Any], rest: Iterator[list[Any]], records: dict[str, type]) -> object:
    kind, _, number, text = item
    if kind not in (LIST, RECORD):
        return {FLAG: bool(number), NUMBER: number, TEXT: text}.get(kind)
    members = []
    while (member := next(rest))[0] != END:
        members.append((member[1], value_of(member, rest, records)))
    return tuple(value for _, value in members) if kind == LIST else records[text](**dict(members))


class Snapshots:
    """Stands for pyobjrt._inspect."""

    def __init__(self, ask: Ask) -> None:
        self.ask = ask

    def take(self, name: str, records: dict[str, type], *arguments: Any) -> object:
        words = (each if type(each) is str else int(each or 0) for each in arguments)
        items = iter(self.ask("snapshot", name.removesuffix("_at"), *words))
        return value_of(next(items), items, records)

    def __getattr__(self, name: str) -> Callable[..., object]:
        if name.startswith("__"):
            raise AttributeError(name)
        return functools.partial(self.take, name)

    def observances(self, obj: Remote) -> tuple[bool, list[list[Any]]]:
        (is_notifying,), *rows = self.ask("observances", obj)
        return bool(is_notifying), rows

    def live_address(self, obj: Remote) -> int:
        return int(obj)

    def python_share(self, obj: Remote) -> tuple[bool, int]:
        return False, 0


class Node(NamedTuple):
    address: int
    class_name: str | None
    kind: int
    retain_count: int
    explained_count: int
    is_built_in: int
    keeper: str | None
    invoke: int

    def as_holder(self) -> tuple[object, ...]:
        unexplained = self.retain_count - self.explained_count
        return self.address, NODE_KINDS[self.kind], bool(self.is_built_in), unexplained, self.keeper


class Heap:
    """Stands for pyobjrt._testing."""

    def __init__(self, ask: Ask) -> None:
        self.ask = ask
        self.invokes: dict[int, int] = {}

    def read(self, *request: int) -> tuple[list[Node], list[list[Any]]]:
        (count,), *rows = self.ask("heap", *request)
        nodes = [Node(*row) for row in rows[:count]]
        self.invokes |= {node.address: node.invoke for node in nodes}
        return nodes, rows[count:]

    def scan(self, addresses: tuple[int, ...] | None) -> tuple[list[Any], list[Any]]:
        found: tuple[list[Any], list[Any]] = [], []
        for start in range(0, 1 if addresses is None else len(addresses), ADDRESSES_PER_REQUEST):
            nodes, edges = self.read(0, *(addresses or ())[start : start + ADDRESSES_PER_REQUEST])
            found[0].extend(
                (
                    node.address,
                    node.class_name,
                    NODE_KINDS[node.kind],
                    node.retain_count,
                    None,
                    None,
                )
                for node in nodes
            )
            found[1].extend(
                (nodes[source].address, target, EDGE_KINDS[kind], STRENGTHS[strength], name, place)
                for source, _, target, kind, strength, name, place, _ in edges
            )
        return found

    def guesses(self, suspects: bytes) -> tuple[list[Any], bool]:
        nodes, edges = self.read(1)
        first_root = NODE_KINDS.index("static")
        return [
            (nodes[source].as_holder(), nodes[to].as_holder(), EDGE_KINDS[kind], name, place)
            for source, to, _, kind, strength, name, place, is_guess in edges
            if is_guess or (nodes[source].kind >= first_root and to < len(nodes) and not strength)
        ], False

    def block_code(self, block: int) -> int:
        return self.invokes.get(block, 0)


@functools.cache
def look_into(ask: Ask, process: int) -> None:
    """Makes the views that are imported from now on show the debugged process."""
    from pyobjrt import _testing

    heap, snapshots = Heap(ask), Snapshots(ask)
    vars(_testing).update(scan=heap.scan, guesses=heap.guesses, block_code=heap.block_code)
    vars(pyobjrt).update(_inspect=snapshots)
    vars(pyobjrt._core).update(live_objects=list)
    vars(loader).update(debug_content_at=functools.partial(file_at, process))
    from pyobjrt.testing._native_holders import ROOT_NAMES

    ROOT_NAMES["thread"] = "a thread's variables or pools"  # here the stacks are scanned too


def show(
    ask: Ask,
    process: int,
    view: str,
    subject: int | str | None,
    options: dict[str, Any],
    names: list[tuple[int, str]],
) -> str:
    """`names` are what the frame calls some addresses, the best first."""
    look_into(ask, process)
    mappings_of.cache_clear()
    from pyobjrt import inspect
    from pyobjrt.inspect._labels import naming

    path = options.pop("save", None)
    if view == "block":
        options["address"], subject = subject, None
    arguments = [] if subject is None else [Remote(subject) if type(subject) is int else subject]
    with naming([], dict(names[::-1])):
        snapshot = getattr(inspect, view)(*arguments, **options)
    if snapshot is None:
        return "There is none."
    if path:
        snapshot.save(path)
    return f"Wrote {path}" if path else repr(snapshot)
