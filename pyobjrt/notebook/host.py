"""Runs the `main` of an image in this Python, for a program that uses SHOW.

    python -m pyobjrt.notebook.host text|html IMAGE NAME [ARGUMENT...]

With `html`, each picture is written as one line: PICTURE_MARK, and then its forms in JSON.
"""

import ctypes
import json
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, NoReturn

from pyobjrt import ObjCError, _loading
from pyobjrt.compiling.loader import address_in, map_image
from pyobjrt.compiling.running import PICTURE_MARK
from pyobjrt.notebook.native_output import unbuffer_c_output
from pyobjrt.notebook.showing import show_with


def write_picture(picture: Any) -> None:
    print(
        PICTURE_MARK + json.dumps({"text/plain": repr(picture), "text/html": picture._repr_html_()})
    )


def abort_for(error: BaseException | None) -> NoReturn:
    """Where a program of its own would have stopped, on any thread."""
    print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
    os.abort()


def run_main(image: bytes, arguments: Sequence[str], around: AbstractContextManager[object]) -> int:
    """The image is loaded and run inside `around`."""
    unbuffer_c_output()
    sys.unraisablehook = lambda unraisable: abort_for(unraisable.exc_value)
    argv = (ctypes.c_char_p * (len(arguments) + 1))(*map(os.fsencode, arguments))
    try:
        with around:
            function = address_in([map_image(image, arguments[0]).library], "main") or 0
            return _loading.run(function, len(arguments), ctypes.addressof(argv))
    except ObjCError as error:
        abort_for(error)


def main(form: str, path: str, *arguments: str) -> int:
    show_with(write_picture if form == "html" else print)
    return run_main(Path(path).read_bytes(), arguments, nullcontext())


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
