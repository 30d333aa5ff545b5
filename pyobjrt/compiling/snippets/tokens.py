"""Cuts C, Objective-C and C++ into tokens, without preprocessing. Any text will do."""

import re
from collections.abc import Sequence
from typing import NamedTuple

TOKEN = re.compile(
    r"""(?P<comment>//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z))
      | (?P<directive>\#(?:\\\n|"(?:\\.|[^"\\\n])*"|//(?:\\\n|[^\n])*|/\*.*?\*/|[^\n])*)
      | (?P<literal>(?:u8|[uUL])?R"(?P<fence>[^\s()\\]{0,16})\(.*?\)(?P=fence)"
          | @?"(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | \.?\d(?:'?[\w.]|(?<=[eEpP])[-+])*)
      | (?P<keyword>@[^\W\d]\w*)
      | (?P<name>(?:[^\W\d]|\$)[\w$]*)
      | (?P<mark>::|->|\+\+|--|&&|\|\||[-+*/%&|^!=<>]=|\S)""",
    re.VERBOSE | re.DOTALL,
)
OPENING, CLOSING = ("(", "[", "{"), (")", "]", "}")


class Token(NamedTuple):
    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def tokenize(text: str) -> list[Token]:
    found = (
        Token(match.lastgroup or "", match[0], match.start()) for match in TOKEN.finditer(text)
    )
    return [token for token in found if token.kind != "comment"]


def names_in(text: str) -> set[str]:
    names = set()
    for token in tokenize(text):
        if token.kind == "name":
            names.add(token.text)
        elif token.kind == "directive":
            names |= names_in(token.text.replace("#", " "))
    return names


def directive_name(token: Token) -> str:
    match = re.match(r"#\s*(\w*)", token.text) if token.kind == "directive" else None
    return match[1] if match else ""


def text_at(tokens: Sequence[Token], index: int) -> str:
    return tokens[index].text if 0 <= index < len(tokens) else ""


def after_brackets(tokens: Sequence[Token], index: int) -> int:
    """The index after the bracket that closes the one at `index`. Of a conditional's branches,
    which may each open the same bracket, only the last counts."""
    depth, depths_at_conditions = 0, []
    for position in range(index, len(tokens)):
        token = tokens[position]
        depth += (token.text in OPENING) - (token.text in CLOSING)
        if (directive := directive_name(token)).startswith("if"):
            depths_at_conditions.append(depth)
        elif directive.startswith("el") and depths_at_conditions:
            depth = depths_at_conditions[-1]
        elif directive == "endif" and depths_at_conditions:
            depths_at_conditions.pop()
        if depth <= 0:
            return position + 1
    return len(tokens)


def after_type_arguments(tokens: Sequence[Token], index: int) -> int:
    """The index after the `<...>` at `index`; or `index`, if that is a comparison or nothing."""
    depth, position = 0, index
    while text_at(tokens, index) == "<" and position < len(tokens):
        text = tokens[position].text
        if text in (";", "{", "&&", "||", "?", *CLOSING):
            break
        depth += (text == "<") - (text == ">")
        position = after_brackets(tokens, position) if text in OPENING else position + 1
        if depth == 0:
            return position
    return index


def outermost(tokens: Sequence[Token]) -> list[int]:
    """The indexes of the tokens that are in no brackets, each opening bracket among them."""
    indexes, position = [], 0
    while position < len(tokens):
        indexes.append(position)
        is_opening = tokens[position].text in OPENING
        position = after_brackets(tokens, position) if is_opening else position + 1
    return indexes
