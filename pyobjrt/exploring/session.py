"""Explores one program: searches, shrinks what fails, and words the findings."""

import contextlib
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyobjrt.errors import ObjCError
from pyobjrt.exploring.options import Limits
from pyobjrt.exploring.server import Conflict, Coverage, Run, Server
from pyobjrt.exploring.shrinking import Turn, cut_short, shrink
from pyobjrt.exploring.wording import Wording, coverage_text, schedule_text

MOST_THREADS = 256
FIRST_RUN_SECONDS = 30.0
RACES_IN_FULL = 10  # each one after them gets its variable, a line and its schedule


@dataclass
class Outcome:
    findings: list[str] = field(default_factory=list)
    causes: list[object] = field(default_factory=list)  # one for each finding
    summary: str = ""
    is_exhaustive: bool = False
    first_run: Run = field(default_factory=Run)


class Session:
    def __init__(self, server: Server, wording: Wording, *, is_test: bool) -> None:
        self.server, self.wording, self.is_test = server, wording, is_test
        self.outcome, wording.frameworks = Outcome(), server.frameworks

    def add(self, cause: object, lines: list[str], schedule: Sequence[Turn]) -> None:
        if cause not in self.outcome.causes:
            lines.append(f"Replay it with --schedule {schedule_text(schedule)}")
            self.outcome.causes.append(cause)
            self.outcome.findings.append("\n".join(lines))

    def add_races(self, races: list[tuple[Conflict, list[Turn]]]) -> None:
        for race, schedule in races:
            if race.kind == "race":
                lines = list(self.wording.conflict_lines(race))
                if len(self.outcome.findings) >= RACES_IN_FULL:
                    place = self.wording.place(race.later.stack)
                    lines = [f"{lines[0]}, at {place}" if place else lines[0]]
                self.add(self.wording.cause(race), lines, schedule)

    def add_failure(self, run: Run, *, shrinks: bool) -> None:
        def signature(each: Run) -> object:
            stacks = [turn.stack[:1] for turn in each.turns if turn.how == "signal"]
            return each.ending, each.status, [] if each.ending else stacks

        schedule = run.schedule
        if shrinks:
            shorten = cut_short if run.ending == "timeout" else shrink
            schedule = shorten(
                schedule, lambda it: signature(self.server.replay(it)) == signature(run)
            )
        again = self.server.replay(schedule, tells_turns=True) if shrinks else run
        is_same = signature(again) == signature(run)
        lines = list(self.wording.failure_lines(again if is_same else run))
        if not is_same:
            lines.append("It did not fail so again, so it depends on more than the schedule.")
        self.add((signature(run), lines[0]), lines, schedule)

    def check_limits(self, run: Run, *, is_first: bool) -> None:
        if run.ending == "too many threads":
            raise ObjCError(f"--explore can run at most {MOST_THREADS} threads at once")
        if run.ending == "out of memory":
            raise ObjCError("--explore ran out of memory")
        if run.ending == "timeout" and is_first:
            stack = next((turn.stack for turn in run.turns if turn.how == "signal"), ())
            waits = list(self.wording.wait_lines(run))
            cause = "for ever or for input" if waits else "for input or a network"
            where = "".join(f"\n{line}" for line in [*self.wording.stack_lines(stack), *waits])
            raise ObjCError(
                f"the program is too slow to explore, or waits {cause}: "
                f"its first run did not end{where}"
            )

    def replay(self, schedule: list[Turn]) -> Outcome:
        run = self.outcome.first_run = self.server.replay(schedule, tells_turns=True)
        self.check_limits(run, is_first=False)
        self.add_races([(race, schedule) for race in run.conflicts])
        if run.ending or run.status:
            run.schedule = schedule
            self.add_failure(run, shrinks=False)
        self.outcome.summary = "Ran that one schedule."
        return self.outcome

    def search(self, limits: Limits) -> Outcome:
        runs: list[Run] = []
        shows_progress = sys.stderr.isatty()
        for result in self.server.search(
            limits.seed, limits.schedules, limits.seconds, is_test=self.is_test
        ):
            if isinstance(result, Run):
                if not runs and result.ending == "timeout" and result.conflicts:
                    self.add_races([(race, []) for race in result.conflicts])
                    self.outcome.summary = "The first run took too long, so no other was tried."
                    return self.outcome
                self.check_limits(result, is_first=not runs)
                runs.append(result)
            elif shows_progress:
                shown = f"{result.runs:,} schedules" if result.how == "progress" else ""
                print(f"\r\x1b[K{shown}", end="", file=sys.stderr, flush=True)
        assert isinstance(result, Coverage)
        first = self.outcome.first_run = runs[0]
        # The first run follows the default schedule, so that is the shortest way to name it.
        self.add_races(
            [(race, [] if run is first else run.schedule) for run in runs for race in run.conflicts]
        )
        if result.how == "stopped":
            # A program that failed at first and then did not is shown failing.
            self.add_failure(
                runs[-1] if runs[-1].ending or runs[-1].status else first, shrinks=True
            )
        self.outcome.summary = coverage_text(result)
        self.outcome.is_exhaustive = result.how == "exhausted"
        if result.how != "stopped" and first.status:
            self.outcome.summary += f" Every run exited with status {first.status}."
        return self.outcome


def explore_program(
    command: Sequence[str],
    environment: Mapping[str, str],
    limits: Limits,
    *,
    wording: Wording | None = None,
    folder: Path | None = None,
    is_test: bool = False,
    first_run_seconds: float = FIRST_RUN_SECONDS,
) -> Outcome:
    with contextlib.closing(Server(command, environment, first_run_seconds, folder)) as server:
        session = Session(server, wording or Wording(command[0]), is_test=is_test)
        return (
            session.search(limits) if limits.replayed is None else session.replay(limits.replayed)
        )
