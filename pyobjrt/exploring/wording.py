"""Words what exploring found."""

import linecache
import os
import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import groupby, zip_longest
from pathlib import Path

from pyobjrt.compiling.debug_information import DebugInformation
from pyobjrt.compiling.process import ending
from pyobjrt.compiling.symbolizer import is_scaffolding, open_image, source_name, variable_name
from pyobjrt.compiling.toolchain import Kit
from pyobjrt.exploring.server import Access, Conflict, Coverage, Run, Stack, TurnEnd
from pyobjrt.exploring.shrinking import Turn
from pyobjrt.pictures.words import counted, printable

FRAMES_SHOWN = 4
TURNS_SHOWN = 24
MOST_LANES = 4  # side by side; with more, each turn gets a line
TIMELINE_WIDTH = 112
OUTPUT_LINES = 8


def schedule_text(schedule: Sequence[Turn]) -> str:
    return ",".join(f"{thread}:{steps}" for thread, steps in schedule) or "default"


def coverage_text(coverage: Coverage) -> str:
    runs = counted(coverage.runs, "schedule")
    if coverage.how == "exhausted":
        return f"Searched to exhaustion in {runs}: every order of its synchronization was tried."
    if coverage.how == "stopped":
        return f"Stopped at the first failure, after {runs}."
    if coverage.preemptions < 0:
        return f"Tried a sample of {runs}."
    bound = counted(coverage.preemptions, "preemption")
    return f"Tried {runs}: all with up to {bound}, and a sample of the rest."


def thread_name(thread: int) -> str:
    return f"thread {thread}" if thread else "the main thread"


def queue_name(label: str) -> str:
    """Empty unless the program named it."""
    is_own = label and not label.startswith(("com.apple.root", "com.apple.main"))
    return f'queue "{printable(label)}"' if is_own else ""


def lane_of(turn: TurnEnd) -> str:
    name = f' "{printable(turn.name)}"' if turn.name and turn.thread else ""
    return queue_name(turn.queue) or thread_name(turn.thread) + name


