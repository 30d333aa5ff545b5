"""The mixins of strings, numbers, data and NSNull."""

from __future__ import annotations

import math
import operator

from pyobjrt._core import ObjCInstance, send
from pyobjrt._foundation import (
    DataBuffer,
    NumberSlots,
    ScalarSlots,
    StringSlots,
    kept_value,
    py_from_ns,
)
from pyobjrt.foundation._kin import Kin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def _on_value(function: Callable[..., Any]) -> Callable[..., Any]:
    """A special method that applies Python's own operation to the converted receiver."""
    return lambda self, *operands: function(py_from_ns(self), *operands)


class Scalar(Kin, ScalarSlots):
    __slots__ = ()


class Sequential(Scalar):
    __slots__ = ()
    _kin: type

    def __mod__(self, values: object) -> Any:
        return py_from_ns(self) % _converted(values)

    def __dir__(self) -> list[str]:
        methods = (name for name in dir(self._kin) if not name.startswith("_"))
        return list({*ObjCInstance.__dir__(self), *methods})


def _converted(argument: object) -> object:
    """An argument for str or bytes, which take none of Foundation's objects for their own."""
    if type(argument) is tuple:
        return tuple(py_from_ns(each) if isinstance(each, Scalar) else each for each in argument)
    return py_from_ns(argument) if isinstance(argument, Scalar) else argument


_kin_functions: dict[tuple[type, str], Callable[..., Any]] = {}


def kin_function(kin: type, name: str) -> Callable[..., Any]:
    """A method of str or bytes. The bridge asks for it last, so that a category's comes first."""
    if (kin, name) in _kin_functions:
        return _kin_functions[kin, name]

    def method(receiver: object, /, *args: Any, **keywords: object) -> Any:
        if name == "join":
            args = tuple(map(tuple, args))
        if keywords:
            keywords = {key: _converted(value) for key, value in keywords.items()}
        return getattr(kept_value(receiver), name)(*map(_converted, args), **keywords)

    method.__name__ = method.__qualname__ = name
    method.__doc__ = getattr(kin, name).__doc__
    return _kin_functions.setdefault((kin, name), method)


class String(Sequential, StringSlots):
    """Like str, it counts code points; `length` and the selectors count UTF-16 units."""

    __slots__ = ()
    _kin = str
    __fspath__ = _on_value(str)


class Number(Scalar, NumberSlots):
    __slots__ = ()
    __round__, __trunc__ = _on_value(round), _on_value(int)
    __floor__, __ceil__ = _on_value(math.floor), _on_value(math.ceil)


class Data(Sequential, DataBuffer):
    __slots__ = ()
    _kin = bytes
    __iter__ = _on_value(iter)

    def __contains__(self, part: object) -> bool:
        return py_from_ns(part) in py_from_ns(self)

    def __bytes__(self) -> bytes:
        return bytes(py_from_ns(self))

    def __len__(self) -> int:
        return int(send(self, "length"))

    def __getitem__(self, index: int | slice) -> Any:
        view = memoryview(self)  # type: ignore[arg-type]
        if isinstance(index, slice):
            return view[index].tobytes()
        try:
            return view[operator.index(index)]
        except IndexError:
            raise IndexError(f"index {index} is out of range for a length of {len(view)}") from None

    def __str__(self) -> str:
        return str(send(self, "description"))


class Null:
    __slots__ = ()

    def __bool__(self) -> bool:
        return False
