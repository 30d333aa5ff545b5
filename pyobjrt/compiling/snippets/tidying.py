"""Undoes what a web page or an article's author has done to code, keeping its lines."""

import re
import unicodedata

from pyobjrt.compiling.snippets.tokens import TOKEN

# A line of dots stands for code that an article leaves out, unless it ends a list of parameters.
LINE_OF_DOTS = re.compile(r"([,(]\s*)?^[ \t]*(?:\.{3,}|…+)[ \t]*$", re.MULTILINE)
# None of these can be code. Comments and literals are matched too, so as to be passed over.
STRAY = re.compile(
    r"""(?P<curly>[\u201c\u201d][^\u201c\u201d"\n]*[\u201c\u201d"])
      | (?P<wide>[\uff01-\uff5e])
      | (?P<blank>[\xa0\u200b\u2060\u3000\ufeff] | (?<=\{)[ \t]*(?:\.{3,}|…+)[ \t]*(?=\})) |"""
    + TOKEN.pattern,
    TOKEN.flags,
)


def in_place_of(found: re.Match[str]) -> str:
    if found["curly"]:
        return f'"{found[0][1:-1]}"'
    if found["wide"]:
        return unicodedata.normalize("NFKC", found[0])
    return " " * len(found[0]) if found["blank"] else found[0]


def tidied(source: str) -> str:
    source = LINE_OF_DOTS.sub(lambda dots: dots[0] if dots[1] else " " * len(dots[0]), source)
    return STRAY.sub(in_place_of, source)
