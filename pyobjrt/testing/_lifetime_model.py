"""The model behind LifetimeMachine: in plain Python, who holds each object.

Its rules close no cycle, so an object is dead just when nothing holds it. The model is compared
with the runtime after each step, and so it keeps what that needs ready, in three tables.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pyobjrt import Weak

# ("property", name) or ("association", key)
Place = tuple[str, str]


@dataclass(eq=False, repr=False, slots=True)
class Handle:
    """Stands for an object in a rule's arguments, without keeping it alive."""

    name: str
    kind: str  # object, block or immortal
    address: int
    proxy_users: int = 0  # a name and captures, which share the proxy's one reference
    retains: int = 0  # sent by the test, and neither released nor handed to a pool
    links: dict[Place, "Link"] = field(default_factory=dict)
    captured: "Handle | None" = None  # by a block

    def __repr__(self) -> str:
        return f"<{self.name}: {self.address:#x}>"

    def leads_to(self, other: "Handle") -> bool:
        found = [self]
        for handle in found:
            held = [link.target for link in handle.links.values() if not link.is_weak]
            found += [each for each in (*held, handle.captured) if each and each not in found]
        return other in found


NIL = Handle("nil", "immortal", 0)


class Link(NamedTuple):
    """A property or association that refers to an object. The first three say how to read it."""

    address: int
    getter_or_key: str
    is_association: bool
    owner: Handle
    place: Place
    target: Handle
    is_weak: bool = False


class LifetimeModel:
    def __init__(self) -> None:
        self.counts: dict[Handle, int] = {}  # of the objects that are held, but for immortal ones
        self.links: dict[Link, int] = {}  # what reading each must give
        self.variables: dict[Weak[Any], int] = {}  # what loading each must give
        self.unheld: list[Handle] = []  # and not yet seen dead
        self.pools: list[defaultdict[Handle, int]] = [defaultdict(int)]

    def hold(self, handle: Handle, times: int = 1) -> None:
        if handle.kind != "immortal":
            self.counts[handle] = self.counts.get(handle, 0) + times

    def let_go(self, handle: Handle, times: int = 1) -> None:
        if handle not in self.counts:
            return
        self.counts[handle] -= times
        if self.counts[handle] == 0:
            del self.counts[handle]
            self.unheld.append(handle)
            for link in [*handle.links.values()]:
                self.unlink(link)
            if handle.captured:
                self.drop_proxy(handle.captured)

    def use_proxy(self, handle: Handle) -> None:
        handle.proxy_users += 1
        if handle.proxy_users == 1:
            self.hold(handle)

    def drop_proxy(self, handle: Handle) -> None:
        handle.proxy_users -= 1
        if handle.proxy_users == 0:
            self.let_go(handle)

    def link(self, link: Link) -> None:
        """It replaces what was in that place. A link to NIL only does that."""
        if not link.is_weak:
            self.hold(link.target)
        if old := link.owner.links.get(link.place):
            self.unlink(old)
        if link.target is not NIL:
            link.owner.links[link.place] = link
            self.links[link] = link.target.address

    def unlink(self, link: Link) -> None:
        del link.owner.links[link.place], self.links[link]
        if not link.is_weak:
            self.let_go(link.target)

    def note_death(self, handle: Handle) -> bool:
        """Returns whether a weak variable referred to it."""
        self.unheld.remove(handle)
        _clear(self.links, handle.address)
        return _clear(self.variables, handle.address)

    def pop_pools_above(self, kept: int) -> None:
        while len(self.pools) > kept:
            for handle, times in self.pools.pop().items():
                self.let_go(handle, times)


def _clear(targets: dict[Any, int], address: int) -> bool:
    if address not in targets.values():
        return False
    targets.update([(key, 0) for key, target in targets.items() if target == address])
    return True
