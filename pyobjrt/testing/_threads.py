"""ThreadMachine: races on weak variables, last releases, associations and swizzles."""

from collections.abc import Sequence
from functools import partial

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import rule

from pyobjrt.testing._arena import Arena, Operation
from pyobjrt.testing._explore import run_schedule, single_switches
from pyobjrt.testing._machine import Machine
from pyobjrt.testing._run import Schedule
from pyobjrt.testing.strategies import operation_sequences, schedules

# Few operations, so that a switch often falls inside one.
_PROGRAMS = operation_sequences(min_size=1, max_size=2)
# Operations race only with their kin, so pairs of threads are drawn from one group.
_GROUPS = [
    ["store_weak", "load_weak", "copy_weak", "replace", "clear"],
    ["store_weak", "replace"],
    ["associate", "load_association", "replace", "clear"],
    ["send", "swizzle", "synchronize", "replace"],
    ["retain_many", "load_weak", "clear"],
]
_PAIRS = st.one_of(
    [st.tuples(*[operation_sequences(names=g, min_size=1, max_size=2)] * 2) for g in _GROUPS]
)
_MOST_SWITCH_POINTS = 40
_TIMEOUT = 60.0  # no operation waits outside the runtime, so only a busy machine is slow

_Program = Sequence[Operation]


class ThreadMachine(Machine):
    """Fuzzes the runtime's thread safety: Hypothesis writes the threads and their schedule."""

    @rule(programs=_PAIRS)
    def interrupt_everywhere(self, programs: Sequence[_Program]) -> None:
        steps = self._race(programs, [])
        orders = list(single_switches(steps))
        for schedule in orders[:: len(orders) // _MOST_SWITCH_POINTS + 1]:
            self._race(programs, schedule)

    @rule(
        programs=st.lists(_PROGRAMS, min_size=3, max_size=3),
        schedule=schedules(steps=[16] * 3) | schedules(steps=[600] * 3),
    )
    def race_three(self, programs: Sequence[_Program], schedule: Schedule) -> None:
        self._race(programs, schedule)

    def _race(self, programs: Sequence[_Program], schedule: Schedule) -> list[int]:
        threads = [partial(Arena.run, operations=program) for program in programs]
        self.saw("a schedule was run")
        for name in {name for program in programs for name, _, _ in program}:
            self.saw(f"a race with {name}")
        return run_schedule(threads, Arena, Arena.verify, schedule, _TIMEOUT)


# No rule depends on an earlier one, so long examples would only shrink slowly.
ThreadMachine.TestCase.settings = settings(ThreadMachine.TestCase.settings, stateful_step_count=4)
