"""Finds the declarations in a cell, so that later cells can be given the ones that they use.

This needs no parser: outside comments and strings, a top-level item ends at its `@end`, its
semicolon, or the closing brace of a function.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

NAME = r"[^\W\d][\w$]*"
NOT_CODE = re.compile(r"""//(?:\\\n|.)*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
DIRECTIVE = re.compile(r"#(?:\\\n|.)*")
CONTAINER = re.compile(
    rf"@(interface|implementation|protocol)\s+({NAME})(?![\w$]|\s*[;,])[\s\S]*?@end\b"
)
LEAD_IN = re.compile(r"(?:\s*(?:__attribute__\s*\(\(.*?\)\)|(?:NS|OBJC)_[A-Z_]+\b(?!\s*\()))*\s*")
CATEGORY = re.compile(rf"@\w+\s+{NAME}\s*(?:<[^>]*>\s*)?\(\s*({NAME})?\s*\)")
MEMBER = re.compile(rf"[-+]\s*\([^;]*?\)\s*({NAME})|@property[^;]*?({NAME})\s*(?:\)\s*\([^;]*)?;")
DECLARATOR = re.compile(
    rf"\b(?:struct|union|enum)\s+({NAME})\s*[{{:]"
    rf"|\(\s*[*^]\s*({NAME})\s*\)"
    rf"|NS_(?:ENUM|OPTIONS)\s*\([^,]*,\s*({NAME})"
)


@dataclass(frozen=True)
class Declaration:
    """`key` is the same for a declaration and the one that replaces it."""

    key: str
    text: str
    names: frozenset[str]
    category_of: str | None = None


def code_of(source: str) -> str:
    """The source with comments and the insides of literals blanked, at the same positions."""
    return NOT_CODE.sub(lambda match: re.sub(r".", " ", match[0]), source)


def names_in(source: str) -> set[str]:
    return set(re.findall(NAME, code_of(source)))


def without_nested(code: str, brackets: str) -> str:
    """Blanks what is inside the outermost brackets, given as pairs."""
    kept, depth = [], 0
    for character in code:
        depth -= character in brackets[1::2]
        kept.append(character if depth == 0 else " ")
        depth += character in brackets[::2]
    return "".join(kept)


def c_item_end(code: str, start: int) -> int:
    depth, is_function = 0, False
    for mark in re.compile(r"[(){};]").finditer(code, start):
        if mark[0] == "{" and depth == 0:
            head = without_nested(code[start : mark.start()], "()").strip()
            is_function = head.endswith(")") and not re.search(r"=|typedef|NS_ENUM|NS_OPT", head)
        depth += (mark[0] in "({") - (mark[0] in ")}")
        if depth <= 0 and (mark[0] == ";" or (mark[0] == "}" and is_function)):
            return mark.end()
    return len(code)


def container(match: re.Match[str], text: str) -> Declaration | None:
    kind, name = match[1], match[2]
    category = CATEGORY.match(match[0])
    if kind == "implementation":
        return None
    if category:
        members = {"".join(found) for found in MEMBER.findall(match[0])}
        members |= {f"set{member[0].upper()}{member[1:]}" for member in members}
        return Declaration(f"{name}({category[1] or ''})", text, frozenset(members or [name]), name)
    return Declaration(f"@{kind} {name}", text, frozenset([name]))


def directive(text: str) -> Declaration | None:
    if macro := re.match(rf"#\s*define\s+({NAME})", text):
        return Declaration(macro[1], text, frozenset([macro[1]]))
    is_import = re.match(r"#\s*(import|include)\b", text)
    return Declaration(" ".join(text.split()), text, frozenset()) if is_import else None


def c_declaration(code: str, text: str) -> Declaration | None:
    """Types as they stand, and functions and variables without their definitions."""
    outline = without_nested(code, "{}[]")
    top = without_nested(outline, "()")
    names = {"".join(found) for found in DECLARATOR.findall(outline.split("=")[0])}
    if not names or not re.search(r"\)\s*\(|NS_ENUM|NS_OPTIONS", outline):
        names |= set(re.findall(rf"({NAME})\s*[(\[=,;]", re.sub(r"=[^,;]*", "", top)))
    if re.search(r"\benum\b|NS_ENUM|NS_OPTIONS", top):
        names |= set(re.findall(rf"[{{,]\s*({NAME})\s*(?=[=,}}])", code))
    names.discard("__attribute__")
    words = set(re.findall(NAME, top))
    if not names or code.startswith("@") or ("static" in words and not {"inline", "const"} & words):
        return None
    if "static" not in words and not code.endswith(";"):
        text = text[: top.index("{")] + ";"
    elif not {"static", "typedef", "extern"} & words and not re.search(r"}\s*;", top.split("=")[0]):
        # Keeps what is outside each initializer.
        for initializer in reversed(list(re.finditer(r"=[^,;]*", top))):
            text = text[: initializer.start()] + text[initializer.end() :]
        text = "extern " + text
    return Declaration(min(names), text, frozenset(names))


def find_declarations(source: str) -> Iterator[Declaration]:
    code, position = code_of(source), 0
    while start_mark := re.compile(r"[^\s;]").search(code, position):
        start = start_mark.start()
        lead_in = LEAD_IN.match(code, start)
        if match := DIRECTIVE.match(code, start):
            position, found = match.end(), directive(source[start : match.end()])
        elif lead_in and (match := CONTAINER.match(code, lead_in.end())):
            text = re.sub(r"\bNS_ASSUME_NONNULL_\w+", "", source[start : match.end()])
            position, found = match.end(), container(match, text)
        else:
            position = c_item_end(code, start)
            found = c_declaration(code[start:position], source[start:position])
        if found:
            yield found


def defines_main(source: str) -> bool:
    return bool(re.search(r"\bmain\s*\(\s*\)\s*{", without_nested(code_of(source), "{}()")))
