"""One run of some threads under the scheduler, and the report if it fails."""

import ctypes
import gc
import threading
import traceback
from _ctypes import CFuncPtr
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from pyobjrt import ObjCError, _testing, autoreleasepool, errors

Schedule = Sequence[tuple[int, int]]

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
    location: tuple[str, int] | None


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


def _bind(body: Callable[..., object], args: Sequence[object]) -> Callable[[], object]:
    """A C function is called through the bridge, which catches what it throws."""
    if isinstance(body, CFuncPtr):
        return partial(_testing.call_function, ctypes.cast(body, ctypes.c_void_p).value or 0, *args)
    return partial(body, *args)


def _names(bodies: Sequence[Callable[..., object]]) -> list[str]:
    names = [getattr(body, "__name__", "<") for body in bodies]
    return [
        f"thread {index}" if name.startswith("<") else f"thread {index} ({name})"
        for index, name in enumerate(names)
    ]


class Run:
    """Making one runs the threads."""

    def __init__(
        self,
        bodies: Sequence[Callable[..., object]],
        args: Sequence[object],
        schedule: Schedule,
        timeout: float,
    ) -> None:
        self.schedule, self.timeout, self.names = list(schedule), timeout, _names(bodies)
        self.raised: list[tuple[int, BaseException]] = []
        native = _testing.Run(len(bodies), tuple(schedule))
        # This thread keeps the bodies, so that no other frees anything outside its turn.
        plays = [partial(self._play, i, _bind(body, args)) for i, body in enumerate(bodies)]
        threads = [
            threading.Thread(target=native.play, args=(i, play), name=self.names[i], daemon=True)
            for i, play in enumerate(plays)
        ]
        with _no_collections():
            for thread in threads:
                thread.start()
            log, self.stuck_thread = native.conduct(timeout)
            self.log = [_Entry(*entry) for entry in log]
            abandoned = {entry.thread for entry in self.log if entry.what == "abandoned"}
            for index, thread in enumerate(threads):
                thread.join(0 if index in abandoned else UNWIND_SECONDS)

    def _play(self, index: int, body: Callable[[], object]) -> None:
        try:
            with autoreleasepool():
                body()
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)
            self.raised.append((index, error))

    def steps_by_thread(self) -> list[int]:
        steps = Counter[int]()
        for entry in self._turns(self.log):
            steps[entry.thread] += entry.steps
        return [steps[index] for index in range(len(self.names))]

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
                raise self.failure(f"{self.names[entry.thread]}{_at(entry)}", error) from error
        if self.stuck_thread >= 0:
            raise self.failure(self._timeout_text(), kind=ScheduleTimeout)
        for index, raised in self.raised:
            raise self.failure(self.names[index], raised) from raised

    def failure(
        self,
        text: str,
        cause: BaseException | None = None,
        kind: type[ScheduleError] = ScheduleError,
    ) -> ScheduleError:
        turns = [f"  {self._describe(entry)}" for entry in self._turns(self.log)]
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
            f"\n  {self.names[entry.thread]} {self._wait_text(entry)}"
            for entry in last
            if entry.what == "waits"
        )

    def _wait_text(self, entry: _Entry) -> str:
        what, _, holder = entry.details
        holders = [*self.names, "the thread that called explore()"]
        held = f" held by {holders[holder]}" if holder >= 0 else ""
        lock = "a lock" if what == "user's lock" else what
        return f"waits for {lock}{held}{_at(entry)}"

    def _timeout_text(self) -> str:
        text = f"the run took more than {self.timeout:g} s"
        if not self.log or (self.log[-1].thread, self.log[-1].what) != (self.stuck_thread, "waits"):
            text += f": {self.names[self.stuck_thread]} loops, or waits outside the runtime"
        return text + self._waits()

    def _describe(self, entry: _Entry) -> str:
        text = f"{self.names[entry.thread]} takes {entry.steps} step{'s' * (entry.steps != 1)} and "
        if entry.what == "finished":
            return text + "finishes"
        if entry.what == "waits":
            return text + self._wait_text(entry)
        return f"{text}stops {_stop_text(*entry.details)}{_at(entry)}"


def _at(entry: _Entry) -> str:
    return f" at {entry.location[0]}:{entry.location[1]}" if entry.location else ""


def _stop_text(event: str, class_name: str | None, selector: str | None, detail: int) -> str:
    if event in ("CACHE_HIT", "CACHE_MISS"):
        return f"before [{class_name} {selector}]"
    if event == "WILL_COUNT":
        return f"before a {'retain' if detail else 'release'} of {class_name}"
    if event in ("LOCK", "UNLOCK"):
        return "before taking a lock" if event == "LOCK" else "after releasing a lock"
    return f"at the {event.lower()} of {class_name}"
