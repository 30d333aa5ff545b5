"""The mixins of arrays, dictionaries, sets, index sets and enumerators."""

from __future__ import annotations

import operator
from collections import abc
from itertools import islice

from pyobjrt import foundation
from pyobjrt._core import ObjCInstance, autoreleasepool, send
from pyobjrt._foundation import (
    ArraySlots,
    CollectionSlots,
    DictionarySlots,
    MutableArraySlots,
    MutableDictionarySlots,
    check_stack,
    is_built_in,
    ns_from_py,
    table_iterator,
)
from pyobjrt.errors import ObjCException
from pyobjrt.foundation._kin import Kin, Unhashable
from pyobjrt.foundation.constants import NSNotFound

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

_SHOWN_MEMBERS = 6


def _brief(value: object, depth: int) -> str:
    return value._brief(depth) if isinstance(value, Kin) and is_built_in(value) else repr(value)


def _null_for_none(value: object) -> object:
    return ns_from_py((None,))[0] if value is None else value


class Enumerator:
    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        member = send(self, "nextObject")
        if member is None:
            raise StopIteration
        return member


def _enumerate(collection: object, selector: str) -> Iterator[Any]:
    # In an outer pool the enumerator would keep the collection alive long after the loop.
    with autoreleasepool():
        return iter(send(collection, selector) or ())


class Collection(Kin, CollectionSlots):
    __slots__ = ()
    _brackets = "{}"
    _python_kinds: tuple[type, ...] = ()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, (Collection, *self._python_kinds)):
            return NotImplemented
        try:
            return bool(send(self, "isEqual:", other))
        except OverflowError:  # it holds an integer that no NSNumber can equal
            return False

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = None  # type: ignore[assignment]

    def _brief_member(self, member: object, depth: int) -> str:
        return _brief(member, depth)

    def _brief(self, depth: int) -> str:
        members = islice(self, _SHOWN_MEMBERS if depth else 0)  # type: ignore[call-overload]
        shown = [self._brief_member(member, depth - 1) for member in members]
        if len(self) > len(shown):
            shown.append(f"...{len(self) - len(shown)} more")
        return self._brackets[0] + ", ".join(shown) + self._brackets[1]


def mutation_error(array: Any) -> ObjCException:
    reason = f"*** Collection {ObjCInstance.__repr__(array)} was mutated while being enumerated."
    return ObjCException("NSGenericException", reason)


