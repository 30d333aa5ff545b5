"""The shortest paths from a root to an object, or the cycle that keeps it alive."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice

from pyobjrt import _core, _inspect
from pyobjrt.inspect._graph import association_key, edge_label, edge_link, node_card
from pyobjrt.inspect._holders import is_through_proxy, owning_variables
from pyobjrt.inspect._labels import labelled
from pyobjrt.inspect._snapshot import RECORDS, Listing, Record
from pyobjrt.inspect._variables import python_paths
from pyobjrt.pictures.model import Card, Diagram, Link, Tone
from pyobjrt.pictures.words import counted
from pyobjrt.testing._cycles import cycles_in
from pyobjrt.testing._native_holders import NativeHolders
from pyobjrt.testing.graph import Edge, Graph, Node, object_graph

MOST_PATHS = 3
MOST_PYTHON_SEARCHES = 30  # each goes through Python's whole heap
MOST_EDGES_DRAWN = 12  # of one path


class Reason(Record):
    """`edges` lead from the object that the root holds to the one that was asked about."""

    root: str
    start: int
    edges: tuple[Edge, ...]


class WhyAlive(Listing[Reason]):
    address: int
    cycle: tuple[Edge, ...]  # a loop of strong references that holds the object, if there is one
    nodes: tuple[Node, ...]

    def _pointers(self) -> Iterable[int]:
        return (each.address for each in self.nodes)

    def _symbols(self) -> Iterable[int]:
        return map(association_key, [*self.cycle, *(e for each in self for e in each.edges)])

    def _diagram(self) -> Diagram:
        nodes, looped = {node.address: node for node in self.nodes}, {e.source for e in self.cycle}
        cards: list[Card] = []
        links: list[Link] = []
        edges = dict.fromkeys(self.cycle[:MOST_EDGES_DRAWN], "cycle")
        for number, reason in enumerate(self):
            shown = reason.edges[-MOST_EDGES_DRAWN:]
            edges = dict.fromkeys(shown, "strong") | edges
            left_out = len(reason.edges) - len(shown)
            if reason.start not in looped or reason.root != IN_A_CYCLE:
                cards.append(Card(("root", number), reason.root, tone=Tone.GREEN))
                label = counted(left_out, "more step") if left_out else "holds"
                start = shown[0].source if shown else reason.start
                links.append(edge_link(("root", number), start, label, "strong"))
        links += (
            edge_link(e.source, e.target, edge_label(self, e), style) for e, style in edges.items()
        )
        drawn = [self.address, *(end for edge in edges for end in (edge.source, edge.target))]
        cards += (node_card(self, nodes[at], at in looped, 0) for at in dict.fromkeys(drawn))
        name = self._name(self.address, nodes[self.address].class_name)
        reasons = list(dict.fromkeys(reason.root for reason in self))
        summary = f"held by {'; '.join(reasons)}"
        return Diagram(f"Why {name} is alive", [cards], links, summary, layout="network")


IN_A_CYCLE = "a retain cycle"
UNACCOUNTED = "a reference that nothing accounts for"


def keyed(edge: Edge, graph: Graph) -> Edge:
    """A path leaves out a dictionary's key, so its value goes by the key's literal, if any."""
    if edge.kind != "collection" or not edge.name.startswith("value "):
        return edge
    name = edge.name.replace("value", "key", 1)
    keys = (e.target for e in graph.edges if e.source == edge.source and e.name == name)
    literal = _inspect.label(RECORDS, next(keys, 0)).literal
    return edge._replace(name=f"[{literal}]") if literal else edge


def paths_to(address: int, graph: Graph) -> dict[int, Edge | None]:
    """For each object that leads to this one, nearest first, the edge by which it does."""
    incoming = defaultdict(list)
    for edge in graph.edges:
        if edge.strength == "strong":
            incoming[edge.target].append(edge)
    onward: dict[int, Edge | None] = {address: None}
    queue = [address]
    for target in queue:
        for edge in incoming[target]:
            if edge.source not in onward:
                onward[edge.source] = edge
                queue.append(edge.source)
    return onward


def python_roots(addresses: list[int]) -> dict[int, list[str]]:
    wanted, found = set(addresses), {}
    for obj in [each for each in _core.live_objects() if _core.address_of(each) in wanted]:
        names = [f"Python's {path}" for path in python_paths(obj) if path.is_rooted]
        found[_core.address_of(obj)] = (
            names + ["retain() from Python"][: _inspect.python_share(obj)[1]]
        )
    return found


def why_alive(obj: object) -> WhyAlive:
    """The shortest paths to an object from a variable, timer, observer or pool, and its cycle."""
    address, native = _inspect.live_address(obj), NativeHolders()
    graph = object_graph(guessed=native.edges)
    nodes = object_graph([address], max_nodes=1).nodes | graph.nodes
    onward = paths_to(address, graph)
    explained = Counter(
        edge.target
        for edge in graph.edges
        if edge.strength == "strong" and not is_through_proxy(edge)
    )
    unexplained = [at for at in onward if (nodes[at].retain_count or 0) > explained[at]]
    roots = defaultdict(list, python_roots(unexplained[:MOST_PYTHON_SEARCHES]))
    for at in unexplained[:MOST_PYTHON_SEARCHES]:
        names = owning_variables(at, (nodes[at].retain_count or 0) - explained[at])
        roots[at] += (f"the variable {name}" for name in names)
    for root in native.roots:
        # A variable that is known by name would be found again, on the stack or as a static one.
        if root.kind == "keeper" or not any(
            n.startswith("the variable") for n in roots[root.target]
        ):
            roots[root.target].append(root.name)

    def reason(root: str, start: int) -> Reason:
        edges: list[Edge] = []
        while edge := onward[edges[-1].target if edges else start]:
            edges.append(keyed(edge, graph))
        return Reason(root=root, start=start, edges=tuple(edges))

    is_held_by_python_alone = all(name.startswith("Python's") for name in roots[address])
    known = explained[address] + sum(_inspect.python_share(obj))
    if roots[address] and is_held_by_python_alone and (nodes[address].retain_count or 0) > known:
        roots[address].append(UNACCOUNTED)
    # The caller must have a name for the object, so one of those is enough.
    roots[address] = [
        name for n, name in enumerate(roots[address]) if not n or not name.startswith("Python's")
    ]
    reasons = list(islice((reason(root, at) for at in onward for root in roots[at]), MOST_PATHS))
    above = Graph(nodes, [edge for edge in graph.edges if edge.target in onward], False)
    loops = {node.address: cycle.edges for cycle in cycles_in(above) for node in cycle.nodes}
    nearest = next((at for at in onward if at in loops), None)
    if nearest:
        reasons.append(reason(IN_A_CYCLE, nearest))
    if not reasons:
        is_counted = nodes[address].retain_count
        words = UNACCOUNTED if is_counted else "nothing: it is immortal"
        reasons.append(reason(words, unexplained[-1] if unexplained else address))
    cycle = tuple(keyed(edge, graph) for edge in loops[nearest]) if nearest else ()
    edges = [*cycle, *(edge for each in reasons for edge in each.edges)]
    used = dict.fromkeys([address, *(edge.source for edge in edges)])
    snapshot = WhyAlive(
        items=tuple(reasons), address=address, cycle=cycle, nodes=tuple(nodes[at] for at in used)
    )
    return labelled(snapshot)
