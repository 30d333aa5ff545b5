"""Has clang read a snippet, and says what each of its items declares."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Sized
from dataclasses import dataclass, field
from itertools import pairwise

from pyobjrt.compiling import syntax_tree
from pyobjrt.compiling.arguments import Source
from pyobjrt.compiling.process import compile_error
from pyobjrt.compiling.snippets import advice
from pyobjrt.compiling.snippets.items import Item, Kind
from pyobjrt.compiling.snippets.snippet import (
    FUNCTION,
    IMPORTS,
    KEEP_RESULT,
    MARKER,
    RESULT,
    Snippet,
)
from pyobjrt.compiling.snippets.tokens import text_at
from pyobjrt.compiling.syntax_tree import Node
from pyobjrt.errors import CompileError

ERROR = re.compile(r"^(.*?):(\d+):(\d+): (?:fatal )?error: (.*)", re.MULTILINE)
NOT_CONSTANT = "initializer element is not a compile-time constant"
VOID_RESULT = "variable has incomplete type 'void'"
UNKNOWN_CLASS = re.compile(
    r"(?:(cannot find interface declaration for)|use of undeclared identifier) "
    r"'([A-Z][a-z]\w*)'(?:, superclass of '\w+')?"
)
RECEIVER = re.compile(r"\[\s*(\w+)\s+\w")
SCOPES = ("NamespaceDecl", "LinkageSpecDecl")


@dataclass
class Reading:
    dump: str
    nodes: dict[Item, list[Node]] = field(default_factory=dict)
    """What each item declares. An item that the preprocessor skipped is not here."""
    before: list[Node] = field(default_factory=list)
    """The variables that were declared in front of the snippet."""
    own_self: Node | None = None
    result: Node | None = None
    """A variable for the last expression, if that has a value."""

    @property
    def has_main(self) -> bool:
        nodes = (node for nodes in self.nodes.values() for node in nodes)
        return any(node.name == "main" and node.first("CompoundStmt") for node in nodes)


def flattened(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.kind in (*SCOPES, "DeclStmt"):
            yield from flattened(node.children)
        elif not node.is_implicit:
            yield node


def read_dump(dump: str, snippet: Snippet) -> Reading:
    reading = Reading(dump)
    found: dict[int, list[Node]] = defaultdict(list)
    number, is_in_header = -1, False

    def note(node: Node) -> None:
        nonlocal number, is_in_header
        if node.kind == "VarDecl" and node.name.startswith(MARKER):
            number = int(node.name.removeprefix(MARKER))
            found.setdefault(number, [])
            is_in_header = (
                number < len(snippet.items) and snippet.items[number].kind is Kind.DIRECTIVE
            )
        else:
            found[number].append(node)

    for kind, start, end in syntax_tree.top_level(dump):
        heading = dump[start : dump.find("\n", start + 1)]
        if (is_in_header or number < 0) and kind not in ("VarDecl", *SCOPES):
            continue
        is_statements = kind == "FunctionDecl" and f" {FUNCTION} '" in heading
        node = syntax_tree.read_node(dump, start, end, with_bodies=is_statements)
        if not is_statements:
            for each in flattened([node]):
                note(each)
        elif body := node.first("CompoundStmt"):
            number = len(snippet.items) + 1
            for each in flattened(body.all("DeclStmt")):
                if each.name == RESULT:
                    reading.result = each
                else:
                    note(each)
    reading.before = found[-1]
    reading.own_self = next((n for n in found[len(snippet.items) + 1] if n.name == "self"), None)
    reading.nodes = {item: found[n] for n, item in enumerate(snippet.items) if n in found}
    return reading


def rearrange(snippet: Snippet, diagnostics: str) -> bool:
    """Moves a variable that clang's errors show to be in the wrong place. Says if there was one."""
    sets: Sequence[Sized] = (snippet.globals, snippet.initialized_late, snippet.declared_elsewhere)
    before = sum(map(len, sets))
    duplicates = re.findall(r"duplicate interface definition for class '(.*?)'", diagnostics)
    snippet.declared_elsewhere.update(set(duplicates).intersection(snippet.undeclared_classes))
    variables = snippet.of_kind(Kind.VARIABLE)
    for file, line, column, message in ERROR.findall(diagnostics):
        item = snippet.item_at(int(line), int(column)) if file == snippet.name else None
        undeclared = re.match(r"use of undeclared identifier '(.*?)'", message)
        if not item or snippet.seems_a_program:
            continue
        if message == NOT_CONSTANT and item.index_of("=") and item.probable_name:
            snippet.initialized_late.add(item)
        elif undeclared and (item not in snippet.statement_items):  # a function or method uses it
            snippet.globals.update(v for v in variables if undeclared[1] in declared_names(v))
    return sum(map(len, sets)) > before


def assume_classes(snippet: Snippet, diagnostics: str) -> bool:
    """Not one that has a framework's prefix, or that clang takes for a slip of the pen."""
    receivers = {name for item in snippet.items for name in RECEIVER.findall(item.text)}
    errors = (UNKNOWN_CLASS.fullmatch(error[3]) for error in ERROR.findall(diagnostics))
    names = {each[2] for each in errors if each and (each[1] or each[2] in receivers)}
    own = {item.probable_name for item in snippet.items if not is_category(item)}
    new = {name for name in names - own - snippet.assumed_classes if snippet.is_missing(name)}
    snippet.assumed_classes |= new
    return bool(new)


def is_category(item: Item) -> bool:
    return item.kind is Kind.CONTAINER and text_at(item.tokens, item.keyword_index + 2) == "("


def move_macro_calls(snippet: Snippet, diagnostics: str) -> bool:
    """`NAME(...);` looks like a statement, but a header's macro may stand for definitions."""
    moved = False
    for file, line, column, _ in ERROR.findall(diagnostics) if "from macro" in diagnostics else ():
        item = snippet.item_at(int(line), int(column)) if file == snippet.name else None
        if item and item.kind is Kind.STATEMENT and item.outline[1:] == ["(", ";"]:
            item.kind, moved = Kind.DEFINITION, True
    return moved


def declared_names(item: Item) -> set[str | None]:
    outline = item.outline
    later = (b for a, b in pairwise(outline) if a in (",", "*"))
    return {item.probable_name, *(later if "," in outline else ())}


def with_advice(error: CompileError, snippet: Snippet) -> CompileError:
    lines = [*advice.for_assumed_classes(snippet), *advice.for_errors(str(error))]
    return compile_error("\n".join([str(error), *lines])) if lines else error


def read(
    snippet: Snippet,
    flags: Sequence[str],
    *,
    arc: bool,
    cxx: bool,
    preface: Callable[[], str] = str,
    mend: Callable[[str], bool] = lambda diagnostics: False,
) -> Reading:
    """`preface` gives the declarations that go in front. `mend` is told of errors, and says whether
    it has changed the preface for them."""
    result, misplaced = KEEP_RESULT, None
    while True:
        text = snippet.arranged(marked=True, result=result)
        source = Source(IMPORTS + preface() + text, "earlier cells", cxx)
        try:
            return read_dump(syntax_tree.dump_of(source, flags, arc=arc), snippet)
        except CompileError as error:
            if result == KEEP_RESULT and VOID_RESULT in str(error) and snippet.last_expression:
                result = "{};"
            elif not (
                mend(str(error))
                or rearrange(snippet, str(error))
                or assume_classes(snippet, str(error))
            ):
                if misplaced or not move_macro_calls(snippet, str(error)):
                    raise with_advice(misplaced or error, snippet) from None
                misplaced = error