def _on_members(function: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    """A special method that treats both arrays, or an array and a list or tuple, as lists."""

    def method(self: Array, other: object) -> Any:
        check_stack()
        if not isinstance(other, Array | list | tuple):
            return NotImplemented
        return function(list(self), list(other))

    return method


class Array(Collection, ArraySlots):
    __slots__ = ()
    _brackets = "[]"
    _python_kinds = (list, tuple)
    __lt__, __le__ = _on_members(operator.lt), _on_members(operator.le)
    __gt__, __ge__ = _on_members(operator.gt), _on_members(operator.ge)
    __add__, __radd__ = _on_members(operator.add), _on_members(lambda mine, other: other + mine)

    def __hash__(self) -> int:  # type: ignore[override]
        check_stack()
        return hash(tuple(self))

    def _position(self, index: int) -> int:
        position, count = operator.index(index), len(self)
        if not -count <= position < count:
            raise IndexError(f"index {position} is out of range for an array of {count}")
        return position % count

    def _slice(self, index: slice) -> Any:
        span = range(len(self))[index]
        if span.step == 1 and is_built_in(self) and isinstance(self, foundation.NSArray):
            with autoreleasepool():
                return send(self, "subarrayWithRange:", (span.start, len(span)))
        return ns_from_py(tuple(map(self.__getitem__, span)))

    def __reversed__(self) -> Iterator[Any]:
        return _enumerate(self, "reverseObjectEnumerator")

    def index(self, member: object) -> int:
        position = int(send(self, "indexOfObject:", _null_for_none(member)))
        if position == NSNotFound:
            raise ValueError(f"{member!r} is not in the array")
        return position


class MutableArray(Unhashable, Array, MutableArraySlots):  # type: ignore[misc]
    __slots__ = ()

    def __setitem__(self, index: int | slice, value: Any) -> None:
        if not isinstance(index, slice):
            position = self._position(index)
            send(self, "replaceObjectAtIndex:withObject:", position, _null_for_none(value))
        elif (span := range(len(self))[index]).step == 1:
            replaced = (span.start, len(span))
            send(self, "replaceObjectsInRange:withObjectsFromArray:", replaced, tuple(value))
        else:
            members = list(self)
            members[index] = value
            send(self, "setArray:", members)

    def __delitem__(self, index: int | slice) -> None:
        if not isinstance(index, slice):
            send(self, "removeObjectAtIndex:", self._position(index))
        elif index.step is None:
            self[index] = ()
        else:
            members = list(self)
            del members[index]
            send(self, "setArray:", members)

    def insert(self, index: int, value: object) -> None:
        position = len(range(len(self))[:index])
        send(self, "insertObject:atIndex:", _null_for_none(value), position)

    def extend(self, values: Iterable[object]) -> None:
        send(self, "addObjectsFromArray:", tuple(values))

    def clear(self) -> None:
        send(self, "removeAllObjects")

    pop = abc.MutableSequence.pop
    remove = abc.MutableSequence.remove
    reverse = abc.MutableSequence.reverse
    __iadd__ = abc.MutableSequence.__iadd__


class KeysView(abc.KeysView):  # type: ignore[type-arg]
    __slots__ = ()
    _mapping: Dictionary

    def __iter__(self) -> Iterator[Any]:
        return iter(self._mapping)


class ValuesView(abc.ValuesView):  # type: ignore[type-arg]
    __slots__ = ()
    _mapping: Any

    def __iter__(self) -> Iterator[Any]:
        return table_iterator(self._mapping, False, True) or super().__iter__()


class ItemsView(abc.ItemsView):  # type: ignore[type-arg]
    __slots__ = ()
    _mapping: Any

    def __iter__(self) -> Iterator[Any]:
        return table_iterator(self._mapping, True, True) or super().__iter__()


class Dictionary(Collection, DictionarySlots):
    __slots__ = ()
    _python_kinds = (dict,)

    def __iter__(self) -> Iterator[Any]:
        return table_iterator(self, True, False) or _enumerate(self, "keyEnumerator")

    def _brief_member(self, member: object, depth: int) -> str:
        return f"{_brief(member, depth)}: {_brief(send(self, 'objectForKey:', member), depth)}"

    def keys(self) -> KeysView:
        return KeysView(self)

    def values(self) -> ValuesView:
        return ValuesView(self)

    def items(self) -> ItemsView:
        return ItemsView(self)

    __reversed__ = None
    _get = abc.Mapping.get


class MutableDictionary(Dictionary, MutableDictionarySlots):
    __slots__ = ()

    def pop(self, key: object, *default: object) -> Any:
        if default and key not in self:
            return default[0]
        value = self[key]
        del self[key]
        return value

    clear = MutableArray.clear
    popitem = abc.MutableMapping.popitem
    setdefault = abc.MutableMapping.setdefault
    update = abc.MutableMapping.update


class Set(Collection):
    __slots__ = ()
    _python_kinds = (set, frozenset)

    def __iter__(self) -> Iterator[Any]:
        return table_iterator(self, True, False) or _enumerate(self, "objectEnumerator")

    def __hash__(self) -> int:  # type: ignore[override]
        check_stack()
        return hash(frozenset(self))

    @staticmethod
    def _from_iterable(members: Iterable[object]) -> Any:
        return send(type(ns_from_py(frozenset())), "setWithArray:", tuple(members))

    __le__, __lt__, __ge__, __gt__ = abc.Set.__le__, abc.Set.__lt__, abc.Set.__ge__, abc.Set.__gt__
    __and__ = __rand__ = abc.Set.__and__
    __or__ = __ror__ = abc.Set.__or__
    __xor__ = __rxor__ = abc.Set.__xor__
    __sub__, __rsub__ = abc.Set.__sub__, abc.Set.__rsub__  # type: ignore[attr-defined]
    isdisjoint = abc.Set.isdisjoint


class MutableSet(Unhashable, Set):  # type: ignore[misc]
    __slots__ = ()

    def add(self, member: object) -> None:
        send(self, "addObject:", _null_for_none(member))

    def discard(self, member: object) -> None:
        send(self, "removeObject:", _null_for_none(member))

    clear = MutableArray.clear
    pop = abc.MutableSet.pop
    remove = abc.MutableSet.remove
    __ior__, __iand__ = abc.MutableSet.__ior__, abc.MutableSet.__iand__
    __isub__, __ixor__ = abc.MutableSet.__isub__, abc.MutableSet.__ixor__


class MutableOrderedSet(Unhashable, Array):  # type: ignore[misc]
    __slots__ = ()
    add, discard, clear = MutableSet.add, MutableSet.discard, MutableSet.clear


class IndexSet:
    __slots__ = ()

    def __len__(self) -> int:
        return int(send(self, "count"))

    def __contains__(self, index: object) -> bool:
        try:
            return bool(send(self, "containsIndex:", index))
        except (TypeError, OverflowError):  # it is no index
            return False

    def __iter__(self) -> Iterator[int]:
        index = send(self, "firstIndex")
        while index != NSNotFound:
            yield index
            index = send(self, "indexGreaterThanIndex:", index)


abc.Sequence.register(Array)
abc.MutableSequence.register(MutableArray)
abc.Mapping.register(Dictionary)
abc.MutableMapping.register(MutableDictionary)
abc.Set.register(Set)
abc.MutableSet.register(MutableSet)
