"""An isa, bit by bit: as it is here, or as one of Apple's CPUs has it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple, cast

from pyobjrt import _inspect
from pyobjrt.inspect._labels import labelled
from pyobjrt.inspect._side_tables import side_table
from pyobjrt.inspect._snapshot import RECORDS, Snapshot
from pyobjrt.inspect._words import bits_of, check_cpu, pasted_word
from pyobjrt.pictures.model import BitField, Diagram, Strip, Tone
from pyobjrt.pictures.words import class_title

UNUSED_ON_APPLE = "objc4 has no use for the bit named unused. Older versions call it deallocating."
UNUSED_HERE = (
    "has_host_state is the bit that objc4 leaves unused, and that its older versions call "
    "deallocating. Here it is set once Python has seen the object, so that dealloc tells Python."
)
TONES = {
    "nonpointer": Tone.GREY, "has_assoc": Tone.PURPLE, "has_cxx_dtor": Tone.TEAL,
    "shiftcls": Tone.BLUE, "magic": Tone.GREY, "weakly_referenced": Tone.PURPLE,
    "has_host_state": Tone.GREY, "has_sidetable_rc": Tone.TEAL, "extra_rc": Tone.GREEN,
}  # fmt: skip


class Format(NamedTuple):
    widths: dict[str, int]  # from the lowest bit up
    magic: int = 0

    def places(self) -> dict[str, tuple[int, int]]:
        """Each field's lowest bit and width."""
        places, low = {}, 0
        for name, width in self.widths.items():
            places[name] = low, width
            low += width
        return places

    def read(self, word: int) -> dict[str, Any]:
        """Every field of an Isa that the word alone decides."""
        places, flags = self.places(), word if word & 1 else 0
        low, width = places["shiftcls"]
        fields: dict[str, Any] = dict.fromkeys(TONES, False) | {"magic": 0}
        for name, place in places.items():
            value = bits_of(flags, *place)
            fields[name] = bool(value) if place[1] == 1 else value
        return fields | {
            "bits": word,
            "class_mask": (1 << width) - 1 << low,
            "shiftcls": bits_of(word, low, width),
            "deallocating": bool(flags) and not (fields["extra_rc"] or fields["has_sidetable_rc"]),
        }


def with_magic(class_bits: int, magic_bits: int, count_bits: int, magic: int) -> Format:
    widths = 1, 1, 1, class_bits, magic_bits, 1, 1, 1, count_bits
    return Format(dict(zip(TONES, widths, strict=True)), magic)


FORMATS = {
    "x86_64": with_magic(44, 6, 8, 0x3B),
    "arm64": with_magic(33, 6, 19, 0x1A),
    "arm64e": Format(
        {"nonpointer": 1, "has_assoc": 1, "weakly_referenced": 1, "shiftcls": 52}
        | {"has_sidetable_rc": 1, "extra_rc": 8}
    ),
}


class Isa(Snapshot):
    address: int  # zero for a pasted number
    class_name: str
    is_class: bool
    cpu: str | None = None  # None for the word as this process has it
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

    @property
    def class_address(self) -> int:
        """On arm64e, the pointer's signature is in its top bits."""
        return self.bits & self.class_mask

    def _pointers(self) -> Iterable[int]:
        return [self.address]

    def _format(self) -> Format:
        class_bits = self.class_mask.bit_count()
        return FORMATS[self.cpu] if self.cpu else with_magic(class_bits, 50 - class_bits, 8, 0)

    def _fields(self) -> list[BitField]:
        target = class_title(self.class_name, self.is_class)
        if not self.nonpointer:
            flag = BitField("nonpointer", 0, 1, "0", Tone.GREY)
            return [BitField("class", 1, 63, target, Tone.BLUE), flag]
        values = {"shiftcls": target, "magic": hex(self.magic)}
        labels = {"has_host_state": "unused"} if self.cpu else {}
        labels |= {"shiftcls": "shiftcls_and_sig"} if self.cpu == "arm64e" else {}
        return [
            BitField(
                labels.get(name, name),
                *place,
                values.get(name) or str(int(getattr(self, name))),
                TONES[name],
            )
            for name, place in reversed(self._format().places().items())
        ]

    def _diagram(self) -> Diagram:
        if not self.address:
            title = "isa"
        elif self.is_class:
            title = f"isa of the class {self.class_name}"
        else:
            title = f"isa of {self._name(self.address, self.class_name)}"
        notes = ["The count is zero, so the object is deallocating."] * self.deallocating
        if self.nonpointer and self.cpu != "arm64e":
            notes.append(UNUSED_ON_APPLE if self.cpu else UNUSED_HERE)
        if self.address and self.cpu == "arm64" and self.nonpointer:
            notes.append("An iPhone's addresses are shorter, so the class's has lost its top bits.")
        return Diagram(
            title + f" on {self.cpu}" * bool(self.cpu),
            [[Strip("isa", "isa", self.bits, self._fields())]],
            summary="the class, flags and retain count in one word"
            if self.nonpointer
            else "a raw isa: only a pointer to the class",
            notes=notes,
        )


def likely_cpu(word: int) -> str:
    """The one whose magic bits the word has. arm64e has none."""
    fitting = (cpu for cpu, each in FORMATS.items() if each.read(word)["magic"] == each.magic)
    return next(fitting)


def decoded(word: int, cpu: str) -> Isa:
    fields = FORMATS[cpu].read(word)
    name = hex(word & fields["class_mask"])
    return Isa(address=0, class_name=name, is_class=False, cpu=cpu, **fields)


def converted(here: Isa, count: int, cpu: str) -> Isa:
    """The same object's isa on that CPU. A count that fits there is all in the word."""
    target, word = FORMATS[cpu], here.bits
    if here.nonpointer:
        values = vars(here) | {"magic": target.magic, "has_host_state": False}
        if cpu == "arm64":
            half = 1 << target.widths["extra_rc"] - 1
            spills = count >= 2 * half
            values |= {"extra_rc": half + count % half if spills else count}
            values |= {"has_sidetable_rc": spills}
        places = target.places().items()
        word = sum(bits_of(values[name], 0, width) << low for name, (low, width) in places)
    return replace(here, cpu=cpu, **target.read(word))


def isa(obj: object, *, cpu: str | None = None) -> Isa:
    """The first word of an object or class, or a number that is the isa of one on a real device.

    `cpu` is "x86_64", "arm64" or "arm64e". For a number, it is otherwise told by the magic bits.
    """
    check_cpu(cpu)
    if (word := pasted_word(obj)) is not None:
        return decoded(word, cpu or likely_cpu(word))
    here = cast(Isa | None, _inspect.isa(RECORDS, obj))
    if here is None:
        raise ValueError("a tagged pointer has no isa; inspect.tagged shows its bits")
    return labelled(converted(here, side_table(obj).retain_count or 0, cpu) if cpu else here)
