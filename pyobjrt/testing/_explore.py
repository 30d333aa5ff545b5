"""explore(): searching the ways in which a few threads can interleave."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from pyobjrt.testing._checking import Sandbox
from pyobjrt.testing._run import Run, Schedule, ScheduleError, ScheduleTimeout


class Exploration(NamedTuple):
    runs: int
    steps: list[int]  # that each thread took, uninterrupted or under the given schedule


class _GiveUp(BaseException):
    """Carries a timeout past Hypothesis, which would spend that long on each try at shrinking."""


def explore(
    *threads: Callable[..., object],
    setup: Callable[[], Any] | None = None,
    verify: Callable[..., object] | None = None,
    schedule: Schedule | None = None,
    max_examples: int = 500,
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
    runs = 0

    def run(order: Schedule) -> list[int]:
        nonlocal runs
        runs += 1
        return run_schedule(threads, setup, verify, order, timeout)

    # What happens only once, such as +initialize, must not be among a schedule's steps.
    try:
        steps = run([])
    except ScheduleError:
        if not schedule:
            raise
    if schedule is None:
        steps = run([])
        for order in islice(single_switches(steps), max_examples // 2):
            run(order)
        _search(run, steps, max(max_examples - runs, 1), seed)
    else:
        steps = run(schedule)
    return Exploration(runs, steps)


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
    sandbox = Sandbox()
    args = []
    try:
        args += [setup()] if setup else []
        run = Run(threads, args, schedule, timeout)
        run.raise_any_failure()
        try:
            sandbox.check()
            if verify:
                verify(*args)
            args.clear()
            sandbox.check()
        except Exception as error:
            raise run.failure("after the threads", error) from error
    finally:
        args.clear()
        sandbox.close()
    return run.steps_by_thread()


def _search(
    run: Callable[[Schedule], object], steps: Sequence[int], max_examples: int, seed: int | None
) -> None:
    import hypothesis

    from pyobjrt.testing._hypothesis import outside_any_test
    from pyobjrt.testing.strategies import schedules

    settings = hypothesis.settings(
        max_examples=max_examples,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
        verbosity=hypothesis.Verbosity.quiet,
        print_blob=False,
    )

    def try_schedule(schedule: Schedule) -> None:
        try:
            run(schedule)
        except ScheduleTimeout as timeout:
            raise _GiveUp(timeout) from None

    try:
        with outside_any_test():  # the caller may be an example of another test
            test = settings(hypothesis.given(schedules(steps=steps))(try_schedule))
            (test if seed is None else hypothesis.seed(seed)(test))()
    except _GiveUp as stop:
        raise stop.args[0] from None
