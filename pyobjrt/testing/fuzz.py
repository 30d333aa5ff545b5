"""`pyobjrt fuzz`: runs state machines for a given time, and says what they exercised."""

import argparse
import faulthandler
import gc
import importlib
import sys
import traceback
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path

from hypothesis.stateful import RuleBasedStateMachine

from pyobjrt import testing
from pyobjrt.testing._campaigns import MachineClass, campaign_for

SHIPPED = {"lifetime": "LifetimeMachine", "dispatch": "DispatchMachine", "threads": "ThreadMachine"}
_HEADINGS = ("Falsifying", "Failing test case")  # that Hypothesis puts above a script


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


def failure_report(error: BaseException) -> str:
    """The traceback, and then the script that is attached to the error as notes."""
    notes = [each for each in getattr(error, "__notes__", []) if not each.startswith(_HEADINGS)]
    start = next((i for i, note in enumerate(notes) if note.startswith("state = ")), None)
    if start is None:
        return "".join(traceback.format_exception(error))
    start -= start > 0 and notes[start - 1].startswith(("from ", "import ", "# "))
    error.__notes__, script = notes[:start], notes[start:]
    frames = traceback.walk_tb(error.__traceback__)
    if not any(frame.f_code.co_name == "teardown" for frame, _ in frames):
        script = [line for line in script if line != "state.teardown()"]
    report = "".join(traceback.format_exception(error))
    return "\n".join([report, "# This script repeats it:", *script])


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
            if getattr(error, "name", None) == target:
                parser.exit(2, f"error: there is no file, folder or module named {target}\n")
            parser.error(f"cannot load {target}: {error}")
        machines += found or parser.error(f"{target} has no such state machine")

    faulthandler.enable(sys.__stderr__ or sys.stderr)
    gc.freeze()  # a scope with survivors collects, and need not go through every module each time
    for machine in machines:
        campaign = campaign_for(machine, options.time / len(machines), options)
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
