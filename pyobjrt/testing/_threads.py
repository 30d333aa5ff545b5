"""ThreadMachine: races on weak variables, last releases, associations and swizzles."""

from collections.abc import Sequence
from functools import partial

from hypothesis import strategies as st
from hypothesis.stateful import rule

from pyobjrt.testing._arena import Arena, Operation
from pyobjrt.testing._explore import run_schedule
from pyobjrt.testing._machine import Machine
from pyobjrt.testing._run import Schedule
from pyobjrt.testing.strategies import operation_sequences, schedules

# Few operations, so that a switch often falls inside one.
_PROGRAMS = operation_sequences(min_size=1, max_size=3)
_TIMEOUT = 60.0  # no operation waits outside the runtime, so only a busy machine is slow


class ThreadMachine(Machine):
    """Fuzzes the runtime's thread safety: Hypothesis writes the threads and their schedule."""

    def __init__(self) -> None:
        super().__init__()
        self._open_sandbox()

    @rule(programs=st.lists(_PROGRAMS, min_size=2, max_size=2), schedule=schedules(steps=[16] * 2))
    def race_two(self, programs: Sequence[Sequence[Operation]], schedule: Schedule) -> None:
        self._race(programs, schedule)

    @rule(programs=st.lists(_PROGRAMS, min_size=3, max_size=3), schedule=schedules(steps=[600] * 3))
    def race_three(self, programs: Sequence[Sequence[Operation]], schedule: Schedule) -> None:
        self._race(programs, schedule)

    def _race(self, programs: Sequence[Sequence[Operation]], schedule: Schedule) -> None:
        threads = [partial(Arena.run, operations=program) for program in programs]
        run_schedule(threads, Arena, Arena.verify, schedule, _TIMEOUT)
        for program in programs:
            for name, _, _ in program:
                self.saw(name)
