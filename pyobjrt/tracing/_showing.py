"""A trace as text, as a picture, and as HTML to step through."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from secrets import token_hex
from typing import TYPE_CHECKING

from pyobjrt.pictures import Visible
from pyobjrt.pictures.model import Card, Diagram, Row, Tone
from pyobjrt.pictures.words import counted, shorten
from pyobjrt.tracing._events import Event

if TYPE_CHECKING:
    from pyobjrt.tracing._recording import Trace

MOST_LINES, MOST_ROWS, NEIGHBOURS, LONGEST_TEXT = 200, 40, 4, 200
TONES = {
    "cache": Tone.BLUE,
    "lookup": Tone.TEAL,
    "forwarding": Tone.RED,
    "classes": Tone.PURPLE,
    "counts": Tone.GREEN,
    "weak": Tone.PURPLE,
    "pool": Tone.TEAL,
    "handshake": Tone.TEAL,
    "lifetime": Tone.RED,
    "blocks": Tone.TEAL,
    "kvo": Tone.PURPLE,
    "locks": Tone.GREY,
}


def summary(trace: "Trace") -> str:
    dropped = f"; {trace.dropped:,} more were dropped at the limit of {trace.limit:,}"
    return counted(len(trace), "event") + (dropped if trace.dropped else "")


def the_rest(trace: "Trace", shown: int) -> list[str]:
    if len(trace) <= shown:
        return []
    common = Counter(event.kind.name for event in trace[shown : shown + 20_000]).most_common(3)
    mostly = ", ".join(name for name, _ in common)
    return [f"… {len(trace) - shown:,} more, such as {mostly}. Slice or filter to see them."]


def lines_of(events: Sequence[Event]) -> list[tuple[str, str, str, str]]:
    """Each event's index, kind, text and function. Threads are named only if there are several."""
    several = len({event.thread for event in events}) > 1
    return [
        (
            str(event.index),
            event.kind.name,
            f"thread {event.thread}: " * several + shorten(event.text, LONGEST_TEXT),
            event.objc4_name,
        )
        for event in events
    ]


def text(trace: "Trace") -> str:
    lines = [
        f"{index:>5}  {kind:<19}  {words}" + f"  ({name})" * bool(name)
        for index, kind, words, name in lines_of(trace[:MOST_LINES])
    ]
    return "\n".join([f"Trace: {summary(trace)}", *lines, *the_rest(trace, MOST_LINES)])


def events_card(events: Sequence[Event]) -> Card:
    rows = [Row(line) for line in lines_of(events)]
    return Card("events", "events", rows, Tone.GREY, most_rows=len(rows), longest=96)


def overview(trace: "Trace") -> Diagram:
    card = events_card(trace[:MOST_ROWS])
    for each, event in zip(card.rows, trace, strict=False):
        each.tone = TONES[event.kind.group]
    return Diagram("Trace", [[card]], summary=summary(trace), notes=the_rest(trace, MOST_ROWS))


class Step(Visible):
    def __init__(self, trace: "Trace", position: int) -> None:
        first = max(position - NEIGHBOURS, 0)
        self.events, self.current = trace[first : position + NEIGHBOURS + 1], position - first
        self.title = f"Event {trace[position].index}"

    def _diagrams(self) -> list[Diagram]:
        card = events_card(self.events)
        for index, each in enumerate(card.rows):
            each.changed, each.faint = index == self.current, index > self.current
        return [Diagram(self.title, [[card]], notes=[self.events[self.current].kind.meaning])]


def stepper(trace: "Trace") -> str:
    """Radio buttons hold the position, so that it needs no script and the arrow keys work."""
    events, group = trace[:MOST_LINES], f"pyobjrt-{token_hex(6)}"

    def button(position: int, caption: str) -> str:
        if 0 <= position < len(events):
            return f'<label for="{group}-{position}">{caption}</label>'
        return f'<label class="off">{caption}</label>'

    steps = []
    for position, (index, kind, words, function) in enumerate(lines_of(events)):
        event, name = events[position], f"{group}-{position}"
        steps.append(
            f'<input type="radio" name="{group}" id="{name}"{" checked" * (not position)}'
            " data-lm-suppress-shortcuts>"  # or JupyterLab would take the arrow keys
            f'<label class="event" for="{name}" style="--tone:{TONES[event.kind.group]}">'
            f"<i>{index}</i><b>{kind}</b><span>{escape(words)}</span>"
            f"<em>{escape(function)}</em></label>"
            f'<div class="panel">{button(position - 1, "Back")}{button(position + 1, "Next")}'
            f"<span>{escape(event.kind.meaning)}</span></div>"
        )
    style = files(__package__).joinpath("stepper.css").read_text(encoding="utf-8")
    body = f'<div class="steps"><div class="events">{"".join(steps)}</div></div>' * bool(steps)
    rest = "".join(f"<p>{escape(note)}</p>" for note in the_rest(trace, MOST_LINES))
    # The last two classes keep MathJax away from names with dollar signs.
    return (
        f'<div class="pyobjrt-trace tex2jax_ignore mathjax_ignore"><style>{style}</style>'
        f"<p><b>Trace</b> {summary(trace)}</p>{body}{rest}</div>"
    )
