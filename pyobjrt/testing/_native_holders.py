"""The holders that no layout records: static variables, pools, timers and untyped memory."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from pyobjrt import _testing
from pyobjrt.testing._source_names import variable_name
from pyobjrt.testing.graph import Edge, native_edge_name, object_graph

LONGEST_PATH = 1000  # characters
ROOT_NAMES = {
    "foundation": "Foundation, as queued work or in its own storage",
    "owner": "an association of a class or constant",
    "thread": "this thread's pools or storage",
    "methods": "a method, whose IMP is this block",
}


class _Node(NamedTuple):
    address: int
    kind: str
    is_built_in: bool
    unexplained: int
    keeper: str | None


class Root(NamedTuple):
    kind: str  # static, keeper, or one of ROOT_NAMES
    name: str
    target: int


class NativeHolders:
    """One conservative scan. `edges` are its guesses between objects, with malloc blocks folded."""

    def __init__(self, suspects: Collection[int] = ()) -> None:
        """Given suspects whose holders are all known, it does not scan."""
        found, self.has_queued_work = _testing.guesses(array("Q", suspects).tobytes())
        self._incoming: defaultdict[_Node, list[tuple[_Node, str, str | None, int]]]
        self._incoming = defaultdict(list)
        for source, target, kind, name, place in found:
            self._incoming[_Node(*target)].append((_Node(*source), kind, name, place))
        self.edges: list[Edge] = []
        self.roots: list[Root] = []
        for node in [each for each in self._incoming if each.kind != "memory"]:
            self._explain(node)

    def _holders_of(self, target: _Node) -> Iterator[tuple[_Node, str]]:
        """The nearest that explain its count. Longer ways are often through stale words."""
        level, seen, found = [target], {target}, 0
        while level and found < max(target.unexplained, 1):
            edges = [edge for node in level for edge in self._incoming.get(node, ())]
            is_direct, level = level == [target], []
            for source, kind, name, place in edges:
                if source.kind == "memory":
                    level += [source] * (source not in seen)
                    seen.add(source)
                elif is_direct or source.kind != "static" or source.is_built_in:
                    found += source.kind != "thread"
                    edge = (source.address, kind, name, place)
                    yield source, "" if kind == "word" else native_edge_name(*edge)

    def _explain(self, target: _Node) -> None:
        edges, roots = {}, {}
        for source, name in self._holders_of(target):
            if source.kind == "static" and not source.is_built_in:
                roots[f"the static variable {variable_name(source.address)}"] = "static"
            elif target.keeper and source.is_built_in:
                roots[target.keeper] = "keeper"
            elif (kind := source.kind.replace("static", "foundation")) in ROOT_NAMES:
                roots[ROOT_NAMES[kind]] = kind
            elif not source.is_built_in:
                edges[source.address] = f"{name} (conservative scan)".lstrip()
        self.roots += (Root(kind, name, target.address) for name, kind in roots.items())
        # With more candidates than references, some are not holders, and none can be blamed.
        if len(edges) + len(roots.keys() - {ROOT_NAMES["thread"]}) <= target.unexplained:
            self.edges += (
                Edge(source, target.address, name, "scan", "strong")
                for source, name in edges.items()
            )

    def _reach(self, starts: list[int]) -> dict[int, str]:
        """The shortest path to each object that these lead to."""
        graph = object_graph(starts, guessed=self.edges)
        outgoing = defaultdict(list)
        for edge in graph.edges:
            if edge.strength == "strong":
                outgoing[edge.source].append(edge)
        paths = {start: str(graph.nodes[start]) for start in starts}
        queue = list(paths)
        for address in queue:
            for edge in outgoing[address]:
                if edge.target not in paths:
                    step = f" --{edge.name}--> {graph.nodes[edge.target]}"
                    paths[edge.target] = paths[address] + step * (
                        len(paths[address]) < LONGEST_PATH
                    )
                    queue.append(edge.target)
        return paths

    def kept_on_purpose(self, survivors: Collection[int]) -> set[int]:
        """New singletons and queued work, with all that they hold."""
        kinds, new = ("static", "foundation" * self.has_queued_work), set(survivors)
        return set(
            self._reach([r.target for r in self.roots if r.kind in kinds and r.target in new])
        )

    def paths_to(self, objects: Collection[int]) -> Iterator[str]:
        """A line for each variable, timer or observer that holds any of them."""
        for root in self.roots:
            paths = self._reach([root.target]) if root.kind in ("static", "keeper") else {}
            if held := [path for address, path in paths.items() if address in objects]:
                yield f"{root.name}: {held[min(len(held), 2) - 1 if root.kind == 'keeper' else 0]}"
