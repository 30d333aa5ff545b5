"""Gives each object one name for the whole page: that of the first variable to hold it.

An address may be used again once its object is freed, so it stands for an object only at some
moment. The names are settled when the whole journal has been read.
"""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pyobjrt.inspect._snapshot import Label
from pyobjrt.stepping.journal import State
from pyobjrt.stepping.objects import BLOCK_NAMES, Seen
from pyobjrt.tracing import Event, EventKind

ADDRESS = re.compile(r"<(\S+) (0x[0-9a-f]+)>|0x[0-9a-f]+")
# These take out the addresses that no name would make mean anything, and tidy what names leave.
BEFORE_NAMING = [
    (r"^pool 0x\w+", "a pool"),
    (r"^the stack block at 0x\w+", "a stack block"),
    (r"at 0x\w+ (moves to the heap), (at 0x\w+)$", r"\2 \1"),
]
BIRTHS = (EventKind.ALLOC, EventKind.BLOCK_COPY)
SEARCHES = (EventKind.CLASS_SEARCH,)  # its class need not be its object's


@dataclass(eq=False)
class Identity:
    class_name: str
    variable: str | None = None
    literal: str | None = None
    is_held: bool = False  # by any variable, a parameter included
    is_freed: bool = False
    name: str | None = None
    original: int = 0  # the address of the stack block that it is a copy of


@dataclass
class Moment:
    """What addresses stood for at one point of the program."""

    objects: dict[int, Identity] = field(default_factory=dict)
    freed: set[int] = field(default_factory=set)
    labels: Mapping[int, Label] = field(default_factory=dict)
    places: dict[int, str] = field(default_factory=dict)  # variables
    members: dict[int, tuple[Identity, str]] = field(default_factory=dict)  # ivars and captures


ORIGINAL = Identity("stack block", name="the stack block")


def note_members(moment: Moment, owner: Identity, address: int, seen: Seen) -> None:
    for ivar in seen.views.get("layout", ()):
        moment.members[address + ivar.offset] = owner, ivar.name
    captures = seen.views["block"].captures if "block" in seen.views else ()
    for capture in (each for each in captures if each.name):
        moment.members[address + capture.offset] = owner, capture.name
        if owner.original:
            moment.members.setdefault(owner.original + capture.offset, (ORIGINAL, capture.name))
        if capture.byref:
            moment.places[capture.byref.address] = capture.name


class Names:
    def __init__(self) -> None:
        self._current: dict[int, Identity] = {}
        self._uses: Counter[str] = Counter()

    def _identity(self, address: int, class_name: str) -> Identity:
        if address not in self._current:
            self._current[address] = Identity(BLOCK_NAMES.get(class_name, class_name))
        return self._current[address]

    def note_event(self, event: Event) -> Moment:
        if event.kind in BIRTHS:
            self._current.pop(event.object, None)
        moment = Moment()
        for found in ADDRESS.finditer(event.text):
            address = int(found[2] or found[0], 16)
            if found[1]:
                moment.objects[address] = self._identity(address, found[1])
            elif address == event.object and address in self._current:
                moment.objects[address] = self._current[address]
        is_about_class = event.is_meta or event.kind.group == "classes"
        if event.object and event.class_name and not is_about_class and event.kind not in SEARCHES:
            moment.objects[event.object] = self._identity(event.object, event.class_name)
        if event.kind is EventKind.BLOCK_COPY:
            moment.objects[event.object].original = event.detail
        if event.kind is EventKind.FREE:
            moment.objects[event.object].is_freed = True
        return moment

    def note_state(self, state: State) -> Moment:
        moment = Moment(labels=state.labels)
        for address, label in state.labels.items():
            seen, known = state.objects.get(address), self._current.get(address)
            is_zombie = (label.class_name or "").startswith("_NSZombie_")
            if known and (is_zombie or (known.is_freed and not label.class_name)):
                moment.objects[address] = known
                moment.freed.add(address)
            elif seen or label.class_name:
                if known and known.is_freed:  # the birth of this one was left out
                    del self._current[address]
                identity = moment.objects[address] = self._identity(address, label.class_name or "")
                identity.class_name = seen.class_name if seen else identity.class_name
                identity.literal = identity.literal or label.literal
        for value in (each for values in state.variables.values() for each in values):
            moment.places[value.address] = value.name
            is_passing = value.is_parameter or value.name == "self"
            for address in value.targets if value.is_object else ():
                if (held := moment.objects.get(address)) and address not in moment.freed:
                    held.is_held = True
                    held.variable = held.variable or (None if is_passing else value.name)
        for address, seen in state.objects.items():
            if owner := moment.objects.get(address):
                note_members(moment, owner, address, seen)
        return moment

    def short(self, identity: Identity) -> str:
        """`rex`, or for one that no variable holds, its value or `Dog #1`."""
        if identity.name is None and not (identity.variable or identity.literal):
            self._uses[identity.class_name] += 1
            identity.name = f"{identity.class_name} #{self._uses[identity.class_name]}"
        elif identity.name is None and identity.variable:
            self._uses[identity.variable] += 1
            count = self._uses[identity.variable]
            identity.name = identity.variable + f" #{count}" * (count > 1)
        return identity.name or identity.literal or ""

    def full(self, identity: Identity) -> str:
        return self.short(identity) + f" ({identity.class_name})" * bool(identity.variable)

    def place(self, address: int, moment: Moment) -> str | None:
        if address in moment.places:
            return moment.places[address]
        if address in moment.members:
            owner, member = moment.members[address]
            is_block = owner.class_name in BLOCK_NAMES.values()
            return (
                f"{member} in {self.short(owner)}" if is_block else f"{self.short(owner)}->{member}"
            )
        return None

    def value(self, address: int, moment: Moment) -> str:
        """What a pointer points to."""
        label, identity = moment.labels.get(address, Label()), moment.objects.get(address)
        if label.literal or label.selector:
            return label.literal or f"@selector({label.selector})"
        if identity:
            return self.full(identity) + ", freed" * (address in moment.freed)
        place = self.place(address, moment)
        return f"&{place}" if place else label.symbol or (hex(address) if address else "nil")

    def in_words(self, text: str, own: Moment, *nearby: Moment) -> str:
        """An event's text, with names for its addresses."""

        def name(found: re.Match[str]) -> str:
            address = int(found[2] or found[0], 16)
            if identity := own.objects.get(address):
                return self.full(identity) if found[1] else self.short(identity)
            for moment in nearby:
                if place := self.place(address, moment):
                    return f"&{place}"
                if symbol := moment.labels.get(address, Label()).symbol:
                    return symbol
            return found[0]

        for pattern, replacement in BEFORE_NAMING:
            text = re.sub(pattern, replacement, text)
        return ADDRESS.sub(name, text).replace("variable at &", "variable ")

    def labels(self, moment: Moment, addresses: set[int]) -> dict[int, Label]:
        """For a snapshot, which then names things as the rest of the page does."""
        labels = {}
        for address in addresses:
            label, identity = moment.labels.get(address, Label()), moment.objects.get(address)
            if identity and identity.variable:
                label = replace(label, variable=self.short(identity))
            elif identity and not label.literal:
                label = replace(label, literal=self.short(identity))
            elif not identity and (place := self.place(address, moment)):
                label = Label(variable=place, symbol=label.symbol)
            labels[address] = label
        return labels
