"""A running test program. csrc/xctest/reporter.h describes what it says."""

import contextlib
import os
import re
import signal
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pyobjrt.compiling.channel import Channel
from pyobjrt.compiling.process import ending
from pyobjrt.xctest.stacks import Address

LEAVE_CLASSES = -1
STACK_PATIENCE = 2.0  # seconds, for each thread of a program that hangs
MAX_THREADS_SHOWN = 32
MAX_OUTPUT = 1_000_000  # bytes kept of what one test prints, from its end
# Each finding is to fail the test that it happened in. Tests keep their objects to the end.
SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "detect_leaks=0",
    "TSAN_OPTIONS": "halt_on_error=1",
    "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
}


class Test(NamedTuple):
    suite: str
    class_name: str
    name: str
    selector: str


@dataclass
class Issue:
    description: str
    file: str = ""
    line: int = 0
    stacks: list[list[Address]] = field(default_factory=list)
    is_fatal: bool = False  # a crash or a hang


@dataclass
class Outcome:
    issues: list[Issue] = field(default_factory=list)
    skip: Issue | None = None
    expected_failure: str | None = None

    def die(self, description: str, stacks: list[list[Address]]) -> None:
        self.issues.append(Issue(description, stacks=stacks, is_fatal=True))


def addresses(fields: list[str]) -> list[Address]:
    return [
        Address(path, int(offset)) for path, offset in zip(fields[::2], fields[1::2], strict=False)
    ]


def scratch_home(folder: str) -> dict[str, str]:
    """Tests write to Documents and to the user's defaults without a thought."""
    for name in ("Documents", ".cache", "tmp"):
        os.mkdir(os.path.join(folder, name))
    others = dict.fromkeys(("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), "")
    return others | {"HOME": folder, "TMPDIR": os.path.join(folder, "tmp")}


class Process:
    """Once it has crashed or hung it is no longer `is_alive`, and a new one must take its place."""

    def __init__(
        self, executable: str, folder: Path, environment: Mapping[str, str], *, captures: bool
    ) -> None:
        self.resources = contextlib.ExitStack()
        self.tests: list[Test] = []
        self.time_limit = 0.0
        self.output = self.resources.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
        home = self.resources.enter_context(tempfile.TemporaryDirectory(prefix="pyobjrt-"))
        self.channel = self.resources.enter_context(contextlib.closing(Channel()))
        theirs = self.channel.theirs
        variables = os.environ | scratch_home(home) | dict(environment)
        variables |= {k: f"{v}:{os.environ.get(k, '')}" for k, v in SANITIZER_OPTIONS.items()}
        variables["PYOBJRT_XCTEST_CHANNEL"] = str(theirs.fileno())
        with theirs:
            self.child = subprocess.Popen(
                [executable],
                cwd=folder,
                env={
                    name: value for name, value in variables.items() if value or name[:4] != "XDG_"
                },
                stdin=subprocess.DEVNULL,
                stdout=self.output if captures else None,
                stderr=self.output if captures else None,
                pass_fds=[theirs.fileno()],
            )

    @property
    def is_alive(self) -> bool:
        return self.child.returncode is None

    def thread_stacks(self) -> Iterator[list[Address]]:
        threads = sorted(map(int, os.listdir(f"/proc/{self.child.pid}/task")))
        threads.sort(key=lambda thread: thread != self.child.pid)
        for thread in threads[:MAX_THREADS_SHOWN]:
            with contextlib.suppress(TimeoutError, ProcessLookupError):
                os.kill(thread, signal.SIGQUIT)  # given a thread's id, Linux prefers that thread
                deadline = time.monotonic() + STACK_PATIENCE
                while event := self.channel.event(deadline):
                    if event[0] == "stack":
                        yield addresses(event[2:])
                        break

    def gather(self, outcome: Outcome, *, may_exit: bool) -> None:
        start = time.monotonic()
        while (event := self.channel.event(self.time_limit and start + self.time_limit)) != [
            "ready"
        ]:
            if self.time_limit and time.monotonic() > start + self.time_limit + STACK_PATIENCE:
                raise TimeoutError  # a loop that fails for ever never falls silent
            match event:
                case ["test", *fields]:
                    self.tests.append(Test(*fields))
                case ["error", description, file, line, *frames]:
                    outcome.issues.append(Issue(description, file, int(line), [addresses(frames)]))
                case ["skip", description, file, line, *_]:
                    outcome.skip = Issue(description, file, int(line))
                case ["expected", reason]:
                    outcome.expected_failure = reason
                case ["allow", seconds]:
                    self.time_limit = self.time_limit and float(seconds)
                case ["stack", number, *frames] if int(number) != signal.SIGQUIT:
                    description = f"crashed: the test program {ending(-int(number))}"
                    outcome.die(description, [addresses(frames)])
                    self.kill()
                    return
                case None:
                    status = self.child.wait(self.time_limit or None)
                    if status or not may_exit:
                        findings = re.findall(r"(?m)^SUMMARY(: \w+Sanitizer.*)", self.printed())
                        outcome.die(f"the test program {ending(status)}{''.join(findings)}", [])
                    return

    def listen(self, time_limit: float, *, may_exit: bool = False) -> Outcome:
        """Gathers events until the program is ready for a command, or has ended."""
        outcome, self.time_limit = Outcome(), time_limit
        try:
            self.gather(outcome, may_exit=may_exit)
        except (TimeoutError, subprocess.TimeoutExpired):
            description = f"hung: still running after {self.time_limit:g} seconds"
            outcome.die(f"{description} (see --time-limit)", list(self.thread_stacks()))
            self.kill()
        except BaseException:  # such as Ctrl-C, after which it would not hear a command
            self.kill()
            raise
        finally:
            sys.stdout.write(self.printed())  # which pytest captures
            self.output.seek(0)  # for the program too
            self.output.truncate()
        return outcome

    def printed(self) -> str:
        self.output.seek(max(0, self.output.seek(0, os.SEEK_END) - MAX_OUTPUT))
        return self.output.read().decode(errors="replace")

    def command(self, number: int, time_limit: float) -> Outcome:
        self.channel.send(struct.pack("i", number))
        return self.listen(time_limit)

    def finish(self, time_limit: float) -> Outcome:
        """Lets the suites end, and the observers hear of it."""
        self.channel.end_commands()
        return self.listen(time_limit, may_exit=True)

    def kill(self) -> None:
        self.child.kill()
        self.child.wait()

    def close(self) -> None:
        self.kill()
        self.resources.close()
