"""The file that a recording is appended to, by the runtime and by the recorder.

It lives no longer than one run, and only this package reads it. Each line is a kind, a thread's
number and the fields of that kind, with tabs between. csrc/runtime/stepping/journal.c writes all
but `stop`, whose field is a pickle.
"""

import base64
import json
import os
import pickle
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pyobjrt.inspect import Snapshot
from pyobjrt.inspect._snapshot import Label
from pyobjrt.pictures.model import Diagram
from pyobjrt.stepping.instrumenting import Hook
from pyobjrt.stepping.objects import Seen
from pyobjrt.stepping.variables import Value
from pyobjrt.tracing import Event, EventKind


class Call(NamedTuple):
    function: str  # empty if it goes through a pointer
    selector: str | None
    is_claim: bool  # then its events have come already


class Entry(NamedTuple):
    """A function of the program is about to begin."""

    calls: list[str]


class Happening(NamedTuple):
    event: Event
    calls: list[str]  # keys for those in progress, from the line's own inwards
    is_send: bool  # it begins the lookup of a message, which is the last of the calls
    is_in_foundation: bool
    concerns_user: bool  # it is about a class or a block of the program's
    has_found_users_method: bool


class Frame(NamedTuple):
    serial: int
    function: str
    file: str
    line: int


@dataclass
class State:
    """What was read from the runtime between two lines. Objects go by their addresses."""

    variables: dict[int, list[Value]]  # of every thread, by the serial numbers of their frames
    objects: dict[int, Seen]
    has_more_objects: bool
    pool: Snapshot | None  # this thread's, unless it is too large
    classes: list[Snapshot]  # the caches and method lists that have just changed
    labels: dict[int, Label]  # for the addresses in all of these


@dataclass
class Stop:
    """The end of one stretch of a thread's work, and the start of the next."""

    kind: Hook
    frames: list[Frame]
    is_left_out: bool = False
    lines_left_out: int = 0
    events_left_out: int = 0
    output_size: int = 0
    state: State | None = None
    shown: list[list[Diagram]] = field(default_factory=list)  # by SHOW


class Ending(NamedTuple):
    """It is missing if the process died."""

    lines_left_out: int
    is_full: bool


Record = Call | Entry | Happening | Stop | Ending


def append(file: int, thread: int, record: Stop | Ending) -> None:
    os.write(file, b"stop\t%d\t%s\n" % (thread, base64.b64encode(pickle.dumps(record))))


def happening(thread: int, fields: list[str]) -> Happening:
    kind, address, cls, name, is_meta, selector, detail, detail_name, text, function = fields[:10]
    event = Event(
        *(0, EventKind[kind], thread, int(address), int(cls), name or None, is_meta == "1"),
        *(selector or None, int(detail), detail_name or None, text, function),
    )
    return Happening(event, fields[14].split(), *(flag == "1" for flag in fields[10:14]))


def parse(line: bytes) -> tuple[int, Record]:
    kind, number, *fields = line.decode(errors="backslashreplace").rstrip("\n").split("\t")
    thread = int(number)
    if kind == "event":
        return thread, happening(thread, fields)
    if kind == "entry":
        return thread, Entry(fields[0].split())
    if kind == "stop":
        return thread, pickle.loads(base64.b64decode(fields[0]))
    return thread, Call(**json.loads(fields[0]), is_claim=kind == "claim")


def read(file: int) -> Iterator[tuple[int, Record]]:
    """Each record with its thread. A process that was killed may have left half a line."""
    with open(f"/proc/self/fd/{file}", "rb") as lines:
        yield from (parse(line) for line in lines if line.endswith(b"\n"))
