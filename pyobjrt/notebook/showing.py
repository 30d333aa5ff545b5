"""What `SHOW(view, value)` of <objcrt/show.h> calls."""

import ctypes
import sys
from collections.abc import Callable

from pyobjrt.compiling import loader
from pyobjrt.compiling.running import SHOW_HOOK
from pyobjrt.inspect._compiled import snapshot

_display: Callable[[object], None] = print


def show(view: bytes, expression: bytes, address: int, kind: int, frame: int, caller: int) -> None:
    """A mistake here is no reason to stop the program, and no exception could pass through C."""
    name, text = view.decode(errors="replace"), expression.decode(errors="replace")
    call = f"SHOW({', '.join(filter(None, [name, text]))})"
    try:
        picture = snapshot(name, text, address, kind, frame, caller)
        sys.stdout.flush()
        _display(picture) if picture is not None else print(f"{call}: there is none")
    except Exception as error:
        print(f"{call}: {error}")
    sys.stdout.flush()


_TEXT, _WORD = ctypes.c_char_p, ctypes.c_size_t
_hook = ctypes.CFUNCTYPE(None, _TEXT, _TEXT, _WORD, ctypes.c_int, _WORD, _WORD)(show)


def show_with(display: Callable[[object], None]) -> None:
    """Serves the images that are loaded from now on."""
    global _display
    _display = display
    loader.provide(SHOW_HOOK, ctypes.cast(_hook, ctypes.c_void_p).value or 0)
