"""Mixins that make Foundation's objects behave as their Python kin do.

The bridge puts one among the bases of the class at the head of each family. They work by sending
messages, so they serve users' subclasses too. None may define a name that is also a selector.
"""

from __future__ import annotations

import math
import operator
from collections import abc
from itertools import islice

from pyobjrt._core import ObjCInstance, autoreleasepool, send
from pyobjrt._foundation import ascii_length, is_built_in, ns_from_py, py_from_ns
from pyobjrt.errors import ObjCError, ObjCException
from pyobjrt.foundation._invocation import Invocation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

NOT_FOUND = 2**63 - 1
_SHOWN_MEMBERS = 6
_SHOWN_CHARACTERS = 60


class Kin:
    __slots__ = ()

    def _brief(self, depth: int) -> str:
        text = repr(py_from_ns(self))
        return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."

    def __repr__(self) -> str:
        plain = ObjCInstance.__repr__(self)
        try:
            return f"{plain[:-1]} {self._brief(2)}>" if is_built_in(self) else plain
        except ObjCError:  # it is not initialized
            return plain


def _brief(value: object, depth: int) -> str:
    return value._brief(depth) if isinstance(value, Kin) and is_built_in(value) else repr(value)


def _null_for_none(value: object) -> object:
    return ns_from_py((None,))[0] if value is None else value


def _on_value(function: Callable[..., Any]) -> Callable[..., Any]:
    """A special method that applies Python's own operation to the converted receiver."""
    return lambda self, *operands: function(py_from_ns(self), *operands)


def _both_ways(function: Callable[[Any, Any], Any]) -> tuple[Callable[..., Any], ...]:
    return _on_value(function), lambda self, other: function(other, py_from_ns(self))


class Scalar(Kin):
    __slots__ = ()

    def __hash__(self) -> int:
        value = py_from_ns(self)
        return hash(value) if value == value else 0  # Python hashes NaN by identity

    __eq__, __ne__ = _on_value(operator.eq), _on_value(operator.ne)
    __lt__, __gt__ = _both_ways(operator.lt)
    __le__, __ge__ = _both_ways(operator.le)
    __add__, __radd__ = _both_ways(operator.add)
    __mul__, __rmul__ = _both_ways(operator.mul)
    __int__, __float__ = _on_value(int), _on_value(float)
    __str__, __format__ = _on_value(str), _on_value(format)


class Sequential(Scalar):
    __slots__ = ()
    __iter__ = _on_value(iter)

    def __contains__(self, part: object) -> bool:
        return py_from_ns(part) in py_from_ns(self)


class String(Sequential):
    """Like str, it counts code points; `length` and the selectors count UTF-16 units."""

    __slots__ = ()

    def __len__(self) -> int:
        length = ascii_length(self)
        return length if length >= 0 else len(str(self))

    def __bool__(self) -> bool:
        return bool(send(self, "length"))

    def __getitem__(self, index: int | slice) -> str:
        if isinstance(index, int) and 0 <= index < ascii_length(self):
            return chr(send(self, "characterAtIndex:", index))
        return str(self)[index]


class Number(Scalar):
    __slots__ = ()
    __bool__ = _on_value(bool)
    __index__ = _on_value(lambda value: int(operator.index(value)))
    __neg__, __pos__, __abs__ = _on_value(operator.neg), _on_value(operator.pos), _on_value(abs)
    __round__, __trunc__ = _on_value(round), _on_value(int)
    __floor__, __ceil__ = _on_value(math.floor), _on_value(math.ceil)
    __sub__, __rsub__ = _both_ways(operator.sub)
    __truediv__, __rtruediv__ = _both_ways(operator.truediv)
    __floordiv__, __rfloordiv__ = _both_ways(operator.floordiv)
    __mod__, __rmod__ = _both_ways(operator.mod)
    __pow__, __rpow__ = _both_ways(operator.pow)
    __and__, __rand__ = _both_ways(operator.and_)
    __or__, __ror__ = _both_ways(operator.or_)


class Data(Sequential):
    __slots__ = ()

    def __bytes__(self) -> bytes:
        return bytes(py_from_ns(self))

    def __len__(self) -> int:
        return int(send(self, "length"))

    def __getitem__(self, index: int | slice) -> int | bytes:
        if isinstance(index, int) and 0 <= index < len(self):
            return bytes(send(self, "subdataWithRange:", (index, 1)))[0]
        return bytes(self)[index]

    def __str__(self) -> str:
        return str(send(self, "description"))


class Unhashable:
    __slots__ = ()
    __hash__ = None  # type: ignore[assignment]


class Null:
    __slots__ = ()

    def __bool__(self) -> bool:
        return False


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


class Collection(Kin):
    __slots__ = ()
    _brackets = "{}"
    _python_kinds: tuple[type, ...] = ()

    def __len__(self) -> int:
        return int(send(self, "count"))

    def __iter__(self) -> Iterator[Any]:
        return _enumerate(self, "objectEnumerator")

    def __contains__(self, member: object) -> bool:
        return bool(send(self, "containsObject:", _null_for_none(member)))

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
        members = islice(self, _SHOWN_MEMBERS if depth else 0)
        shown = [self._brief_member(member, depth - 1) for member in members]
        if len(self) > len(shown):
            shown.append(f"...{len(self) - len(shown)} more")
        return self._brackets[0] + ", ".join(shown) + self._brackets[1]


