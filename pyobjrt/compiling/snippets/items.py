"""Cuts a snippet into its top-level items, and tells definitions from statements.

clang cannot do this, as it accepts no statement outside a function. It takes only brackets and the
first few tokens; what an item declares is left to clang. Text that will not compile gives nonsense,
but no error: that is the compiler's to give.
"""

import enum
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pyobjrt.compiling.snippets.tidying import tidied
from pyobjrt.compiling.snippets.tokens import (
    OPENING,
    Token,
    after_brackets,
    after_type_arguments,
    directive_name,
    names_in,
    outermost,
    text_at,
    tokenize,
)

CONTAINER_KEYWORDS = ("@interface", "@implementation", "@protocol")
DEFINITION_KEYWORDS = ("@class", "@import", "@compatibility_alias", "@protocol")
TAGS = ("struct", "union", "enum", "class")
# A declaration with one of these is never a local variable.
FILE_SCOPE_WORDS = {
    "typedef", "static", "extern", "template", "using", "namespace", "inline", "constexpr",
    "static_assert", "_Static_assert", "thread_local", "_Thread_local", "__thread", "NS_INLINE",
    "FOUNDATION_EXPORT", "FOUNDATION_EXTERN", "OBJC_EXPORT", "NS_ENUM", "NS_OPTIONS",
}  # fmt: skip
TYPE_WORDS = {
    *TAGS, "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "bool",
    "const", "volatile", "auto", "register", "typeof", "__typeof", "__typeof__", "decltype",
    "__attribute__", "__block", "__weak", "__strong", "__unsafe_unretained", "__autoreleasing",
    "_Atomic", "_Alignas", "alignas",
}  # fmt: skip
CONDITIONS = ("if", "for", "while", "switch", "@synchronized")
STATEMENT_WORDS = {*CONDITIONS, "do", "return", "goto", "try", "throw", "delete", "new", "sizeof"}
MACRO_NAME = re.compile(r"[A-Z][A-Z\d_]+|[A-Z]")
LONE_MACRO = re.compile(r"(NS|CF)_\w+_(BEGIN|END)|__(BEGIN|END)_DECLS|_Pragma")


class Kind(enum.Enum):
    DIRECTIVE = enum.auto()
    CONTAINER = enum.auto()  # from @interface, @implementation or @protocol to @end
    SCOPE = enum.auto()  # the beginning of a namespace or of extern "C"
    END_OF_SCOPE = enum.auto()
    DEFINITION = enum.auto()  # anything else that belongs outside functions
    VARIABLE = enum.auto()  # may be local or global
    STATEMENT = enum.auto()
    METHOD = enum.auto()  # bare: a method, a property or the like, outside any class


@dataclass(eq=False)
class Item:
    kind: Kind
    tokens: Sequence[Token]
    source: str  # the whole snippet

    @property
    def text(self) -> str:
        return self.source[self.tokens[0].start : self.tokens[-1].end]

    @cached_property
    def outline(self) -> list[str]:
        return [self.tokens[index].text for index in outermost(self.tokens)]

    def index_of(self, text: str) -> int | None:
        """The first such token that is in no brackets."""
        return next((i for i in outermost(self.tokens) if self.tokens[i].text == text), None)

    def text_before(self, index: int) -> str:
        return self.source[self.tokens[0].start : self.tokens[index - 1].end] if index else ""

    @cached_property
    def probable_name(self) -> str | None:
        """What it seems to declare first. Where that matters, clang has the last word."""
        if self.kind is Kind.CONTAINER:
            return text_at(self.tokens, self.keyword_index + 1)
        index = first_declarator(self.tokens)
        return None if index is None else self.tokens[index].text

    @property
    def keyword_index(self) -> int:
        return next(i for i, token in enumerate(self.tokens) if token.text in CONTAINER_KEYWORDS)


