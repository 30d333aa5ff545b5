"""Checking the runtime and your own classes: invariants, leaks, cycles, histories and schedules.

Only the strategies, the state machines and `explore`'s search need Hypothesis.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pyobjrt.testing._checking import LeakError, check, live_objects, no_leaks, zombies
from pyobjrt.testing._cycles import Cycle, find_cycles
from pyobjrt.testing._explore import explore
from pyobjrt.testing._history import History, history, record_history
from pyobjrt.testing._run import Deadlock, ScheduleError, ScheduleTimeout
from pyobjrt.testing.graph import object_graph

if TYPE_CHECKING:
    from pyobjrt.testing import strategies as strategies
    from pyobjrt.testing._dispatch import DispatchMachine as DispatchMachine
    from pyobjrt.testing._lifetime import LifetimeMachine as LifetimeMachine
    from pyobjrt.testing._machine_for import machine_for as machine_for
    from pyobjrt.testing._threads import ThreadMachine as ThreadMachine

__all__ = [
    "Cycle",
    "Deadlock",
    "History",
    "LeakError",
    "ScheduleError",
    "ScheduleTimeout",
    "check",
    "explore",
    "find_cycles",
    "history",
    "live_objects",
    "no_leaks",
    "object_graph",
    "record_history",
    "zombies",
]

_MACHINES = {
    "DispatchMachine": "_dispatch",
    "LifetimeMachine": "_lifetime",
    "ThreadMachine": "_threads",
    "machine_for": "_machine_for",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "strategies":
            return import_module(f"{__name__}.{name}")
        if name in _MACHINES:
            return getattr(import_module(f"{__name__}.{_MACHINES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*__all__, *_MACHINES, "strategies"])
