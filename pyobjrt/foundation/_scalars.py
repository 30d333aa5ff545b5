"""The mixins of strings, numbers, data and NSNull."""

from __future__ import annotations

import math
import operator

from pyobjrt._core import ObjCInstance, send
from pyobjrt._foundation import DataBuffer, measure_string, py_from_ns
from pyobjrt.foundation._kin import Kin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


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
    _kin: type
    __iter__ = _on_value(iter)

    def __mod__(self, values: object) -> Any:
        return py_from_ns(self) % _converted(values)

    def __dir__(self) -> list[str]:
        methods = (name for name in dir(self._kin) if not name.startswith("_"))
        return list({*ObjCInstance.__dir__(self), *methods})

    def __contains__(self, part: object) -> bool:
        return py_from_ns(part) in py_from_ns(self)


def _converted(argument: object) -> object:
    """An argument for str or bytes, which take none of Foundation's objects for their own."""
    if type(argument) is tuple:
        return tuple(py_from_ns(each) if isinstance(each, Scalar) else each for each in argument)
    return py_from_ns(argument) if isinstance(argument, Scalar) else argument


def kin_method(receiver: object, name: str) -> Callable[..., Any] | None:
    """The bridge asks for this last, so a category's method of the same name comes first."""
    if not isinstance(receiver, Sequential) or name[0] == "_" or name not in vars(receiver._kin):
        return None

    def method(*args: Any, **keywords: object) -> Any:
        if name == "join":
            args = tuple(map(tuple, args))
        call = getattr(py_from_ns(receiver), name)
        return call(*map(_converted, args), **{k: _converted(v) for k, v in keywords.items()})

    method.__name__ = method.__qualname__ = name
    method.__doc__ = getattr(receiver._kin, name).__doc__
    return method


def _part(sequence: object, selector: str, length: int, index: int | slice) -> Any:
    """Indexes a string or data object by its units, converting only those that are spanned."""
    try:
        span = range(length)[index]
    except IndexError:
        raise IndexError(f"index {index} is out of range for a length of {length}") from None
    places = range(span, span + 1) if isinstance(span, int) else span
    start, last = sorted((places[0], places[-1])) if places else (0, -1)
    spanned = py_from_ns(send(sequence, selector, (start, last + 1 - start)))
    return spanned[0] if isinstance(span, int) else spanned[:: span.step]


# Where surrogate pairs make finding a code point a search, the converted text is kept for as long
# as the proxy. The entries are by its id: the count of edits, the text, and a weak reference.
_texts: dict[int, tuple[int, str, object]] = {}


def _text_of(string: String, edits: int) -> str:
    import weakref  # only here, as the first string that the bridge returns loads this module

    key = id(string)
    known = _texts.get(key)
    if known is None or known[0] != edits:
        forget = weakref.ref(string, lambda _: _texts.pop(key, None))
        known = _texts[key] = (edits, str(string), forget)
    return known[1]


class String(Sequential):
    """Like str, it counts code points; `length` and the selectors count UTF-16 units."""

    __slots__ = ()
    _kin = str
    __fspath__ = _on_value(str)

    def __len__(self) -> int:
        measures = measure_string(self)
        return measures[1] if measures else len(str(self))

    def __bool__(self) -> bool:
        return bool(send(self, "length"))

    def __getitem__(self, index: int | slice) -> str:
        measures = measure_string(self)
        if measures is None:
            return str(self)[index]
        units, code_points, edits = measures
        if units != code_points:
            return _text_of(self, edits)[index]
        return str(_part(self, "substringWithRange:", units, index))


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


class Data(Sequential, DataBuffer):
    __slots__ = ()
    _kin = bytes

    def __bytes__(self) -> bytes:
        return bytes(py_from_ns(self))

    def __len__(self) -> int:
        return int(send(self, "length"))

    def __getitem__(self, index: int | slice) -> Any:
        return _part(self, "subdataWithRange:", len(self), index)

    def __str__(self) -> str:
        return str(send(self, "description"))


class Null:
    __slots__ = ()

    def __bool__(self) -> bool:
        return False
