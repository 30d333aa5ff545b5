"""Reads the runtime between two lines of a running program, and adds that to the journal.

It does as little as it can, since the program's timers run meanwhile. Nothing is drawn here.
"""

import contextlib
import json
import math
import os
import re
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from pyobjrt import _inspect
from pyobjrt.compiling import symbolizer
from pyobjrt.inspect import Cache, Snapshot
from pyobjrt.inspect._classes import name_imps
from pyobjrt.inspect._snapshot import RECORDS
from pyobjrt.pictures import Visible
from pyobjrt.pictures.model import Diagram
from pyobjrt.stepping import journal
from pyobjrt.stepping.instrumenting import Hook
from pyobjrt.stepping.journal import Ending, Frame, Happening, State, Stop
from pyobjrt.stepping.naming import BIRTHS
from pyobjrt.stepping.objects import ObjectReader, labels_for
from pyobjrt.stepping.variables import Value, frame_values, read_value
from pyobjrt.tracing import Event, EventKind

MOST_STOPS, MOST_POOL_PAGES, MOST_CLASS_VIEWS, MOST_SHOWN = 1000, 3, 4, 8
# Reading the runtime slows the first thread far more than it does the start of another. So that a
# block is not seen to run before the lines after its dispatch, it waits for that thread to be idle.
IDLE_SECONDS, LONGEST_WAIT = 0.02, 0.5
OUTER_FRAME = 0  # the serial number under which the variables of earlier cells go
# What is born is followed, even if no variable holds it. The other events change a class.
NEWS = re.compile(
    rb"^event\t\d+\t(?:ALLOC|BLOCK_COPY|CACHE_FILL|CACHE_INVALIDATE|METHOD_CHANGE|CATEGORY_ATTACH)\t.*\n",
    re.MULTILINE,
)


class RunningFrame(NamedTuple):
    serial: int
    slots: int
    function: bytes
    site: bytes
    line: int


