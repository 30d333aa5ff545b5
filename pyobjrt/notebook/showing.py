"""What `SHOW(view, value)` of <objcrt/show.h> calls."""

import ctypes
import sys
from collections.abc import Callable

from pyobjrt import _loading, from_address, inspect
from pyobjrt.compiling import loader
from pyobjrt.compiling.running import SHOW_HOOK

# These read the object itself, so they get its address, and show no reference of Python's.
DIRECT_VIEWS = ("isa", "tagged", "side_table", "weak_entry", "associations", "hierarchy",
                "class_data", "cache", "methods", "layout", "weak_table", "header",
                "sections")  # fmt: skip
PROXY_VIEWS = ("graph", "holders", "kvo", "protocol", "why_alive")
VIEWS = sorted([*DIRECT_VIEWS, *PROXY_VIEWS, "block", "pool", "selectors"])

_display: Callable[[object], None] = print


def snapshot(view: str, has_value: bool, address: int) -> object:
    if view not in VIEWS:
        raise ValueError(f"there is no such view; choose from {', '.join(VIEWS)}")
    function = getattr(inspect, view)
    if not has_value:
        return function()
    if not address:
        raise ValueError("it is nil")
    if view == "block":
        return function(address=address)
    return function(_loading.unretained(address) if view in DIRECT_VIEWS else from_address(address))


def show(view: bytes, expression: bytes, address: int) -> None:
    """A mistake here is no reason to stop the program, and no exception could pass through C."""
    call = f"SHOW({b', '.join(filter(None, [view, expression])).decode(errors='replace')})"
    try:
        picture = snapshot(view.decode(errors="replace"), bool(expression), address)
        sys.stdout.flush()
        _display(picture) if picture is not None else print(f"{call}: there is none")
    except Exception as error:
        print(f"{call}: {error}")
    sys.stdout.flush()


_hook = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_size_t)(show)


def show_with(display: Callable[[object], None]) -> None:
    """Serves the images that are loaded from now on."""
    global _display
    _display = display
    loader.provide(SHOW_HOOK, ctypes.cast(_hook, ctypes.c_void_p).value or 0)
