"""Cycles of strong references."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pyobjrt import _testing, address_of
from pyobjrt.testing._native_holders import NativeHolders
from pyobjrt.testing.graph import Edge, Graph, Node, object_graph

EDGES_SHOWN = 12


@dataclass(frozen=True, repr=False)
class Cycle:
    """A loop of strong references: `edges[i]` leads from `nodes[i]` to the next node.

    `members` are all the objects that can reach one another through this loop or others.
    """

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    members: tuple[Node, ...]

    def __len__(self) -> int:
        return len(self.edges)

    def __iter__(self) -> Iterator[Edge]:
        return iter(self.edges)

    def __repr__(self) -> str:
        links = zip(self.nodes[:EDGES_SHOWN], self.edges, strict=False)
        text = "".join(f"{node} --{edge.name}--> " for node, edge in links)
        if len(self) > EDGES_SHOWN:
            text += f"({len(self) - EDGES_SHOWN} more) --> "
        others = len(self.members) - len(self)
        return f"{text}{self.nodes[0]}" + (f", tied to {others} more" if others else "")


def find_cycles(*roots: object) -> list[Cycle]:
    """The cycles among all live objects, or among those that the given ones lead to.

    It follows strong ivars and properties, associations, collections, block captures and Python
    attributes, and guesses at what untyped ivars hold. Each group of objects that keep one another
    alive gives one cycle.
    """
    addresses = [address_of(root) for root in roots] if roots else None
    graph = object_graph(addresses)
    if any(map(_testing.has_untyped_ivars, graph.nodes)):  # a guess needs a scan of the whole heap
        guessed = [e for e in NativeHolders().edges if _testing.has_untyped_ivars(e.source)]
        graph = object_graph(addresses, guessed=guessed)
    return cycles_in(graph)


def cycles_in(graph: Graph) -> list[Cycle]:
    outgoing: defaultdict[int, list[Edge]] = defaultdict(list)
    for edge in graph.edges:
        if edge.strength == "strong":
            outgoing[edge.source].append(edge)

    cycles = []
    for component in _strong_components(dict(outgoing)):
        members = tuple(graph.nodes[address] for address in component)
        native = [node for node in members if node.kind != "python"]
        if not native:
            continue
        start = min(native, key=lambda node: (node.kind != "object", node.class_name))
        if loop := _shortest_loop(start.address, set(component), outgoing):
            cycles.append(Cycle(tuple(graph.nodes[edge.source] for edge in loop), loop, members))
    return cycles


def _strong_components(outgoing: Mapping[int, Sequence[Edge]]) -> Iterator[list[int]]:
    """Tarjan's algorithm with no recursion, for the nodes that have an edge."""
    finished = len(outgoing)
    lowest: dict[int, int] = {}  # the earliest place on the stack that each node can reach
    stack: list[int] = []
    for root in outgoing:
        if root in lowest:
            continue
        lowest[root] = 0
        stack.append(root)
        path = [(root, 0, iter(outgoing[root]))]
        while path:
            node, place, edges = path[-1]
            for edge in edges:
                target = edge.target
                if target in lowest:
                    lowest[node] = min(lowest[node], lowest[target])
                elif target in outgoing:
                    lowest[target] = len(stack)
                    path.append((target, len(stack), iter(outgoing[target])))
                    stack.append(target)
                    break
            else:
                path.pop()
                if lowest[node] == place:
                    yield stack[place:]
                    lowest.update(dict.fromkeys(stack[place:], finished))
                    del stack[place:]
                else:
                    lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[node])


def _shortest_loop(
    start: int, members: set[int], outgoing: Mapping[int, Sequence[Edge]]
) -> tuple[Edge, ...]:
    arrival: dict[int, Edge] = {}
    queue = deque([start])
    while queue and start not in arrival:
        for edge in outgoing[queue.popleft()]:
            if edge.target in members and edge.target not in arrival:
                arrival[edge.target] = edge
                queue.append(edge.target)
    loop = [arrival[start]] if start in arrival else []
    while loop and loop[-1].source != start:
        loop.append(arrival[loop[-1].source])
    return tuple(reversed(loop))
