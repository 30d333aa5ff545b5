"""A block, its captures and its __block variables."""

from collections.abc import Iterable
from dataclasses import replace

from pyobjrt import _inspect
from pyobjrt.inspect._debug_variables import Member, block_members
from pyobjrt.inspect._labels import labelled
from pyobjrt.inspect._snapshot import RECORDS, Record, Snapshot, signed
from pyobjrt.inspect._values import NameOf, pointers_in, spell
from pyobjrt.pictures.model import Card, Diagram, Link, Row, Tone, row
from pyobjrt.pictures.words import counted

FLAGS = {
    23: "IS_NOESCAPE",
    24: "NEEDS_FREE",
    25: "HAS_COPY_DISPOSE",
    26: "HAS_CTOR",
    28: "IS_GLOBAL",
    29: "USE_STRET",
    30: "HAS_SIGNATURE",
    31: "HAS_EXTENDED_LAYOUT",
}
PLACES = {"global": "in its image", "stack": "on the stack", "malloc": "on the heap"}
HEADER_SIZE, WORD, MOST_VARIABLES = 32, 8, 4


class Byref(Record):
    address: int
    forwarding: int
    on_heap: bool
    refcount: int
    size: int
    is_object: bool
    value: int  # the first word; for a smaller type, the high bits are padding
    class_name: str | None
    contents: str  # its first bytes in hexadecimal
    forwarded: "Byref | None" = None  # the heap copy, if this is the original

    def _value_rows(self, variable: Member | None, name_of: NameOf) -> list[Row]:
        if variable and variable.encoding:
            contents = bytes.fromhex(self.contents)[variable.offset :]
            return [row("value", spell(variable.encoding, contents, name_of))]
        if self.is_object:
            return [row("value", name_of(self.value))]
        # Only debug information records the type.
        return [row("value", f"{self.value:#018x}"), row("as an int", signed(self.value, 32))]

    def _card(self, key: object, variable: Member | None, name_of: NameOf) -> Card:
        values = self._value_rows(variable, name_of)
        for each in values:
            each.struck = self.forwarded is not None
        rows = [row("address", hex(self.address)), row("forwarding", hex(self.forwarding))]
        rows += [row("refcount", self.refcount)] * self.on_heap + values
        place, tone = ("heap", Tone.GREEN) if self.on_heap else ("stack", Tone.GREY)
        return Card(key, f"__block {variable.name if variable else 'variable'}", rows, tone, place)


class Capture(Record):
    offset: int
    kind: str  # strong, weak, unretained or byref
    value: int
    class_name: str | None = None
    byref: Byref | None = None
    # These two are from debug information.
    name: str | None = None
    variable: Member | None = None  # within the byref

    def _row(self, name_of: NameOf) -> Row:
        tone = {"strong": Tone.GREEN, "weak": Tone.PURPLE}.get(self.kind)
        value = f"__block {self.value:#x}" if self.byref else f"{self.kind} {name_of(self.value)}"
        place = f"+{self.offset}"
        return row(f"{place} {self.name or ''}".rstrip(), value, key=place, tone=tone)


class Block(Snapshot):
    address: int
    kind: str  # global, stack or malloc
    class_name: str
    flags: int
    refcount: int
    size: int
    invoke: int
    signature: str | None
    captures: tuple[Capture, ...]
    contents: str  # its first bytes in hexadecimal
    plain_captures: tuple[Member, ...] = ()  # the others, if there is debug information

    @property
    def flag_names(self) -> tuple[str, ...]:
        return tuple(name for bit, name in FLAGS.items() if self.flags >> bit & 1)

    def _bytes_of(self, member: Member) -> bytes:
        return bytes.fromhex(self.contents)[member.offset :]

    def _pointers(self) -> Iterable[int]:
        yield self.address
        for each in self.captures:
            yield each.value
            for byref in filter(None, [each.byref, each.byref and each.byref.forwarded]):
                yield byref.value
        for member in self.plain_captures:
            yield from pointers_in(member.encoding, self._bytes_of(member))

    def _symbols(self) -> Iterable[int]:
        return [self.invoke]

    def _card(self) -> Card:
        # The name of a snippet's own function would mean nothing to its author.
        invoke = self._short_name(self.invoke).replace("pyobjrt_statements", "main")
        rows = [row("isa", self.class_name), row("flags", f"{self.flags:#010x}")]
        rows += [row("", name, key=name, faint=True) for name in self.flag_names]
        rows += [row("refcount", self.refcount)] * (self.kind == "malloc")
        rows += [row("invoke", invoke), row("signature", self.signature or "none")]
        captured = {each.offset: each._row(self._name) for each in self.captures}
        for member in self.plain_captures:
            value = member.encoding and spell(member.encoding, self._bytes_of(member), self._name)
            captured[member.offset] = row(f"+{member.offset} {member.name}", value)
        rows += (captured[offset] for offset in sorted(captured))
        plain = self.size - HEADER_SIZE - WORD * len(self.captures)
        if plain > 0 and not self.plain_captures:
            rows.append(row("other", f"{counted(plain, 'byte')} of captured values", faint=True))
        return Card("block", "Block_layout", rows, note=counted(self.size, "byte"), most_rows=26)

    def _diagram(self) -> Diagram:
        near, far, links = [], [], []
        variables = [
            (each.offset, each.byref, each.variable) for each in self.captures if each.byref
        ]
        for offset, variable, member in variables[:MOST_VARIABLES]:
            key = last = (offset, variable.on_heap)
            near.append(variable._card(key, member, self._name))
            links.append(Link("block", key, row=f"+{offset}"))
            if variable.forwarded:
                far.append(variable.forwarded._card(last := (offset, True), member, self._name))
                links.append(Link(key, last, row="forwarding", tone=Tone.TEAL))
            links.append(Link(last, last, row="forwarding", tone=Tone.TEAL))
        left_out = len(variables) - MOST_VARIABLES
        return Diagram(
            f"Block {self._name(self.address, self.class_name)}",
            [[self._card()], near, far],
            links,
            PLACES[self.kind],
            [f"Not shown: {counted(left_out, 'more __block variable')}."] if left_out > 0 else [],
        )


def with_names(block: Block) -> Block:
    members = {at: each for at, each in block_members(block.invoke).items() if at >= HEADER_SIZE}
    captures = []
    for each in block.captures:
        member, variable = members.pop(each.offset, (None, None))
        captures.append(replace(each, name=member.name if member else None, variable=variable))
    plain = tuple(member for member, _ in members.values())
    return replace(block, captures=tuple(captures), plain_captures=plain)


def block(block: object = None, *, address: int | None = None) -> Block:
    """A block. A stack block is given by its address, which must still be in scope."""
    if address is None:
        snapshot = _inspect.block(RECORDS, block)
    elif block is None:
        snapshot = _inspect.block_at(RECORDS, address)
    else:
        raise TypeError("give a block or its address, not both")
    if snapshot is None and address is None:
        raise TypeError(f"expected a block, not {type(block).__name__}")
    if snapshot is None:
        raise ValueError(f"there is no block at {address:#x}")
    return labelled(with_names(snapshot))
