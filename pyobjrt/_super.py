"""Making `super()` in a method a real send to super, and gathering methods from mixins.

The builtin only reads the dictionaries of Python types, so it would miss compiled methods,
categories and swizzles. Each function's code is therefore made to load another name.
"""

import builtins
from opcode import opmap
from types import CellType, CodeType, FunctionType
from typing import Any, cast

from pyobjrt import _core
from pyobjrt._category import Category
from pyobjrt._decorated import layers

_NAME = "__objc_super__"


_LOAD_GLOBAL, _EXTENDED_ARG = opmap["LOAD_GLOBAL"], opmap["EXTENDED_ARG"]


def _loading_instead(code: CodeType, old: int, new: int) -> bytes:
    """The instructions, with loads of one global made loads of another. Both are by index.

    Raises OverflowError if an instruction has no room for the new one.
    """
    instructions, start = bytearray(code.co_code), 0
    for end in range(2, len(instructions) + 1, 2):
        if instructions[end - 2] == _LOAD_GLOBAL:
            digits = instructions[start + 1 : end : 2]
            index, flag = divmod(int.from_bytes(digits), 2)
            if index == old:
                instructions[start + 1 : end : 2] = (2 * new + flag).to_bytes(len(digits))
        if instructions[end - 2] != _EXTENDED_ARG:
            start = end
    return bytes(instructions)


def _rebound(code: CodeType) -> CodeType:
    """Globals and attributes share one list of names, so `super` stays in it for the latter."""
    code = code.replace(
        co_consts=tuple(_rebound(c) if isinstance(c, CodeType) else c for c in code.co_consts)
    )
    names = code.co_names
    if "super" not in names or _NAME in names:
        return code
    try:
        instructions = _loading_instead(code, names.index("super"), len(names))
        return code.replace(co_code=instructions, co_names=(*names, _NAME))
    except OverflowError:
        import dis

    for each in dis.get_instructions(code):
        if each.opcode in dis.hasname and each.opcode != _LOAD_GLOBAL and each.argval == "super":
            raise TypeError(
                f"{code.co_qualname} has too many names to use both super() and an attribute "
                'called super; write getattr(obj, "super")'
            )
    return code.replace(co_names=tuple(_NAME if name == "super" else name for name in names))


def _is_in_category(cell: CellType) -> bool:
    try:
        return Category in cell.cell_contents.__mro__
    except ValueError:  # the class that it belongs to is still being made
        return False


def rebind(items: list[tuple[str, object]], extended: _core.ObjCClass | None) -> None:
    for value in layers(*(value for _, value in items if hasattr(type(value), "__get__"))):
        if isinstance(value, FunctionType) and "__class__" in value.__code__.co_freevars:
            index = value.__code__.co_freevars.index("__class__")
            cast(Any, value).__builtins__[_NAME] = _core.super
            if value.__globals__.get("super", builtins.super) is builtins.super:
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
