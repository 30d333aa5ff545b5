"""All the entries of one side table's weak_table_t."""

from collections.abc import Iterable
from typing import cast

from pyobjrt import _inspect
from pyobjrt.inspect._buckets import bucket_columns
from pyobjrt.inspect._labels import labelled
from pyobjrt.inspect._side_tables import side_table
from pyobjrt.inspect._snapshot import RECORDS, Listing, Record
from pyobjrt.pictures.model import Card, Diagram, Link, Row, Tone, row
from pyobjrt.pictures.words import counted


class WeakTableEntry(Record):
    index: int
    displacement: int  # from the place that its hash picks
    referent: int
    class_name: str
    referrer_count: int
    out_of_line: bool

    def _row(self, name: str) -> Row:
        return row(
            self.index,
            name,
            f"{self.referrer_count:,} {'out of line' if self.out_of_line else 'inline'}",
            self.displacement,
            tone=Tone.PURPLE if self.displacement else None,
        )


class WeakTable(Listing[WeakTableEntry]):
    stripe: int
    address: int
    mask: int
    max_hash_displacement: int

    @property
    def capacity(self) -> int:
        return self.mask and self.mask + 1

    def _pointers(self) -> Iterable[int]:
        return (each.referent for each in self)

    def _diagram(self) -> Diagram:
        rows = [
            row("weak_entries", f"{self.capacity:,} places" if self.mask else "NULL"),
            row("num_entries", len(self)),
            row("mask", hex(self.mask)),
            row("max_hash_displacement", self.max_hash_displacement),
        ]
        table = Card("table", "weak_table_t", rows, Tone.PURPLE, f"stripe {self.stripe}")
        title = f"Weak table of stripe {self.stripe}"
        summary = counted(len(self), "entry", "entries")
        if not self.mask:
            return Diagram(title, [[table]], summary=summary)
        header = ("#", "referent", "referrers", "displacement")
        used = {each.index: each._row(self._name(each.referent, each.class_name)) for each in self}
        entries, overview = bucket_columns(self.capacity, used, header)
        link = Link("table", "buckets", row="weak_entries")
        return Diagram(title, [[table, *overview], entries], [link], summary)


def weak_table(obj: object = None, *, stripe: int | None = None) -> WeakTable:
    """The weak table that an object belongs in, or that of a stripe; by default, the fullest."""
    tables = side_table(obj)
    stripes = range(len(tables.stripes))
    if obj is not None:
        if stripe is not None:
            raise TypeError("give an object or a stripe, not both")
        if tables.stripe is None:
            raise ValueError("a tagged pointer is in no weak table")
        stripe = tables.stripe
    elif stripe is None:
        stripe = max(stripes, key=lambda each: tables.stripes[each].weak_entries)
    elif stripe not in stripes:
        raise ValueError(f"a stripe is a number from 0 to {stripes[-1]}, not {stripe!r}")
    return labelled(cast(WeakTable, _inspect.weak_table(RECORDS, stripe)))
