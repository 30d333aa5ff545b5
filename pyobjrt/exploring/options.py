"""The command line's options for exploring. Importing this must stay cheap."""

import argparse
import re
from collections.abc import Callable
from typing import NamedTuple

from pyobjrt.exploring.shrinking import Turn


class Limits(NamedTuple):
    schedules: int
    seconds: float
    seed: int = 0
    replayed: list[Turn] | None = None


OPTIONS = ("--explore", "--schedule", "--schedules", "--explore-time", "--explore-seed")
FOR_PROGRAM = Limits(10_000, 60.0)
FOR_EACH_TEST = Limits(200, 5.0)


def schedule(text: str) -> list[Turn]:
    if not re.fullmatch(r"default|\d{1,3}:[1-9]\d{0,8}(,\d{1,3}:[1-9]\d{0,8}){0,65535}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a schedule such as 0:12,1:3")
    return [(int(thread), int(steps)) for thread, steps in re.findall(r"(\d+):(\d+)", text)]


def count(text: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,8}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 to 999999999")
    return int(text)


def add_options(add: Callable[..., object], defaults: Limits) -> None:
    """`add` is argparse's add_argument, or pytest's addoption."""
    add("--explore", action="store_true", help="look for races and deadlocks, under many schedules")
    add("--schedule", type=schedule, metavar="TURNS", help="replay what --explore found")
    most = "explore for at most this many"
    add("--schedules", type=count, metavar="N", help=f"{most} schedules ({defaults.schedules})")
    add("--explore-time", type=count, metavar="N", help=f"{most} seconds ({defaults.seconds:g})")
    add("--explore-seed", type=count, metavar="N", help="explore another sample of the schedules")


def limits_in(options: argparse.Namespace, defaults: Limits) -> Limits | None:
    """None if no option asks for exploring."""
    given = (options.schedules, options.explore_time, options.explore_seed)
    if not (options.explore or any(given) or options.schedule is not None):
        return None
    schedules, seconds, seed = given
    return Limits(
        schedules or defaults.schedules, seconds or defaults.seconds, seed or 0, options.schedule
    )
