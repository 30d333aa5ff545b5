"""One run of some threads under the scheduler, and the report if it fails."""

import ctypes
import gc
import operator
import os
import threading
import time
import traceback
from _ctypes import CFuncPtr
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from pyobjrt import ObjCError, _testing, autoreleasepool, errors
from pyobjrt.testing._source_names import compiled_line, places_text

Schedule = Sequence[tuple[int, ...]]

HOST = -2
MOST_THREADS = 256
TURNS_SHOWN = 30
UNWIND_SECONDS = 1.0  # for threads to end, once the scheduler has let them go


class ScheduleError(ObjCError, AssertionError):
    """Threads failed under `schedule`. The error that they met, if any, is the `__cause__`."""

    __module__ = "pyobjrt.testing"
    schedule: Schedule = ()


class Deadlock(ScheduleError):
    """Every thread that is left waits for one that cannot go on."""

    __module__ = "pyobjrt.testing"


class ScheduleTimeout(ScheduleError):
    """A run did not end in time: a thread loops, or waits where the runtime cannot see."""

    __module__ = "pyobjrt.testing"


class _Entry(NamedTuple):
    thread: int
    what: str  # stopped, waits and finished end a turn; zombie, deadlock and abandoned do not
    steps: int
    details: tuple[Any, ...]
    location: tuple[str | None, int | None, int]


def _pause_for_collection(phase: str, info: dict[str, int]) -> None:
    _testing.pause_scheduling(phase == "start")


@contextmanager
def _no_collections() -> Iterator[None]:
    """A collection frees what earlier runs left, so none starts by itself, and none has steps."""
    was_enabled = gc.isenabled()
    gc.disable()
    gc.callbacks.insert(0, _pause_for_collection)
    try:
        yield
    finally:
        gc.callbacks.remove(_pause_for_collection)
        if was_enabled:
            gc.enable()


@contextmanager
def _on_one_processor() -> Iterator[None]:
    """One thread runs at a time, and waking one on another processor is several times as slow."""
    allowed, older = os.sched_getaffinity(0), set(os.listdir("/proc/self/task"))
    os.sched_setaffinity(0, {ctypes.CDLL(None).sched_getcpu()})
    try:
        yield
    finally:
        for thread in [0, *map(int, set(os.listdir("/proc/self/task")) - older)]:
            with suppress(ProcessLookupError):
                os.sched_setaffinity(thread, allowed)


def _checked(schedule: Schedule, size: int) -> tuple[tuple[int, ...], ...]:
    turns = tuple((*map(operator.index, turn), 0)[:3] for turn in schedule)
    for given, turn in zip(schedule, turns, strict=True):
        # Threads that the run starts come after those that it was given.
        is_known = 0 <= turn[0] < (size if turn is turns[0] else MOST_THREADS)
        if len(given) not in (2, 3) or not (
            is_known and min(turn) >= 0 and 0 < max(turn[1:]) < 2**31
        ):
            raise ValueError(f"{given} is not a thread below {size} and a positive number of steps")
    return turns


def _callable(body: Callable[..., object]) -> Callable[..., object]:
    """A C function is called through the bridge, which catches what it throws."""
    if isinstance(body, CFuncPtr):
        return partial(_testing.call_function, ctypes.cast(body, ctypes.c_void_p).value or 0)
    return body


def _names(bodies: Sequence[Callable[..., object]]) -> list[str]:
    names = [getattr(body, "__name__", "<") for body in bodies]
    return [
        f"thread {index}" if name.startswith("<") else f"thread {index} ({name})"
        for index, name in enumerate(names)
    ]


class Crew:
    """A Python thread for each body. They serve one run after another, until one goes wrong."""

    def __init__(self, bodies: Sequence[Callable[..., object]]) -> None:
        self.native, self.names = _testing.Crew(len(bodies)), _names(bodies)
        # This thread keeps the bodies, so that no other frees anything outside its turn.
        self.bodies = [_callable(body) for body in bodies]
        self.args: Sequence[object] = ()
        self.raised: list[tuple[int, BaseException]] = []
        self.abandoned: set[int] = set()
        self.is_spent = False
        self.threads = [
            threading.Thread(target=self._serve, args=(i,), name=name, daemon=True)
            for i, name in enumerate(self.names)
        ]
        self.resources = ExitStack()
        self.resources.enter_context(_no_collections())
        self.resources.enter_context(_on_one_processor())
        for thread in self.threads:
            thread.start()

    def _serve(self, index: int) -> None:
        with suppress(_Stop):
            self.native.serve(index, partial(self._play, index))

    def _play(self, index: int) -> None:
        try:
            with autoreleasepool():
                self.bodies[index](*self.args)
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)
            self.raised.append((index, error))

    def dismiss(self, looping: int = -1) -> None:
        """Ends the threads. One that loops is stopped, and one that waits for good is left."""
        with self.resources:
            self.is_spent = True
            self.native.dismiss()
            threads, self.threads = self.threads, []
            for index, thread in enumerate(threads):
                thread.join(0 if index in self.abandoned | {looping} else UNWIND_SECONDS)
            for index, thread in enumerate(threads):
                if index not in self.abandoned and thread.is_alive() and thread.ident:
                    _stop(thread, thread.ident)


class _Stop(BaseException):
    """Raised in a thread that has run out of time."""


def _raise_stop_in(ident: int) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(ident), ctypes.py_object(_Stop))


