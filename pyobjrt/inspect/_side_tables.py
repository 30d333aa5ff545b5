"""What is kept about an object outside it: overflowed counts, weak entries and associations."""

from typing import cast

from pyobjrt import _inspect
from pyobjrt.inspect._snapshot import RECORDS, Listing, Record, Snapshot, yes_or_no
from pyobjrt.pictures.model import Card, Diagram, Link, Part, Tiles, Tone, row
from pyobjrt.pictures.words import counted, object_name

MOST_SLOTS = 8
POLICIES = {
    0: "ASSIGN",
    1: "RETAIN_NONATOMIC",
    3: "COPY_NONATOMIC",
    0o1401: "RETAIN",
    0o1403: "COPY",
}


class WeakSlot(Record):
    index: int
    address: int
    class_name: str | None  # these two, if the variable is an ivar
    ivar: str | None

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

    def _chain(self) -> tuple[list[list[Part]], list[Link]]:
        """The entry and its variables, to go to the right of a card with the key "table"."""
        shown = self.slots if len(self.slots) <= MOST_SLOTS else self.slots[: MOST_SLOTS - 1]
        places = {each.index: each for each in shown}
        rows = [row("referent", hex(self.referent))]
        if self.out_of_line:
            rows.append(row("mask", hex(self.capacity - 1)))
            rows.append(row("max_hash_displacement", self.max_hash_displacement))
        for index in places if self.out_of_line else range(self.capacity):
            slot = places.get(index)
            content = hex(slot.address) if slot else "empty"
            rows.append(row(f"[{index}]", content, key=content if slot else index, faint=not slot))
        variables = [
            Card(each.address, each.owner or "__weak variable", tone=Tone.GREEN) for each in shown
        ]
        if left_out := len(self.slots) - len(shown):
            rows.append(row(f"… {left_out:,} more", faint=True))
        note = f"out of line, {self.capacity:,}" if self.out_of_line else "inline"
        links = [Link("entry", each.address, row=hex(each.address)) for each in shown]
        return (
            [[Card("entry", "weak_entry_t", rows, Tone.PURPLE, note)], list(variables)],
            [Link("table", "entry", row="weak_table"), *links],
        )

    def _diagram(self) -> Diagram:
        table = Card("table", "SideTable", [row("weak_table")], note=f"stripe {self.stripe}")
        columns, links = self._chain()
        return Diagram(
            f"Weak entry of {object_name(self.class_name, self.referent)}",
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

    def _diagram(self) -> Diagram:
        loads = [each.counts + each.weak_entries for each in self.stripes]
        levels = [load / max(*loads, 1) for load in loads]
        tiles = Tiles("stripes", f"{len(loads)} stripes", levels, 16, self.stripe)
        name = object_name(self.class_name, self.address)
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
        columns, links = self.weak_entry._chain() if self.weak_entry else ([], [])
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

    def _diagram(self) -> Diagram:
        rows = [
            row(
                each.key_name or hex(each.key),
                POLICIES.get(each.policy, oct(each.policy)),
                object_name(each.class_name, each.value),
            )
            for each in self
        ]
        header = ("key", "policy", "value")
        return Diagram(
            f"Associations of {object_name(self.class_name, self.address)}",
            [[Card("map", "ObjectAssociationMap", rows, header=header, absent=not rows)]],
            summary=counted(len(self), "association"),
        )


def side_table(obj: object = None) -> SideTable:
    """An object's share of its side table, and how full each of the 64 is."""
    return cast(SideTable, _inspect.side_table(RECORDS, obj))


def weak_entry(obj: object) -> WeakEntry | None:
    """The weak variables that point to an object, or None if there are none."""
    return cast(WeakEntry | None, _inspect.weak_entry(RECORDS, obj))


def associations(obj: object) -> Associations:
    """The objects associated with this one."""
    return cast(Associations, _inspect.associations(RECORDS, obj))
