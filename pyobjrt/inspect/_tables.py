"""NXHashTable and NXMapTable."""

from dataclasses import replace

from pyobjrt import ObjCInstance, _inspect, address_of
from pyobjrt.inspect._buckets import bucket_columns, displacement
from pyobjrt.inspect._snapshot import RECORDS, Record, Snapshot
from pyobjrt.pictures.model import Diagram, row
from pyobjrt.pictures.words import object_name


class TableBucket(Record):
    index: int
    home: int
    hash: int
    pointer: int
    key: str = ""
    value: str | None = None


class Table(Snapshot):
    kind: str = ""
    capacity: int
    count: int
    buckets: tuple[TableBucket, ...]

    def _diagram(self) -> Diagram:
        used = {
            each.index: row(
                each.index,
                f"{each.hash:#010x}",
                each.key,
                each.value or "",
                displacement(each.index, each.home),
            )
            for each in self.buckets
        }
        names = ("key", "value") if self.kind == "NXMapTable" else ("member",)
        return Diagram(
            self.kind,
            bucket_columns(self.capacity, used, ("#", "hash", *names)),
            summary=f"count {self.count:,}, capacity {self.capacity:,}",
        )


def label(value: object, depth: int = 2) -> str:
    """Like repr, but it runs no user's code and sends no message."""
    kind = type(value)
    if value is None or kind in (str, bytes, float, bool):
        return repr(value)
    if type(value) is int:
        return str(value) if value.bit_length() <= 32 else hex(value)
    if type(value) is tuple and depth:
        shown = [label(each, depth - 1) for each in value[:4]] + ["…"] * (len(value) > 4)
        return f"({', '.join(shown)})"
    return object_name(
        kind.__name__, address_of(value) if issubclass(kind, ObjCInstance) else id(value)
    )


def table(table: object) -> Table:
    """The buckets of an NXHashTable or NXMapTable."""
    from pyobjrt.runtime import NXHashTable, NXMapTable

    if not isinstance(table, NXHashTable | NXMapTable):
        raise TypeError(f"expected an NXHashTable or NXMapTable, not {type(table).__name__}")
    is_map = isinstance(table, NXMapTable)
    with table._lock:
        native: Table = _inspect.table_at(RECORDS, table.address, is_map)
        entries = [table._entries[each.pointer] for each in native.buckets]
    buckets = tuple(
        replace(each, key=label(entry.key), value=label(entry.value) if is_map else None)
        for each, entry in zip(native.buckets, entries, strict=True)
    )
    return replace(native, kind="NXMapTable" if is_map else "NXHashTable", buckets=buckets)
