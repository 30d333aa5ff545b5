"""Reads a running function's variables, which may hold anything, and puts them into words."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from pyobjrt._core import parse_type
from pyobjrt.inspect._memory import WORD, read_bytes, read_word
from pyobjrt.inspect._values import NameOf, pointers_in, spell

LONGEST_TEXT, MOST_BYTES = 60, 256


@cache
def size_of(encoding: str) -> int:
    try:
        return int(parse_type(encoding)[2])
    except ValueError:
        return 0


def quoted_text(data: bytes) -> str:
    text = data.partition(b"\0")[0]
    words = text[:LONGEST_TEXT].decode(errors="replace") + "…" * (len(text) > LONGEST_TEXT)
    return json.dumps(words, ensure_ascii=False)


class Value(NamedTuple):
    name: str
    address: int  # of the variable
    encoding: str
    contents: bytes
    text: str | None = None  # for a C string
    is_parameter: bool = False

    @property
    def is_object(self) -> bool:
        return self.encoding.startswith("@")

    @property
    def pointers(self) -> list[int]:
        if self.encoding[:1] in ("{", "["):
            return pointers_in(self.encoding, self.contents)
        is_pointer = self.encoding[:1] in ("@", "#", ":", "^")
        return [int.from_bytes(self.contents, "little")] if is_pointer else []

    @property
    def targets(self) -> list[int]:
        """What may be objects."""
        return [at for at in self.pointers if at] if "@" in self.encoding else []

    def spelled(self, name_of: NameOf) -> str:
        if self.text or not self.contents:
            return self.text or "…"
        if self.encoding == "B" and self.contents[0] < 2:
            return ("NO", "YES")[self.contents[0]]
        if self.encoding[0] in "*^:" and not any(self.contents):
            return "NULL"
        if self.encoding[0] == "^":  # it may point to another variable
            return name_of(self.pointers[0])
        return spell(self.encoding, self.contents, name_of)


def read_value(name: str, encoding: str, address: int, is_parameter: bool = False) -> Value:
    contents, text = read_bytes(address, min(size_of(encoding), MOST_BYTES)), None
    if encoding == "*" and (data := read_bytes(read_word(address), LONGEST_TEXT + 1)):
        text = quoted_text(data)
    elif encoding.startswith("[") and encoding.lstrip("[0123456789") == "c]":
        text = quoted_text(contents)
    return Value(name, address, encoding, contents, text, is_parameter)


def frame_values(
    serial: int, slots: int, described: Sequence[dict[str, Any]], line: int
) -> list[Value] | None:
    """Those that are in scope at a line and have been declared; None if the frame has gone."""
    size = WORD * (len(described) + 1)
    own_serial, *addresses = memoryview(read_bytes(slots, size).ljust(size, b"\0")).cast("Q")
    if own_serial != serial:
        return None
    values = []
    for variable, start in zip(described, addresses, strict=True):
        first, last = variable.get("lines") or (line, line)
        if (address := start) and first <= line <= last:
            for offset in variable["path"]:
                address = read_word(address) if offset is None else address + offset
            name, encoding = variable["name"], variable["encoding"]
            values.append(read_value(name, encoding, address, variable["is_parameter"]))
    return values
