"""`%%objc --trace`, for a cell that runs in this process."""

import contextlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

from pyobjrt.tracing import Event, EventKind, Trace, trace

Watch = Callable[[], AbstractContextManager[object]]
"""It is entered for the loading of a cell and for its statements, but not for the notebook's own
work on variables, which comes between and after."""

OWN_POOLS = 2  # _loading.run's, and that around the statements


def without_own_pools(events: list[Event]) -> list[Event]:
    pushes = [each for each in events[:OWN_POOLS] if each.kind is EventKind.POOL_PUSH]
    own = set(pushes)
    for push in pushes:
        pops = (e for e in events if e.kind is EventKind.POOL_POP and e.detail == push.detail)
        own.add(next((pop for pop in pops if pop.thread == push.thread), push))
    return [each for each in events if each not in own]


@contextlib.contextmanager
def traced(display: Callable[[object], None]) -> Iterator[Watch]:
    parts: list[trace] = []

    def watch() -> trace:
        parts.append(trace())
        return parts[-1]

    try:
        yield watch
    finally:
        events = [each for part in parts for each in without_own_pools(list(part))]
        numbered = [each._replace(index=index) for index, each in enumerate(events)]
        display(Trace(numbered, sum(part.dropped for part in parts), parts[0].limit))
