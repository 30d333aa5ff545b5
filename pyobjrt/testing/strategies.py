"""Hypothesis strategies for Objective-C.

Hypothesis keeps what a strategy gave it, so these give plain descriptions. Turn one into classes
or objects with its `build()`, inside a scope().
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

import pyobjrt as rt
from pyobjrt import _core, runtime
from pyobjrt.foundation import ns_from_py
from pyobjrt.testing._arena import OPERATIONS, PLACES, Arena, Operation

__all__ = [
    "Arena",
    "ClassHierarchy",
    "ObjectGraph",
    "class_hierarchies",
    "encoded_values",
    "encodings",
    "object_graphs",
    "operation_sequences",
    "schedules",
    "selectors",
    "values",
]

_SCALARS = "qiscQISCdfB"
_LINK_KINDS = ("strong", "weak", "association", "array", "block", "attribute")


def _at_least(minimum: int, **arguments: int) -> None:
    for name, value in arguments.items():
        if not isinstance(value, int) or value < minimum:
            raise InvalidArgument(f"{name}={value!r} must be an integer of at least {minimum}")


def selectors(*, arguments: int | None = None) -> st.SearchStrategy[str]:
    """Selectors such as `doAb:cd:`, with up to four arguments or exactly `arguments`.

    They begin with `do` and a capital, so none is in a method family, and NSObject has none.
    """
    _at_least(0, arguments=arguments or 0)
    words = st.text("abcdefghijklmnopqrstuvwxyz", min_size=1, max_size=6)

    def spell(count: int) -> st.SearchStrategy[str]:
        parts = st.lists(words, min_size=count or 1, max_size=count or 1)
        return parts.map(lambda p: "do" + ":".join(p).capitalize() + ":" * bool(count))

    return st.integers(0, 4).flatmap(spell) if arguments is None else spell(arguments)


def encodings(*, objects: bool = True, structs: bool = True) -> st.SearchStrategy[str]:
    """Encodings of types that a method can take and return. Structs nest, and hold arrays."""
    scalars = st.sampled_from(_SCALARS)

    def struct_of(members: st.SearchStrategy[str]) -> st.SearchStrategy[str]:
        arrays = st.builds("[{}{}]".format, st.integers(1, 3), st.sampled_from("qisQISdf"))
        fields = st.lists(members | arrays, min_size=1, max_size=4)
        return fields.map(lambda parts: "{?=" + "".join(parts) + "}")

    choices = [scalars]
    if objects:
        choices.append(st.sampled_from("@:"))
    if structs:
        choices.append(struct_of(st.recursive(scalars, struct_of, max_leaves=4)))
    return st.one_of(choices)


def values(encoding: str) -> st.SearchStrategy[Any]:
    """Python values that fit an encoding exactly. A struct or array is a tuple."""
    code, _, size, count, element, members = _core.parse_type(encoding)
    bits = size * 8
    if code in "csilq":
        return st.integers(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)
    if code in "CSILQ":
        return st.integers(0, 2**bits - 1)
    if code in "fdD":
        return st.floats(allow_nan=False, width=32 if code == "f" else 64)
    if code == "B":
        return st.booleans()
    if code == ":":
        return selectors()
    if encoding == "@":
        return st.none() | values("q") | st.text()
    if code == "[" and element:
        return st.tuples(*[values(element)] * count)
    if code == "{" and members:
        return st.tuples(*(values(member) for _, member in members))
    raise InvalidArgument(f"there is no strategy for values of the type {encoding!r}")


def encoded_values(
    *, objects: bool = True, structs: bool = True
) -> st.SearchStrategy[tuple[str, Any]]:
    """Pairs of an encoding and a value that fits it."""
    kinds = encodings(objects=objects, structs=structs)
    return kinds.flatmap(lambda encoding: st.tuples(st.just(encoding), values(encoding)))


@dataclass(frozen=True)
class ClassHierarchy:
    """Class `i` descends from class `parents[i]`, or from NSObject for None. It implements the
    selectors `methods[i]`, each of which returns `i`."""

    parents: tuple[int | None, ...]
    methods: tuple[tuple[str, ...], ...]

    def implementer(self, index: int | None, selector: str) -> int | None:
        """The class whose method an instance of class `index` should reach, if any."""
        while index is not None and selector not in self.methods[index]:
            index = self.parents[index]
        return index

    def build(self, root: rt.ObjCClass = rt.NSObject) -> list[rt.ObjCClass]:
        def declare(index: int) -> Any:
            return rt.objc_method(lambda self: index, encoding="q@:")

        classes: list[rt.ObjCClass] = []
        for index, (parent, names) in enumerate(zip(self.parents, self.methods, strict=True)):
            base = root if parent is None else classes[parent]
            body = {name: declare(index) for name in names}
            classes.append(rt.ObjCClass(f"Generated{index}", (base,), body))
        return classes


@st.composite
def _hierarchies(draw: st.DrawFn, max_classes: int, max_selectors: int) -> ClassHierarchy:
    names = draw(st.lists(selectors(arguments=0), min_size=1, max_size=max_selectors, unique=True))
    methods = st.lists(st.sampled_from(names), unique=True).map(tuple)
    lists = draw(st.lists(methods, min_size=1, max_size=max_classes))
    parents = [draw(st.sampled_from([None, *range(index)])) for index in range(len(lists))]
    return ClassHierarchy(tuple(parents), tuple(lists))


def class_hierarchies(
    *, max_classes: int = 8, max_selectors: int = 4
) -> st.SearchStrategy[ClassHierarchy]:
    """Trees of classes that override one another's methods."""
    _at_least(1, max_classes=max_classes, max_selectors=max_selectors)
    return _hierarchies(max_classes, max_selectors)


