"""A server of fuzzing processes, each of which searches for a while or replays one program."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pyobjrt.exploring.server import Note, Run, Server
from pyobjrt.fuzzing.shared_memory import (
    DESK,
    ROOM_FOR_RACES,
    Program,
    Status,
    in_new_file,
    read_program,
    write_program,
)

# The process limits its own processor time. This is for one that waits for something real.
MOST_SECONDS = 20.0
WATCHED_SECONDS = 0.5  # after a program has started a thread
# The runtime writes places as marks if it has a symbolizer, and they are resolved here.
SWITCHES = {"OBJC_SYMBOLIZER": "cat >&2", "NSZombieEnabled": "YES"}


class Manner(NamedTuple):
    """Of a replay. The fields are the desk's."""

    seeks_leaks: bool = True
    order: int = 0
    repeats: int = 0
    narrates: bool = False


@dataclass
class Outcome:
    """The notes of any replay, with their numbers; reproducer.py lists those that narrate.

    exception            its call, and whether threads had begun
    fault, leak          its kind; its cause
    calls out            the place that called a callback, or zero when that returns
    may own a cycle      some call could have closed one through no fault of the code's
    passes what is held  the receiver of some call held its argument already, or what that wraps
    class closes a cycle an argument of a class method held itself after the call
    waits for own work   at a deadlock, the current call has started work that is still pending
    waits for lock       at a deadlock, the thread, whose semaphore began at one
    """

    program: Program
    run: Run
    call: int  # the last that was made
    is_rejected: bool
    has_threads: bool

    def noted(self, *kinds: str) -> list[Note]:
        return [note for note in self.run.notes if note.kind in kinds]


class Worker(Server):
    max_output = 1 << 16  # for a dead object's history

    def __init__(self, folder: Path, name: str, environment: Mapping[str, str]) -> None:
        self.desk = in_new_file(DESK, folder / name, ROOM_FOR_RACES)
        self.watched_until = 0.0
        files = {"DESK": name, "COMMONS": "commons", "CATALOG": "catalog"}
        paths = {f"PYOBJRT_FUZZ_{key}": str(folder / file) for key, file in files.items()}
        environment = {**os.environ, **SWITCHES, **environment, **paths}
        super().__init__([str(folder / "program")], environment, MOST_SECONDS, folder / "empty")

    def outcome(self, program: Program | None, *, tells_turns: bool = False) -> Outcome:
        desk = self.desk
        desk.is_rejected = desk.results_begun = desk.has_threads = False
        run = self.replay([], tells_turns=tells_turns)
        facts = (
            desk.current_call,
            bool(desk.is_rejected or desk.results_begun),
            bool(desk.has_threads),
        )
        return Outcome(program or read_program(desk.program), run, *facts)

    def search_for(self, seconds: float, seed: int, *, ignores_survivors: bool) -> Outcome:
        desk = self.desk
        desk.search_ms, desk.seed = max(1, int(seconds * 1000)), seed
        desk.narrates, desk.ignores_survivors = False, ignores_survivors
        desk.is_watched = desk.uses_threads or time.monotonic() < self.watched_until
        stop = self.outcome(None)
        desk.resumes = stop.run.status == Status.NEEDS_WATCHING
        if desk.resumes:
            self.watched_until = time.monotonic() + WATCHED_SECONDS
        return stop

    def run_program(self, program: Program, manner: Manner) -> Outcome:
        desk = self.desk
        desk.search_ms, desk.order, desk.repeats = 0, manner.order, manner.repeats
        desk.narrates, desk.ignores_survivors = manner.narrates, not manner.seeks_leaks
        write_program(program, desk.program)
        return self.outcome(program, tells_turns=True)
