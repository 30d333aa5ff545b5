"""Who keeps an object alive."""

import re
from collections.abc import Iterable

from pyobjrt import ObjCInstance, _inspect, _loading, from_address
from pyobjrt.inspect._graph import edge_link
from pyobjrt.inspect._labels import compiled_variables, labelled
from pyobjrt.inspect._pool import pool
from pyobjrt.inspect._side_tables import weak_entry
from pyobjrt.inspect._snapshot import Label, Listing, Record
from pyobjrt.inspect._variables import python_paths
from pyobjrt.pictures.model import Card, Diagram, Link, Tone, row
from pyobjrt.pictures.words import counted, object_name
from pyobjrt.testing.graph import Edge, object_graph


class Holder(Record):
    kind: str
    name: str
    address: int | None = None  # of the holder, if that is an Objective-C object
    through_proxy: bool = False


class Holders(Listing[Holder]):
    address: int
    class_name: str
    retain_count: int | None
    weak: tuple[Holder, ...]
    unexplained: int  # references held by compiled code's variables or by other threads' pools

    def _pointers(self) -> Iterable[int]:
        return [self.address, *(each.address or 0 for each in self)]

    def _holder_name(self, holder: Holder) -> str:
        if holder.address is None or not self.labels.get(holder.address, Label()).variable:
            return holder.name
        return f"{holder.name.rpartition(' of <')[0]} of {self._name(holder.address)}"

    def _diagram(self) -> Diagram:
        python = [each for each in self if each.through_proxy]
        native = [each for each in self if not each.through_proxy]
        if self.unexplained:
            name = f"{counted(self.unexplained, 'reference')} in compiled code or other threads"
            native.append(Holder(kind="unknown", name=name))
        groups = [
            ("Python", "share the proxy's one reference", python, Tone.GREEN, "strong"),
            ("native", "one reference each", native, Tone.BLUE, "strong"),
            ("weak", "no reference", list(self.weak), Tone.PURPLE, "weak"),
        ]
        cards: list[Card] = []
        links: list[Link] = []
        for title, note, members, tone, strength in groups:
            if members:
                rows = [row(each.kind, self._holder_name(each), key=each) for each in members]
                cards.append(Card(title, title, rows, tone, note, most_rows=12))
                # The arrows share a head, which the last one drawn colours.
                links.insert(0, edge_link(title, "object", "", strength))
        name = self._name(self.address, self.class_name)
        count = f"retain count {self.retain_count}" if self.retain_count else "not counted"
        return Diagram(
            f"Holders of {name}", [cards, [Card("object", name, tone=Tone.GREY)]], links, count
        )


def is_through_proxy(edge: Edge) -> bool:
    """A Python function's captures hold proxies, as attributes do. They have no place."""
    return edge.kind == "attribute" or (
        edge.kind == "capture" and not re.search("captured? at ", edge.name)
    )


def owning_variables(address: int, unexplained: int) -> list[str]:
    """The compiled variables that point to a live object, but for weak ones. If there are more than
    it has references to spare, some own nothing, and none can be named."""
    variables = compiled_variables().get(address, [])
    if not variables or not unexplained:
        return []
    entry = weak_entry(_loading.unretained(address))
    names = [each.name for each in variables if not entry or each.address not in entry.referrers]
    return names if len(names) <= unexplained else []


def holders(obj: object) -> Holders:
    """What holds an object: Python names and containers, other objects, and this thread's pools."""
    address = _inspect.live_address(obj)
    found = object_graph()
    node = found.nodes.get(address) or object_graph([address], max_nodes=1).nodes[address]
    items = [
        Holder(
            kind=edge.kind,
            name=f"{edge.name} of {object_name(found.nodes[edge.source].class_name, edge.source)}",
            address=edge.source,
            through_proxy=is_through_proxy(edge),
        )
        for edge in found.edges
        if edge.target == address and edge.strength == "strong"
    ]
    proxy_owns, retains = _inspect.python_share(obj)
    if proxy_owns:
        # An object's attributes are containers too, and no variable leads to those.
        has_attributes = any(each.through_proxy for each in items)
        items[:0] = (
            Holder(kind=path.kind, name=str(path), through_proxy=True)
            for path in python_paths(
                obj if isinstance(obj, ObjCInstance) else from_address(address)
            )
            if path.is_rooted or not has_attributes
        )
    items += [Holder(kind="retain", name="retain() from Python")] * retains
    items += [Holder(kind="pool", name="a pending autorelease")] * pool().objects.count(address)
    explained = proxy_owns + sum(not each.through_proxy for each in items)
    unexplained = max((node.retain_count or 0) - explained, 0)
    variables = owning_variables(address, unexplained)
    items += (Holder(kind="variable", name=name) for name in variables)
    entry = weak_entry(obj)
    snapshot = Holders(
        items=tuple(items),
        address=address,
        class_name=node.class_name,
        retain_count=node.retain_count,
        weak=tuple(
            Holder(
                kind="ivar" if slot.owner else "variable",
                name=slot.owner or entry._short_name(slot.address),
            )
            for slot in entry.slots
        )
        if entry
        else (),
        unexplained=unexplained - len(variables),
    )
    return labelled(snapshot)
