"""Finding the function or the declaration under the decorators of a class's member."""

from collections.abc import Callable, Iterator
from functools import cached_property, partialmethod, wraps
from types import FunctionType
from typing import Any

from pyobjrt import _core

_DECLARATIONS = (_core.objc_method, _core.objc_classmethod)


def _parts(value: Any) -> list[object]:
    if isinstance(value, property):
        return [value.fget, value.fset, value.fdel]
    if isinstance(value, type | _core.ObjCInstance):
        return []
    parts = [getattr(value, name, None) for name in ("__wrapped__", "func")]
    if not isinstance(value, FunctionType):
        held = list(getattr(value, "__dict__", {}).values())
    else:
        held = []
        for cell in value.__closure__ or ():
            try:  # noqa: SIM105
                held.append(cell.cell_contents)
            except ValueError:  # the variable has no value yet
                pass
    return parts + [each for each in held if callable(each) and hasattr(type(each), "__get__")]


def layers(*values: object) -> Iterator[object]:
    """The values, and all that they may be standing in for, as descriptors or as wrappers."""
    pending, seen = list(values), {}
    while pending:
        value = pending.pop()
        if value is not None and id(value) not in seen:
            seen[id(value)] = value
            yield value
            pending += _parts(value)


def _through_descriptor(value: Any, inner: Callable[..., object]) -> Callable[..., object]:
    """A function that calls the member as Python would, and has the inner function's signature."""

    @wraps(inner)
    def method(self: object, *args: object) -> object:
        return value.__get__(self, type(self))(*args)

    return method


def _partial_method(value: partialmethod[object]) -> object:
    function = value.__get__(None, object)
    return function if isinstance(function, FunctionType) else None


def as_member(name: str, value: Any) -> tuple[object, object]:
    """A function or property that does what the member does, and its declaration or None.

    The first is None for a member that does not decorate a function of this name.
    """
    if isinstance(value, cached_property):
        return property(value.__get__), None
    if isinstance(value, partialmethod):
        return _partial_method(value), None
    if isinstance(value, staticmethod):
        return None, None
    named: list[Any] = [
        each
        for each in layers(value)
        if type(each) in (FunctionType, *_DECLARATIONS) and getattr(each, "__name__", "") == name
    ]
    for declaration in named:
        if type(declaration) in _DECLARATIONS:
            return _through_descriptor(value, declaration.__wrapped__), declaration
    if isinstance(value, FunctionType):
        return value, None
    return (_through_descriptor(value, named[-1]) if named else None), None
