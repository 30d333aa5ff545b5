"""What is kept about an object outside it: overflowed counts, weak entries and associations."""

from collections.abc import Iterable
from dataclasses import replace
from typing import cast

from pyobjrt import _inspect
from pyobjrt.inspect._buckets import bucket_columns, displacement
from pyobjrt.inspect._labels import labelled
from pyobjrt.inspect._snapshot import RECORDS, Label, Listing, Record, Snapshot, yes_or_no
from pyobjrt.pictures.model import Card, Diagram, Link, Part, Row, Tiles, Tone, row
from pyobjrt.pictures.words import counted

POLICIES = {
    0: "ASSIGN",
    1: "RETAIN_NONATOMIC",
    3: "COPY_NONATOMIC",
    0o1401: "RETAIN",
    0o1403: "COPY",
}


class WeakSlot(Record):
    index: int
    home: int  # the index that its hash picks, once the entry is out of line
    address: int
    class_name: str | None  # these three, if the variable is an ivar
    ivar: str | None
    holder: int

    @property
    def owner(self) -> str | None:
        return self.ivar and f"{self.class_name}.{self.ivar}"


class WeakEntry(Snapshot):
    referent: int
    class_name: str
    stripe: int
    out_of_line: bool
    capacity: int
    max_hash_displacement: int = 0
    slots: tuple[WeakSlot, ...]

    @property
    def referrers(self) -> tuple[int, ...]:
        return tuple(each.address for each in self.slots)

    def _pointers(self) -> Iterable[int]:
        return [self.referent, *self.referrers, *(each.holder for each in self.slots)]

    def _variable_name(self, slot: WeakSlot) -> str:
        label = self.labels.get(slot.holder or slot.address, Label())
        if slot.owner:
            return f"{label.variable}->{slot.ivar}" if label.variable else slot.owner
        return label.variable or "__weak variable"

    def _inline(self) -> tuple[list[Row], list[Part], list[Link]]:
        slots = {each.index: row(f"[{each.index}]", hex(each.address)) for each in self.slots}
        rows = [slots.get(i) or row(f"[{i}]", "empty", faint=True) for i in range(self.capacity)]
        cards: list[Part] = [
            Card(each.address, self._variable_name(each), tone=Tone.GREEN) for each in self.slots
        ]
        return rows, cards, [Link("entry", s.address, row=f"[{s.index}]") for s in self.slots]

    def _out_of_line(self) -> tuple[list[Row], list[Part], list[Link]]:
        rows = [
            row("referrers", "a hash table"),
            row("num_refs", len(self.slots)),
            row("mask", hex(self.capacity - 1)),
            row("max_hash_displacement", self.max_hash_displacement),
        ]
        used = {
            each.index: row(
                each.index,
                hex(each.address),
                self._variable_name(each),
                displacement(each.index, each.home),
            )
            for each in self.slots
        }
        columns = bucket_columns(self.capacity, used, ("#", "address", "variable"))
        parts = [part for column in columns for part in column]
        return rows, parts, [Link("entry", "buckets", row="referrers")]

    def _chain(self) -> tuple[list[list[Part]], list[Link]]:
        """The entry and its variables, to go to the right of a card with the key "table"."""
        rows, parts, links = self._out_of_line() if self.out_of_line else self._inline()
        rows.insert(0, row("referent", self._short_name(self.referent)))
        note = "out of line" if self.out_of_line else "inline"
        return (
            [[Card("entry", "weak_entry_t", rows, Tone.PURPLE, note)], parts],
            [Link("table", "entry", row="weak_table"), *links],
        )

    def _diagram(self) -> Diagram:
        table = Card("table", "SideTable", [row("weak_table")], note=f"stripe {self.stripe}")
        columns, links = self._chain()
        return Diagram(
            f"Weak entry of {self._name(self.referent, self.class_name)}",
            [[table], *columns],
            links,
            counted(len(self.slots), "referrer"),
        )


class Stripe(Record):
    counts: int
    weak_entries: int


class SideTable(Snapshot):
    stripes: tuple[Stripe, ...]
    address: int
    class_name: str | None
    stripe: int | None = None
    nonpointer: bool = False
    extra_rc: int = 0
    has_entry: bool = False
    count: int = 0
    retain_count: int | None = None
    weak_entry: WeakEntry | None = None

    def _pointers(self) -> Iterable[int]:
        return [self.address, *(self.weak_entry._pointers() if self.weak_entry else ())]

    def _diagram(self) -> Diagram:
        loads = [each.counts + each.weak_entries for each in self.stripes]
        levels = [load / max(*loads, 1) for load in loads]
        tiles = Tiles("stripes", f"{len(loads)} stripes", levels, 16, self.stripe)
        name = self._name(self.address, self.class_name)
        if self.stripe is None:
            rows = [
                row(index, each.counts, each.weak_entries)
                for index, each in enumerate(self.stripes)
                if loads[index]
            ]
            card = Card("table", "stripes in use", rows, header=("#", "counts", "weak entries"))
            summary = f"{name} is a tagged pointer, and is in none" if self.address else ""
            return Diagram("Side tables", [[card], [tiles]], summary=summary)

        rows = [
            row("refcnts", self.count if self.has_entry else "no entry", faint=not self.has_entry),
            row(
                "weak_table", "entry" if self.weak_entry else "no entry", faint=not self.weak_entry
            ),
        ]
        table = Card("table", "SideTable", rows, note=f"stripe {self.stripe}")
        rows = [row("nonpointer", yes_or_no(self.nonpointer))]
        rows += [row("extra_rc", self.extra_rc)] * self.nonpointer
        entry = self.weak_entry and replace(self.weak_entry, labels=self.labels)
        columns, links = entry._chain() if entry else ([], [])
        share = f"{self.extra_rc} in the isa" if self.nonpointer else "1 implied"
        return Diagram(
            f"Side table of {name}",
            [[table, Card("isa", "isa", rows, Tone.GREY), tiles], *columns],
            links,
            f"retain count {self.retain_count} = {share} + {self.count} in the table",
        )


class Association(Record):
    key: int
    key_name: str | None  # if the key is a selector, as a str key is
    policy: int
    value: int
    class_name: str | None


class Associations(Listing[Association]):
    address: int
    class_name: str | None

    def _pointers(self) -> Iterable[int]:
        return [self.address, *(each.value for each in self)]

    def _symbols(self) -> Iterable[int]:
        return (each.key for each in self)

    def _diagram(self) -> Diagram:
        rows = [
            row(
                each.key_name or self._key_name(each.key),
                POLICIES.get(each.policy, oct(each.policy)),
                self._name(each.value, each.class_name),
            )
            for each in self
        ]
        header = ("key", "policy", "value")
        return Diagram(
            f"Associations of {self._name(self.address, self.class_name)}",
            [[Card("map", "ObjectAssociationMap", rows, header=header, absent=not rows)]],
            summary=counted(len(self), "association"),
        )


def side_table(obj: object = None) -> SideTable:
    """An object's share of its side table, and how full each of the 64 is."""
    return labelled(cast(SideTable, _inspect.side_table(RECORDS, obj)))


def weak_entry(obj: object) -> WeakEntry | None:
    """The weak variables that point to an object, or None if there are none."""
    return labelled(cast(WeakEntry | None, _inspect.weak_entry(RECORDS, obj)))


def associations(obj: object) -> Associations:
    """The objects associated with this one."""
    return labelled(cast(Associations, _inspect.associations(RECORDS, obj)))