class Recorder:
    """`output` is the file to which the program writes. `outer` has the encoding and address of
    each variable that it uses and does not define."""

    def __init__(self, file: int, output: int, outer: Mapping[str, tuple[str, int]]) -> None:
        self._file, self._output, self._outer = file, output, outer
        self._objects, self._facts = ObjectReader(), cache(json.loads)
        self._looking, self._writing = threading.Lock(), threading.Lock()
        self._stacks: dict[int, list[RunningFrame]] = {}
        self._shown: dict[int, list[list[Diagram]]] = defaultdict(list)  # by Python's thread
        self._news: dict[int, list[Event]] = defaultdict(list)
        self._position = self._stops = self._pool_pages = 0
        self._first_thread, self._idle_since = threading.get_ident(), 0.0

    @contextlib.contextmanager
    def recording(self, image: bytes) -> Iterator[None]:
        """`image` is loaded and run inside."""
        # To read this later would hold the program up in the middle.
        if b"_block_invoke" in image and (information := symbolizer.read_image(image)):
            for unit in information.units:
                information.blocks(unit)
        thread, has_failed = _inspect.start_stepping(self._file, self._stop), True
        try:
            yield
            has_failed = False
        finally:
            lines_left_out, is_full = _inspect.stop_stepping(), self._stops >= MOST_STOPS
            # After a crash, this thread may hold any of the runtime's locks.
            self._stop(Hook.LEAVE, thread, [], False, 0, 0, not has_failed, self._pool_pages)
            with self._writing:  # other threads may still be on their way out
                journal.append(self._file, thread, Ending(lines_left_out, is_full))
                self._file = -1

    def show(self, picture: object) -> None:
        """What SHOW draws goes with its line."""
        shown = self._shown[threading.get_ident()]
        if isinstance(picture, Visible) and len(shown) < MOST_SHOWN and self._stops < MOST_STOPS:
            shown.append(picture._diagrams())

    def _stop(
        self,
        kind: int,
        thread: int,
        stack: list[tuple[int, int, bytes, bytes, int]],
        is_left_out: bool,
        lines_left_out: int,
        events_left_out: int,
        may_look: bool,
        pool_pages: int,
    ) -> bool:
        running = list(map(RunningFrame._make, stack))
        frames = [
            Frame(
                each.serial,
                self._facts(each.function)["name"],
                self._facts(each.site)["file"],
                each.line,
            )
            for each in running
        ]
        is_first_thread = threading.get_ident() == self._first_thread
        if is_first_thread:
            self._idle_since, self._pool_pages = math.inf, pool_pages
        elif kind == Hook.ENTER and len(frames) == 1 and may_look:
            self._wait_for_first_thread()
        self._stops += 1
        is_full = self._stops >= MOST_STOPS
        stop = Stop(Hook(kind), frames, is_left_out or is_full, lines_left_out, events_left_out)
        stop.shown = self._shown.pop(threading.get_ident(), [])
        # A thread that may not look holds a lock for which one that is looking may be waiting.
        with self._looking if may_look else contextlib.nullcontext():
            stop.state = self._state(thread, pool_pages) if may_look else None
            self._stacks[thread] = running
            with self._writing:
                if self._file >= 0:
                    stop.output_size = os.fstat(self._output).st_size
                    journal.append(self._file, thread, stop)
        if is_first_thread:
            self._idle_since = time.monotonic()
        return not is_full

    def _wait_for_first_thread(self) -> None:
        deadline = time.monotonic() + LONGEST_WAIT
        while time.monotonic() < min(deadline, self._idle_since + IDLE_SECONDS):
            time.sleep(IDLE_SECONDS / 4)

    def _state(self, thread: int, pool_pages: int) -> State:
        outer = [read_value(name, *where) for name, where in self._outer.items()]
        variables: dict[int, list[Value]] = {}
        stacks = sorted(self._stacks.copy().items(), key=lambda item: item[0] != thread)
        for frame in (frame for _, stack in stacks for frame in stack):
            described = self._facts(frame.function)["variables"]
            found = frame_values(frame.serial, frame.slots, described, frame.line)
            variables |= {} if found is None else {frame.serial: found}
        variables[OUTER_FRAME] = outer
        values = [each for frame_variables in variables.values() for each in frame_variables]
        events = self._take_news(thread)
        born = [each.object for each in events if each.kind in BIRTHS]
        objects, has_more = self._objects.read([at for v in values for at in v.targets] + born)
        pool = _inspect.pool(RECORDS) if pool_pages <= MOST_POOL_PAGES else None
        classes = self._changed_classes([each for each in events if each.kind not in BIRTHS])
        views = [*(view for seen in objects.values() for view in seen.views.values()), *classes]
        pointers = [at for each in values for at in each.pointers]
        pointers += [each.target for seen in objects.values() for each in seen.references]
        code = [each.detail for each in events if each.kind is EventKind.METHOD_CHANGE]
        labels = labels_for([*objects, *pointers], code, [*views, *filter(None, [pool])])
        for view in classes:
            if isinstance(view, Cache):
                with contextlib.suppress(LookupError):  # another thread has disposed of the class
                    name_imps(view, view.class_name, labels)
        return State(variables, objects, has_more, pool, classes, labels)

    def _take_news(self, thread: int) -> list[Event]:
        with self._writing:
            size = os.fstat(self._file).st_size - self._position if self._file >= 0 else 0
            news = os.pread(self._file, size, self._position) if size else b""
        self._position += news.rfind(b"\n") + 1
        for writer, record in map(journal.parse, NEWS.findall(news)):
            assert isinstance(record, Happening)
            is_direct = record.event.kind is EventKind.METHOD_CHANGE and not record.is_in_foundation
            if record.concerns_user or is_direct:
                self._news[writer].append(record.event)
        return self._news.pop(thread, [])

    def _changed_classes(self, events: list[Event]) -> list[Snapshot]:
        changed = dict.fromkeys(
            (event.kind.group == "cache", event.class_name, event.is_meta) for event in events
        )
        views = []
        for is_cache, name, is_meta in sorted(changed, key=lambda each: each[0])[:MOST_CLASS_VIEWS]:
            with contextlib.suppress(LookupError):  # it is not registered yet, or is gone already
                if is_cache:
                    views.append(_inspect.cache(RECORDS, name, is_meta))
                else:
                    views.append(_inspect.methods(RECORDS, name, is_meta, False))
        return views
