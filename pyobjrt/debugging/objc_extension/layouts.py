"""Reads classes from a stopped process's memory, by the layouts of objcrt/layouts.h.

It calls nothing in the process, so it is safe in a breakpoint's condition, and on a core file.
"""

from __future__ import annotations

from typing import Iterator

from .debugger import CommandError, Memory

SUPERCLASS, CLASS_DATA = 8, 32
DATA_IS_RW = 1 << 63
RW_RO_OR_EXTENSION = 8
RO_FLAGS_META, RO_NAME, RO_IVARS = 1, 24, 48
LIST_HEADER_SIZE, IVAR_NAME = 8, 8
DEEPEST_CLASS = 10_000  # what is no object may lead round in a circle


def word(memory: Memory, address: int, size: int = 8) -> int:
    return int.from_bytes(memory.read(address, size), "little")


def text(memory: Memory, address: int) -> str:
    found = b""
    while b"\0" not in found:  # in aligned pieces, which never cross into another page
        found += memory.read(address + len(found), 64 - (address + len(found)) % 64)
    return found.partition(b"\0")[0].decode(errors="replace")


def variable(memory: Memory, name: str, size: int = 8, index: int = 0) -> int:
    if not (address := memory.symbol(f"objc_debug_{name}")):
        raise CommandError("the Objective-C runtime is not loaded")
    return word(memory, address + size * index, size)


def class_of(memory: Memory, obj: int) -> int:
    if not obj & variable(memory, "taggedpointer_mask"):
        return word(memory, obj) & variable(memory, "isa_class_mask")
    mask = variable(memory, "taggedpointer_ext_mask")
    is_extended = (obj ^ variable(memory, "taggedpointer_obfuscator")) & mask == mask
    table = "taggedpointer_ext" if is_extended else "taggedpointer"
    slot = obj >> variable(memory, f"{table}_slot_shift", 4) & variable(
        memory, f"{table}_slot_mask"
    )
    return variable(memory, f"{table}_classes", index=slot)


def read_only_part(memory: Memory, cls: int) -> int:
    data = word(memory, cls + CLASS_DATA)
    address = data & variable(memory, "class_rw_data_mask")
    if data & DATA_IS_RW:
        address = word(memory, address + RW_RO_OR_EXTENSION)
    return word(memory, address - 1) if address & 1 else address


def ancestry(memory: Memory, obj: int) -> Iterator[tuple[str, bool, int]]:
    """For each of its classes: the name, whether it is a metaclass, and the class_ro."""
    cls = class_of(memory, obj)
    for _ in range(DEEPEST_CLASS):
        if not cls:
            return
        ro = read_only_part(memory, cls)
        yield text(memory, word(memory, ro + RO_NAME)), bool(word(memory, ro) & RO_FLAGS_META), ro
        cls = word(memory, cls + SUPERCLASS)


def ivar_offsets(memory: Memory, obj: int) -> dict[tuple[str, str], int]:
    """By the names of the class and the ivar. Debug information has none: they are settled when the
    class is first used."""
    offsets = {}
    for name, _, ro in ancestry(memory, obj):
        if ivars := word(memory, ro + RO_IVARS):
            size, count = word(memory, ivars, 4), word(memory, ivars + 4, 4)
            for at in range(
                ivars + LIST_HEADER_SIZE, ivars + LIST_HEADER_SIZE + count * size, size
            ):
                offset, ivar = word(memory, at), word(memory, at + IVAR_NAME)
                if offset and ivar:  # an unnamed bitfield has neither
                    offsets[name, text(memory, ivar)] = word(memory, offset, 4)
    return offsets
