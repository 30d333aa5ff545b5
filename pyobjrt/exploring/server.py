"""A program that was built for exploring, and is waiting for commands.

csrc/explorer/explorer.h gives the commands. A stack is a list of offsets in the program.
"""

import contextlib
import ctypes
import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pyobjrt.compiling.arguments import WATCH_ACCESSES
from pyobjrt.compiling.channel import Channel
from pyobjrt.compiling.process import ending
from pyobjrt.compiling.toolchain import Kit
from pyobjrt.errors import ObjCError
from pyobjrt.exploring.shrinking import Turn

ADDR_NO_RANDOMIZE = 0x40000
# Addresses and tagged pointers decide the order of a set, so they must be the same in a replay.
SWITCHES = {"OBJC_DISABLE_ALLOC_CACHE": "YES", "OBJC_DISABLE_TAG_OBFUSCATION": "YES"}

Stack = tuple[int, ...]


def build_flags() -> list[str]:
    return ["-g", *WATCH_ACCESSES, str(Kit().lib / "libobjcrt-explorer.so")]


def stack_of(text: str) -> Stack:
    return tuple(offset for offset in map(int, text.split()) if offset)


class Access(NamedTuple):
    thread: int
    verb: str  # reads, writes or frees
    queue: str
    stack: Stack


class Conflict(NamedTuple):
    """A data race, or a use of memory that was freed."""

    kind: str
    place_kind: str  # ivar, global, local, contents or memory
    place: str
    earlier: Access
    later: Access


class TurnEnd(NamedTuple):
    thread: int
    queue: str
    how: str  # stops, waits, idles, finishes or signal
    what: str = ""
    awaited_queue: str = ""
    holder: int = -1
    stack: Stack = ()
    name: str = ""  # of its NSThread


class Note(NamedTuple):
    """What the program itself tells, if it is the fuzzer."""

    kind: str
    first: int
    second: int
    text: str


@dataclass
class Run:
    ending: str = ""  # if the explorer ended it: deadlock, use after free, timeout, or a limit
    status: int = 0
    schedule: list[Turn] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    turns: list[TurnEnd] = field(default_factory=list)
    holders: dict[int, int] = field(default_factory=dict)  # whom each thread waits for, at last
    main_backlog: int = 0  # blocks on the main queue, if its thread is blocked at last
    notes: list[Note] = field(default_factory=list)
    output: str = ""


class Coverage(NamedTuple):
    how: str  # exhausted, sampled, stopped or progress
    runs: int
    preemptions: int


def same_addresses() -> None:
    ctypes.CDLL(None).personality(ADDR_NO_RANDOMIZE)


class Server(contextlib.ExitStack):
    max_output = 4000  # bytes kept of what a run prints, from its end

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        first_run_seconds: float,
        folder: Path | None = None,
    ) -> None:
        super().__init__()
        self.output = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self.channel = self.enter_context(contextlib.closing(Channel()))
        theirs = self.channel.theirs
        self.frameworks: dict[int, str] = {}  # the path of each, by its first offset
        setting = {"PYOBJRT_EXPLORE": f"{theirs.fileno()} {first_run_seconds}"}
        with theirs:
            self.child = subprocess.Popen(
                command,
                cwd=folder,
                env={**environment, **SWITCHES, **setting},
                stdin=subprocess.DEVNULL,
                stdout=self.output,
                stderr=self.output,
                pass_fds=[theirs.fileno()],
                preexec_fn=same_addresses,
            )
        self.callback(self.child.wait)
        self.callback(self.child.kill)

    def printed(self) -> str:
        size = os.fstat(self.output.fileno()).st_size
        data = os.pread(self.output.fileno(), self.max_output, max(0, size - self.max_output))
        return data.decode(errors="replace")

    def results(self, command: str) -> Iterator[Run | Coverage]:
        self.channel.send(command.encode() + b"\n")
        run = Run()
        name = ""
        while True:
            match self.channel.event():
                case None:
                    status = f"{ending(self.child.wait())} before it was explored"
                    raise ObjCError(f"the program {status}\n{self.printed()}")
                case ["race" | "freed" as kind, place_kind, place, *fields, stack]:
                    earlier = Access(int(fields[0]), fields[1], fields[2], stack_of(fields[3]))
                    later = Access(int(fields[4]), fields[5], fields[6], stack_of(stack))
                    run.conflicts.append(Conflict(kind, place_kind, place, earlier, later))
                case ["turn", thread, queue, how, what, awaited, holder, stack]:
                    details = (what, awaited, int(holder), stack_of(stack), name)
                    run.turns.append(TurnEnd(int(thread), queue, how, *details))
                    name = ""
                case ["named", name]:  # of the thread in the next event
                    pass
                case ["framework", first, path]:
                    self.frameworks[int(first)] = path
                case ["backlog", count]:
                    run.main_backlog = int(count)
                case ["awaits", thread, holder]:
                    run.holders[int(thread)] = int(holder)
                case ["signal", thread, queue, stack]:
                    turn = TurnEnd(int(thread), queue, "signal", stack=stack_of(stack), name=name)
                    run.turns.append(turn)
                    name = ""
                case ["note", kind, first, second, *text]:
                    run.notes.append(Note(kind, int(first), int(second), "".join(text)))
                case ["ran", how, status, *turns]:
                    run.ending, run.status, run.output = how, int(status), self.printed()
                    run.schedule = [tuple(map(int, turn.split(":"))) for turn in turns]
                    yield run
                    run = Run()
                case [how, runs, preemptions]:
                    yield Coverage(how, int(runs), int(preemptions))

    def search(
        self, seed: int, runs: int, seconds: float, *, is_test: bool
    ) -> Iterator[Run | Coverage]:
        """The first run, each that is of note, progress, and at last what was covered."""
        for result in self.results(f"{'test' if is_test else 'search'} {seed} {runs} {seconds}"):
            yield result
            if isinstance(result, Coverage) and result.how != "progress":
                return

    def replay(self, schedule: Sequence[Turn], *, tells_turns: bool = False) -> Run:
        turns = " ".join(f"{thread} {steps}" for thread, steps in schedule)
        run = next(self.results(f"replay {tells_turns:d} {len(schedule)} 0 {turns}"))
        assert isinstance(run, Run)
        return run
