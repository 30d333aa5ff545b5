"""The pytest plugin that `pyobjrt test` loads: a node for each file, suite and test."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

import pytest

from pyobjrt.exploring import options
from pyobjrt.projects import code, files, report
from pyobjrt.projects.products import Bundle
from pyobjrt.xctest.exploring import Explorer
from pyobjrt.xctest.process import LEAVE_CLASSES, Issue, Outcome, Process, Test
from pyobjrt.xctest.wording import describe

DEFAULT_TIME_LIMIT = 60


class Program:
    """One bundle's program, which is started again after each crash."""

    def __init__(self, bundle: Bundle, config: pytest.Config, environment: dict[str, str]) -> None:
        self.bundle, self.config, self.environment = bundle, config, environment
        self.time_limit: float = config.getoption("time_limit")
        self.process: Process | None = None
        self.numbers: dict[tuple[Test, int], int] = {}

    def close(self) -> None:
        if self.process:
            self.process.close()

    def judge(self, outcome: Outcome) -> None:
        if outcome.issues:
            text = describe(outcome.issues, self.bundle.executable, self.config.rootpath)
            pytest.fail(text, pytrace=False)

    def started(self) -> Process:
        if not (self.process and self.process.is_alive):
            self.close()
            captures = self.config.getoption("capture") != "no"
            self.process = Process(
                self.bundle.executable, self.config.rootpath, self.environment, captures=captures
            )
            outcome = self.process.listen(
                self.time_limit and max(self.time_limit, DEFAULT_TIME_LIMIT)
            )
            # Tests that are made at run time may share a name, and may come in another order.
            seen: Counter[Test] = Counter()
            self.numbers = {}
            for number, test in enumerate(self.process.tests):
                seen[test] += 1
                self.numbers[test, seen[test]] = number
            self.judge(outcome)
        return self.process

    @cached_property
    def tests(self) -> list[tuple[Test, int]]:
        self.started()
        return list(self.numbers)

    def source_of(self, test: Test) -> str:
        return self.bundle.class_sources.get(test.class_name, self.bundle.sources[0])

    def run(self, test: tuple[Test, int]) -> Outcome:
        process = self.started()
        if test not in self.numbers:
            return Outcome([Issue("the test program did not make this test when it started again")])
        return process.command(self.numbers[test], self.time_limit)

    def leave_classes(self) -> None:
        if self.process and self.process.is_alive:
            self.judge(self.process.command(LEAVE_CLASSES, self.time_limit))

    def finish(self) -> None:
        if self.process and self.process.is_alive:
            self.judge(self.process.finish(self.time_limit))


class Case(pytest.Item):
    def __init__(self, *, line: int, test: tuple[Test, int] | None = None, **node: Any) -> None:
        super().__init__(**node)
        self.line, self.test = line, test

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, f"-[{self.parent and self.parent.name} {self.name}]"

    @staticmethod
    def explore(explorer: Explorer, executable: str, test: Test) -> None:
        if findings := explorer.findings(executable, test):
            pytest.fail("\n\n".join(findings), pytrace=False)

    def runtest(self) -> None:
        assert isinstance(self.parent, Suite)
        program = self.parent.program
        if not self.test:
            reason = f"its file does not compile: {program.bundle.broken[str(self.path)]}"
            pytest.fail(report.shortened(reason, self.config.rootpath), pytrace=False)
        explorer, executable = self.config.stash[EXPLORER], program.bundle.executable
        if explorer and explorer.deadlocks_at_once(executable, self.test[0]):
            self.explore(explorer, executable, self.test[0])
        outcome = program.run(self.test)
        program.judge(outcome)
        if explorer and not outcome.skip:
            self.explore(explorer, executable, self.test[0])
        if outcome.skip:
            self.line = outcome.skip.line if outcome.skip.file == str(self.path) else self.line
            raise pytest.skip.Exception(outcome.skip.description, _use_item_location=True)
        if outcome.expected_failure is not None:
            pytest.xfail(outcome.expected_failure)


class Suite(pytest.Collector):
    def __init__(self, *, program: Program, cases: list[dict[str, Any]], **node: Any) -> None:
        super().__init__(**node)
        self.program, self.cases = program, cases

    def collect(self) -> Iterator[Case]:
        for case in self.cases:
            yield Case.from_parent(self, **case)

    def setup(self) -> None:
        self.session.addfinalizer(self.program.finish)

    def teardown(self) -> None:
        self.program.leave_classes()


class SourceFile(pytest.File):
    def collect(self) -> Iterator[Suite]:
        written = code.written_tests(files.read_text(self.path))
        lines = {(body.owner, body.name): body.lines[0] for body in written}
        for program in self.config.stash[PROGRAMS]:
            if str(self.path) in program.bundle.broken:
                for owner, bodies in groupby(written, lambda body: body.owner):
                    cases = [{"name": body.name, "line": body.lines[0]} for body in bodies]
                    yield Suite.from_parent(self, name=owner, program=program, cases=cases)
            if str(self.path) not in program.bundle.sources:
                continue
            own = [each for each in program.tests if program.source_of(each[0]) == str(self.path)]
            for suite, tests in groupby(own, lambda each: each[0].suite):
                cases = [
                    {
                        "name": short_name(test) + (f"[{count}]" if count > 1 else ""),
                        "line": lines.get((test.class_name, test.selector), 1),
                        "test": (test, count),
                    }
                    for test, count in tests
                ]
                yield Suite.from_parent(self, name=suite, program=program, cases=cases)


def short_name(test: Test) -> str:
    return re.sub(r"^-\[\S+ (.*)\]$", r"\1", test.name, flags=re.S) or test.selector


PROGRAMS = pytest.StashKey[list[Program]]()
EXPLORER = pytest.StashKey[Explorer | None]()
NOTES = pytest.StashKey[dict[str, list[str]]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--xctest-plan", help="what `pyobjrt test` has built")
    parser.addoption("--time-limit", type=float, default=DEFAULT_TIME_LIMIT, metavar="SECONDS")
    options.add_options(parser.addoption, options.FOR_EACH_TEST)


def pytest_configure(config: pytest.Config) -> None:
    plan = json.loads(Path(config.getoption("xctest_plan")).read_text())
    programs = [Program(Bundle(**each), config, plan["environment"]) for each in plan["bundles"]]
    config.stash[PROGRAMS] = programs
    limits = options.limits_in(config.option, options.FOR_EACH_TEST)
    config.stash[EXPLORER] = limits and Explorer(limits, config.rootpath)
    config.stash[NOTES] = {"not built": plan["omissions"], "build errors": plan["errors"]}
    for program in programs:
        config.add_cleanup(program.close)


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    """A test that is named on the command line is looked for in the project's folder too."""
    config = session.config
    sources = [path for program in config.stash[PROGRAMS] for path in program.bundle.sources]
    named = config.option.file_or_dir
    config.args = [
        each if Path(each.partition("::")[0]).exists() else str(config.rootpath / each)
        for each in named or dict.fromkeys(sources)
    ]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> SourceFile | None:
    is_source = any(str(file_path) in each.bundle.sources for each in parent.config.stash[PROGRAMS])
    return SourceFile.from_parent(parent, path=file_path) if is_source else None


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    explorer = config.stash[EXPLORER]
    notes = config.stash[NOTES] | {"schedules": explorer.summary() if explorer else []}
    for title, lines in notes.items():
        if lines:
            terminalreporter.section(title)
            terminalreporter.line("\n".join(lines))
