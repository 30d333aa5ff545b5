"""How many steps the state machines take in a second, with their models on."""

import gc
import time

from bench.report import figure, print_table, rate_target
from pyobjrt.testing import DispatchMachine, LifetimeMachine, ThreadMachine, fuzz
from pyobjrt.testing._campaigns import campaign_for
from pyobjrt.testing._machine import Machine

SECONDS = 1.0


class Subclass(LifetimeMachine):
    """Hypothesis makes the choices of any subclass."""


ROWS: list[tuple[str, type[Machine], int]] = [
    ("`lifetime`", LifetimeMachine, 50_000),
    ("`dispatch`", DispatchMachine, 2000),
    ("`threads`", ThreadMachine, 25),
    ("A subclass of `LifetimeMachine`", Subclass, 10_000),
]


def steps_per_second(machine: type[Machine]) -> float:
    machine.rules_run.clear()
    campaign = campaign_for(machine, SECONDS, fuzz.make_parser().parse_args(["--seed", "0"]))
    start = time.process_time()
    if failure := campaign.run():
        raise failure
    return machine.rules_run.total() / (time.process_time() - start)


def table(runs: int) -> None:
    gc.freeze()  # as the command does
    rows = []
    for name, machine, target in ROWS:
        rate = max(steps_per_second(machine) for _ in range(runs))
        rows.append([name, figure(rate), rate_target(rate, target)])
    print_table("State machines", ["Machine", "Steps a second", "Target"], rows)
