"""The graph of references between objects, by address. Reading it sends no message."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from pyobjrt import _testing
from pyobjrt.testing._pruning import Pruner
from pyobjrt.testing._referents import is_opaque, named_attributes, named_referents
from pyobjrt.testing._source_names import capture_name

LONGEST_NAME = 160


class Node(NamedTuple):
    address: int
    class_name: str
    kind: str  # object, block, byref, class, tagged, python or unknown
    retain_count: int | None

    def __str__(self) -> str:
        return f"<{self.class_name}: {self.address:#x}>"


class Edge(NamedTuple):
    source: int
    target: int
    name: str
    kind: str  # ivar, association, collection, capture, attribute, or scan for a conservative guess
    strength: Literal["strong", "weak", "unretained"]


class Graph(NamedTuple):
    nodes: dict[int, Node]
    edges: list[Edge]
    truncated: bool


def object_graph(
    roots: Iterable[int] | None = None,
    *,
    max_nodes: int | None = None,
    guessed: Iterable[Edge] = (),
) -> Graph:
    """What can be reached from the objects at these addresses, or from every live object.

    A Python container or closure on the way from one object to another is folded into the edge's
    name, as in `handlers[0]`, unless several paths share it: then it is a node of kind "python".
    A target that is not known to be alive is not read, and has the kind "unknown". The
    `guessed` edges are followed too.
    """
    walk = _Walk(guessed)
    frontier = None if roots is None else tuple(roots)
    tried = set(frontier or ())
    while frontier is None or (frontier and (max_nodes is None or len(walk.nodes) < max_nodes)):
        frontier = tuple(t for t in dict.fromkeys(walk.read(frontier)) if t not in tried)
        tried.update(frontier)

    nodes, edges = walk.nodes, walk.edges + list(walk.fold_python())
    unread = set(frontier).difference(nodes)
    for address in tried.difference(nodes, unread):
        nodes[address] = Node(address, "?", "unknown", None)
    if max_nodes is None or (not unread and len(nodes) <= max_nodes):
        return Graph(nodes, edges, False)
    nodes = dict(list(nodes.items())[:max_nodes])
    return Graph(nodes, [e for e in edges if e.source in nodes and e.target in nodes], True)


def native_edge_name(source: int, kind: str, name: str | None, place: int) -> str:
    if kind == "association":
        return f"association {name or hex(place)}"
    if kind == "capture":
        return capture_name(source, place)
    if kind == "ivar":
        return f"{name}[{place}]" if place else str(name)
    if name == "element":
        return f"[{place}]"
    return f"{name} {place}" if name in ("key", "value") else str(name)


class _Walk:
    def __init__(self, guessed: Iterable[Edge]) -> None:
        self.guessed: defaultdict[int, list[Edge]] = defaultdict(list)
        for edge in guessed:
            self.guessed[edge.source].append(edge)
        self.nodes: dict[int, Node] = {}
        self.edges: list[Edge] = []
        self.values: dict[int, object] = {}  # Python values by id, kept so that no id is reused
        self.pruner = Pruner()
        self.python_edges: defaultdict[int, list[Edge]] = defaultdict(list)

    def read(self, addresses: tuple[int, ...] | None) -> list[int]:
        """Adds these objects, and returns the addresses that they lead to."""
        nodes, edges = _testing.scan(addresses)
        shares = [node[4:] for node in nodes if node[4] or node[5] is not None]
        self.pruner.examine(
            value
            for attributes, payload in shares
            for value in (payload, *(attributes or {}).values())
        )
        targets = []
        for source, target, kind, strength, name, place in edges:
            if source not in self.nodes:
                name = native_edge_name(source, kind, name, place)
                self.edges.append(Edge(source, target, name, kind, strength))
                targets.append(target)
        for address, class_name, kind, count, attributes, payload in nodes:
            if address in self.nodes:
                continue
            self.nodes[address] = Node(address, class_name or "__block", kind, count or None)
            for edge in self.guessed.get(address, ()):
                self.edges.append(edge)
                targets.append(edge.target)
            if attributes:
                targets += self.follow(address, "attribute", named_attributes(attributes))
            if payload is not None:
                role = ("capture", "") if kind == "block" else ("attribute", "value")
                targets += self.follow(address, role[0], [(role[1], payload)])
        return [target for target in targets if target not in self.nodes]

    def follow(self, address: int, kind: str, first: Iterable[tuple[str, Any]]) -> Iterator[int]:
        """Goes through Python values, each once, and yields the native objects behind them."""
        pending = [(address, first)]
        while pending:
            source, referents = pending.pop()
            for name, value in referents:
                if native := _testing.native_target(value):
                    if native[0]:
                        self.python_edges[source].append(
                            Edge(source, native[0], name, kind, native[1])
                        )
                        yield native[0]
                elif id(value) not in self.pruner.barren and not is_opaque(value):
                    self.python_edges[source].append(Edge(source, id(value), name, kind, "strong"))
                    if id(value) not in self.values:
                        self.values[id(value)] = value
                        pending.append((id(value), named_referents(value)))

    def fold_python(self) -> Iterator[Edge]:
        holders: defaultdict[int, list[int]] = defaultdict(list)
        for edges in self.python_edges.values():
            for edge in edges:
                holders[edge.target].append(edge.source)
        # Only values that lead to a native object matter.
        pending = [target for target in holders if target not in self.values]
        useful = Counter(pending)
        while pending:
            for holder in holders[pending.pop()]:
                if holder in self.values and holder not in useful:
                    useful[holder] = len(holders[holder])
                    pending.append(holder)
        for key, holder_count in useful.items():
            if holder_count > 1:
                self.nodes[key] = Node(key, type(self.values[key]).__name__, "python", None)

        for source in [key for key in self.python_edges if key in self.nodes]:
            paths = self.python_edges[source][::-1]
            while paths:
                path = paths.pop()
                if path.target in self.nodes or path.target not in self.values:
                    yield path._replace(name=path.name.lstrip("."))
                elif path.target in useful:
                    paths += [_join(path, edge) for edge in self.python_edges[path.target][::-1]]


def _join(path: Edge, edge: Edge) -> Edge:
    name = path.name + edge.name
    if len(name) > LONGEST_NAME:
        name = f"{name[: LONGEST_NAME // 4]}...{name[-LONGEST_NAME // 4 :]}"
    return Edge(path.source, edge.target, name, path.kind, edge.strength)