def pointer_declarator(tokens: Sequence[Token], index: int) -> int | None:
    """Where the name is, if `(^name)(` or `(*name)(` begins at `index`."""
    end = after_brackets(tokens, index)
    if text_at(tokens, index + 1) not in ("^", "*") or text_at(tokens, end) not in ("(", "["):
        return None
    inside = [token.text for token in tokens[index + 1 : end - 1]]
    stop = next((i for i, text in enumerate(inside) if text in OPENING), len(inside))
    if inside[stop : stop + 2] in (["(", "^"], ["(", "*"]):  # it returns a block in turn
        return pointer_declarator(tokens, index + 1 + stop)
    return index + stop if tokens[index + stop].kind == "name" else None


def first_declarator(tokens: Sequence[Token]) -> int | None:
    position = 0
    while position < len(tokens):
        text, previous = tokens[position].text, tokens[position - 1]
        if text == "(" and (name := pointer_declarator(tokens, position)) is not None:
            return name
        follows_name = position > 1 and previous.kind == "name" and previous.text not in TYPE_WORDS
        if follows_name and text in (*OPENING, "=", ";", ",", "__attribute__"):
            if text_at(tokens, position - 2) in ("::", "~"):
                return None
            if text != "(" or not MACRO_NAME.fullmatch(previous.text) or len(previous.text) == 1:
                return position - 1
        if text == "=":
            return None
        after = after_brackets(tokens, position) if text in OPENING else position + 1
        position = max(after, after_type_arguments(tokens, position))
    return None


def is_parameter_list(tokens: Sequence[Token]) -> bool:
    """Rather than the arguments of a C++ constructor. An empty one is, as in C++."""
    if not tokens or tokens[0].text in (*TYPE_WORDS, "."):
        return True
    if tokens[0].kind != "name":
        return False
    follower = text_at(tokens, 1)
    is_alone = follower in ("", ",")
    return not is_alone or tokens[0].text[0].isupper() or tokens[0].text.endswith(("id", "_t"))


