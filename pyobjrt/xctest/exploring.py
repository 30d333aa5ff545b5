"""`pyobjrt test --explore`: runs a test by itself, under many schedules."""

import os
import re
import tempfile
from pathlib import Path

from pyobjrt.errors import ObjCError
from pyobjrt.exploring.options import Limits
from pyobjrt.exploring.session import Outcome, explore_program
from pyobjrt.exploring.wording import Wording
from pyobjrt.pictures.words import counted
from pyobjrt.xctest.process import Test, scratch_home

FIRST_RUN_SECONDS = 5.0


class Explorer:
    def __init__(self, limits: Limits, folder: Path) -> None:
        self.limits, self.folder = limits, folder
        self.wordings: dict[str, Wording] = {}
        self.first_seen_in: dict[object, str] = {}
        self.left_out: list[str] = []
        self.exhausted = self.explored = 0

    def explore(self, executable: str, test: Test, limits: Limits) -> Outcome:
        if not (name := re.fullmatch(r"-\[(\S+) (.*)\]", test.name, re.DOTALL)):
            raise ObjCError("it cannot be run by itself")
        with tempfile.TemporaryDirectory(prefix="pyobjrt-") as home:
            return explore_program(
                [executable, f"{name[1]}/{name[2]}"],
                os.environ | scratch_home(home),
                limits,
                wording=self.wordings.setdefault(executable, Wording(executable)),
                folder=self.folder,
                is_test=True,
                first_run_seconds=FIRST_RUN_SECONDS,
            )

    def deadlocks_at_once(self, executable: str, test: Test) -> bool:
        """Its plain run would then most likely only wait out the time limit."""
        try:
            first = self.explore(executable, test, self.limits._replace(schedules=1)).first_run
        except ObjCError:
            return False
        return first.ending == "deadlock"

    def findings(self, executable: str, test: Test) -> list[str]:
        try:
            outcome = self.explore(executable, test, self.limits)
        except ObjCError as error:
            self.left_out.append(f"not explored: {test.name}: {str(error).splitlines()[0]}")
            return []
        self.explored += 1
        self.exhausted += outcome.is_exhaustive
        findings = []
        for cause, finding in zip(outcome.causes, outcome.findings, strict=True):
            is_race = finding.startswith("Data race")
            first = self.first_seen_in.setdefault(cause, test.name) if is_race else test.name
            findings.append(
                finding if first == test.name else f"{finding.splitlines()[0]}, as in {first}"
            )
        return findings

    def summary(self) -> list[str]:
        done = f"explored {counted(self.explored, 'test')}, {self.exhausted} of them to exhaustion"
        return [done, *self.left_out] if self.explored or self.left_out else []
