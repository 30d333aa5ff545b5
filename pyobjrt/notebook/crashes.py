"""Puts a crash or a throw in a cell's code into words, with the lines that led to it."""

import ctypes
import itertools
import signal
from collections.abc import Iterator
from dataclasses import dataclass

from pyobjrt import _loading
from pyobjrt.compiling.debug_information import DebugInformation
from pyobjrt.compiling.snippets.snippet import FUNCTION

CAUSES = {
    signal.SIGSEGV: "a bad access at {:#x}",
    signal.SIGBUS: "a bad access at {:#x}",
    signal.SIGFPE: "a division by zero, or one that overflows",
    signal.SIGILL: "a trap",
    signal.SIGTRAP: "a trap",
    signal.SIGABRT: "a call of abort",
}
MAX_PLACES = 6
MAX_LINE_LENGTH = 80
RESTART = (
    "It happened inside code that may have held a lock, so restart the kernel before going on."
)


@dataclass
class Cell:
    addresses: range
    image: bytes
    name: str
    lines: dict[int, str]

    def places(self, offsets: list[int]) -> Iterator[str]:
        information = DebugInformation(self.image)
        for offset in offsets:
            path, line = information.place(offset)
            line = line if path.endswith(self.name) else 0
            function = information.function(offset) or FUNCTION
            where = "" if FUNCTION in function else f", in {function}"
            if line in self.lines:
                yield f"  line {line}{where}: {self.lines[line].strip()[:MAX_LINE_LENGTH]}"
            elif where and not function.startswith(("objcrt_", "pyobjrt_", "_ZL")):
                yield f"  in {function}"


_cells: list[Cell] = []


def cell_at(pc: int) -> Cell | None:
    return next((cell for cell in _cells if pc in cell.addresses), None)


def places_of(pcs: list[int]) -> list[str]:
    places: list[str] = []
    try:
        for cell, group in itertools.groupby(pcs, cell_at):
            places += cell.places([pc - cell.addresses.start for pc in group]) if cell else ()
    except ImportError:
        return ["  (to see its line, run: pip install 'pyobjrt[notebook]')"]
    return places


def note_lines(error: BaseException, return_addresses: bytes) -> None:
    """Gives an exception the lines from which it was thrown."""
    places = places_of([address - 1 for address in memoryview(return_addresses).cast("Q")])
    for place in list(dict.fromkeys(places))[:MAX_PLACES]:
        error.add_note(place)


def describe(number: int, address: int, counters: bytes, foreign_frames: int) -> str:
    """`foreign_frames` of the abandoned frames were not the cells' own."""
    pcs = list(memoryview(counters).cast("Q"))
    places = places_of(pcs)
    innermost = next(index for index, pc in enumerate([*pcs, 0]) if not pc or cell_at(pc))
    is_own_abort = number == signal.SIGABRT and called_abort(pcs[:innermost])
    is_safe = foreign_frames == innermost and (innermost <= 1 or is_own_abort)
    distinct = list(dict.fromkeys(places))
    is_endless = len(places) > 4 * len(distinct) + MAX_PLACES
    cause = "endless recursion" if is_endless else CAUSES[signal.Signals(number)].format(address)
    heading = f"the code crashed with {signal.Signals(number).name} ({cause})"
    return "\n".join([heading, *distinct[:MAX_PLACES], *([] if is_safe else [RESTART])])


class SymbolInfo(ctypes.Structure):
    _fields_ = [
        ("file", ctypes.c_char_p),
        ("base", ctypes.c_void_p),
        ("name", ctypes.c_char_p),
        ("address", ctypes.c_void_p),
    ]


def called_abort(pcs: list[int]) -> bool:
    """Whether the outermost of these frames is abort or assert, and not one that found damage."""
    info = SymbolInfo()
    ctypes.CDLL(None).dladdr(ctypes.c_void_p(pcs[-1] if pcs else 0), ctypes.byref(info))
    return info.name in (b"abort", b"__assert_fail")


def survive_crashes(cell: Cell) -> None:
    _cells.append(cell)
    _loading.survive_crashes_in(cell.addresses.start, cell.addresses.stop, describe)
