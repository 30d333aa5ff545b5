"""NXHashTable and NXMapTable. A table keeps its members alive, and can be iterated over."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from pyobjrt import Ref
from pyobjrt.runtime._native_table import (
    NXPtrHash,
    NXPtrIsEqual,
    NXStrHash,
    NXStrIsEqual,
    Prototype,
    State,
    Table,
    operations,
)

# fmt: off
__all__ = [  # noqa: RUF022
    "NXHashTable", "NXHashTablePrototype", "NXCreateHashTable", "NXCreateHashTableFromZone",
    "NXCopyHashTable", "NXFreeHashTable", "NXResetHashTable", "NXEmptyHashTable",
    "NXCompareHashTables", "NXCountHashTable", "NXHashMember", "NXHashGet", "NXHashInsert",
    "NXHashInsertIfAbsent", "NXHashRemove", "NXInitHashState", "NXNextHashState",
    "NXPtrHash", "NXStrHash", "NXPtrIsEqual", "NXStrIsEqual", "NXNoEffectFree", "NXReallyFree",
    "NXPtrPrototype", "NXStrPrototype", "NXPtrStructKeyPrototype", "NXStrStructKeyPrototype",
    "NXMapTable", "NXMapTablePrototype", "NXCreateMapTable", "NXCreateMapTableFromZone",
    "NXFreeMapTable", "NXResetMapTable", "NXCompareMapTables", "NXCountMapTable", "NXMapMember",
    "NXMapGet", "NXMapGetWithHash", "NXMapInsert", "NXMapInsertWithHash", "NXMapRemove",
    "NXInitMapState", "NXNextMapState", "NXPtrValueMapPrototype", "NXStrValueMapPrototype",
    "NX_MAPNOTAKEY",
]
# fmt: on

NXHashTablePrototype = NXMapTablePrototype = Prototype
NX_MAPNOTAKEY = 2**64 - 1


class NXHashTable(Table):
    """A set, whose members are hashed and compared by a prototype."""

    c = operations("Hash", "NXPtrPrototype", "NXStrPrototype", find="NXHashGet")


class NXMapTable(Table):
    """A map, whose keys are hashed and compared by a prototype."""

    c = operations("Map", "NXPtrValueMapPrototype", "NXStrValueMapPrototype", find="NXMapMember")

    def context(self) -> Any:
        return self


T = TypeVar("T", bound=Table)


def _expect(kind: type[T], table: object) -> T:
    if not isinstance(table, kind):
        raise TypeError(f"expected an {kind.__name__}, not {type(table).__name__}")
    return table


def _have_same_keys(first: Table, second: Table) -> bool:
    return first.count() == second.count() and all(second.find(key) for key in first)


def _reset(table: Table, *, destroy: bool) -> None:
    for entry in table.empty(destroy=destroy):
        if table.prototype.free is not None:
            contents = [entry.key, entry.value] if isinstance(table, NXMapTable) else [entry.key]
            table.prototype.free(table.context(), *contents)


def NXNoEffectFree(info: Any, data: Any, /) -> None:
    """Does nothing."""


def NXReallyFree(info: Any, data: Any, /) -> None:
    """Leaves the value to Python, which frees it once the table has let it go."""


def _of_first_field(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda info, *structures: function(info, *(each[0] for each in structures))


NXPtrPrototype = Prototype(NXPtrHash, NXPtrIsEqual, NXNoEffectFree)
NXStrPrototype = Prototype(NXStrHash, NXStrIsEqual, NXNoEffectFree)
NXPtrValueMapPrototype = Prototype(NXPtrHash, NXPtrIsEqual)
NXStrValueMapPrototype = Prototype(NXStrHash, NXStrIsEqual)
# Their members are sequences, whose first item is the key.
NXPtrStructKeyPrototype = Prototype(
    _of_first_field(NXPtrHash), _of_first_field(NXPtrIsEqual), NXReallyFree
)
NXStrStructKeyPrototype = Prototype(
    _of_first_field(NXStrHash), _of_first_field(NXStrIsEqual), NXReallyFree
)


def NXCreateHashTable(prototype: Prototype, capacity: int = 0, info: Any = None, /) -> NXHashTable:
    """An empty table. The capacity is a hint."""
    return NXHashTable(prototype, capacity, info)


def NXCreateHashTableFromZone(
    prototype: Prototype, capacity: int, info: Any, zone: Any, /
) -> NXHashTable:
    """The same as NXCreateHashTable."""
    return NXHashTable(prototype, capacity, info)


def NXCopyHashTable(table: NXHashTable, /) -> NXHashTable:
    """A table with the same prototype and members."""
    copy = NXHashTable(_expect(NXHashTable, table).prototype, table.count(), table.info)
    for member in table:
        NXHashInsert(copy, member)
    return copy


def NXFreeHashTable(table: NXHashTable, /) -> None:
    """Passes each member to the prototype's free, and frees the table."""
    _reset(_expect(NXHashTable, table), destroy=True)


