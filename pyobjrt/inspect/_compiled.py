"""The views as compiled code asks for them, with `SHOW(view, value)` of <objcrt/show.h>."""

import re
from enum import IntEnum

from pyobjrt import _loading, from_address, inspect
from pyobjrt.inspect._debug_variables import frame_variables
from pyobjrt.inspect._labels import naming
from pyobjrt.inspect._memory import c_string
from pyobjrt.inspect._tables import native_table

VIEWS = [name for name in inspect.__all__ if name.islower() and name != "compare"]
PATH = re.compile(r"[A-Za-z_]\w*(?:(?:\.|->)\w+|\[\w+\])*")  # an expression that serves as a name


class Kind(IntEnum):
    OBJECT, TEXT, HASH_TABLE, MAP_TABLE = range(4)


def take(view: str, address: int, kind: int) -> object:
    is_table = kind in (Kind.HASH_TABLE, Kind.MAP_TABLE)
    if is_table != (view == "table"):
        raise TypeError("SHOW(table, ...) takes an NXHashTable or NXMapTable, and only it does")
    if is_table:
        return native_table(address, is_map=kind == Kind.MAP_TABLE)
    function = getattr(inspect, view)
    if kind == Kind.TEXT:
        return function(c_string(address))
    if view == "selectors":
        raise TypeError('give the prefix as a C string, as in SHOW(selectors, "init")')
    if view == "block":
        return function(address=address)
    # A proxy would show in the object's count. A protocol has none.
    return function(from_address(address) if view == "protocol" else _loading.unretained(address))


def snapshot(
    view: str, expression: str, address: int, kind: int, frame: int, caller: int
) -> object:
    """`expression` is the value's source text, and empty if the view was given none."""
    if view not in VIEWS:
        raise ValueError(f"there is no such view; choose from {', '.join(VIEWS)}")
    if expression and not address:
        raise ValueError("it is nil")
    names = {address: expression} if PATH.fullmatch(expression) else {}
    with naming(frame_variables(frame, caller), names):
        return take(view, address, kind) if expression else getattr(inspect, view)()
