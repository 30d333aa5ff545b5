"""Finds the headers at the start of a source that can be precompiled without changing its meaning.

They are Foundation and the C++ library, provided that nothing comes before them but comments, other
system headers and the beginnings of the source's own headers.
"""

import os
import re
import struct
from collections.abc import Generator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

FOUNDATION = "Foundation/Foundation.h"
SNIPPET_HEADERS = (FOUNDATION, "objc/message.h", "objc/runtime.h", "objcrt/snippet.h")
START_WITH_FOUNDATION = {FOUNDATION, "XCTest/XCTest.h", "Cocoa/Cocoa.h"}
MAX_NESTING = 16

HARMLESS = re.compile(
    rb"""(?:
        \s+ | \xef\xbb\xbf | //(?:\\\r?\n|[^\n])* | /\*.*?\*/
      | \#\s*(?:line\s|pragma\s+(?:once|mark)\b|ifdef\s+__OBJC__\b)[^\n]*
      | \#\s*ifndef\s+(\w+)\s*\#\s*define\s+\1[ \t]*\r?\n  # an include guard
      | \#\s*if[^\n]*\s*\#\s*error[^\n]*\s*\#\s*endif
    )*+""",
    re.VERBOSE | re.DOTALL,
)
INCLUDE = re.compile(rb"""\#\s*(?:import|include)\s*(["<])([^">\n]+)[">]""")


def in_header_map(path: str, name: str) -> str:
    """The file that one of Xcode's header maps gives for a name, or an empty string."""
    content = Path(path).read_bytes()
    strings, _, buckets = struct.unpack_from("<8xIII", content)

    def text(offset: int) -> str:
        return os.fsdecode(content[strings + offset : content.index(0, strings + offset)])

    for key, prefix, suffix in struct.iter_unpack("<III", content[24 : 24 + 12 * buckets]):
        if key and text(key).lower() == name.lower():
            return text(prefix) + text(suffix)
    return ""


class Headers(NamedTuple):
    """Where a compile finds its headers."""

    search: Sequence[str]  # the user's folders and header maps
    remapped: Mapping[str, str]
    system: Sequence[str]

    def find(self, name: str, places: Sequence[str]) -> str | None:
        paths = (
            in_header_map(place, name) if os.path.isfile(place) else os.path.join(place, name)
            for place in places
        )
        return next(filter(os.path.isfile, paths), None)

    def leading(self, text: bytes, folder: str, depth: int = 0) -> Generator[str, None, bool]:
        """Yields the system's headers, and returns whether the text had nothing else."""
        position = 0
        while (skipped := HARMLESS.match(text, position)) and skipped.end() < len(text):
            if not (include := INCLUDE.match(text, skipped.end())) or depth > MAX_NESTING:
                return False
            position, name = include.end(), os.fsdecode(include[2])
            if own := self.find(
                name, [folder, *self.search] if include[1] == b'"' else self.search
            ):
                content = Path(self.remapped.get(os.path.abspath(own), own)).read_bytes()
                if not (yield from self.leading(content, os.path.dirname(own), depth + 1)):
                    return False
            elif (
                name.isidentifier()
                or self.find(name, self.system)
                or name.startswith(("std", "sys/"))
            ):
                yield name
            else:
                return False
        return True

    def precompilable(self, text: bytes, language: str) -> list[str]:
        try:
            names = list(dict.fromkeys(self.leading(text, os.curdir)))
        except (OSError, ValueError, struct.error):  # the compiler will say what it cannot read
            return []
        has_foundation = not START_WITH_FOUNDATION.isdisjoint(names)
        wanted = [FOUNDATION] if has_foundation and language.startswith("objective-c") else []
        wanted = list(SNIPPET_HEADERS) if wanted and set(SNIPPET_HEADERS) <= set(names) else wanted
        return wanted + [name for name in names if language.endswith("++") and name.isidentifier()]
