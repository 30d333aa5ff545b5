"""Words that are read bit by bit: an isa and a tagged pointer."""

from typing import cast

from pyobjrt import _inspect
from pyobjrt.inspect._snapshot import RECORDS, Snapshot, signed
from pyobjrt.pictures.model import BitField, Diagram, Strip, Tone
from pyobjrt.pictures.words import class_title, object_name

STRING_TAG, NUMBER_TAG = 2, 3
NUMBER_TYPES = dict(enumerate(("char", "short", "int", "long", "float", "double")))


class Isa(Snapshot):
    address: int
    class_name: str
    is_class: bool
    bits: int
    class_mask: int
    nonpointer: bool
    has_assoc: bool
    has_cxx_dtor: bool
    shiftcls: int
    magic: int
    weakly_referenced: bool
    has_host_state: bool
    has_sidetable_rc: bool
    extra_rc: int
    deallocating: bool

    def _diagram(self) -> Diagram:
        def flag(name: str, bit: int, tone: Tone) -> BitField:
            return BitField(name, bit, 1, str(int(getattr(self, name))), tone)

        target = class_title(self.class_name, self.is_class)
        owner = object_name(self.class_name, self.address)
        if self.nonpointer:
            top = self.class_mask.bit_length()
            fields = [
                BitField("extra_rc", 56, 8, str(self.extra_rc), Tone.GREEN),
                flag("has_sidetable_rc", 55, Tone.TEAL),
                flag("has_host_state", 54, Tone.GREY),
                flag("weakly_referenced", 53, Tone.PURPLE),
                BitField("magic", top, 53 - top, hex(self.magic), Tone.GREY),
                BitField("shiftcls", 3, top - 3, target, Tone.BLUE),
                flag("has_cxx_dtor", 2, Tone.TEAL),
                flag("has_assoc", 1, Tone.PURPLE),
                flag("nonpointer", 0, Tone.GREY),
            ]
            summary = "the class, flags and retain count in one word"
        else:
            fields = [BitField("class", 1, 63, target, Tone.BLUE), flag("nonpointer", 0, Tone.GREY)]
            summary = "a raw isa: only a pointer to the class"
        return Diagram(
            f"isa of the class {self.class_name}" if self.is_class else f"isa of {owner}",
            [[Strip("isa", "isa", self.bits, fields)]],
            summary=summary,
            notes=["The count is zero, so the object is deallocating."] * self.deallocating,
        )


class Tagged(Snapshot):
    bits: int
    decoded: int
    obfuscator: int
    tag: int
    extended: bool
    payload: int
    class_name: str

    def _payload_fields(self) -> list[BitField]:
        low, rest = self.payload & 15, self.payload >> 4
        if self.tag == NUMBER_TAG:
            return [
                BitField("value", 8, 56, str(signed(rest, 56)), Tone.GREEN),
                BitField("type", 4, 4, f"{low} ({NUMBER_TYPES.get(low, '?')})", Tone.TEAL),
            ]
        if self.tag == STRING_TAG:
            if low <= 7:
                characters = repr(rest.to_bytes(7, "little")[:low])[1:] + ", first byte lowest"
            else:
                characters = f"{low} codes of {6 if low <= 9 else 5} bits"
            return [
                BitField("characters", 8, 56, characters, Tone.GREEN),
                BitField("length", 4, 4, str(low), Tone.TEAL),
            ]
        start = 12 if self.extended else 4
        return [BitField("payload", start, 64 - start, hex(self.payload), Tone.GREEN)]

    def _diagram(self) -> Diagram:
        tag, marker = f"{self.tag} ({self.class_name})", BitField("tagged", 0, 1, "1", Tone.PURPLE)
        tags = [BitField("tag", 1, 3, "7 (extended)" if self.extended else tag, Tone.BLUE), marker]
        if self.extended:
            tags.insert(0, BitField("extended tag", 4, 8, tag, Tone.TEAL))
        strips = [Strip("decoded", "decoded", self.decoded, [*self._payload_fields(), *tags])]
        if self.obfuscator:
            hidden = BitField("XOR with the obfuscator", 1, 63, hex(self.obfuscator), Tone.GREY)
            strips.insert(0, Strip("stored", "the pointer", self.bits, [hidden, marker]))
        return Diagram(
            f"Tagged pointer of class {self.class_name}",
            [strips],
            summary="the value is in the pointer, with no memory, isa or count",
        )


def isa(obj: object) -> Isa:
    """The first word of an object or class."""
    snapshot = _inspect.isa(RECORDS, obj)
    if snapshot is None:
        raise ValueError("a tagged pointer has no isa; inspect.tagged shows its bits")
    return cast(Isa, snapshot)


def tagged(obj: object) -> Tagged | None:
    """The bits of a tagged pointer, or None for an object that lives in memory."""
    return cast(Tagged | None, _inspect.tagged(RECORDS, obj))
