"""ThreadMachine: races on weak variables, last releases, associations and swizzles."""

from collections.abc import Sequence
from functools import partial

from hypothesis import settings
from hypothesis.stateful import rule

from pyobjrt.testing._arena import OPERATIONS, PLACES, Arena, Operation
from pyobjrt.testing._choices import Chooser, Chosen
from pyobjrt.testing._explore import run_schedule, single_switches
from pyobjrt.testing._machine import Machine
from pyobjrt.testing._run import Schedule

# Operations race only with their kin, so pairs of threads are drawn from one group.
_GROUPS = [
    ["store_weak", "load_weak", "copy_weak", "replace", "clear"],
    ["store_weak", "replace"],
    ["associate", "load_association", "replace", "clear"],
    ["send", "swizzle", "synchronize", "replace"],
    ["retain_many", "load_weak", "clear"],
]
_MOST_SWITCH_POINTS = 40
_STEPS = 4  # no rule depends on an earlier one, so long examples would only shrink slowly
_TIMEOUT = 60.0  # no operation waits outside the runtime, so only a busy machine is slow

_Program = Sequence[Operation]


def _programs(chooser: Chooser, names: Sequence[str], threads: int) -> list[_Program]:
    """Few operations, so that a switch often falls inside one."""
    places = range(len(PLACES))
    return [
        [
            (chooser.among(names), chooser.among(places), chooser.among(places))
            for _ in range(1 + chooser.below(2))
        ]
        for _ in range(threads)
    ]


def _schedule_for_three(chooser: Chooser) -> Schedule:
    longest = chooser.among([17, 600])
    return [(chooser.below(3), 1 + chooser.below(longest)) for _ in range(chooser.below(9))]


class ThreadMachine(Machine):
    """Fuzzes the runtime's thread safety: Hypothesis writes the threads and their schedule."""

    _campaign_steps = _STEPS

    @rule(programs=Chosen(lambda chooser: _programs(chooser, chooser.among(_GROUPS), 2)))
    def interrupt_everywhere(self, programs: Sequence[_Program]) -> None:
        steps = self._race(programs, [])
        orders = list(single_switches(steps))
        for schedule in orders[:: len(orders) // _MOST_SWITCH_POINTS + 1]:
            self._race(programs, schedule)

    @rule(
        programs=Chosen(lambda chooser: _programs(chooser, OPERATIONS, 3)),
        schedule=Chosen(_schedule_for_three),
    )
    def race_three(self, programs: Sequence[_Program], schedule: Schedule) -> None:
        self._race(programs, schedule)

    def _race(self, programs: Sequence[_Program], schedule: Schedule) -> list[int]:
        threads = [partial(Arena.run, operations=program) for program in programs]
        self.saw("a schedule was run")
        for name in {name for program in programs for name, _, _ in program}:
            self.saw(f"a race with {name}")
        return run_schedule(threads, Arena, Arena.verify, schedule, _TIMEOUT)


ThreadMachine.TestCase.settings = settings(
    ThreadMachine.TestCase.settings, stateful_step_count=_STEPS
)
