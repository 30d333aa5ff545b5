"""The model behind LifetimeMachine. It is plain Python, and knows nothing of counting to zero:
an object lives while strong references lead to it from something that the test holds."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

# ("property", name) or ("association", key)
Place = tuple[str, str]


@dataclass(eq=False, repr=False)
class Handle:
    """Stands for an object in a rule's arguments, without keeping it alive."""

    name: str
    kind: str  # object, block or immortal
    address: int
    is_named: bool = True  # the test has a Python name for it
    retains: int = 0  # sent by the test, and neither released nor handed to a pool
    strong: dict[Place, "Handle"] = field(default_factory=dict)
    weak: dict[Place, "Handle"] = field(default_factory=dict)
    captures: list["Handle"] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<{self.name}: {self.address:#x}>"


class LifetimeModel:
    def __init__(self) -> None:
        self.handles: list[Handle] = []
        self.pools: list[Counter[Handle]] = [Counter()]

    def reachable(
        self, roots: Iterable[Handle], holds: Callable[[Handle, Place], bool] = lambda *_: True
    ) -> list[Handle]:
        """Holders come before what they hold. A reference that `holds` denies is forgotten."""
        found = list(dict.fromkeys(roots))
        for handle in found:
            handle.strong = {p: held for p, held in handle.strong.items() if holds(handle, p)}
            for held in [*handle.strong.values(), *handle.captures]:
                if held not in found:
                    found.append(held)
        return found

    def roots(self) -> list[Handle]:
        return [h for h in self.handles if h.is_named or h.retains or self.pending(h)]

    def alive(self) -> list[Handle]:
        return self.reachable(self.roots())

    def pending(self, handle: Handle) -> int:
        return sum(pool[handle] for pool in self.pools)

    def counts(self, alive: Iterable[Handle]) -> Counter[Handle]:
        """Retain counts as Python sees them. Names and captures share the proxy's one reference."""
        counts = Counter[Handle]()
        for handle in alive:
            counts[handle] += 1 + handle.retains + self.pending(handle)
            counts.update(handle.strong.values())
        return counts
