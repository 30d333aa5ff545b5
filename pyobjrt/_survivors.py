"""Whether collecting garbage could free any of the objects that have outlived a scope."""

import gc
import sys
from collections import Counter
from collections.abc import Iterator
from types import FrameType, FunctionType, ModuleType
from typing import Any

from pyobjrt import _core, _testing

# To look further would take as long as collecting does in a small program.
MOST_VALUES = 5000
CO_OPTIMIZED = 1  # the flag of code whose variables are not in a dict
CALLERS = 4  # enough to get past contextlib, and no_leaks() or a fixture


def are_all_in_use(addresses: tuple[int, ...], *, looks_far: bool) -> bool:
    """True if a running function's variables lead to each, or only the others' references do."""
    nodes, edges = _testing.scan(addresses)
    held = Counter(target for _, target, _, strength, _, _ in edges if strength == "strong")
    doubtful = {address for address, _, _, count, _, _ in nodes if not 0 < count <= held[address]}
    doubtful &= set(addresses)  # the scan also reads what they hold, such as tagged pointers
    reached = _objects_in_use(MOST_VALUES if looks_far else 0)
    while doubtful and (address := next(reached, None)) is not None:
        doubtful.discard(address)
    return not doubtful


def _variables_of_callers() -> list[Any]:
    frame: FrameType | None = sys._getframe(1)
    values: list[Any] = [sys.exception()]
    for _ in range(CALLERS):
        while frame and frame.f_globals.get("__name__") in (__name__, "pyobjrt._scope"):
            frame = frame.f_back
        if frame:
            values += _core.frame_variables(frame)
            if not frame.f_code.co_flags & CO_OPTIMIZED:
                values += frame.f_globals.copy().values()
            frame = frame.f_back
    return values


def _objects_in_use(most_values: int) -> Iterator[int]:
    """Their addresses, nearest first. Those that variables hold directly come at any limit."""
    level, values_seen, objects_seen = _variables_of_callers(), set[int](), set[int]()
    while level:
        targets = [(value, _testing.native_target(value)) for value in level]
        fresh = {each[0] for _, each in targets if each and each[1] == "strong"} - objects_seen
        yield from fresh
        if not most_values:
            return
        level = []
        while fresh:
            objects_seen |= fresh
            nodes, edges = _testing.scan(tuple(fresh))
            level += [value for *_, attributes, payload in nodes for value in (attributes, payload)]
            fresh = {edge[1] for edge in edges if edge[3] == "strong"} - objects_seen
            yield from fresh
            if len(objects_seen) > most_values:
                return
        for value, target in targets:
            if target is None and id(value) not in values_seen:
                values_seen.add(id(value))
                level += _referents(value, most_values - len(values_seen) - len(level))


def _referents(value: Any, room: int) -> list[Any]:
    kind = type(value)
    size = len(value) if kind in (list, tuple, dict, set) else 0
    if size >= room or issubclass(kind, type | ModuleType):
        return []
    return [value.__closure__] if kind is FunctionType else gc.get_referents(value)
