"""How many schedules a second the explorers try."""

import os
import resource
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pyobjrt as rt
from bench.native import Options
from bench.report import figure, print_table, rate_target
from pyobjrt import testing
from pyobjrt.compiling import build
from pyobjrt.exploring.options import Limits
from pyobjrt.exploring.server import build_flags
from pyobjrt.exploring.session import explore_program

SOURCE = Path(__file__).with_name("schedules.m")
SCHEDULES = 5000  # as explore() has by default
PROCESSES = 1000


def cpu_seconds() -> float:
    uses = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(use.ru_utime + use.ru_stime for use in uses)


def deposit(account: Any) -> None:
    for _ in range(12):
        account.balance += 1


def table(options: Options) -> None:
    image = rt.compile(SOURCE.read_text())
    program, forks = options.scratch / "schedules", options.scratch / "forks"
    build([SOURCE], program, flags=build_flags())
    subprocess.run(["cc", "-O2", "-pthread", SOURCE.with_name("forks.c"), "-o", forks], check=True)

    def threads(body: Callable[..., object]) -> int:
        return testing.explore(body, body, setup=image.Account, max_examples=SCHEDULES, seed=0).runs

    def whole_program() -> int:
        outcome = explore_program([str(program)], os.environ, Limits(PROCESSES, 60))
        assert outcome.summary.startswith(f"Tried {PROCESSES:,}"), outcome
        return PROCESSES

    def bare(thread_count: int) -> int:
        subprocess.run([forks, str(PROCESSES), str(thread_count)], check=True)
        return PROCESSES

    def row(name: str, work: Callable[[], int], target: int = 0) -> list[str]:
        best = 0.0
        for _ in range(options.runs):
            start = cpu_seconds()
            best = max(best, work() / (cpu_seconds() - start))
        return [name, figure(best), rate_target(best, target) if target else ""]

    rows = [
        row("`explore()`, compiled threads", partial(threads, image.library.deposit), 10_000),
        row("`explore()`, Python threads", partial(threads, deposit), 4000),
        row("`--explore`, a whole program", whole_program, 1000),
        row("A bare fork, two threads and a wait", partial(bare, 2)),
        row("A bare fork and a wait", partial(bare, 0)),
    ]
    print_table("Schedules", ("", "Each CPU second", "Target"), rows)
