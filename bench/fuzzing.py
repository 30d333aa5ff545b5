"""How fast `pyobjrt fuzz` calls, and how surely it finds the bugs of planted/.

    python -m bench.fuzzing [--seeds 20] [--twin-seconds 60] [NAME...]

That takes half an hour on one core, so `python -m bench` prints only the rates.
"""

import argparse
import contextlib
import io
import re
import statistics
from pathlib import Path

from bench.native import Options
from bench.report import print_table, rate_target
from pyobjrt.compiling.process import scratch_folder
from pyobjrt.fuzzing.campaign import Campaign, Settings
from pyobjrt.fuzzing.catalog import Catalog
from pyobjrt.fuzzing.public_api import PublicAPI
from pyobjrt.fuzzing.subject import of_files

PLANTED = Path(__file__).with_name("planted")
SECONDS_TO_FIND = 10
RATE_TARGET, RATE_TARGET_WITH_THREADS = 200_000, 1000
# A timer's cycle is also a leak, and what is released too often is also dead.
KINDS = {
    "cycle": ("retain cycle", "leak"),
    "dead-object": ("dead object", "over-release"),
    "over-release": ("dead object", "over-release"),
    "race": ("data race",),
}


class Planted:
    def __init__(self, name: str, *, has_bug: bool) -> None:
        path = PLANTED / f"{name}.m"
        facts = dict(re.findall(r"^// (options|finds): (.*)", path.read_text(), re.MULTILINE))
        options = facts.get("options", "").split()
        self.kinds = KINDS.get(facts["finds"], (facts["finds"],))
        self.uses_threads = "--threads" in options
        self.subject = of_files(
            [str(path), f"-DPLANTED={has_bug:d}"], arc="--no-arc" not in options
        )
        self.catalog = Catalog(PublicAPI(self.subject.interfaces, self.subject.is_public_file))

    def fuzz(self, seconds: float, seed: int) -> Campaign:
        settings = Settings(seconds, 1, seed, self.uses_threads, stops_at_first=True)
        with (
            scratch_folder() as folder,
            Campaign(self.subject, self.catalog, settings, folder) as campaign,
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(io.StringIO()),
        ):
            campaign.run()
        return campaign


def rates(options: Options) -> None:
    def row(name: str, what: str, target: int) -> list[str]:
        twin = Planted(name, has_bug=False)
        campaigns = (twin.fuzz(1, seed) for seed in range(options.runs))
        best = max((each.calls_made / each.seconds_taken for each in campaigns), default=0)
        return [what, f"{round(best, -2):,.0f}", rate_target(best, target)]

    rows = [
        row("outline_item", "A tree of items", RATE_TARGET),
        row("ini_parser", "A parser of text", RATE_TARGET),
        row("settings_store", "A store behind a serial queue", RATE_TARGET),
        row("checksum_batch", "Work on global queues", RATE_TARGET_WITH_THREADS),
        row("two_level_cache", "A cache with locks, under `--threads`", RATE_TARGET_WITH_THREADS),
    ]
    print_table("Fuzzing", ["Class", "Calls a second", "Target"], rows)


def planted_row(name: str, seeds: int, twin_seconds: float) -> list[str]:
    bug = Planted(name, has_bug=True)
    firsts = [bug.fuzz(SECONDS_TO_FIND, seed).triage.findings for seed in range(seeds)]
    times = [first[0].seconds for first in firsts if first and first[0].kind in bug.kinds]
    twin = Planted(name, has_bug=False).fuzz(twin_seconds, 0)
    return [
        *(name, f"{len(times)} of {seeds}"),
        *(f"{summarize(times):.2f}" if times else "" for summarize in (statistics.median, max)),
        *(str(len(twin.triage.findings)), f"{twin.calls_made:,}"),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m bench.fuzzing")
    parser.add_argument("names", nargs="*", default=sorted(p.stem for p in PLANTED.glob("*.m")))
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--twin-seconds", type=float, default=60)
    given = parser.parse_args()
    header = ["Bug", "Found", "Median s", "Longest s", "Twin's findings", "Twin's calls"]
    rows = (planted_row(name, given.seeds, given.twin_seconds) for name in given.names)
    print_table("Planted bugs", header, rows)
