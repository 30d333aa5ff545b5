"""NXHashTable and NXMapTable."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from pyobjrt import ObjCInstance, _inspect, address_of
from pyobjrt.inspect._buckets import MOST_ROWS, bucket_columns, displacement
from pyobjrt.inspect._labels import labelled
from pyobjrt.inspect._memory import c_string, read_bytes
from pyobjrt.inspect._snapshot import RECORDS, Label, Record, Snapshot
from pyobjrt.pictures.model import Card, Diagram, Link, Part, Tone, row
from pyobjrt.pictures.words import listed, object_name

MOST_ARRAYS = 5


class TableBucket(Record):
    index: int
    home: int
    hash: int
    pointer: int
    value_pointer: int
    key: str = ""
    value: str | None = None


class Table(Snapshot):
    kind: str = ""
    has_text_keys: bool
    capacity: int
    count: int
    buckets: tuple[TableBucket, ...]

    @property
    def chains(self) -> dict[int, tuple[str, ...]]:
        """The keys in each bucket that is used. Only a hash table's have more than one."""
        groups = groupby(self.buckets, lambda each: each.index)
        return {index: tuple(each.key for each in group) for index, group in groups}

    def _pointers(self) -> Iterable[int]:
        return (word for each in self.buckets for word in (each.pointer, each.value_pointer))

    def _probed(self) -> Diagram:
        used = {
            each.index: row(
                each.index,
                f"{each.hash:#010x}",
                each.key,
                each.value,
                displacement(each.index, each.home),
            )
            for each in self.buckets
        }
        return Diagram(
            self.kind, bucket_columns(self.capacity, used, ("#", "hash", "key", "value"))
        )

    def _chained(self) -> Diagram:
        """A bucket holds one member itself, or else points to an array of them."""
        chains = self.chains
        used = {index: row(index, len(keys), listed(keys, 3)) for index, keys in chains.items()}
        shared = [index for index, keys in chains.items() if len(keys) > 1]
        arrays: list[Part] = []
        for index in shared[:MOST_ARRAYS] if self.capacity <= MOST_ROWS else ():
            used[index] = row(index, len(chains[index]), "array", tone=Tone.PURPLE)
            members = [row(key) for key in chains[index]]
            arrays.append(Card(index, f"bucket {index}", members, Tone.PURPLE, most_rows=8))
        columns = bucket_columns(self.capacity, used, ("#", "count", "members"))
        links = [Link("buckets", each.key, row=str(each.key)) for each in arrays]
        return Diagram(self.kind, [*columns, arrays], links)

    def _diagram(self) -> Diagram:
        is_map = self.kind == "NXMapTable"
        diagram, way = (
            (self._probed(), "open addressing") if is_map else (self._chained(), "chained")
        )
        diagram.summary = f"{way}; count {self.count:,}, capacity {self.capacity:,}"
        return diagram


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


def native_table(address: int, *, is_map: bool) -> Table:
    """One that compiled code made, and keeps from changing meanwhile."""
    native: Table = labelled(_inspect.table_at(RECORDS, address, is_map))

    def word(value: int) -> str:
        """A table does not say what it holds. A small word is taken for a number, unless an object
        is there, as in a Python that is not position-independent. An odd one is taken for a tagged
        pointer only if it is no address."""
        is_object = not value & 1 and native.labels.get(value, Label()).class_name
        if value.bit_length() <= 32 and not is_object:
            return str(value)
        return hex(value) if value & 1 and read_bytes(value, 1) else native._name(value)

    buckets = tuple(
        replace(
            each,
            key=f'"{c_string(each.pointer)}"' if native.has_text_keys else word(each.pointer),
            value=word(each.value_pointer) if is_map else None,
        )
        for each in native.buckets
    )
    return replace(native, kind="NXMapTable" if is_map else "NXHashTable", buckets=buckets)