class Splitter:
    def __init__(self, source: str, variables: Container[str], macros: dict[str, str]) -> None:
        self.source, self.tokens = source, tokenize(source)
        self.variables, self.macros = variables, dict(macros)
        self.declared: set[str | None] = set()
        self.open_scopes = 0

    def at(self, index: int) -> str:
        return text_at(self.tokens, index)

    def after(self, index: int) -> int:
        return after_brackets(self.tokens, index) if self.at(index) in OPENING else index + 1

    def through(self, index: int, *stops: str) -> int:
        while index < len(self.tokens) and self.at(index) not in stops:
            index = self.after(index)
        return min(self.after(index), len(self.tokens))

    def statement_end(self, index: int) -> int:
        while True:  # a chain of `else if` may be long
            first = self.at(index)
            if first in CONDITIONS:
                index = self.statement_end(
                    self.after(index + 1 + (self.at(index + 1) == "constexpr"))
                )
                if first != "if" or self.at(index) != "else":
                    return index
                index += 1
            elif first == "do":
                return self.through(self.statement_end(index + 1), ";")
            elif first in ("@try", "try", "@autoreleasepool", "{"):
                index = self.through(index, "{")
                while self.at(index) in ("@catch", "catch", "@finally"):
                    index = self.through(index, "{")
                return index
            else:
                return self.through(index, ";")

    def after_attributes(self, index: int) -> int:
        while self.at(index) == "__attribute__" or MACRO_NAME.fullmatch(self.at(index)):
            index = self.after(index + 1) if self.at(index + 1) == "(" else index + 1
        return index

    def begins_declaration(self, index: int) -> bool:
        first = self.at(index)
        if first in TYPE_WORDS or first in FILE_SCOPE_WORDS:
            return True
        if [first, self.at(index + 1)] == ["[", "["]:  # a C++ attribute, or a send
            return self.at(index + 3) in ("]", "::") or self.at(index + 2) == "deprecated"
        is_variable = first in self.variables or first in self.declared
        if self.tokens[index].kind != "name" or first in STATEMENT_WORDS or is_variable:
            return False
        index = after_type_arguments(self.tokens, index + 1)
        is_qualified = self.at(index) == "::"
        while self.at(index) == "::":
            index = after_type_arguments(self.tokens, index + 2 + (self.at(index + 1) == "~"))
        if self.at(index) == "(":
            if pointer_declarator(self.tokens, index) is not None:
                return True
            follower = self.tokens[self.after(index) :][:1]
            is_constructor = is_qualified and self.at(self.after(index)) in ("{", ":", "=")
            is_attribute = MACRO_NAME.fullmatch(first) and follower and follower[0].kind == "name"
            is_macro_head = self.at(self.after(index)) == "{"
            return bool(is_constructor or is_attribute or is_macro_head)
        while self.at(index) in ("*", "&", "&&"):
            index += 1
        if self.at(index) == "(":
            return pointer_declarator(self.tokens, index) is not None
        return index < len(self.tokens) and self.tokens[index].kind == "name"

    def declaration_end(self, index: int) -> tuple[Kind, int]:
        """It ends with its semicolon, or with the body of a function."""
        start, has_parameters, is_initialized = index, False, False
        while index < len(self.tokens) and self.at(index) != ";":
            text, previous = self.at(index), self.at(index - 1) if index > start else ""
            if text in CONTAINER_KEYWORDS and not is_initialized:
                return Kind.DEFINITION, index  # a semicolon is missing
            if text == "{" and has_parameters and not is_initialized:
                if self.at(self.after(index)) not in (",", "{"):  # or it initialized a member
                    return Kind.DEFINITION, self.after(index)
            elif text == "(" and previous not in TYPE_WORDS - {"void", "int"}:
                has_parameters |= not re.fullmatch(r"(NS|CF)_\w*(ENUM|OPTIONS)", previous)
            elif text in TAGS:
                has_parameters = False
            is_initialized |= text == "=" and previous != "operator"
            is_template_head = text == "<" and previous == "template"
            index = max(
                self.after(index), after_type_arguments(self.tokens, index) * is_template_head
            )
        end = min(index + 1, len(self.tokens))
        return Kind.VARIABLE if self.is_variable(self.tokens[start:end]) else Kind.DEFINITION, end

    def is_variable(self, tokens: Sequence[Token]) -> bool:
        outline = [tokens[index].text for index in outermost(tokens)]
        head = outline[: outline.index("=")] if "=" in outline else outline
        if self.open_scopes or not FILE_SCOPE_WORDS.isdisjoint(head) or "operator" in head:
            return False
        if (name := first_declarator(tokens)) is None:
            return "=" in outline and "::" not in head
        if text_at(tokens, name - 1) in TAGS or ("{" in head and head[0] in TAGS):
            return "{" in head and head[head.index("{") + 1 :] not in ([], [";"])
        if text_at(tokens, name + 1) == "(":
            return not is_parameter_list(tokens[name + 2 : after_brackets(tokens, name + 1) - 1])
        return True

    def macro_call(self, index: int) -> tuple[Kind, int] | None:
        """A macro that stands for whole definitions needs no semicolon."""
        name = self.at(index)
        end = self.after(index + 1) if self.at(index + 1) == "(" else index + 1
        if LONE_MACRO.fullmatch(name):
            return Kind.DEFINITION, end
        follower = self.tokens[end] if end < len(self.tokens) else None
        ends_line = not follower or "\n" in self.source[self.tokens[end - 1].end : follower.start]
        if name in self.macros and (ends_line or self.at(end) == ";"):
            others = {other: body for other, body in self.macros.items() if other != name}
            inside = list(Splitter(self.macros[name], self.variables, others).items())
            if inside and self.at(end) == ";" and inside[0].kind is not Kind.STATEMENT:
                return (
                    Kind.VARIABLE if inside[0].kind is Kind.VARIABLE else Kind.DEFINITION
                ), end + 1
            if inside and inside[-1].tokens[-1].text in (";", "}", "@end") and self.at(end) != ";":
                if inside[0].kind is Kind.VARIABLE and "self" in names_in(inside[0].text):
                    return Kind.VARIABLE, end
                is_statement = any(each.kind is Kind.STATEMENT for each in inside)
                return Kind.STATEMENT if is_statement else Kind.DEFINITION, end
        elif MACRO_NAME.fullmatch(name) and end > index + 1 and ends_line:
            if not follower:  # a last expression, if it is one of Foundation's
                return None if name in ("MAX", "MIN", "ABS", "SHOW") else (Kind.DEFINITION, end)
            if follower.kind in ("name", "keyword", "directive"):
                return Kind.DEFINITION, end
        return None

    def scope_end(self, index: int) -> int | None:
        index += self.at(index) == "inline"
        if self.at(index) == "namespace":
            end = next((i for i in range(index, len(self.tokens)) if self.at(i) in "{=;"), index)
        else:
            end = (
                index + 2 if self.at(index) == "extern" and self.at(index + 1)[:1] == '"' else index
            )
        return end + 1 if end > index and self.at(end) == "{" else None

    def next_item(self, index: int) -> tuple[Kind, int]:
        first = self.tokens[index]
        if first.kind == "directive":
            if macro := re.match(r"#\s*define\s+(\w+)(?:\(.*?\))?(.*)", first.text, re.DOTALL):
                self.macros[macro[1]] = macro[2].replace("\\\n", " ").replace("#", "")
            return Kind.DIRECTIVE, index + 1
        if end := self.scope_end(index):
            self.open_scopes += 1
            return Kind.SCOPE, end
        if first.text == "}" and self.open_scopes:
            self.open_scopes -= 1
            return Kind.END_OF_SCOPE, index + 1
        if (LONE_MACRO.fullmatch(first.text) or first.text in self.macros) and (
            found := self.macro_call(index)
        ):
            return found
        keyword = self.after_attributes(index)
        is_forward = self.at(keyword + 1) == "(" or self.at(keyword + 2) in (";", ",")
        if self.at(keyword) in CONTAINER_KEYWORDS and not is_forward:
            ends = (i for i in range(keyword, len(self.tokens)) if self.at(i) == "@end")
            return Kind.CONTAINER, next(ends, len(self.tokens) - 1) + 1
        if self.at(keyword) in DEFINITION_KEYWORDS and self.at(keyword + 1) != "(":
            return Kind.DEFINITION, self.through(keyword, ";")
        if first.text in ("@property", "@synthesize", "@dynamic"):
            return Kind.METHOD, self.through(index, ";")
        if first.text in ("-", "+") and self.at(index + 1) == "(":
            end = self.through(index, ";", "{")
            return Kind.METHOD, self.after(end) if self.at(end - 1) + self.at(end) == ";{" else end
        if found := self.macro_call(index):
            return found
        if self.begins_declaration(index):
            return self.declaration_end(index)
        return Kind.STATEMENT, self.statement_end(index)

    def items(self) -> Iterator[Item]:
        index, has_methods = 0, False
        while index < len(self.tokens):
            # Bare methods may have been copied along with the end of their class.
            if self.at(index) == ";" or (self.at(index) == "@end" and has_methods):
                index += 1
                continue
            kind, end = self.next_item(index)
            end = max(end, index + 1)
            item = Item(kind, self.tokens[index:end], self.source)
            has_methods |= kind is Kind.METHOD
            if kind is Kind.VARIABLE:
                self.declared.add(item.probable_name)
            yield item
            index = end


def split(
    source: str, variables: Container[str] = (), macros: dict[str, str] | None = None
) -> list[Item]:
    """`variables` and `macros` (their bodies, by name) are those that earlier text has defined."""
    return list(Splitter(tidied(source), variables, macros or {}).items())


def is_conditional(item: Item) -> bool:
    return directive_name(item.tokens[0]).startswith(("if", "el", "endif"))
