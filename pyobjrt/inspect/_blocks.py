"""A block, its captures and its __block variables."""

from typing import cast

from pyobjrt import _inspect
from pyobjrt.inspect._snapshot import RECORDS, Record, Snapshot, signed
from pyobjrt.pictures.model import Card, Diagram, Link, Row, Tone, row
from pyobjrt.pictures.words import counted, object_name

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
    forwarded: "Byref | None" = None  # the heap copy, if this is the original

    def _card(self, key: object) -> Card:
        if self.is_object:
            values = [row("value", object_name(self.class_name, self.value))]
        else:  # the compiler does not record the type
            values = [row("value", f"{self.value:#018x}"), row("as an int", signed(self.value, 32))]
        for each in values:
            each.struck = self.forwarded is not None
        rows = [row("address", hex(self.address)), row("forwarding", hex(self.forwarding))]
        rows += [row("refcount", self.refcount)] * self.on_heap + values
        place, tone = ("heap", Tone.GREEN) if self.on_heap else ("stack", Tone.GREY)
        return Card(key, "__block variable", rows, tone, place)


class Capture(Record):
    offset: int
    kind: str  # strong, weak, unretained or byref
    value: int
    class_name: str | None = None
    byref: Byref | None = None

    def _row(self) -> Row:
        tone = {"strong": Tone.GREEN, "weak": Tone.PURPLE}.get(self.kind)
        kind = "__block" if self.byref else self.kind
        return row(
            f"+{self.offset}", f"{kind} {object_name(self.class_name, self.value)}", tone=tone
        )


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

    @property
    def flag_names(self) -> tuple[str, ...]:
        return tuple(name for bit, name in FLAGS.items() if self.flags >> bit & 1)

    def _card(self) -> Card:
        rows = [row("isa", self.class_name), row("flags", f"{self.flags:#010x}")]
        rows += [row("", name, key=name, faint=True) for name in self.flag_names]
        rows += [row("refcount", self.refcount)] * (self.kind == "malloc")
        rows += [row("invoke", hex(self.invoke)), row("signature", self.signature or "none")]
        rows += [each._row() for each in self.captures]
        if (plain := self.size - HEADER_SIZE - WORD * len(self.captures)) > 0:
            rows.append(row("other", f"{counted(plain, 'byte')} of captured values", faint=True))
        return Card("block", "Block_layout", rows, note=counted(self.size, "byte"), most_rows=26)

    def _diagram(self) -> Diagram:
        near, far, links = [], [], []
        variables = [(each.offset, each.byref) for each in self.captures if each.byref]
        for offset, variable in variables[:MOST_VARIABLES]:
            key = last = (offset, variable.on_heap)
            near.append(variable._card(key))
            links.append(Link("block", key, row=f"+{offset}"))
            if variable.forwarded:
                far.append(variable.forwarded._card(last := (offset, True)))
                links.append(Link(key, last, row="forwarding", tone=Tone.TEAL))
            links.append(Link(last, last, row="forwarding", tone=Tone.TEAL))
        left_out = len(variables) - MOST_VARIABLES
        return Diagram(
            f"Block {object_name(self.class_name, self.address)}",
            [[self._card()], near, far],
            links,
            PLACES[self.kind],
            [f"Not shown: {counted(left_out, 'more __block variable')}."] if left_out > 0 else [],
        )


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
    return cast(Block, snapshot)
