"""explore(): searching the ways in which a few threads can interleave."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from typing import Any, NamedTuple

from pyobjrt import ObjCError, _testing
from pyobjrt.exploring.shrinking import shrink
from pyobjrt.testing._checking import Sandbox
from pyobjrt.testing._run import Crew, Exhausted, Run, Schedule, ScheduleError, ScheduleTimeout


class _Counts(NamedTuple):
    runs: int
    steps: list[int]  # that each thread took, uninterrupted or under the given schedule


class Exploration(_Counts):
    is_exhaustive: bool
    preemptions: int  # every schedule with up to this many was tried

    def __new__(
        cls, runs: int, steps: list[int], is_exhaustive: bool = False, preemptions: int = -1
    ) -> "Exploration":
        self = super().__new__(cls, runs, steps)
        self.is_exhaustive, self.preemptions = is_exhaustive, preemptions
        return self


def explore(
    *threads: Callable[..., object],
    setup: Callable[[], Any] | None = None,
    verify: Callable[..., object] | None = None,
    schedule: Schedule | None = None,
    max_examples: int = 5000,
    seed: int | None = None,
    timeout: float = 5.0,
) -> Exploration:
    """Runs the threads under many schedules, and raises ScheduleError for the simplest that fails.

    Each run has a scope of its own. `setup()` makes its state, which each thread, and afterwards
    `verify`, gets as an argument. A run fails if either raises, if a dead object is used, if the
    threads deadlock, if check() fails, or if it takes more than `timeout` seconds.

    Given a `schedule`, such as a ScheduleError's, only that is tried.
    """
    for role in (*threads, *(each for each in (setup, verify) if each is not None)):
        if not callable(role):
            raise TypeError(f"explore() takes callables, not {type(role).__name__}")
    if max_examples < 1:
        raise ValueError(f"max_examples must be positive, not {max_examples}")
    if not timeout > 0:
        raise ValueError(f"timeout must be positive, not {timeout}")
    with closing(_Runner(threads, setup, verify, timeout)) as runner:
        # What happens only once, such as +initialize, must not be among a schedule's steps.
        try:
            steps = runner.run([])
        except ScheduleError:
            if not schedule:
                raise
        if schedule is not None:
            steps = runner.run(schedule)
            return Exploration(runner.runs, steps)
        steps = runner.run([])
        search = _testing.Search(random.getrandbits(64) if seed is None else seed % 2**64)
        is_exhaustive = runner.search(search, max_examples)
        return Exploration(runner.runs, steps, is_exhaustive, search.preemptions_covered())


def single_switches(steps: Sequence[int]) -> Iterator[Schedule]:
    """Each schedule that interrupts one thread once. Most races need no more than that."""
    for step in range(1, max(steps) + 1):
        yield from ([(thread, step)] for thread, count in enumerate(steps) if step <= count)


def run_schedule(
    threads: Sequence[Callable[..., object]],
    setup: Callable[[], Any] | None,
    verify: Callable[..., object] | None,
    schedule: Schedule,
    timeout: float,
) -> list[int]:
    with closing(_Runner(threads, setup, verify, timeout)) as runner:
        return runner.run(schedule)


class _Runner:
    def __init__(
        self,
        threads: Sequence[Callable[..., object]],
        setup: Callable[[], Any] | None,
        verify: Callable[..., object] | None,
        timeout: float,
    ) -> None:
        self.threads, self.setup, self.verify, self.timeout = threads, setup, verify, timeout
        self.crew = Crew(threads)
        self.known_problems: frozenset[str] | None = None
        self.runs = 0

    def close(self) -> None:
        self.crew.dismiss()

    def run(self, source: Schedule | _testing.Search) -> list[int]:
        """A given schedule gets new threads, so that it runs as it will for whoever replays it."""
        is_given = not isinstance(source, _testing.Search)
        if self.crew.is_spent or (is_given and self.runs):
            self.crew.dismiss()
            self.crew = Crew(self.threads)
        known, self.known_problems = self.known_problems, None
        sandbox = Sandbox(known)
        args: list[object] = []
        try:
            args += [self.setup()] if self.setup else []
            run = Run(self.crew, args, source, self.timeout)
            self.runs += 1
            run.raise_any_failure()
            try:
                if is_given:
                    sandbox.check()
                if self.verify:
                    self.verify(*args)
                args.clear()
                sandbox.check()
                sandbox.close()
            except Exception as error:
                raise run.failure("after the threads", error) from error
        except BaseException:
            args.clear()
            with suppress(ObjCError):  # closing meets the same damage
                sandbox.close()
            raise
        self.known_problems = sandbox.known_problems
        return run.steps_by_thread() if is_given else []

    def search(self, search: _testing.Search, most_runs: int) -> bool:
        """Returns whether every schedule was tried."""
        try:
            while self.runs < most_runs:
                self.run(search)
        except Exhausted:
            return True
        except ScheduleTimeout:
            raise  # each try at shrinking it would take as long
        except ScheduleError as error:
            simplest = self.simplest(error)
            raise simplest from simplest.__cause__
        return False

    def simplest(self, found: ScheduleError) -> ScheduleError:
        simplest = found

        def fails(schedule: Schedule) -> bool:
            nonlocal simplest
            try:
                self.run(schedule)
            except ScheduleError as error:
                if (type(error), type(error.__cause__)) == (type(found), type(found.__cause__)):
                    simplest = error
                    return True
            return False

        if fails(found.schedule):
            shrink(found.schedule, fails)
        else:
            found.add_note("It did not fail so again, so it depends on more than the schedule.")
        return simplest
