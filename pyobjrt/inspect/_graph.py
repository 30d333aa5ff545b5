"""The graph of references between objects."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from pyobjrt import _inspect
from pyobjrt.inspect._labels import labelled
from pyobjrt.inspect._snapshot import Label, Snapshot
from pyobjrt.pictures.model import Card, Diagram, Link, Tone, row
from pyobjrt.pictures.words import counted, listed
from pyobjrt.testing._cycles import cycles_in
from pyobjrt.testing.graph import Edge, Node, object_graph

MOST_NODES, MOST_EDGES = 16, 30
MOST_CHILDREN, MOST_LEVELS, MOST_CROSS_EDGES = 3, 5, 4  # once a graph is past those
LOOSE = ("weak", "unretained")
TONES = {"object": Tone.BLUE, "block": Tone.TEAL, "byref": Tone.TEAL}


def edge_link(source: object, target: object, label: str, strength: str) -> Link:
    if strength == "cycle":
        return Link(source, target, label, tone=Tone.RED, bold=True)
    if strength == "weak":
        return Link(source, target, label, tone=Tone.PURPLE, line="dashed")
    return Link(source, target, label, line="solid" if strength == "strong" else "dotted")


def association_key(edge: Edge) -> int:
    """Zero for another kind of edge, or a key that has a name already."""
    found = edge.kind == "association" and re.fullmatch(r"association (0x[0-9a-f]+)", edge.name)
    return int(found[1], 16) if found else 0


def edge_label(snapshot: Snapshot, edge: Edge) -> str:
    if key := association_key(edge):
        return f"association {snapshot._key_name(key)}"
    return edge.name.partition(", captured at ")[0]  # there is no room for the file and line


def edge_legend(strengths: set[str]) -> list[Link]:
    names = {each: each for each in ("strong", *LOOSE)} | {"cycle": "strong cycle"}
    return [edge_link(None, None, name, key) for key, name in names.items() if key in strengths]


class Graph(Snapshot):
    roots: tuple[int, ...]
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    cycles: tuple[tuple[int, ...], ...]  # each is the objects that keep one another alive

    def _pointers(self) -> Iterable[int]:
        return Selection(self).arrivals

    def _symbols(self) -> Iterable[int]:
        return set(map(association_key, self.edges))

    def _diagram(self) -> Diagram:
        nodes, view = {node.address: node for node in self.nodes}, Selection(self)
        names: dict[tuple[int, int, str], list[str]] = defaultdict(list)
        for edge in view.edges:
            style = "cycle" if view.is_in_cycle(edge) else edge.strength
            names[edge.source, edge.target, style].append(edge_label(self, edge))
        links = [
            edge_link(source, target, listed(parallel, 1) + f" ({style})" * (style in LOOSE), style)
            for (source, target, style), parallel in names.items()
        ]
        drawn = Counter(edge.source for edge in view.edges)
        cards = [
            node_card(self, nodes[at], at in view.cycle_of, len(view.outgoing[at]) - drawn[at])
            for at in view.arrivals
        ]
        hidden = Counter(
            node.class_name for node in self.nodes if node.address not in view.arrivals
        )
        kinds = [f"{count:,} {name}" for name, count in hidden.most_common()]
        counts = (len(self.nodes), "object"), (len(self.edges), "reference")
        return Diagram(
            "Object graph",
            [cards],
            links,
            ", ".join(counted(*each) for each in (*counts, (len(self.cycles), "strong cycle"))),
            [f"Not shown: {listed(kinds)}."] if kinds else [],
            edge_legend({style for _, _, style in names}),
            layout="network",
        )


class Selection:
    """What a picture has room for: all of a small graph, or else what is near roots and cycles."""

    def __init__(self, graph: Graph) -> None:
        self.cycle_of = {address: n for n, cycle in enumerate(graph.cycles) for address in cycle}
        self.outgoing: dict[int, list[Edge]] = defaultdict(list)
        for edge in graph.edges:
            self.outgoing[edge.source].append(edge)
        self.fits = len(graph.nodes) <= MOST_NODES
        self.arrivals: dict[int, Edge | None] = {}  # the chosen nodes, and how each was reached

        targets = {edge.target for edge in graph.edges}
        seeds = [*graph.roots, *(cycle[0] for cycle in graph.cycles)]
        if self.fits or not graph.roots:
            seeds += (address for address in self.outgoing if address not in targets)
            seeds += (node.address for node in graph.nodes)
        for seed in seeds:
            self.grow_from(seed)

        tree = [edge for edge in self.arrivals.values() if edge]
        others = [
            edge
            for address in self.arrivals
            for edge in self.outgoing[address]
            if edge.target in self.arrivals and edge is not self.arrivals[edge.target]
        ]
        others.sort(key=lambda edge: not self.is_in_cycle(edge))
        self.edges = tree + others[: MOST_EDGES - len(tree) if self.fits else MOST_CROSS_EDGES]

    def is_in_cycle(self, edge: Edge) -> bool:
        is_tied = self.cycle_of.get(edge.source, -1) == self.cycle_of.get(edge.target)
        return is_tied and edge.strength == "strong"

    def grow_from(self, seed: int) -> None:
        queue: list[tuple[int, Edge | None, int]] = [(seed, None, 1)]
        for address, arrival, level in queue:
            if address in self.arrivals or len(self.arrivals) == MOST_NODES:
                continue
            self.arrivals[address] = arrival
            edges = self.outgoing[address]
            if not self.fits:
                edges = sorted(edges, key=lambda edge: edge.target not in self.cycle_of)
                edges = edges[:MOST_CHILDREN] if level < MOST_LEVELS else []
            queue += [(edge.target, edge, level + 1) for edge in edges]


def node_card(snapshot: Snapshot, node: Node, in_cycle: bool, references_left_out: int) -> Card:
    label = snapshot.labels.get(node.address, Label())
    class_name, kind = node.class_name, node.kind
    if kind in ("unknown", "object") and label.literal and label.class_name:
        class_name, kind = label.class_name, "constant"
    count = f"rc {node.retain_count}" if node.retain_count else kind
    rows = [
        row(
            snapshot._short_name(node.address),
            count,
            key="name",
            faint=not (label.variable or label.literal),
        )
    ]
    if references_left_out:
        rows.append(row(f"… {counted(references_left_out, 'more reference')}", faint=True))
    tone = Tone.RED if in_cycle else TONES.get(node.kind, Tone.GREY)
    name = snapshot._name(node.address, class_name)
    return Card(node.address, class_name, rows, tone, "in a cycle" * in_cycle, name, longest=32)


def graph(*roots: object) -> Graph:
    """All that these objects lead to, or with none every live object, and the cycles in it."""
    addresses = tuple(map(_inspect.live_address, roots))
    found = object_graph(addresses or None)
    snapshot = Graph(
        roots=addresses,
        nodes=tuple(found.nodes.values()),
        edges=tuple(found.edges),
        cycles=tuple(tuple(node.address for node in each.members) for each in cycles_in(found)),
    )
    return labelled(snapshot)
