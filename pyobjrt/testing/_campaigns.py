"""Runs one state machine for a given time."""

import argparse
import random
import sys
import time
from collections import Counter
from math import floor
from typing import Any

import hypothesis
from hypothesis.database import DirectoryBasedExampleDatabase
from hypothesis.stateful import RuleBasedStateMachine, run_state_machine_as_test

from pyobjrt.testing._hypothesis import reporting_to
from pyobjrt.testing._machine import Machine
from pyobjrt.testing._programs import Failure, Interpreter, is_failure
from pyobjrt.testing._scripts import explain, import_line

EXAMPLES_PER_BATCH = 200  # Hypothesis remembers each example of a run, so runs are kept short
# check() reads the whole runtime, which takes as long as several steps with their model.
STEPS_BETWEEN_CHECKS = 70
SAVED_EXAMPLES = "pyobjrt fuzz, version 1: {machine}"  # a key, whose values are "SEED STEPS"

MachineClass = type[RuleBasedStateMachine]


class Campaign:
    def __init__(self, machine: Any, seconds: float, options: argparse.Namespace) -> None:
        self.machine, self.seconds, self.options = machine, seconds, options
        self.database = DirectoryBasedExampleDatabase(options.database or ".hypothesis/examples")
        self.seeds = random.Random(options.seed)
        self.examples, self.has_failed = 0, False
        self.started = self.last_shown = time.monotonic()

    def run(self) -> BaseException | None:
        """A failure has its script as notes."""
        try:
            return self._search()
        finally:
            if sys.stderr.isatty():
                print("\r\033[K", end="", file=sys.stderr)

    def _search(self) -> BaseException | None:
        raise NotImplementedError

    def _is_late(self) -> bool:
        return time.monotonic() - self.started > self.seconds

    def _show_progress(self) -> None:
        now, is_live = time.monotonic(), sys.stderr.isatty()
        if now - self.last_shown < (0.2 if is_live else 10):
            return
        self.last_shown = now
        state = "shrinking a failure" if self.has_failed else f"{self.examples:,} examples"
        line = f"{self.machine.__name__}: {now - self.started:.0f} of {self.seconds:.0f} s, {state}"
        print(
            f"\r\033[K{line}" if is_live else line,
            end="" if is_live else "\n",
            file=sys.stderr,
            flush=True,
        )

    def summary(self, verdict: str) -> str:
        rules = Counter[str](getattr(self.machine, "rules_run", ()))
        situations = Counter[str](getattr(self.machine, "situations", ()))
        seconds, total = time.monotonic() - self.started, rules.total()
        steps = f", {total:,} steps, {total / seconds:,.0f} a second" if rules else ""
        lines = [
            f"{self.machine.__name__}: {verdict} in {seconds:.1f} s "
            f"({self.examples:,} examples{steps})"
        ]
        for heading, counts in (("rules", rules), ("situations", situations)):
            lines += [f"  {heading}:"] if counts else []
            lines += [f"  {count:>12,}  {name}" for name, count in counts.most_common()]
        return "\n".join(lines)


class DirectCampaign(Campaign):
    """For a shipped machine. Its rules need only small numbers, which come straight from a seed."""

    def _search(self) -> BaseException | None:
        key = SAVED_EXAMPLES.format(machine=self.machine.__name__).encode()
        is_saving = self.options.seed is None
        for saved in list(self.database.fetch(key)) if is_saving else ():
            if failure := self._run_example(*map(int, saved.split())):
                return self._explain(failure)
            self.database.delete(key, saved)
        steps = self.options.steps or self.machine._campaign_steps
        while not (failure := self._run_example(seed := self.seeds.getrandbits(64), steps)):
            if self._is_late():
                return None
        if is_saving:
            self.database.save(key, f"{seed} {steps}".encode())
        return self._explain(failure)

    def _run_example(self, seed: int, steps: int) -> Failure | None:
        self._show_progress()
        self.examples += 1
        fraction, machine = random.Random(seed).random, self.machine()
        machine._steps_between_checks = STEPS_BETWEEN_CHECKS
        return Interpreter(machine).generate(lambda limit: floor(fraction() * limit), steps)

    def _explain(self, failure: Failure) -> BaseException:
        self.has_failed = True
        self._show_progress()
        error, lines = explain(self.machine, failure, shrinks=not self.options.no_shrink)
        opening = [import_line(self.machine), f"state = {self.machine.__name__}()"]
        for line in (*opening, *lines, "state.teardown()"):
            error.add_note(line)
        return error


class _TimeIsUp(BaseException):
    """Passes through Hypothesis, which has no time limit of its own."""


class HypothesisCampaign(Campaign):
    """For a user's machine, whose rules may use any strategy."""

    def _search(self) -> BaseException | None:
        own = self.machine.TestCase.settings
        settings = hypothesis.settings(
            own,
            max_examples=EXAMPLES_PER_BATCH,
            stateful_step_count=self.options.steps or own.stateful_step_count,
            derandomize=False,
            database=self.database,
            report_multiple_bugs=False,
            print_blob=False,
            phases=[p for p in own.phases if p.name != "shrink" or not self.options.no_shrink],
        )
        try:
            while True:
                factory = self._factory()
                if self.options.seed is not None:
                    hypothesis.seed(self.seeds.getrandbits(64))(factory)
                with reporting_to(self._report):
                    run_state_machine_as_test(factory, settings=settings)  # type: ignore[no-untyped-call, unused-ignore]
        except _TimeIsUp:
            return None
        except Exception as error:
            # Hypothesis may take an example that was cut short for a flaky one.
            if isinstance(error.__context__, KeyboardInterrupt):
                raise error.__context__ from None
            return error

    def _report(self, text: object) -> None:
        """Hypothesis takes the end of the time for a failure, and would offer its seed."""
        if "@seed(" not in str(text):
            print(text)

    def _factory(self) -> Any:
        def start_example() -> Any:
            self._show_progress()
            self.examples += not self.has_failed
            machine: Any = self.machine()
            if isinstance(machine, Machine):
                machine._steps_between_checks = STEPS_BETWEEN_CHECKS
            teardown = machine.teardown

            def end_example() -> None:
                was_failing = self.has_failed or is_failure(sys.exception())
                self.has_failed = True
                teardown()
                self.has_failed = was_failing
                if self._is_late() and not was_failing:
                    raise _TimeIsUp

            vars(machine)["teardown"] = end_example
            return machine

        return start_example


def campaign_for(machine: MachineClass, seconds: float, options: argparse.Namespace) -> Campaign:
    is_shipped = issubclass(machine, Machine) and machine.__module__.startswith("pyobjrt.testing.")
    return (DirectCampaign if is_shipped else HypothesisCampaign)(machine, seconds, options)
