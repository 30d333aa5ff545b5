"""explain(): one message's way to a method, in words and as a picture."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from pyobjrt import (
    ObjCClass,
    ObjCException,
    ObjCInstance,
    UnrecognizedSelector,
    ZombieError,
    address_of,
    send,
)
from pyobjrt.pictures import Visible
from pyobjrt.pictures.model import Card, Diagram, Link, Row, Tone, row
from pyobjrt.pictures.words import class_title, listed, object_name, shorten
from pyobjrt.tracing._events import Event, EventKind
from pyobjrt.tracing._recording import Trace, trace
from pyobjrt.tracing._route import Leg, read_route

MOST_LEGS = 3


class Stage(NamedTuple):
    """One place that the message got to, and what came of it."""

    title: str
    verdict: str
    sentence: str
    event: Event
    rows: tuple[Row, ...] = ()
    effects: tuple[Event, ...] = ()

    @property
    def told(self) -> str:
        """The sentence, with objc4's names for the functions that do this."""
        names = dict.fromkeys(each.objc4_name for each in (self.event, *self.effects))
        return f"{self.sentence} ({', '.join(names)})"


def class_of(event: Event) -> str:
    return class_title(event.class_name or "Nil", event.is_meta)


def receiver_of(event: Event) -> str:
    return f"{event.class_name}" if event.is_meta else object_name(event.class_name, event.object)


def cache_stage(leg: Leg) -> Stage:
    title, selector = f"cache of {class_of(leg.lookup)}", leg.lookup.selector
    if leg.lookup.kind is EventKind.CACHE_MISS:
        sentence = f"The {title} does not have {selector}."
        if leg.preparations:
            sentence += f" First {listed([each.text for each in leg.preparations], 6)}."
        return Stage(title, "miss", sentence, leg.lookup, effects=tuple(leg.preparations))
    if leg.imp:
        sentence = f"The {title} has {selector}, so no class is searched."
        return Stage(title, "hit", sentence, leg.lookup)
    sentence = f"The {title} remembers that {selector} has no method and must be forwarded."
    return Stage(title, "hit: _objc_msgForward", sentence, leg.lookup)


def search_stages(leg: Leg) -> Iterator[Stage]:
    kinds = (EventKind.CACHE_GROW, EventKind.CACHE_FILL)
    filling = tuple(leg.steps[kind] for kind in kinds if kind in leg.steps)
    filled = f" Then {', and '.join(each.text for each in filling)}." if filling else ""
    resolve, found = leg.steps.get(EventKind.RESOLVE), leg.searches[-1].detail != 0
    rows = tuple(
        row(class_of(each), "has it", tone=Tone.GREEN) if each.detail else row(class_of(each), "no")
        for each in leg.searches
    )
    misses = listed([class_of(each) for each in leg.searches if not each.detail], 6)
    if found:
        sentence = f"The search of the method lists finds it in {class_of(leg.searches[-1])}"
        sentence += f", after trying {misses}." if len(rows) > 1 else "."
        yield Stage("method lists", "found", sentence + filled, leg.searches[0], rows, filling)
        return
    yield Stage(
        "method lists", "not found", f"No method is found in {misses}.", leg.searches[0], rows
    )
    resolver = "+resolveClassMethod:" if leg.lookup.is_meta else "+resolveInstanceMethod:"
    if leg.imp:
        verdict, sentence = "added it", f"{resolver} adds the method, and a second search finds it."
    elif resolve:
        verdict, sentence = "added nothing", f"{resolver} is asked, and does not resolve it."
    elif leg.searches_again:
        verdict, sentence = "there is none", f"The class has no {resolver} to ask."
    else:
        verdict, sentence = "threw", f"{resolver} does not return."
    yield Stage(resolver, verdict, sentence + filled, resolve or leg.lookup, effects=filling)


def forwarding_stages(leg: Leg) -> Iterator[Stage]:
    title = "forwardingTargetForSelector:"
    if step := leg.steps.get(EventKind.FORWARD_TARGET):
        if leg.target:
            target = object_name(step.detail_name, leg.target)
            sentence = f"{title} names {target}, so the message is forwarded there."
            yield Stage(title, target, sentence, step)
        else:
            sentence = f"Forwarding starts, and {title} names no other target."
            yield Stage(title, "no target", sentence, step)
    title = "forwardInvocation:"
    if step := leg.steps.get(EventKind.FORWARD_INVOCATION):
        sentence = f"methodSignatureForSelector: gives the types, and {title} gets an NSInvocation."
        yield Stage(
            title, "takes it", sentence, step, (row("methodSignatureForSelector:", "types"),)
        )
    elif step := leg.steps.get(EventKind.FORWARD_SIGNATURE):
        sentence = f"methodSignatureForSelector: gives nil, so {title} is not sent."
        yield Stage(title, "not sent", sentence, step, (row("methodSignatureForSelector:", "nil"),))
    title = "doesNotRecognizeSelector:"
    if step := leg.steps.get(EventKind.UNRECOGNIZED):
        sentence = f"The selector is unrecognized, so {title} is sent."
        yield Stage(title, "sent", sentence, step)


def stages_of(leg: Leg) -> list[Stage]:
    searches = search_stages(leg) if leg.searches else ()
    return [cache_stage(leg), *searches, *forwarding_stages(leg)]


def effect_row(event: Event) -> Row:
    name = class_of(event)
    verb, subject = {
        EventKind.REALIZE: ("realize", name),
        EventKind.INITIALIZE: ("+initialize", name),
        EventKind.CATEGORY_ATTACH: ("attach", f"{name}({event.detail_name})"),
        EventKind.CACHE_GROW: ("grow cache", f"to {event.detail} buckets"),
        EventKind.CACHE_FILL: ("fill cache", f"of {name}"),
    }[event.kind]
    is_forward = event.kind is EventKind.CACHE_FILL and event.detail_name
    return row(verb, "with _objc_msgForward" if is_forward else subject)


