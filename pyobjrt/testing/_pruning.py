"""Finds the Python values that lead to no Objective-C object, so that none of them need be named.

Naming what a container holds takes microseconds for each item. This asks the collector instead, a
whole level of the heap at a time. The collector knows of every reference that can be named.
"""

import gc
from collections.abc import Iterable
from typing import Any

from pyobjrt import _testing
from pyobjrt.testing._referents import PLAIN, is_opaque

# Each pass goes the other way. Few heaps need more, and for those nothing is pruned.
MOST_PASSES = 6


class Pruner:
    def __init__(self) -> None:
        self.barren: set[int] = set()  # by id
        self._fruitful: set[int] = set()
        self._seen: dict[int, object] = {}  # kept, so that no id is reused

    def examine(self, values: Iterable[Any]) -> None:
        containers: list[Any] = []
        meets_native, seen = False, self._seen
        level = {id(each): each for each in values if type(each) not in PLAIN}
        while level:
            meets_native = meets_native or not self._fruitful.isdisjoint(level)
            start = len(containers)
            for key, value in level.items():
                if key not in seen:
                    seen[key] = value
                    if _testing.native_target(value):
                        self._fruitful.add(key)
                        meets_native = True
                    elif not is_opaque(value):
                        containers.append(value)
            held = gc.get_referents(*containers[start:])
            level = {id(each): each for each in held if type(each) not in PLAIN}
        self.barren.update(
            map(id, self._without_fruitful(containers) if meets_native else containers)
        )

    def _without_fruitful(self, containers: list[Any]) -> list[Any]:
        fruitful = self._fruitful
        for _ in range(MOST_PASSES):
            rest = []
            for each in reversed(containers):
                if fruitful.isdisjoint(map(id, gc.get_referents(each))):
                    rest.append(each)
                else:
                    fruitful.add(id(each))
            if len(rest) == len(containers):
                return rest
            containers = rest
        fruitful.update(map(id, containers))
        return []