def _on_members(function: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    """A special method that treats both arrays, or an array and a list or tuple, as lists."""
    return lambda self, other: (
        function(list(self), list(other))
        if isinstance(other, Array | list | tuple)
        else NotImplemented
    )


class Array(Collection):
    __slots__ = ()
    _brackets = "[]"
    _python_kinds = (list, tuple)
    __lt__, __le__ = _on_members(operator.lt), _on_members(operator.le)
    __gt__, __ge__ = _on_members(operator.gt), _on_members(operator.ge)
    __add__, __radd__ = _on_members(operator.add), _on_members(lambda mine, other: other + mine)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self))

    def _position(self, index: int) -> int:
        position, count = operator.index(index), len(self)
        if not -count <= position < count:
            raise IndexError(f"index {position} is out of range for an array of {count}")
        return position % count

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return ns_from_py(tuple(self[i] for i in range(len(self))[index]))
        return send(self, "objectAtIndex:", self._position(index))

    def __iter__(self) -> Iterator[Any]:
        """As with a list, members may be replaced meanwhile."""
        count = len(self)
        for index in range(count):
            yield send(self, "objectAtIndex:", index)
            if send(self, "count") != count:
                collection = ObjCInstance.__repr__(self)
                reason = f"*** Collection {collection} was mutated while being enumerated."
                raise ObjCException("NSGenericException", reason)

    def __reversed__(self) -> Iterator[Any]:
        return _enumerate(self, "reverseObjectEnumerator")

    def index(self, member: object) -> int:
        position = int(send(self, "indexOfObject:", _null_for_none(member)))
        if position == NOT_FOUND:
            raise ValueError(f"{member!r} is not in the array")
        return position


class MutableArray(Unhashable, Array):  # type: ignore[misc]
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

    def append(self, value: object) -> None:
        send(self, "addObject:", _null_for_none(value))

    def extend(self, values: Iterable[object]) -> None:
        send(self, "addObjectsFromArray:", tuple(values))

    def clear(self) -> None:
        send(self, "removeAllObjects")

    pop = abc.MutableSequence.pop
    remove = abc.MutableSequence.remove
    reverse = abc.MutableSequence.reverse
    __iadd__ = abc.MutableSequence.__iadd__


class Dictionary(Collection):
    __slots__ = ()
    _python_kinds = (dict,)

    def __iter__(self) -> Iterator[Any]:
        return _enumerate(self, "keyEnumerator")

    def __getitem__(self, key: object) -> Any:
        value = send(self, "objectForKey:", _null_for_none(key))
        if value is None:
            raise KeyError(key)
        return value

    def __contains__(self, key: object) -> bool:
        return send(self, "objectForKey:", _null_for_none(key)) is not None

    def _brief_member(self, member: object, depth: int) -> str:
        return f"{_brief(member, depth)}: {_brief(send(self, 'objectForKey:', member), depth)}"

    __reversed__ = None
    get = abc.Mapping.get
    keys = abc.Mapping.keys
    values = abc.Mapping.values
    items = abc.Mapping.items


class MutableDictionary(Dictionary):
    __slots__ = ()

    def __setitem__(self, key: object, value: object) -> None:
        send(self, "setObject:forKey:", _null_for_none(value), _null_for_none(key))

    def __delitem__(self, key: object) -> None:
        if key not in self:
            raise KeyError(key)
        send(self, "removeObjectForKey:", _null_for_none(key))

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

    def __hash__(self) -> int:  # type: ignore[override]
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


class IndexSet:
    __slots__ = ()
    __len__ = Collection.__len__

    def __contains__(self, index: object) -> bool:
        is_index = isinstance(index, int) and 0 <= index < NOT_FOUND
        return is_index and bool(send(self, "containsIndex:", index))

    def __iter__(self) -> Iterator[int]:
        index = send(self, "firstIndex")
        while index != NOT_FOUND:
            yield index
            index = send(self, "indexGreaterThanIndex:", index)


abc.Sequence.register(Array)
abc.MutableSequence.register(MutableArray)
abc.Mapping.register(Dictionary)
abc.MutableMapping.register(MutableDictionary)
abc.Set.register(Set)
abc.MutableSet.register(MutableSet)

_MIXINS: dict[str, type] = {
    "NSString": String,
    "NSNumber": Number,
    "NSData": Data,
    "NSMutableData": Unhashable,
    "NSNull": Null,
    "NSEnumerator": Enumerator,
    "NSArray": Array,
    "NSMutableArray": MutableArray,
    "NSDictionary": Dictionary,
    "NSMutableDictionary": MutableDictionary,
    "NSMapTable": MutableDictionary,
    "NSSet": Set,
    "NSMutableSet": MutableSet,
    "NSHashTable": MutableSet,
    "NSIndexSet": IndexSet,
    "NSInvocation": Invocation,
}


def mixin_for(class_name: str) -> type | None:
    return _MIXINS.get(class_name)