class Wording:
    def __init__(self, program: str) -> None:
        self.program = program
        self.frameworks: dict[int, str] = {}  # as a Server has them
        self.frames = cache(self.read_frames)

    @cached_property
    def image(self) -> DebugInformation:
        return DebugInformation(Path(self.program).read_bytes())

    def locate(self, offset: int) -> tuple[DebugInformation, int]:
        first = max((each for each in self.frameworks if each <= offset), default=0)
        return (first and open_image(self.frameworks[first])) or self.image, offset - first

    def symbol(self, offset: int) -> str:
        return DebugInformation.function(*self.locate(offset))

    def read_frames(self, stack: Stack) -> list[tuple[str, int, str]]:
        """Those in the user's files. Each address is of a return, so the call is just before it."""
        frames = [frame for at in stack for frame in DebugInformation.frames(*self.locate(at - 1))]
        not_users = (str(Kit().package), "/usr/")
        return [
            (path, line, function)
            for path, line, function in frames
            if line and not path.startswith(not_users) and not is_scaffolding(path, function)
        ]

    def place(self, stack: Stack) -> str:
        path, line, _ = next(iter(self.frames(stack)), ("", 0, ""))
        return f"{os.path.basename(path)}:{line}" if line else ""

    def stack_lines(self, stack: Stack) -> Iterator[str]:
        for (path, line, function), _ in groupby(self.frames(stack)[:FRAMES_SHOWN]):
            shown = path if os.path.relpath(path).startswith("..") else os.path.relpath(path)
            source = linecache.getline(path, line).strip()
            place = " in ".join(filter(None, [f"{shown}:{line}", source_name(function)]))
            yield "    " + ": ".join(filter(None, [place, source]))

    def block_variables(self, access: Access) -> set[str]:
        """Those that its line uses, other than as pointers."""
        path, line, _ = next(iter(self.frames(access.stack)), ("", 0, ""))
        source = "".join(linecache.getlines(path)[:line])
        declared = re.findall(r"\b__block\b[^;=]*?(\w+)\s*[;=\[]", source)
        used = re.findall(r"(?<![*>.])\b\w+\b(?!\s*(?:->|\[))", linecache.getline(path, line))
        return set(declared) & set(used)

    def variable(self, conflict: Conflict) -> str:
        if conflict.place_kind == "contents":
            return f"an {conflict.place}"
        if conflict.place_kind == "global":
            return variable_name(self.symbol(int(conflict.place))) or "a static variable"
        if conflict.place_kind == "local":
            names = self.block_variables(conflict.earlier) & self.block_variables(conflict.later)
            return f"the __block variable {names.pop()}" if len(names) == 1 else "a local variable"
        return conflict.place if conflict.place_kind == "ivar" else "heap memory"

    def cause(self, conflict: Conflict) -> object:
        """Equal for the races that have one cause."""
        if conflict.place_kind == "global":
            return self.symbol(int(conflict.place))
        if conflict.place_kind == "ivar":
            return conflict.place
        writes = [each for each in (conflict.earlier, conflict.later) if each.verb != "reads"]
        return min(self.place(each.stack) for each in writes)

    def conflict_lines(self, conflict: Conflict) -> Iterator[str]:
        is_race = conflict.kind == "race"
        yield f"Data race on {self.variable(conflict)}" if is_race else "Use after free"
        for access, joint in ((conflict.earlier, ""), (conflict.later, "and, in no set order, ")):
            joint = joint if is_race else joint and "and then "
            verb = "changes" if (access.verb, conflict.place_kind) == ("writes", "contents") else ""
            deed = f"  {joint}{thread_name(access.thread)} {verb or access.verb} it"
            yield " on ".join(filter(None, [deed, queue_name(access.queue)]))
            yield from [*self.stack_lines(access.stack)] or ["    outside your code"]

    def deed(self, turn: TurnEnd, lanes: dict[int, str]) -> str:
        text = {
            "stops": f"stops before {turn.what}",
            "finishes": "finishes",
            "signal": "fails",
        }.get(turn.how, "sleeps" if turn.what == "sleep" else f"waits in {turn.what}")
        if turn.what == "user's lock":
            text = "waits for a lock"
        if turn.awaited_queue and turn.what == "an operation queue":
            text = f'waits for the operations of queue "{printable(turn.awaited_queue)}"'
        elif turn.awaited_queue:
            text += f' for queue "{printable(turn.awaited_queue)}"'
        if turn.holder >= 0:
            holder = lanes.get(turn.holder, thread_name(turn.holder))
            text += f" for {holder}" if turn.what == "pthread_join" else f", held by {holder}"
        return f"{text} at {self.place(turn.stack)}" if self.place(turn.stack) else text

    def timeline(self, run: Run) -> Iterator[str]:
        lanes: dict[int, str] = {}
        rows: list[tuple[str, str]] = []
        for turn in run.turns:
            lanes[turn.thread] = lane_of(turn)
            # A thread of Foundation's own, or one between two pieces of work, has no user's frame.
            if turn.stack or turn.thread == 0 or turn.how == "finishes":
                rows.append((lanes[turn.thread], self.deed(turn, lanes)))
        rows = [row for row, _ in groupby(rows)]
        if len(rows) > TURNS_SHOWN:
            yield f"  ({counted(len(rows) - TURNS_SHOWN, 'earlier turn')} left out)"
            rows = rows[-TURNS_SHOWN:]
        names = list(dict.fromkeys(lane for lane, _ in rows))
        if len(names) > MOST_LANES:
            yield from (f"  {lane} {deed}" for lane, deed in rows)
            return
        width = min(TIMELINE_WIDTH // max(len(names), 1), 56) - 3
        width = max([width, *(len(word) for _, deed in rows for word in deed.split())])
        for cells in [names, *([deed * (lane == name) for name in names] for lane, deed in rows)]:
            for parts in zip_longest(*(textwrap.wrap(cell, width) for cell in cells), fillvalue=""):
                yield ("  " + " │ ".join(part.ljust(width) for part in parts)).rstrip()

    def deadlock_lines(self, run: Run) -> Iterator[str]:
        yield "Deadlock"
        yield from self.wait_lines(run, ("waits", "stops"))
        if run.main_backlog:
            blocks = counted(run.main_backlog, "block")
            yield f"  {blocks} on the main queue cannot run while the main thread waits"

    def wait_lines(self, run: Run, last_deeds: Sequence[str] = ("waits",)) -> Iterator[str]:
        last = {turn.thread: turn for turn in run.turns}
        lanes = {thread: lane_of(turn) for thread, turn in last.items()}
        for thread, turn in sorted(last.items()):
            if turn.how in last_deeds and (turn.stack or thread in run.holders):
                wait = turn._replace(how="waits", stack=(), holder=run.holders.get(thread, -1))
                yield f"  {lanes[thread]} {self.deed(wait, lanes)}"
                yield from self.stack_lines(turn.stack)

    def failure_lines(self, run: Run) -> Iterator[str]:
        last = run.turns[-1] if run.turns and run.turns[-1].how == "signal" else None
        if run.ending == "deadlock":
            yield from self.deadlock_lines(run)
        elif run.ending == "use after free":
            yield from self.conflict_lines(run.conflicts[-1])
        else:
            how = "did not end in time" if run.ending else ending(run.status)
            yield f"The program {how}" + (f", on {lane_of(last)}" if last else "")
            yield from self.stack_lines(last.stack if last else ())
            if run.ending == "timeout":
                yield from self.wait_lines(run)
        if printed := run.output.splitlines()[-OUTPUT_LINES:]:
            yield "Its last output:"
            yield from (f"  {line}" for line in printed)
        yield "The turns that led there:"
        yield from self.timeline(run)
