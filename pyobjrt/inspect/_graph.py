"""The graph of references between objects."""

from collections import Counter, defaultdict

from pyobjrt import _inspect, address_of
from pyobjrt.inspect._snapshot import RECORDS, Snapshot
from pyobjrt.pictures.model import Card, Diagram, Link, Tone, row
from pyobjrt.pictures.words import counted, listed, object_name
from pyobjrt.testing import find_cycles
from pyobjrt.testing.graph import Edge, Node, object_graph

MOST_NODES, MOST_EDGES, MOST_CHILDREN, MOST_LEVELS = 18, 30, 4, 7
LOOSE = ("weak", "unretained")
TONES = {"object": Tone.BLUE, "block": Tone.TEAL, "byref": Tone.TEAL}


def edge_link(source: object, target: object, label: str, strength: str) -> Link:
    if strength == "cycle":
        return Link(source, target, label, tone=Tone.RED, bold=True)
    if strength == "weak":
        return Link(source, target, label, tone=Tone.PURPLE, line="dashed")
    return Link(source, target, label, line="solid" if strength == "strong" else "dotted")


def edge_legend(strengths: set[str]) -> list[Link]:
    names = {
        "strong": "strong",
        "weak": "weak",
        "unretained": "unretained",
        "cycle": "strong cycle",
    }
    return [edge_link(None, None, name, key) for key, name in names.items() if key in strengths]


class Graph(Snapshot):
    roots: tuple[int, ...]
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    cycles: tuple[tuple[int, ...], ...]  # each is the objects that keep one another alive

    def _choose(self, outgoing: dict[int, list[Edge]], cycle_of: dict[int, int]) -> list[int]:
        """What there is room for: the roots and cycles, and then what is nearest to them."""
        targets = {edge.target for edge in self.edges}
        sources = [address for address in outgoing if address not in targets]
        seeds = [*self.roots, *(cycle[0] for cycle in self.cycles), *sources]
        seeds += (node.address for node in self.nodes)
        fits = len(self.nodes) <= MOST_NODES
        chosen: dict[int, int] = {}  # with its distance from its seed
        for seed in seeds if fits else seeds[:MOST_CHILDREN]:
            queue = [(seed, 0)]
            for address, level in queue:
                if address in chosen or len(chosen) == MOST_NODES:
                    continue
                chosen[address] = level
                children = list(dict.fromkeys(edge.target for edge in outgoing.get(address, ())))
                if not fits:
                    children.sort(key=lambda child: child not in cycle_of)
                    children = children[: MOST_CHILDREN - 1] if level + 1 < MOST_LEVELS else []
                queue += [(child, level + 1) for child in children]
        return list(chosen)

    def _diagram(self) -> Diagram:
        nodes = {node.address: node for node in self.nodes}
        cycle_of = {address: n for n, cycle in enumerate(self.cycles) for address in cycle}
        outgoing: dict[int, list[Edge]] = defaultdict(list)
        for edge in self.edges:
            outgoing[edge.source].append(edge)
        chosen = self._choose(outgoing, cycle_of)

        cards: list[Card] = []
        links: list[Link] = []
        strengths: set[str] = set()
        for address in chosen:
            names: dict[tuple[int, str], list[str]] = defaultdict(list)
            left_out = 0
            for edge in outgoing.get(address, ()):
                in_cycle = cycle_of.get(address, -1) == cycle_of.get(edge.target)
                strength = "cycle" if in_cycle and edge.strength == "strong" else edge.strength
                if edge.target in chosen and len(links) + len(names) < MOST_EDGES:
                    names[edge.target, strength].append(edge.name)
                else:
                    left_out += 1
            for (target, style), parallel in names.items():
                label = listed(parallel, 1) + (f" ({style})" if style in LOOSE else "")
                links.append(edge_link(address, target, label, style))
                strengths.add(style)
            cards.append(node_card(nodes[address], address in cycle_of, left_out))

        hidden = Counter(node.class_name for node in self.nodes if node.address not in chosen)
        kinds = [f"{count:,} {name}" for name, count in hidden.most_common()]
        counts = (len(self.nodes), "object"), (len(self.edges), "reference")
        return Diagram(
            "Object graph",
            [cards],
            links,
            ", ".join(counted(*each) for each in (*counts, (len(self.cycles), "strong cycle"))),
            [f"Not shown: {listed(kinds)}."] if kinds else [],
            edge_legend(strengths),
            layout="network",
        )


def node_card(node: Node, in_cycle: bool, references_left_out: int) -> Card:
    count = f"rc {node.retain_count}" if node.retain_count else node.kind
    rows = [row(hex(node.address), count, faint=True)]
    if references_left_out:
        rows.append(row(f"… {counted(references_left_out, 'more reference')}", faint=True))
    tone = Tone.RED if in_cycle else TONES.get(node.kind, Tone.GREY)
    name = object_name(node.class_name, node.address)
    return Card(node.address, node.class_name, rows, tone, "in a cycle" * in_cycle, name)


def live_address(obj: object) -> int:
    """Refuses a dead object and whatever is not one, as `address_of` does not."""
    _inspect.tagged(RECORDS, obj)
    return address_of(obj)


def graph(*roots: object) -> Graph:
    """All that these objects lead to, or with none every live object, and the cycles in it."""
    addresses = tuple(map(live_address, roots))
    found = object_graph(addresses or None)
    return Graph(
        roots=addresses,
        nodes=tuple(found.nodes.values()),
        edges=tuple(found.edges),
        cycles=tuple(tuple(node.address for node in each.members) for each in find_cycles(*roots)),
    )
