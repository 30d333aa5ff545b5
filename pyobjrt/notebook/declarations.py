"""Finds the declarations in a cell, so that later cells can be given the ones that they use.

This needs no parser: outside comments and strings, a top-level item ends at its `@end`, its
semicolon, or the closing brace of a function.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

NAME = r"[^\W\d][\w$]*"
NOT_CODE = re.compile(r"""//(?:\\\n|.)*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
DIRECTIVE = re.compile(r"#(?:\\\n|.)*")
CONTAINER = re.compile(
    rf"@(interface|implementation|protocol)\s+({NAME})(?![\w$]|\s*[;,])[\s\S]*?@end\b"
)
LEAD_IN = re.compile(r"(?:\s*(?:__attribute__\s*\(\(.*?\)\)|(?:NS|OBJC)_[A-Z_]+\b(?!\s*\()))*\s*")
FORWARD = re.compile(r"(@class|@protocol)\s([\w$\s,]*);")
# These have no semicolon to end them, and declare nothing that can be seen from here.
LONE_MACRO = re.compile(r"NS_ASSUME_NONNULL_\w+|[A-Z][A-Z\d_]*\([^;{\n]*\)[ \t]*\n(?!\s*[{;])")
# A namespace, or extern "C" with its string blanked.
SCOPE = re.compile(rf"(?:namespace\s+({NAME})|extern)\s*{{")
FUNCTION_END = re.compile(r"\)(?:\s|const|noexcept)*(?:->.*)?\Z", re.DOTALL)
NOT_A_FUNCTION = re.compile(r"(?s)^(?!.*\b(?:operator|template)\b).*=|typedef|NS_ENUM|NS_OPTIONS")
# The compiler needs these whole wherever they are used.
KEPT_WHOLE = {"static", "inline", "NS_INLINE", "typedef", "template", "using", "constexpr"}
CATEGORY = re.compile(rf"@\w+\s+{NAME}\s*(?:<[^>]*>\s*)?\(\s*({NAME})?\s*\)")
MEMBER = re.compile(rf"[-+]\s*\([^;]*?\)\s*({NAME})|@property[^;]*?({NAME})\s*(?:\)\s*\([^;]*)?;")
DECLARATOR = re.compile(
    rf"\b(?:struct|union|enum|class)\s+({NAME})\s*(?:final\s*)?[{{:]"
    rf"|\(\s*[*^]\s*({NAME})\s*\)"
    rf"|NS_(?:ENUM|OPTIONS)\s*\([^,]*,\s*({NAME})"
)


@dataclass(frozen=True)
class Declaration:
    """`key` is the same for a declaration and the one that replaces it.

    A cell gets it by mentioning one of `names`. With none, as for an import, every cell does.
    """

    key: str
    text: str
    names: frozenset[str]
    category_of: str | None = None
    is_forward: bool = False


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
            is_function = bool(FUNCTION_END.search(head) and not NOT_A_FUNCTION.search(head))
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
    if macro := re.match(rf"#\s*(?:define|undef)\s+({NAME})", text):
        return Declaration(macro[1], text, frozenset([macro[1]]))
    if header := re.match(r"""#\s*(?:import|include)\s*(<.*?>|".*?")""", text):
        # A later cell may lack the flags that found it, and may include it again.
        text = f"#if __has_include({header[1]})\n#import {header[1]}\n#endif"
        return Declaration(header[1], text, frozenset())
    return None


def forward_declarations(match: re.Match[str]) -> Iterator[Declaration]:
    for name in re.findall(NAME, match[2]):
        text = f"{match[1]} {name};"
        yield Declaration(f"forward {text}", text, frozenset([name]), is_forward=True)


def scoped_declarations(head: str, name: str | None, body: str) -> Iterator[Declaration]:
    for each in find_declarations(body):
        if not each.text.startswith(("#", "@")):
            names = each.names | {name} if name else each.names
            each = Declaration(f"{head} {each.key}", f"{head} {each.text} }}", names)
        yield each


def declared_names(code: str, outline: str, top: str) -> set[str]:
    names = {"".join(found) for found in DECLARATOR.findall(outline.split("=")[0])}
    if not names or not re.search(r"\)\s*\(|NS_ENUM|NS_OPTIONS", outline):
        names |= set(re.findall(rf"({NAME})\s*[(\[=,;]", re.sub(r"=[^,;]*", "=", top)))
    if re.search(r"\benum\b|NS_ENUM|NS_OPTIONS", top):
        names |= set(re.findall(rf"[{{,]\s*({NAME})\s*(?=[=,}}])", code))
    return names - {"__attribute__"}


def c_declaration(code: str, text: str) -> Declaration | None:
    """Types as they stand, and functions and variables without their definitions."""
    outline = without_nested(code, "{}[]")
    top = without_nested(outline, "()")
    words, names = set(re.findall(NAME, top)), declared_names(code, outline, top)
    if {"using", "namespace"} <= words:
        return Declaration(text, text, frozenset())
    is_member = re.match(rf"[^=(]*::\s*~?{NAME}\s*[(=]", top)  # its class has declared it
    is_private = "static" in words and not {"inline", "const", "constexpr"} & words
    if not names or code.startswith("@") or is_member or is_private:
        return None

    key = min(names)
    if re.fullmatch(rf"(?:struct|union|enum|class)\s+{NAME}\s*;", code):
        return Declaration(f"forward {key}", text, frozenset(names), is_forward=True)
    if re.fullmatch(r"(?:struct|union|enum|class)\b[^(]*}\s*;", top):
        return Declaration(f"tag {key}", text, frozenset(names))
    if KEPT_WHOLE & words:
        return Declaration(key, text, frozenset(names))
    if not code.endswith(";"):
        text = text[: len(top.partition("{")[0])] + ";"
    else:
        for initializer in reversed(list(re.finditer(r"=[^,;]*", top))):
            text = text[: initializer.start()] + text[initializer.end() :]
        text = text if "extern" in words else f"extern {text}"
    return Declaration(key, text, frozenset(names))


def read_item(source: str, code: str, start: int) -> tuple[int, Iterable[Declaration | None]]:
    """Where the top-level item at `start` ends, and what it declares."""
    if match := DIRECTIVE.match(code, start):
        return match.end(), [directive(source[start : match.end()])]
    if match := FORWARD.match(code, start):
        return match.end(), forward_declarations(match)
    if match := LONE_MACRO.match(code, start):
        return match.end(), []
    if match := SCOPE.match(code, start):
        body = match.end()
        end = body + len(without_nested(code[body - 1 :], "{}")[1:].partition("}")[0])
        return end + 1, scoped_declarations(source[start:body], match[1], source[body:end])
    lead_in = LEAD_IN.match(code, start)
    if lead_in and (match := CONTAINER.match(code, lead_in.end())):
        return match.end(), [container(match, source[start : match.end()])]
    end = c_item_end(code, start)
    return end, [c_declaration(code[start:end], source[start:end])]


def find_declarations(source: str) -> Iterator[Declaration]:
    """Source that will not compile gives nonsense, but no error: that is the compiler's to give."""
    code, position = code_of(source), 0
    while mark := re.compile(r"[^\s;]").search(code, position):
        position, found = read_item(source, code, mark.start())
        yield from filter(None, found)


def defines_main(source: str) -> bool:
    return bool(re.search(r"\bmain\s*\(\s*\)\s*{", without_nested(code_of(source), "{}()")))
