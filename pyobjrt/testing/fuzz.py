"""`pyobjrt fuzz`: runs state machines for a given time, and says what they exercised."""

import argparse
import faulthandler
import gc
import importlib
import random
import sys
import time
import traceback
from collections import Counter
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

import hypothesis
from hypothesis.database import DirectoryBasedExampleDatabase
from hypothesis.stateful import RuleBasedStateMachine, run_state_machine_as_test

from pyobjrt import testing
from pyobjrt.testing._hypothesis import reporting_to

SHIPPED = {"lifetime": "LifetimeMachine", "dispatch": "DispatchMachine", "threads": "ThreadMachine"}
EXAMPLES_PER_BATCH = 200  # Hypothesis remembers each example of a run, so runs are kept short

MachineClass = type[RuleBasedStateMachine]


class _TimeIsUp(BaseException):
    """Passes through Hypothesis, which has no time limit of its own."""


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pyobjrt fuzz", description=__doc__.partition(": ")[2])
    parser.add_argument(
        "machines",
        nargs="*",
        metavar="MACHINE",
        help=f"{', '.join(SHIPPED)} (by default all three), FILE.py[:Class] or MODULE[:Class]",
    )
    parser.add_argument(
        "-t", "--time", "--seconds", type=float, default=60, metavar="SECONDS",
        help="how long to search in all (default: 60); shrinking a failure comes on top",
    )  # fmt: skip
    parser.add_argument(
        "--steps", type=int, help="most rules in one example (default: from its settings)"
    )
    parser.add_argument("--seed", type=int, help="repeat a campaign; turns the database off")
    parser.add_argument("--no-shrink", action="store_true", help="report a failure as it is found")
    parser.add_argument("--database", metavar="DIR", help="where Hypothesis keeps failures")
    return parser


def find_machines(target: str) -> list[MachineClass]:
    if target in SHIPPED or target in SHIPPED.values():
        return [getattr(testing, SHIPPED.get(target, target))]
    source, _, name = target.partition(":")
    if source.endswith(".py"):
        path = Path(source).resolve(strict=True)
        sys.path.insert(0, str(path.parent))
        loader = SourceFileLoader(path.stem, str(path))
        module = module_from_spec(ModuleSpec(path.stem, loader, origin=str(path)))
        module.__file__ = str(path)
        sys.modules.setdefault(path.stem, module)
        loader.exec_module(module)
    else:
        sys.path.insert(0, "")
        module = importlib.import_module(source)
    return [
        value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, RuleBasedStateMachine)
        if (key == name if name else value.__module__ == module.__name__)
    ]


class Campaign:
    def __init__(self, machine: MachineClass, seconds: float, options: argparse.Namespace) -> None:
        self.machine, self.seconds, self.options = machine, seconds, options
        self.examples, self.has_failed = 0, False
        self.started = self.last_shown = time.monotonic()

    def run(self) -> Exception | None:
        database = self.options.database
        own = self.machine.TestCase.settings
        settings = hypothesis.settings(
            own,
            max_examples=EXAMPLES_PER_BATCH,
            stateful_step_count=self.options.steps or own.stateful_step_count,
            derandomize=False,
            database=DirectoryBasedExampleDatabase(database or ".hypothesis/examples"),
            report_multiple_bugs=False,
            print_blob=False,
            phases=[p for p in own.phases if p.name != "shrink" or not self.options.no_shrink],
        )
        seeds = random.Random(self.options.seed)
        try:
            while True:
                factory = self._factory()
                if self.options.seed is not None:
                    hypothesis.seed(seeds.getrandbits(64))(factory)
                with reporting_to(self._report):
                    run_state_machine_as_test(factory, settings=settings)  # type: ignore[no-untyped-call, unused-ignore]
        except _TimeIsUp:
            return None
        except Exception as error:
            # Hypothesis may take an example that was cut short for a flaky one.
            if isinstance(error.__context__, KeyboardInterrupt):
                raise error.__context__ from None
            return error
        finally:
            if sys.stderr.isatty():
                print("\r\033[K", end="", file=sys.stderr)

    def _report(self, text: object) -> None:
        """Hypothesis takes the end of the time for a failure, and would offer its seed."""
        if "@seed(" not in str(text):
            print(text)

    def _factory(self) -> Any:
        def start_example() -> Any:
            self._show_progress()
            self.examples += not self.has_failed
            machine: Any = self.machine()
            teardown = machine.teardown

            def end_example() -> None:
                was_failing = self.has_failed or _is_failure(sys.exception())
                self.has_failed = True
                teardown()
                self.has_failed = was_failing
                is_late = time.monotonic() - self.started > self.seconds
                if is_late and not was_failing and sys.exception() is None:
                    raise _TimeIsUp

            machine.teardown = end_example
            return machine

        return start_example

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
        steps = f", {rules.total():,} steps" if rules else ""
        lines = [
            f"{self.machine.__name__}: {verdict} in {time.monotonic() - self.started:.1f} s "
            f"({self.examples:,} examples{steps})"
        ]
        for heading, counts in (("rules", rules), ("situations", situations)):
            lines += [f"  {heading}:"] if counts else []
            lines += [f"  {count:>12,}  {name}" for name, count in counts.most_common()]
        return "\n".join(lines)


def _is_failure(error: BaseException | None) -> bool:
    """Hypothesis ends an example that it has no use for with an exception of its own."""
    return isinstance(error, Exception) and not type(error).__module__.startswith("hypothesis")


def failure_report(error: Exception) -> str:
    """The traceback, and then the script that Hypothesis attached to the error as notes."""
    notes = getattr(error, "__notes__", [])
    start = next((i for i, note in enumerate(notes) if note.startswith("state = ")), None)
    if start is None:
        return "".join(traceback.format_exception(error))
    start -= start > 0 and not notes[start - 1].startswith("Falsifying")
    error.__notes__ = [note for note in notes[:start] if not note.startswith("Falsifying")]
    script = "\n".join(notes[start:])
    return f"{''.join(traceback.format_exception(error))}\n# This script repeats it:\n{script}"


def main(argv: Sequence[str] | None = None) -> int:
    parser = make_parser()
    options = parser.parse_args(argv)
    if not options.time > 0 or (options.steps is not None and options.steps < 1):
        parser.error("--time and --steps must be positive")
    machines = []
    for target in options.machines or SHIPPED:
        try:
            found = find_machines(target)
        except (FileNotFoundError, ModuleNotFoundError) as error:
            parser.error(f"cannot load {target}: {error}")
        machines += found or parser.error(f"{target} has no such state machine")

    faulthandler.enable(sys.__stderr__ or sys.stderr)
    gc.freeze()  # a scope with survivors collects, and need not go through every module each time
    for machine in machines:
        campaign = Campaign(machine, options.time / len(machines), options)
        try:
            failure = campaign.run()
        except KeyboardInterrupt:
            print(campaign.summary("interrupted"))
            raise
        print(campaign.summary("FAILED" if failure else "no failure"), flush=True)
        if failure:
            print(f"\n{failure_report(failure)}")
            return 1
    return 0
