"""Spells the bytes of an ivar or a captured variable by their type encoding."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

from pyobjrt._core import parse_type
from pyobjrt._ctypes import class_for

MOST_ELEMENTS = 8
NAMED, NUMBERS = "@#:", "cCsSiIlLqQfdDB"

NameOf = Callable[[int], str]


def members(encoding: str, contents: bytes) -> Iterator[tuple[str, str, bytes]]:
    """The name, encoding and bytes of each field of a struct, or element of an array."""
    _, _, size, count, element, fields = parse_type(encoding)
    if element is not None:
        step = size // max(count, 1)
        for index in range(min(count, MOST_ELEMENTS)):
            yield "", element, contents[index * step : (index + 1) * step]
        return
    kind: Any = class_for(encoding)
    encodings = [each for _, each in fields if each != "b0"]
    for (name, _, *bits), member in zip(kind._fields_, encodings, strict=False):
        field = getattr(kind, name)
        if not bits:
            yield name, member, contents[field.offset : field.offset + field.size]
        elif len(contents) >= size:
            value = field.__get__(kind.from_buffer_copy(contents))
            yield name, "Q", value.to_bytes(8, sys.byteorder)


def spell(encoding: str, contents: bytes, name_of: NameOf) -> str:
    """As C would initialize it. Bytes that their encoding does not explain are in hexadecimal."""
    try:
        code, _, size, count, _, _ = parse_type(encoding)
    except ValueError:
        code, size, count = "v", 0, 0
    if code in "{[" and size:
        parts = [
            f"{name} = " * bool(name) + spell(member, part, name_of)
            for name, member, part in members(encoding, contents)
        ]
        return "{" + ", ".join(parts + ["…"] * (code == "[" and count > MOST_ELEMENTS)) + "}"
    if len(contents) < size:
        return "…"
    if code in NUMBERS:
        value = class_for(code).from_buffer_copy(contents).value
        return f"{value:g}" if isinstance(value, float) else str(int(value))
    word = int.from_bytes(contents[: size or None], sys.byteorder)
    return name_of(word) if code in NAMED and (word or code != ":") else hex(word)


def spell_in_lines(encoding: str, contents: bytes, name_of: NameOf, longest: int) -> list[str]:
    """A struct that is too long for one line gets a line for each field."""
    whole = spell(encoding, contents, name_of)
    if len(whole) <= longest or not (encoding.startswith("{") and whole.startswith("{")):
        return [whole]
    fields = members(encoding, contents)
    return [f"{name} = {spell(member, part, name_of)}" for name, member, part in fields]


def pointers_in(encoding: str, contents: bytes) -> list[int]:
    """The addresses that spelling it would ask the names of."""
    found: list[int] = []

    def note(address: int) -> str:
        found.append(address)
        return ""

    spell(encoding, contents, note)
    return found
