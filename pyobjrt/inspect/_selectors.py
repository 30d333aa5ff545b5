"""The table in which each selector's name is kept once."""

from typing import cast

from pyobjrt import _inspect
from pyobjrt.inspect._buckets import bucket_columns, displacement
from pyobjrt.inspect._snapshot import RECORDS, Listing, Record
from pyobjrt.pictures.model import Diagram, row


class SelectorBucket(Record):
    index: int
    home: int
    name: str
    address: int  # which is the selector


class Selectors(Listing[SelectorBucket]):
    capacity: int
    registered: int
    prefix: str

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self)

    def __contains__(self, item: object) -> bool:
        return item in (self.names if isinstance(item, str) else self.items)

    def _diagram(self) -> Diagram:
        used = {
            each.index: row(
                each.index, each.name, hex(each.address), displacement(each.index, each.home)
            )
            for each in self
        }
        summary = f"{self.registered:,} registered, capacity {self.capacity:,}"
        return Diagram(
            "Selector table",
            bucket_columns(self.capacity, used, ("#", "name", "SEL")),
            summary=summary + f"; {len(self):,} start with {self.prefix!r}" * bool(self.prefix),
        )


def selectors(prefix: str = "") -> Selectors:
    """The selector table, with the selectors whose names start with the prefix."""
    return cast(Selectors, _inspect.selectors(RECORDS, prefix))
