"""Finds the Python variables and containers that refer to a value."""

import gc
import sys
from collections import defaultdict
from types import CellType, FrameType, FunctionType
from typing import Any, NamedTuple

from pyobjrt import ObjCInstance
from pyobjrt.testing._referents import named_referents

CO_OPTIMIZED = 1
DEPTH = 3  # containers between a variable and the value
SEARCHES = 30  # for the names of containers; each goes through the whole heap


class Path(NamedTuple):
    kind: str  # variable or container
    name: str
    is_rooted: bool  # it starts from a variable
    place: str = ""  # the function or module of that variable

    def __str__(self) -> str:
        return f"{self.name} in {self.place}" if self.place else self.name


def locals_of(frame: FrameType) -> list[tuple[str, Any]]:
    """Nothing, unless the frame is a function's."""
    if not frame.f_code.co_flags & CO_OPTIMIZED:
        return []
    variables = frame.f_locals
    names = dict.fromkeys(frame.f_code.co_varnames + frame.f_code.co_cellvars)
    found = [(name, variables.get(name)) for name in names if name.isidentifier()]
    # Before Python 3.13 that was a copy, which the frame would keep, and with it the values.
    # A debugger may be about to write it back, though.
    if type(variables) is dict and sys.getrefcount(variables) <= 3 and not frame.f_trace:
        variables.clear()
    return found


def local_variables() -> dict[int, list[Path]]:
    """Those of every running function but this package's, by the id of their values."""
    found: dict[int, list[Path]] = defaultdict(list)
    frames: list[FrameType | None] = list(sys._current_frames().values())
    while frames:
        if (frame := frames.pop()) is None:
            continue
        frames.append(frame.f_back)
        is_ours = str(frame.f_globals.get("__name__")).startswith(f"{__package__}.")
        for name, value in [] if is_ours else locals_of(frame):
            path = Path("variable", name, True, f"{frame.f_code.co_name}()")
            if path not in found[id(value)]:
                found[id(value)].append(path)
    return found


class Search:
    """It keeps each list of referrers, and takes care not to find those."""

    def __init__(self) -> None:
        self.variables = local_variables()
        self.lists: dict[int, list[Any]] = {}

    def referrers(self, value: object) -> list[Any]:
        found = gc.get_referrers(value)
        self.lists[id(found)] = found
        for index in reversed(range(len(found))):
            if id(found[index]) in self.lists:
                del found[index]
        return found

    def paths_to(self, value: object, depth: int = DEPTH) -> list[Path]:
        paths = list(self.variables.get(id(value), ()))
        if depth == DEPTH or (not paths and depth >= 0 and len(self.lists) < SEARCHES):
            for holder in self.referrers(value):
                paths += self.paths_through(holder, id(value), depth)
        return paths

    def paths_through(self, holder: Any, target: int, depth: int) -> list[Path]:
        kind = type(holder)
        if kind is dict and "__name__" in holder and "__builtins__" in holder:
            module = "" if holder["__name__"] == "__main__" else str(holder["__name__"])
            names = [name for name, value in holder.items() if id(value) == target]
            return [Path("variable", str(name), True, module) for name in names]
        if kind is FrameType:
            return [Path("container", f"a traceback through {holder.f_code.co_name}()", True)]
        if kind is CellType:
            return [Path("container", name, True) for name in self.closures_with(holder)]
        step = next((name for name, value in named_referents(holder) if id(value) == target), "")
        # The object graph names what lies behind an Objective-C object's attributes.
        for outer in () if issubclass(kind, ObjCInstance) else self.paths_to(holder, depth - 1):
            if outer.is_rooted:
                return [outer._replace(kind="container", name=outer.name + step)]
        return [Path("container", f"<{kind.__name__} {id(holder):#x}>{step}", False)]

    def closures_with(self, cell: CellType) -> list[str]:
        names = []
        for cells in self.referrers(cell):
            for function in self.referrers(cells) if type(cells) is tuple else ():
                if type(function) is FunctionType and function.__closure__ is cells:
                    names.append(f"the closure of {function.__name__}()")
        return names


def python_paths(value: object) -> list[Path]:
    search = Search()
    try:
        return search.paths_to(value)
    finally:
        search.lists.clear()
