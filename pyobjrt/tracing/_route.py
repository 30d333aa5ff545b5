"""Picks one message's way to a method out of all the events that sending it caused."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from pyobjrt.tracing._events import Event, EventKind

LOOKUPS = (EventKind.CACHE_HIT, EventKind.CACHE_MISS)
PREPARATIONS = (EventKind.REALIZE, EventKind.CATEGORY_ATTACH, EventKind.INITIALIZE)


@dataclass
class Leg:
    """The part of the way that has one receiver. A forwarding target starts another."""

    lookup: Event
    preparations: list[Event] = field(default_factory=list)
    searches: list[Event] = field(default_factory=list)
    searches_again: list[Event] = field(default_factory=list)  # after the resolver
    steps: dict[EventKind, Event] = field(default_factory=dict)  # the first of each other kind
    imp: int = 0

    @property
    def target(self) -> int:
        step = self.steps.get(EventKind.FORWARD_TARGET)
        return step.detail if step and step.detail != self.lookup.object else 0

    @property
    def is_over(self) -> bool:
        ends = (EventKind.FORWARD_INVOCATION, EventKind.UNRECOGNIZED)
        return bool(self.imp or self.target) or any(kind in self.steps for kind in ends)

    @property
    def finder(self) -> Event | None:
        return next((each for each in self.searches + self.searches_again if each.detail), None)

    def take_search(self, search: Event, pending: deque[Event]) -> None:
        is_again = any(each.cls == search.cls for each in self.searches[:1]) or self.searches_again
        (self.searches_again if is_again else self.searches).append(search)
        self.imp = search.detail
        for kind in (EventKind.CACHE_GROW, EventKind.CACHE_FILL):
            if pending and pending[0].kind is kind:
                self.steps.setdefault(kind, pending.popleft())


def read_leg(lookup: Event, pending: deque[Event]) -> Leg:
    leg = Leg(lookup)
    if lookup.kind is EventKind.CACHE_HIT and not lookup.detail_name:
        leg.imp = lookup.detail
    while pending and not leg.is_over:
        event = pending.popleft()
        if event.kind in PREPARATIONS and lookup.kind is EventKind.CACHE_MISS and not leg.searches:
            leg.preparations.append(event)
        elif (event.object, event.selector) != (lookup.object, lookup.selector):
            continue
        elif event.kind is EventKind.CACHE_MISS and not leg.searches:
            read_leg(event, pending)  # +initialize has sent the same message
        elif event.kind is EventKind.CLASS_SEARCH and EventKind.FORWARD not in leg.steps:
            leg.take_search(event, pending)
        elif event.kind is EventKind.RESOLVE and event.detail:
            leg.steps[event.kind] = event
        elif event.kind not in LOOKUPS:
            leg.steps.setdefault(event.kind, event)
    return leg


def read_route(events: Iterable[Event], receiver: int, selector: str) -> list[Leg]:
    """A receiver of zero stands for the first that gets the message."""
    legs, pending = [], deque(events)
    while pending:
        event = pending.popleft()
        if event.kind in LOOKUPS and event.selector == selector and receiver in (0, event.object):
            legs.append(read_leg(event, pending))
            if not (receiver := legs[-1].target):
                break
    return legs