def NXResetHashTable(table: NXHashTable, /) -> None:
    """Takes each member out, and passes it to the prototype's free."""
    _reset(_expect(NXHashTable, table), destroy=False)


def NXEmptyHashTable(table: NXHashTable, /) -> None:
    """Takes each member out."""
    _expect(NXHashTable, table).empty()


def NXCompareHashTables(first: NXHashTable, second: NXHashTable, /) -> bool:
    """Whether two tables have equal members."""
    return _have_same_keys(_expect(NXHashTable, first), _expect(NXHashTable, second))


def NXCountHashTable(table: NXHashTable, /) -> int:
    """The number of members."""
    return _expect(NXHashTable, table).count()


def NXHashMember(table: NXHashTable, data: Any, /) -> bool:
    """Whether a member equals `data`."""
    return _expect(NXHashTable, table).find(data) is not None


def NXHashGet(table: NXHashTable, data: Any, /) -> Any:
    """The member that equals `data`, or None."""
    entry = _expect(NXHashTable, table).find(data)
    return entry and entry.key


def NXHashInsert(table: NXHashTable, data: Any, /) -> Any:
    """Adds `data`, and returns the equal member that it replaced, or None."""
    previous = _expect(NXHashTable, table).put(data, None, keep_key=False)
    return previous and previous[0]


def NXHashInsertIfAbsent(table: NXHashTable, data: Any, /) -> Any:
    """Returns the member that equals `data`, after adding `data` if there is none."""
    previous = _expect(NXHashTable, table).put(data, None, keep_key=True)
    return previous[0] if previous else data


def NXHashRemove(table: NXHashTable, data: Any, /) -> Any:
    """Takes out and returns the member that equals `data`, or None."""
    entry = _expect(NXHashTable, table).remove(data)
    return entry and entry.key


def NXInitHashState(table: NXHashTable, /) -> State:
    """The start of a walk over the members."""
    return State(_expect(NXHashTable, table))


def NXNextHashState(table: NXHashTable, state: State, data: Ref, /) -> bool:
    """Stores the next member in `data`, or returns False if none is left."""
    return _expect(NXHashTable, table).next(state, data) is not None


def NXCreateMapTable(prototype: Prototype, capacity: int = 0, /) -> NXMapTable:
    """An empty table. The capacity is a hint."""
    return NXMapTable(prototype, capacity)


def NXCreateMapTableFromZone(prototype: Prototype, capacity: int, zone: Any, /) -> NXMapTable:
    """The same as NXCreateMapTable."""
    return NXMapTable(prototype, capacity)


def NXFreeMapTable(table: NXMapTable, /) -> None:
    """Passes each pair to the prototype's free, and frees the table."""
    _reset(_expect(NXMapTable, table), destroy=True)


def NXResetMapTable(table: NXMapTable, /) -> None:
    """Takes each pair out, and passes it to the prototype's free."""
    _reset(_expect(NXMapTable, table), destroy=False)


def NXCompareMapTables(first: NXMapTable, second: NXMapTable, /) -> bool:
    """Whether two tables have equal keys. Values are not compared."""
    return _have_same_keys(_expect(NXMapTable, first), _expect(NXMapTable, second))


def NXCountMapTable(table: NXMapTable, /) -> int:
    """The number of pairs."""
    return _expect(NXMapTable, table).count()


def NXMapMember(table: NXMapTable, key: Any, value: Ref, /) -> Any:
    """Returns the table's own key and stores its value in `value`, or returns NX_MAPNOTAKEY."""
    entry = _expect(NXMapTable, table).find(key)
    if entry is None:
        return NX_MAPNOTAKEY
    value.value = entry.value
    return entry.key


def NXMapGet(table: NXMapTable, key: Any, /) -> Any:
    """The key's value, or None."""
    entry = _expect(NXMapTable, table).find(key)
    return entry and entry.value


def NXMapInsert(table: NXMapTable, key: Any, value: Any, /) -> Any:
    """Sets the key's value, and returns the one it had, or None."""
    previous = _expect(NXMapTable, table).put(key, value, keep_key=True)
    return previous and previous[1]


def NXMapGetWithHash(table: NXMapTable, key: Any, hash: int, /) -> Any:
    """The same as NXMapGet, which works the hash out for itself."""
    return NXMapGet(table, key)


def NXMapInsertWithHash(table: NXMapTable, key: Any, hash: int, value: Any, /) -> Any:
    """The same as NXMapInsert, which works the hash out for itself."""
    return NXMapInsert(table, key, value)


def NXMapRemove(table: NXMapTable, key: Any, /) -> Any:
    """Takes the key out, and returns the value it had, or None."""
    entry = _expect(NXMapTable, table).remove(key)
    return entry and entry.value


def NXInitMapState(table: NXMapTable, /) -> State:
    """The start of a walk over the pairs."""
    return State(_expect(NXMapTable, table))


def NXNextMapState(table: NXMapTable, state: State, key: Ref, value: Ref, /) -> bool:
    """Stores the next pair in `key` and `value`, or returns False if none is left."""
    return _expect(NXMapTable, table).next(state, key, value) is not None