@dataclass(frozen=True)
class ObjectGraph:
    """`size` objects, and links (holder, kind, held) between them. Only a "weak" link is weak."""

    size: int
    links: tuple[tuple[int, str, int], ...]

    def build(self) -> list[Any]:
        """Link `n` is the property, association or Python attribute called `link<n>`."""
        declared = {
            f"link{n}": rt.objc_property(weak=kind == "weak")
            for n, (_, kind, _) in enumerate(self.links)
            if kind not in ("association", "attribute")
        }
        cls = rt.ObjCClass("GraphNode", (rt.NSObject,), declared)
        nodes = [cls() for _ in range(self.size)]
        for n, (holder, kind, held) in enumerate(self.links):
            if kind == "association":
                policy = runtime.OBJC_ASSOCIATION_RETAIN
                runtime.objc_setAssociatedObject(nodes[holder], f"link{n}", nodes[held], policy)
            else:
                setattr(nodes[holder], f"link{n}", _carrier(kind, nodes[held]))
        return nodes


def _carrier(kind: str, held: Any) -> Any:
    if kind == "block":
        return rt.Block(lambda: held)
    return ns_from_py([held]) if kind == "array" else held


def object_graphs(
    *, max_objects: int = 8, kinds: Sequence[str] = _LINK_KINDS, cycles: bool = True
) -> st.SearchStrategy[ObjectGraph]:
    """Objects linked by properties, associations, arrays, blocks and Python attributes.

    Without `cycles`, strong links lead only to later objects, so that nothing can leak.
    """
    _at_least(1, max_objects=max_objects)
    if not kinds or not set(kinds) <= set(_LINK_KINDS):
        raise InvalidArgument(f"kinds={kinds!r} must be some of {_LINK_KINDS}")

    def of_size(size: int) -> st.SearchStrategy[ObjectGraph]:
        index = st.integers(0, size - 1)
        links = st.lists(st.tuples(index, st.sampled_from(kinds), index), max_size=3 * size)
        return links.map(
            lambda drawn: ObjectGraph(
                size, tuple(k for k in drawn if cycles or k[1] == "weak" or k[0] < k[2])
            )
        )

    return st.integers(1, max_objects).flatmap(of_size)


def operation_sequences(
    *, names: Sequence[str] = OPERATIONS, min_size: int = 0, max_size: int = 10
) -> st.SearchStrategy[list[Operation]]:
    """Weak loads and stores, last releases, associations and swizzles, for `Arena.run`."""
    if not names or not set(names) <= set(OPERATIONS):
        raise InvalidArgument(f"names={names!r} must be some of {OPERATIONS}")
    place = st.integers(0, len(PLACES) - 1)
    operations = st.tuples(st.sampled_from(names), place, place)
    return st.lists(operations, min_size=min_size, max_size=max_size)


def schedules(
    *, steps: Sequence[int] = (20, 20), max_turns: int = 8
) -> st.SearchStrategy[list[tuple[int, int]]]:
    """Schedules for `explore`, given about how many steps each thread has."""
    _at_least(1, threads=len(steps), max_turns=max_turns)
    turns = [
        st.tuples(st.just(index), st.integers(1, count + 1)) for index, count in enumerate(steps)
    ]
    return st.lists(st.one_of(turns), max_size=max_turns)
