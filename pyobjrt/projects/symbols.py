"""The global names that an object file defines and uses."""

import struct
from functools import lru_cache
from typing import NamedTuple

SECTION, SYMBOL = struct.Struct("<4xI16xQQI20x"), struct.Struct("<IBxH16x")
SYMBOL_TABLE, LOCAL = 2, 0


class Symbols(NamedTuple):
    defined: frozenset[str]
    undefined: frozenset[str]


@lru_cache(maxsize=4096)
def object_symbols(content: bytes) -> Symbols:
    start, count = struct.unpack_from("<Q12xH", content, 0x28)
    sections = list(SECTION.iter_unpack(content[start : start + count * SECTION.size]))
    defined: set[str] = set()
    undefined: set[str] = set()
    for kind, offset, size, strings in sections:
        table = content[offset : offset + size] if kind == SYMBOL_TABLE else b""
        for name, info, section in SYMBOL.iter_unpack(table):
            if info >> 4 != LOCAL:
                name += sections[strings][1]
                text = content[name : content.index(0, name)].decode(errors="replace")
                (defined if section else undefined).add(text)
    return Symbols(frozenset(defined), frozenset(undefined))
