"""Making `super()` in a method a real send to super, and gathering methods from mixins.

The builtin only reads the dictionaries of Python types, so it would miss compiled methods,
categories and swizzles. Each function's code is therefore made to load another name.
"""

from types import CellType, CodeType, FunctionType
from typing import Any, cast

from pyobjrt import _core
from pyobjrt._category import Category

_NAME = "__objc_super__"


def _rebound(code: CodeType) -> CodeType:
    return code.replace(
        co_names=tuple(_NAME if name == "super" else name for name in code.co_names),
        co_consts=tuple(_rebound(c) if isinstance(c, CodeType) else c for c in code.co_consts),
    )


def _parts(value: object) -> list[object]:
    """The functions that a descriptor or a decorator's wrapper may be standing in for."""
    if isinstance(value, property):
        return [value.fget, value.fset, value.fdel]
    if isinstance(value, type | _core.ObjCInstance):
        return []
    parts = [getattr(value, name, None) for name in ("__wrapped__", "func")]
    for cell in value.__closure__ or () if isinstance(value, FunctionType) else ():
        try:
            if isinstance(cell.cell_contents, FunctionType):
                parts.append(cell.cell_contents)
        except ValueError:  # the variable has no value yet
            pass
    return parts


def _is_in_category(cell: CellType) -> bool:
    try:
        return Category in cell.cell_contents.__mro__
    except ValueError:  # the class that it belongs to is still being made
        return False


def rebind(items: list[tuple[str, object]], extended: _core.ObjCClass | None) -> None:
    pending = [value for _, value in items if hasattr(type(value), "__get__")]
    seen = set()
    while pending:
        value = pending.pop()
        if value is None or id(value) in seen:
            continue
        seen.add(id(value))
        pending += _parts(value)
        if isinstance(value, FunctionType) and "__class__" in value.__code__.co_freevars:
            index = value.__code__.co_freevars.index("__class__")
            cast(Any, value).__builtins__[_NAME] = _core.super
            value.__code__ = _rebound(value.__code__)
            if extended and value.__closure__ and _is_in_category(value.__closure__[index]):
                _core.replace_cell(value, index, extended)


def with_mixins(
    namespace: dict[str, object], bases: tuple[type, ...], superclass: type
) -> dict[str, object]:
    """A class body, with what plain Python bases bring to it ahead of the superclass."""
    members: dict[str, object] = {}
    is_ahead = True
    for base in bases:
        is_ahead = is_ahead and base is not superclass
        for mixin in base.__mro__:
            if mixin not in superclass.__mro__:
                for name, value in vars(mixin).items():
                    if is_ahead or not hasattr(superclass, name):
                        members.setdefault(name, value)
    return members | namespace
