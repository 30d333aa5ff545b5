"""Shared objects and weak variables, and the operations that threads race on them."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import pyobjrt as rt
from pyobjrt import runtime

OPERATIONS = (
    "load_weak",
    "store_weak",
    "clear",
    "replace",
    "copy_weak",
    "associate",
    "load_association",
    "retain_many",
    "synchronize",
    "swizzle",
    "send",
)
PLACES = ("first", "second")

# A name from OPERATIONS, and two indices into PLACES.
Operation = tuple[str, int, int]


class Arena:
    """Two objects, each held only by an atomic property, and a weak variable for each.

    Every operation is safe on any thread at any time, so any failure is the runtime's. Make the
    arena inside a scope(), since it defines classes.
    """

    def __init__(self) -> None:
        deallocs = self._deallocs = Counter[int]()

        class Shelf(rt.NSObject):
            first = rt.objc_property(atomic=True)
            second = rt.objc_property(atomic=True)

        class Item(rt.NSObject):
            serial = rt.objc_ivar(int)

            @rt.objc_method
            def left(self) -> int:
                return -1

            @rt.objc_method
            def right(self) -> int:
                return 1

            def dealloc(self) -> None:
                deallocs[self.serial] += 1

        self._item, self._shelf, self._made = Item, Shelf(), 0
        self._entries = self._entries_seen = 0
        self._slots = [rt.Weak() for _ in PLACES]
        for index in range(len(PLACES)):
            self.replace(index, index)

    def run(self, operations: Iterable[Operation]) -> None:
        for name, a, b in operations:
            with rt.autoreleasepool():
                getattr(self, name)(a, b)

    def _new(self) -> Any:
        self._made += 1
        serial, item = self._made, self._item()
        item.serial = serial
        return item

    def _get(self, index: int) -> Any:
        return self._use(getattr(self._shelf, PLACES[index]))

    def _use(self, item: Any) -> Any:
        if item is not None and (item.retainCount() == 0 or self._deallocs[item.serial]):
            raise AssertionError(f"a thread was given {item!r}, whose dealloc has begun")
        return item

    def load_weak(self, slot: int, _: int) -> None:
        self._use(self._slots[slot]())

    def store_weak(self, slot: int, place: int) -> None:
        self._slots[slot].store(self._get(place))

    def copy_weak(self, slot: int, _: int) -> None:
        copy = rt.Weak()
        runtime.objc_copyWeak(copy, self._slots[slot])
        self._use(copy())

    def clear(self, place: int, _: int) -> None:
        setattr(self._shelf, PLACES[place], None)

    def replace(self, place: int, slot: int) -> None:
        item = self._new()
        self._slots[slot].store(item)
        setattr(self._shelf, PLACES[place], item)

    def associate(self, place: int, _: int) -> None:
        if (owner := self._get(place)) is not None:
            policy = runtime.OBJC_ASSOCIATION_RETAIN
            runtime.objc_setAssociatedObject(owner, "key", self._new(), policy)

    def load_association(self, place: int, _: int) -> None:
        if (owner := self._get(place)) is not None:
            self._use(runtime.objc_getAssociatedObject(owner, "key"))

    def retain_many(self, place: int, _: int) -> None:
        """Takes the count over the top of the isa and back."""
        item = self._get(place)
        for selector in ("retain", "release"):
            for _ in range(260):
                rt.send(item, selector)

    def synchronize(self, place: int, _: int) -> None:
        with rt.synchronized(self._shelf):
            seen = self._entries_seen
            self._get(place)
            self._entries_seen = seen + 1
        self._entries += 1

    def swizzle(self, *_: int) -> None:
        rt.swizzle(self._item, "left", "right")

    def send(self, place: int, _: int) -> None:
        if rt.send(self._get(place), "left") not in (None, -1, 1):
            raise AssertionError("a send reached neither method")

    def verify(self) -> None:
        """Lets go of everything. Call it once no thread is at work."""
        for index in range(len(PLACES)):
            self.clear(index, 0)
        wrong = {n: self._deallocs[n] for n in range(1, self._made + 1) if self._deallocs[n] != 1}
        if wrong:
            raise AssertionError(f"each object should get one dealloc, but by serial: {wrong}")
        if any(slot() is not None for slot in self._slots):
            raise AssertionError("a weak variable outlived its object")
        if self._entries != self._entries_seen:
            raise AssertionError("two threads were inside one @synchronized")
