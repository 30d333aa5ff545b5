"""A tagged pointer, bit by bit: as it is here, or as one of Apple's CPUs has it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from pyobjrt import _inspect
from pyobjrt.inspect._snapshot import RECORDS, Snapshot, signed
from pyobjrt.inspect._words import bits_of, check_cpu, pasted_word
from pyobjrt.pictures.model import BitField, Diagram, Strip, Tone

STRING_TAG, NUMBER_TAG, EXTENDED_TAG = 2, 3, 7
NUMBER_TYPES = dict(enumerate(("char", "short", "int", "long", "float", "double")))
ALPHABET = "eilotrm.apdnsIc ufkMShjTRxgC4013bDNvwyUL2O856P-B79AFKEWV_zGJ/HYX"
APPLES_CLASSES = {
    0: "__NSAtom", 2: "NSTaggedPointerString", 3: "__NSCFNumber", 4: "NSIndexPath",
    5: "NSManagedObjectID", 6: "__NSTaggedDate", 16: "NSColor", 17: "UIColor", 18: "CGColor",
    19: "NSIndexSet", 20: "NSMethodSignature", 136: "__NSCFConstantString",
}  # fmt: skip


class Format(NamedTuple):
    """The lowest bit of each field. A payload has 60 bits, or 52 beside an extended tag."""

    marker: int
    tag: int
    payload: int
    extended_tag: int
    extended_payload: int


LOW_BIT = Format(marker=0, tag=1, payload=4, extended_tag=4, extended_payload=12)
SPLIT = Format(marker=63, tag=0, payload=3, extended_tag=55, extended_payload=3)
HIGH_BITS = Format(marker=63, tag=60, payload=0, extended_tag=52, extended_payload=0)
NEVER_OBFUSCATED = 3 << 62 | EXTENDED_TAG  # in the split form, a pointer with all these bits


def format_for(cpu: str | None, before_ios14: bool) -> Format:
    return LOW_BIT if cpu in (None, "x86_64") else HIGH_BITS if before_ios14 else SPLIT


class Tagged(Snapshot):
    bits: int
    decoded: int
    obfuscator: int
    tag: int
    extended: bool
    payload: int
    class_name: str
    cpu: str | None = None  # None for the word as this process has it
    before_ios14: bool = False

    @property
    def value(self) -> int | str | None:
        """The number or string that the payload spells; None for other tags."""
        length, packed = self.payload & 15, self.payload >> 4
        if self.tag == NUMBER_TAG:
            return signed(packed, 56)
        if self.tag != STRING_TAG:
            return None
        if length <= 7:
            return packed.to_bytes(7, "little")[:length].decode("latin-1")
        width = 6 if length <= 9 else 5
        return "".join(ALPHABET[bits_of(packed, i * width, width)] for i in reversed(range(length)))

    def _payload_fields(self, start: int) -> list[BitField]:
        low = self.payload & 15
        if self.tag == NUMBER_TAG:
            return [
                BitField("value", start + 4, 56, str(self.value), Tone.GREEN),
                BitField("type", start, 4, f"{low} ({NUMBER_TYPES.get(low, '?')})", Tone.TEAL),
            ]
        if self.tag == STRING_TAG:
            way = "first byte lowest" if low <= 7 else f"codes of {6 if low <= 9 else 5} bits"
            return [
                BitField("characters", start + 4, 56, f"{self.value!r}, {way}", Tone.GREEN),
                BitField("length", start, 4, str(low), Tone.TEAL),
            ]
        width = 52 if self.extended else 60
        return [BitField("payload", start, width, hex(self.payload), Tone.GREEN)]

    def _diagram(self) -> Diagram:
        def strip(key: str, title: str, word: int, *fields: BitField) -> Strip:
            marker = BitField("tagged", form.marker, 1, "1", Tone.PURPLE)
            return Strip(key, title, word, sorted([*fields, marker], key=lambda each: -each.low))

        form, tag = format_for(self.cpu, self.before_ios14), f"{self.tag} ({self.class_name})"
        fields = [BitField("tag", form.tag, 3, "7 (extended)" if self.extended else tag, Tone.BLUE)]
        if self.extended:
            fields.append(BitField("extended tag", form.extended_tag, 8, tag, Tone.TEAL))
        fields += self._payload_fields(form.extended_payload if self.extended else form.payload)
        strips = [strip("decoded", "decoded", self.decoded, *fields)]
        if self.bits != self.decoded:
            low = int(form is LOW_BIT)
            hidden = BitField("XOR with the obfuscator", low, 63, hex(self.obfuscator), Tone.GREY)
            strips.insert(0, strip("stored", "the pointer", self.bits, hidden))
        return Diagram(
            f"Tagged pointer of class {self.class_name}" + f" on {self.cpu}" * bool(self.cpu),
            [strips],
            summary="the value is in the pointer, with no memory, isa or count",
        )


def likely_cpu(word: int) -> str:
    if word & 1 and word >> 63:
        raise ValueError(f'{word:#x} could be tagged on either CPU: give cpu="x86_64" or "arm64"')
    return "arm64" if word >> 63 else "x86_64"


def decoded(word: int, form: Format, obfuscator: int, permutations: Sequence[int]) -> Tagged:
    is_plain = form is SPLIT and word & NEVER_OBFUSCATED == NEVER_OBFUSCATED
    bits = word if is_plain else word ^ obfuscator
    tag = bits_of(bits, form.tag, 3)
    if form is SPLIT:
        tag = list(permutations).index(tag)
        bits = bits & ~7 | tag
    extended = tag == EXTENDED_TAG
    if extended:
        tag = 8 + bits_of(bits, form.extended_tag, 8)
    return Tagged(
        bits=word,
        decoded=bits,
        obfuscator=obfuscator,
        tag=tag,
        extended=extended,
        payload=bits_of(bits, *((form.extended_payload, 52) if extended else (form.payload, 60))),
        class_name=APPLES_CLASSES.get(tag, "unknown"),
    )


def converted(here: Tagged, form: Format) -> Tagged:
    if here.extended:
        rest = here.tag - 8 << form.extended_tag | here.payload << form.extended_payload
    else:
        rest = here.payload << form.payload
    word = 1 << form.marker | min(here.tag, EXTENDED_TAG) << form.tag | rest
    return replace(here, bits=word, decoded=word, obfuscator=0)


def tagged(
    obj: object,
    *,
    cpu: str | None = None,
    before_ios14: bool = False,
    obfuscator: int = 0,
    permutations: Sequence[int] = range(8),
) -> Tagged | None:
    """The bits of a tagged pointer, or None for an object that lives in memory.

    With `cpu` ("x86_64", "arm64" or "arm64e"), as that CPU has them with obfuscation off. A number
    is taken for a pointer from a real device, whose `objc_debug_taggedpointer_obfuscator` and
    `objc_debug_tag60_permutations` are the last two arguments.
    """
    check_cpu(cpu)
    if (word := pasted_word(obj)) is None:
        here = cast(Tagged | None, _inspect.tagged(RECORDS, obj))
        cpu = cpu or ("arm64" if before_ios14 else None)
        if here is None or cpu is None:
            return here
        snapshot = converted(here, format_for(cpu, before_ios14))
    else:
        cpu = cpu or ("arm64" if before_ios14 else likely_cpu(word))
        form, key = format_for(cpu, before_ios14), pasted_word(obfuscator)
        if key is None:
            raise TypeError(f"the obfuscator must be a number, not {type(obfuscator).__name__}")
        if len(permutations) != 8 or sorted(permutations) != list(range(8)):
            raise ValueError("permutations must hold each number from 0 to 7 once")
        if not bits_of(word, form.marker, 1):
            return None
        snapshot = decoded(word, form, key, permutations)
    return replace(snapshot, cpu=cpu, before_ios14=before_ios14)
