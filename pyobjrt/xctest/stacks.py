"""Turns a test program's return addresses into functions and lines."""

import os
from pathlib import Path
from typing import NamedTuple

from pyobjrt.compiling.symbolizer import demangled, open_image


class Address(NamedTuple):
    image: str
    offset: int  # as the file numbers it

    def is_users(self, program: str) -> bool:
        """Whether it lies in the program's bundle, as its frameworks do."""
        return Path(self.image).is_relative_to(Path(program).parent)


class Frame(NamedTuple):
    image: str
    function: str
    file: str
    line: int


def frame_at(address: Address, program: str) -> Frame:
    """Only the user's code is searched for lines."""
    offset, name = address.offset - 1, os.path.basename(address.image)  # the call, not its return
    if not (image := open_image(address.image)):
        return Frame(name, f"{offset:#x}", "", 0)
    place = image.place(offset) if address.is_users(program) else ("", 0)
    return Frame(name, demangled(image.function(offset)) or f"{offset:#x}", *place)
