"""trace() and the sequence of events that it gives."""

import operator
from collections.abc import Iterator, Sequence
from typing import Any, Self, overload

from pyobjrt import ObjCClass, _inspect, address_of
from pyobjrt.pictures import Visible
from pyobjrt.pictures.model import Diagram
from pyobjrt.tracing import _showing
from pyobjrt.tracing._events import Event, EventKind, Kinds, select_kinds

DEFAULT_LIMIT, LARGEST_LIMIT = 100_000, 10_000_000  # at 64 bytes an event


def address_filter(obj: object) -> int:
    if isinstance(obj, int) and not 0 < obj < 2**64:
        raise ValueError(f"{obj} is not an address")
    return 0 if obj is None else obj if isinstance(obj, int) else address_of(obj)


def class_filter(cls: object) -> str | None:
    if cls is None or isinstance(cls, str):
        return cls
    if not isinstance(cls, ObjCClass):
        raise TypeError(f"expected an Objective-C class or its name, not {type(cls).__name__}")
    from pyobjrt.inspect import class_data

    return class_data(cls).name


class Trace(Visible, Sequence[Event]):
    """Events in the order in which they happened. In a notebook it can be stepped through."""

    def __init__(self, events: Sequence[Event], dropped: int, limit: int) -> None:
        self._events, self._dropped, self.limit = events, dropped, limit

    @property
    def dropped(self) -> int:
        """How many events came after the buffer was full."""
        return self._dropped

    @property
    def kinds(self) -> list[EventKind]:
        return [event.kind for event in self]

    def __len__(self) -> int:
        return len(self._events)

    def __iter__(self) -> Iterator[Event]:
        """Up to the present, since a loop inside the block may cause more."""
        return map(self._events.__getitem__, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> "Trace": ...
    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self._events[index]
        events = [self._events[i] for i in range(len(self))[index]]
        return Trace(events, self.dropped, self.limit)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trace | list | tuple) and list(self) == list(other)

    def filter(
        self,
        kinds: Kinds = None,
        *,
        obj: object = None,
        cls: object = None,
        selector: str | None = None,
    ) -> "Trace":
        """The events that match all that is given. A class matches by name, without subclasses."""
        wanted = set(EventKind) if kinds is None else select_kinds(kinds)
        address, class_name = address_filter(obj), class_filter(cls)
        events = [
            event
            for event in self
            if event.kind in wanted
            and address in (0, event.object)
            and class_name in (None, event.class_name)
            and selector in (None, event.selector)
        ]
        return Trace(events, self.dropped, self.limit)

    def step(self, index: int) -> Visible:
        """One event among its neighbours, and what it means."""
        return _showing.Step(self, range(len(self))[index])

    def _diagrams(self) -> list[Diagram]:
        return [_showing.overview(self)]

    def __repr__(self) -> str:
        return _showing.text(self)

    def _html(self) -> str:
        return _showing.stepper(self)


class Recorded(Sequence[Event]):
    """The native buffer, whose events become Python values only when they are read."""

    def __init__(self, recorder: _inspect.Recorder) -> None:
        self.recorder = recorder

    def __len__(self) -> int:
        return self.recorder.counts()[0]

    def __getitem__(self, index: Any) -> Any:
        count, index = len(self), operator.index(index)
        if not -count <= index < count:
            raise IndexError(f"there is no event {index} in a trace of {count}")
        name, *fields = self.recorder.read(index % count)
        return Event._make((index % count, EventKind[name], *fields))


class trace(Trace):
    """Records what the runtime does, on every thread, inside a `with` block.

    `kinds` are kinds or groups of them. `obj` is an object or address, and `cls` a class or name,
    which covers subclasses and metaclasses. The first `limit` events that match are kept, and the
    rest are counted in `dropped`.
    """

    def __init__(
        self,
        kinds: Kinds = None,
        *,
        obj: object = None,
        cls: object = None,
        selector: str | None = None,
        this_thread: bool = False,
        limit: int = DEFAULT_LIMIT,
    ) -> None:
        if not 0 <= operator.index(limit) <= LARGEST_LIMIT:
            raise ValueError(f"the limit must be from 0 to {LARGEST_LIMIT:,} events, not {limit}")
        super().__init__((), 0, limit)
        names = {kind.name for kind in select_kinds(kinds)}
        self._filter = names, address_filter(obj), class_filter(cls), selector, this_thread
        self._recorder: _inspect.Recorder | None = None

    @property
    def dropped(self) -> int:
        return self._recorder.counts()[1] if self._recorder else 0

    def __enter__(self) -> Self:
        if self._recorder:
            raise RuntimeError("a trace records once; make another with trace()")
        self._recorder = _inspect.Recorder(*self._filter, self.limit)
        self._events = Recorded(self._recorder)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._recorder:
            self._recorder.stop()
