"""What classes and protocols declare: methods, ivars and properties."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any, cast

from pyobjrt import ObjCProtocol, _inspect
from pyobjrt.inspect._labels import labelled
from pyobjrt.inspect._snapshot import RECORDS, Listing, Record, Snapshot
from pyobjrt.inspect._values import NameOf, pointers_in, spell_in_lines
from pyobjrt.pictures.model import Card, Diagram, Link, Row, Tone, row
from pyobjrt.pictures.words import class_title, counted

MOST_LISTS, MOST_PROTOCOLS, LONGEST_VALUE = 7, 6, 40


class Method(Record):
    selector: str
    category: str | None
    shadowed: bool
    types: str | None
    imp: int
    function: str | None
    owner: str
    is_meta: bool
    added: bool

    @property
    def name(self) -> str:
        """As in a backtrace: -[Person(Extras) greet]."""
        category = f"({self.category})" if self.category else ""
        return f"{'-+'[self.is_meta]}[{self.owner}{category} {self.selector}]"

    def _row(self, imp: str) -> Row:
        cells = (
            "-+"[self.is_meta] + self.selector,
            self.types or "",
            (self.function or imp).rpartition("<locals>.")[2],
        )
        return Row((*cells, "shadowed") if self.shadowed else cells, struck=self.shadowed)


class Methods(Listing[Method]):
    class_name: str
    is_meta: bool

    @property
    def selectors(self) -> tuple[str, ...]:
        return tuple(each.selector for each in self)

    def _symbols(self) -> Iterable[int]:
        return (each.imp for each in self)

    def __contains__(self, item: object) -> bool:
        return item in (self.selectors if isinstance(item, str) else self.items)

    def _diagram(self) -> Diagram:
        cards: list[Card] = []
        seen: Counter[object] = Counter()
        for key, group in groupby(self, lambda m: (m.owner, m.is_meta, m.category, m.added)):
            owner, is_meta, category, added = key
            title = class_title(f"{owner}({category})" if category else owner, is_meta)
            note = "category" if category else "added at run time" if added else "its own list"
            tone = Tone.PURPLE if category else Tone.TEAL if added else Tone.BLUE
            seen[key] += 1
            rows = [each._row(self._short_name(each.imp)) for each in group]
            cards.append(Card((key, seen[key]), title, rows, tone, note, most_rows=12))
        if len(cards) > MOST_LISTS:
            left_out = len(cards) - MOST_LISTS + 1
            cards[MOST_LISTS - 3 : -2] = [Card("gap", f"… {left_out:,} more lists", absent=True)]
        shadowed = sum(each.shadowed for each in self)
        return Diagram(
            f"Methods of {class_title(self.class_name, self.is_meta)}",
            [cards],
            [Link(one.key, other.key) for one, other in pairwise(cards)],
            f"{counted(len(self), 'method')} in lookup order, {shadowed:,} shadowed",
        )


class Ivar(Record):
    name: str
    type: str
    offset: int
    size: int
    owner: str
    memory: str | None
    value: int | None = None  # the bits, for an instance's ivar of up to a word
    class_name: str | None = None
    contents: str = ""  # its first bytes in hexadecimal, for an instance

    def _rows(self, name_of: NameOf) -> list[Row]:
        tone = {"strong": Tone.GREEN, "weak": Tone.PURPLE}.get(self.memory or "")
        lines = [""]
        if self.contents:
            lines = spell_in_lines(self.type, bytes.fromhex(self.contents), name_of, LONGEST_VALUE)
        kind = re.sub(r"^(\{[^=]*)=.*", r"\1}", self.type)  # its fields show in the value
        cells = (f"+{self.offset}", self.size, self.name, kind, self.memory or "", self.owner)
        return [
            row(
                *([""] * len(cells) if n else cells),
                line,
                key=(self.owner, self.name, n),
                tone=tone,
            )
            for n, line in enumerate(lines or [""])
        ]


class Layout(Listing[Ivar]):
    class_name: str
    instance_size: int
    address: int | None = None

    def __getitem__(self, index: Any) -> Any:
        """An ivar by position or by name."""
        if isinstance(index, str):
            return {each.name: each for each in self}[index]
        return self.items[index]

    def _pointers(self) -> Iterable[int]:
        yield self.address or 0
        for each in self:
            yield from pointers_in(each.type, bytes.fromhex(each.contents)) if each.contents else ()

    def _isa_name(self, word: int) -> str:
        return self.class_name + ", with flags and the count" * (word & 1)

    def _diagram(self) -> Diagram:
        rows: list[Row] = []
        end = 0

        def pad_to(offset: int) -> None:
            if offset > end:
                name = "isa" if end == 0 else "padding" if offset - end < 16 else "undeclared"
                rows.append(row(f"+{end}", offset - end, f"({name})", faint=True))

        for each in self:
            pad_to(each.offset)
            rows += each._rows(self._name if each.offset else self._isa_name)
            end = max(end, each.offset + each.size)
        pad_to(self.instance_size)
        header = ("offset", "size", "ivar", "type", "", "from", "value" if self.address else "")
        title = self._name(self.address, self.class_name) if self.address else self.class_name
        return Diagram(
            f"Layout of {title}",
            [[Card("ivars", self.class_name, rows, header=header, most_rows=28)]],
            summary=counted(self.instance_size, "byte"),
        )


class ProtocolMethod(Record):
    selector: str
    types: str | None
    required: bool
    is_class_method: bool


class Property(Record):
    name: str
    attributes: str | None


class Protocol(Snapshot):
    name: str
    address: int
    adopted: tuple[int, ...]  # the addresses of `protocols`
    protocols: tuple["Protocol", ...] = ()
    methods: tuple[ProtocolMethod, ...]
    properties: tuple[Property, ...]

    def _card(self, is_first: bool) -> Card:
        rows = [
            row(
                "-+"[each.is_class_method] + each.selector,
                *([each.types or ""] if is_first else []),
                "" if each.required else "optional",
            )
            for each in self.methods
        ]
        rows += [
            row(f"@property {p.name}", p.attributes if is_first else "") for p in self.properties
        ]
        tone = Tone.PURPLE if is_first else Tone.GREY
        return Card(self.address, f"<{self.name}>", rows, tone, most_rows=20 if is_first else 8)

    def _diagram(self) -> Diagram:
        found, seen = [self], {self.address}
        for each in found:
            for parent in each.protocols:
                if parent.address not in seen:
                    seen.add(parent.address)
                    found.append(parent)
        shown = {each.address: each for each in found[:MOST_PROTOCOLS]}
        links = [
            Link(each.address, parent, "adopts")
            for each in shown.values()
            for parent in dict.fromkeys(each.adopted)
            if parent in shown
        ]
        required, left_out = sum(each.required for each in self.methods), len(found) - len(shown)
        return Diagram(
            f"Protocol {self.name}",
            [[each._card(each is self) for each in shown.values()]],
            links,
            f"{counted(required, 'required method')}, {len(self.methods) - required:,} optional",
            [f"It also adopts {counted(left_out, 'more protocol')}."] if left_out else [],
            layout="network",
        )


def methods(cls: object, *, meta: bool = False, inherited: bool = False) -> Methods:
    """A class's methods in lookup order; with `inherited`, those of its superclasses follow."""
    return labelled(cast(Methods, _inspect.methods(RECORDS, cls, meta, inherited)))


def layout(subject: object) -> Layout:
    """The ivars of a class and its superclasses by offset, with their values for an instance."""
    return labelled(cast(Layout, _inspect.layout(RECORDS, subject)))


def protocol(protocol: object) -> Protocol:
    """A protocol, or the one with a name, and all that it adopts."""
    if isinstance(protocol, str):
        protocol = ObjCProtocol(protocol)
    complete: dict[int, Protocol] = {}
    for each in _inspect.protocols(RECORDS, protocol):
        parents = tuple(complete[address] for address in each.adopted if address in complete)
        complete[each.address] = replace(each, protocols=parents)
    return complete[each.address]