def _stop(thread: threading.Thread, ident: int) -> None:
    _raise_stop_in(ident)
    thread.join(UNWIND_SECONDS / 4)
    if thread.is_alive():
        _testing.stop_compiled_loop(thread.native_id or 0)
        # Until some thread takes such an exception, Python 3.11 looks for it at every call, and
        # under a trace function it never gets past that.
        with suppress(_Stop):
            _raise_stop_in(threading.get_ident())
            time.sleep(0)


class Exhausted(Exception):
    """The search has no schedule left."""


class Run:
    """Making one runs the threads. Only a given schedule gets its turns logged."""

    def __init__(
        self,
        crew: Crew,
        args: Sequence[object],
        source: Schedule | _testing.Search,
        timeout: float,
    ) -> None:
        self.timeout, self.crew = timeout, crew
        self.given = None if isinstance(source, _testing.Search) else list(source)
        plan = source if isinstance(source, _testing.Search) else _checked(source, len(crew.names))
        crew.args, self.raised = args, crew.raised
        try:
            result = crew.native.conduct(plan, timeout)
        except BaseException:
            crew.dismiss()
            raise
        if result is None:
            raise Exhausted
        log, self.stuck_thread, is_spent = result
        self.log = [*map(_Entry._make, log)]
        if is_spent:
            crew.abandoned = {entry.thread for entry in self.log if entry.what == "abandoned"}
            crew.dismiss(self.stuck_thread)
        crew.args, crew.raised = (), []

    @property
    def schedule(self) -> Schedule:
        return self.crew.native.schedule() if self.given is None else self.given

    def name(self, index: int) -> str:
        names = self.crew.names
        return names[index] if index < len(names) else f"thread {index} (started in the run)"

    def steps_by_thread(self) -> list[int]:
        steps = Counter[int]()
        for entry in self._turns(self.log):
            steps[entry.thread] += entry.steps
        return [steps[index] for index in range(len(self.crew.names))]

    def raise_any_failure(self) -> None:
        for position, entry in enumerate(self.log):
            if entry.what == "deadlock":
                del self.log[position:]
                # A thread that fails while it holds a lock is the cause, not the deadlock.
                finished = {each.thread for each in self.log if each.what == "finished"}
                if self.raised and self.raised[0][0] in finished:
                    break
                raise self.failure("deadlock" + self._waits(), kind=Deadlock)
            if entry.what == "zombie":
                del self.log[position:]
                class_name, selector, address = entry.details
                message = f"-[{class_name} {selector}]: message sent to deallocated instance"
                error = errors.zombie_error(f"{message} {address:#x}", address)
                raise self.failure(f"{self.name(entry.thread)}{_at(entry)}", error) from error
        if self.stuck_thread >= 0:
            raise self.failure(self._timeout_text(), kind=ScheduleTimeout)
        for index, raised in self.raised:
            raise self.failure(self.name(index), raised) from raised

    def failure(
        self,
        text: str,
        cause: BaseException | None = None,
        kind: type[ScheduleError] = ScheduleError,
    ) -> ScheduleError:
        turns = [
            turn for turn, _ in groupby(f"  {self._describe(e)}" for e in self._turns(self.log))
        ]
        if len(turns) > TURNS_SHOWN:
            turns[TURNS_SHOWN // 2 : -TURNS_SHOWN // 2] = ["  ..."]
        if cause is not None:
            text += f": {type(cause).__name__}: {cause}"
        error = kind("\n".join([text, f"With schedule={self.schedule}:", *turns]))
        error.schedule = self.schedule
        return error

    @staticmethod
    def _turns(log: Sequence[_Entry]) -> list[_Entry]:
        return [entry for entry in log if entry.what in ("stopped", "waits", "finished")]

    def _last_turns(self) -> dict[int, _Entry]:
        return {entry.thread: entry for entry in self._turns(self.log)}

    def _waits(self) -> str:
        last = sorted(self._last_turns().values())
        return "".join(
            f"\n  {self.name(entry.thread)} {self._wait_text(entry)}"
            for entry in last
            if entry.what == "waits"
        )

    def _wait_text(self, entry: _Entry) -> str:
        what, _, holder = entry.details
        held = f" held by {self.name(holder)}" if holder >= 0 else ""
        held = " held by the thread that called explore()" if holder == HOST else held
        lock = "a lock" if what == "user's lock" else what
        return f"waits for {lock}{held}{_at(entry)}"

    def _timeout_text(self) -> str:
        text = f"the run took more than {self.timeout:g} s"
        if not self.log or (self.log[-1].thread, self.log[-1].what) != (self.stuck_thread, "waits"):
            text += f": {self.name(self.stuck_thread)} loops, or waits outside the runtime"
        return text + self._waits()

    def _describe(self, entry: _Entry) -> str:
        text = f"{self.name(entry.thread)} takes {entry.steps} step{'s' * (entry.steps != 1)} and "
        if entry.what == "finished":
            return text + "finishes"
        if entry.what == "waits":
            return text + self._wait_text(entry)
        return f"{text}stops {_stop_text(*entry.details)}{_at(entry)}"


def _at(entry: _Entry) -> str:
    filename, lineno, caller = entry.location
    text = places_text(filename, lineno, compiled_line(caller))
    return text and f" at {text}"


def _stop_text(event: str, class_name: str | None, selector: str | None, detail: int) -> str:
    if event in ("CACHE_HIT", "CACHE_MISS"):
        return f"before [{class_name} {selector}]"
    if event == "CALL":
        return f"before {selector}"
    if event == "WILL_COUNT":
        return f"before a {'retain' if detail else 'release'} of {class_name}"
    if event in ("LOCK", "UNLOCK"):
        return "before taking a lock" if event == "LOCK" else "after releasing a lock"
    return f"at the {event.lower()} of {class_name}"
