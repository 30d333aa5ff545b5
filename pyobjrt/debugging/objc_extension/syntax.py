"""Cuts an expression into pieces, so that its Objective-C can be told from its C."""

from __future__ import annotations

import re

from .debugger import CommandError

NAME = r"[^\W\d][\w$]*|\$[\w$]*"
TOKEN = re.compile(
    rf"""\s*(?:@?"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|{NAME}|\.?\d(?:[eE][-+]|[\w.])*|->|::|\S)"""
)


def is_name(piece: str) -> bool:
    return re.fullmatch(NAME, piece.strip()) is not None


def opens_with(piece: str, brackets: str) -> bool:
    return piece.lstrip()[:1] in tuple(brackets)


def pieces_of(text: str) -> list[str]:
    """Its tokens, each with the space before it. All within a pair of brackets is one piece."""
    pieces: list[str] = []
    depth = 0
    for token in TOKEN.findall(text):
        if depth:
            pieces[-1] += token
        else:
            pieces.append(token)
        depth += opens_with(token, "([{") - opens_with(token, ")]}")
        if depth < 0:
            break
    if depth:
        raise CommandError(f"the brackets do not match in {text.strip()}")
    return pieces


def inside(piece: str) -> str:
    return piece.strip()[1:-1]


def separated(text: str, mark: str) -> list[str]:
    """The stretches between the marks that are in no brackets."""
    parts = [""]
    for piece in pieces_of(text):
        if piece.strip() == mark:
            parts.append("")
        else:
            parts[-1] += piece
    return [part for part in parts if part]


def has_string_object(text: str) -> bool:
    return any(token.lstrip().startswith('@"') for token in TOKEN.findall(text))


def operand_start(pieces: list[str]) -> int:
    """Where the operand that ends these pieces starts, as `a` does in `1 + a->b[2].c`."""
    start = len(pieces) - 1
    while start > 0:
        before = pieces[start - 1].strip()
        if before in (".", "->") and start > 1:
            start -= 2
        elif before == "@" and start == 1:  # elsewhere it is gdb's operator for arrays
            start = 0
        elif opens_with(pieces[start], "([") and (
            is_name(before)
            or opens_with(before, "[{")
            or (opens_with(before, "(") and is_subscript(pieces[start]))
        ):
            start -= 1
        else:
            break
    return start


def is_subscript(piece: str) -> bool:
    return opens_with(piece, "[") and message_in(piece) is None


def message_in(piece: str) -> tuple[str, str, list[str]] | None:
    """The receiver, the selector and the arguments, if the piece is a message in brackets."""
    if not opens_with(piece, "["):
        return None
    pieces = pieces_of(inside(piece))
    keywords = [
        index
        for index in range(1, len(pieces) - 1)
        if is_name(pieces[index])
        and pieces[index + 1].strip() == ":"
        and ends_operand(pieces[index - 1])
    ]
    if not keywords:
        is_message = len(pieces) > 1 and is_name(pieces[-1]) and ends_operand(pieces[-2])
        return ("".join(pieces[:-1]), pieces[-1].strip(), []) if is_message else None
    ends = [*keywords[1:], len(pieces)]
    return (
        "".join(pieces[: keywords[0]]),
        "".join(f"{pieces[index].strip()}:" for index in keywords),
        ["".join(pieces[keywords[n] + 2 : end]) for n, end in enumerate(ends)],
    )


def ends_operand(piece: str) -> bool:
    return re.search(r"""[\w$)\]}"']$""", piece) is not None