@dataclass(frozen=True, repr=False, eq=False)
class Explanation(Visible):
    """How a message was delivered. Unlike a snapshot, it keeps its `result` alive."""

    selector: str
    result: Any
    error: Exception | None
    events: Trace
    implementer: str | None
    method: str | None  # such as "-[Person(Extras) greet]"
    _legs: list[Leg]
    _to_nil: bool

    @property
    def outcome(self) -> str:
        if not self._legs:
            return "nil" if self._to_nil else "direct"
        first, last = self._legs[0], self._legs[-1]
        if EventKind.UNRECOGNIZED in last.steps:
            return "unrecognized"
        if first.target:
            return "redirected"
        if not first.imp:
            return "forwarded" if EventKind.FORWARD in first.steps else "interrupted"
        return "resolved" if first.searches_again else "found" if first.searches else "cached"

    @property
    def searched(self) -> tuple[str, ...]:
        """The classes whose method lists were searched for the first receiver, in order."""
        return tuple(each.class_name or "" for leg in self._legs[:1] for each in leg.searches)

    @property
    def _title(self) -> str:
        receiver = receiver_of(self._legs[0].lookup) if self._legs else "receiver"
        return f"[{'nil' if self._to_nil else receiver} {self.selector}]"

    def _ending(self) -> list[str]:
        if self._to_nil:
            return ["The receiver is nil, so nothing is looked up and the result is zero."]
        if not self._legs:
            return ["The message needed no lookup: the runtime did its work directly."]
        ending = [f"{self.method} runs."] if self.method else []
        return ending + [f"It raises {type(self.error).__name__}."] * (self.error is not None)

    @property
    def story(self) -> tuple[str, ...]:
        stages = (stage for leg in self._legs for stage in stages_of(leg))
        return (*(stage.told for stage in stages), *self._ending())

    def _numbered(self, most: int) -> list[str]:
        lines = [f"{number}. {sentence}" for number, sentence in enumerate(self.story, 1)]
        if len(lines) > most:
            lines[most - 4 : -3] = [f"… {len(lines) - most + 1:,} more steps"]
        return lines

    def __repr__(self) -> str:
        lines = [self._title, *(f"  {line}" for line in self._numbered(40))]
        return "\n".join(shorten(line, 400) for line in lines)

    def _last_card(self) -> Card | None:
        if self.method:
            return Card(
                "end", self.method, tone=Tone.GREEN, note="raises" if self.error else "runs"
            )
        return Card("end", type(self.error).__name__, tone=Tone.RED) if self.error else None

    def _diagrams(self) -> list[Diagram]:
        stages = [stage for leg in self._legs for stage in stages_of(leg)]
        path = [
            Card(n, f"{n + 1}. {stage.title}", list(stage.rows), note=stage.verdict, most_rows=10)
            for n, stage in enumerate(stages)
        ]
        if len(self._legs) > MOST_LEGS:
            first, last = len(stages_of(self._legs[0])), len(stages_of(self._legs[-1]))
            path[first:-last] = [
                Card("gap", f"… {len(self._legs) - 2:,} more receivers", absent=True)
            ]
        beside: list[Card | None] = []
        links = []
        for card in path:
            effects = stages[card.key].effects if isinstance(card.key, int) else ()
            rows = [effect_row(each) for each in effects]
            aside = Card(("aside", card.key), "on the way", rows, Tone.PURPLE, most_rows=8)
            beside.append(aside if rows else None)
            links += [Link(card.key, aside.key, line="dotted")] * bool(rows)
        if last_card := self._last_card():
            path.append(last_card)
        elif path:
            path[-1].tone = Tone.GREEN
        links += [Link(a.key, b.key, tone=Tone.BLUE, bold=True) for a, b in pairwise(path)]
        notes = self._numbered(16)
        return [Diagram(self._title, [path, beside], links, notes=notes, layout="grid")]


def find_method(leg: Leg, receiver: object) -> tuple[str | None, str | None]:
    """The class and the full name of the method that ran. A cache entry gives only its IMP."""
    from pyobjrt.inspect import methods

    lookup, finder = leg.lookup, leg.finder
    # After forwarding, or for a Python value, only the name of the receiver's class is known.
    for subject in (receiver, lookup.class_name):
        try:
            candidates = methods(subject, meta=lookup.is_meta, inherited=True)
        except (TypeError, LookupError, ZombieError):
            continue
        for each in candidates:
            if (each.selector, each.imp) == (lookup.selector, leg.imp):
                return each.owner, each.name
    if finder is None:
        return None, f"The IMP at {leg.imp:#x}"
    return finder.class_name, f"{'-+'[finder.is_meta]}[{finder.class_name} {lookup.selector}]"


def explain(receiver: object, selector: str, /, *args: object) -> Explanation:
    """Really sends a message, and tells how it found its method.

    An unrecognized selector or a thrown object is part of the story, and is kept in `error`.
    """
    is_native = isinstance(receiver, ObjCInstance | ObjCClass)
    address, result, error = address_of(receiver) if is_native else 0, None, None
    with trace(this_thread=True) as events:
        try:
            result = send(receiver, selector, *args)
        except (UnrecognizedSelector, ObjCException) as raised:
            error = raised.with_traceback(None)  # its frames would keep the receiver
    legs = read_route(events, address, selector)
    implementer, method = find_method(legs[-1], receiver) if legs and legs[-1].imp else (None, None)
    return Explanation(selector, result, error, events, implementer, method, legs, receiver is None)
