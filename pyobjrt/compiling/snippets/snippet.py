"""Arranges a snippet's items as a translation unit: definitions, then a class for bare methods,
then one function that holds the statements.

Each item keeps its line and column. Directives stay among the definitions, and an item that moves
leaves a macro in its place, by which it knows whether the preprocessor took its branch.
"""

import json
import re
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from pyobjrt.compiling.preamble import SNIPPET_HEADERS
from pyobjrt.compiling.snippets.items import STATEMENT_WORDS, Item, Kind
from pyobjrt.compiling.snippets.tokens import (
    CLOSING,
    OPENING,
    after_type_arguments,
    names_in,
    text_at,
)

IMPORTS = "".join(f"#import <{header}>\n" for header in SNIPPET_HEADERS)
SCRATCH = "Scratch"
MARKER = "pyobjrt_item_"
FUNCTION = "pyobjrt_statements"
RESULT = "pyobjrt_result"
# The files that debug information gives for what is put before and after the statements.
START, END = "the start of the statements", "the end of the statements"
KEEP_RESULT = f"__auto_type {RESULT} = ({{}});"

# Articles put their code in a view controller, though it has nothing to do with views.
CONTROLLERS = ("UIViewController", "NSViewController")
MEDIA_TIME = "CACurrentMediaTime"
UI_HEADER = re.compile(r"(UIKit|AppKit)/\1\.h|(ViewController|AppDelegate)\.h")
USES_SELF = re.compile(r"self|NSAssert\d?|NSParameterAssert")
CONTROLLER_EVENT = re.compile(r"view(Did|Will)\w+|didReceiveMemoryWarning|touches[A-Z]\w+")
UI_CLASS = re.compile(r"\b(UI[A-Z]\w+|NSEvent|NSButton)\s*\*")
# What an app would send to a controller, in order, by the first word of the method.
APP_EVENTS = {
    "application": "[self application:nil didFinishLaunchingWithOptions:nil];",
    "viewDidLoad": "[self viewDidLoad];",
    "viewWillAppear": "[self viewWillAppear:NO];",
    "viewDidAppear": "[self viewDidAppear:NO];",
    "touchesBegan": "[self touchesBegan:[NSSet set] withEvent:nil];",
}
ASSIGNMENTS = {"=", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="}

CONTROL = {*STATEMENT_WORDS, "{", "@try", "@throw", "@autoreleasepool"} - {"sizeof", "new"}


def blank(text: str) -> str:
    return re.sub(r"[^\n\t]", " ", text)


def has_effect(item: Item) -> bool:
    """Whether an expression is there for what it does, and not for its value."""
    tokens = item.tokens
    for index, token in enumerate(tokens):
        follows_value = index > 0 and (
            tokens[index - 1].kind == "name" or tokens[index - 1].text in CLOSING
        )
        is_send = token.text == "[" and not follows_value and text_at(tokens, index - 1) != "@"
        is_shift = token.text in ("<=", ">=", "<") and text_at(tokens, index - 1) in ("<", ">")
        if (
            token.text in ASSIGNMENTS
            or is_send
            or is_shift
            or (token.text == "(" and follows_value)
        ):
            return True
    return False


@dataclass
class Snippet:
    items: list[Item]
    name: str
    first_line: int
    known: Container[str]
    """The classes and variables that it can use without declaring them."""
    is_missing: Callable[[str], bool]
    """Says whether nothing else implements a class."""
    globals: set[Item] = field(default_factory=set)
    """The variables that are not local to the statements."""
    initialized_late: set[Item] = field(default_factory=set)
    """The globals whose initial values are no constants, and so are assigned by a statement."""

    declared_elsewhere: set[str] = field(default_factory=set)
    """The classes whose interfaces have turned out to be in a header."""
    assumed_classes: set[str] = field(default_factory=set)
    """Those that it uses and nothing declares, as an article does its `Person`. They are empty."""

    def __post_init__(self) -> None:
        self.numbers = {item: number for number, item in enumerate(self.items)}
        self.methods = self.of_kind(Kind.METHOD)
        containers = self.of_kind(Kind.CONTAINER)
        self.interfaces = {
            item.probable_name: item for item in containers if self.is_primary(item, "@interface")
        }
        self.implementations = {
            item.probable_name: item
            for item in containers
            if self.is_primary(item, "@implementation")
        }
        functions = (item for item in self.of_kind(Kind.DEFINITION) if item.outline[-1] == "{")
        self.seems_a_program = any(item.probable_name == "main" for item in functions)
        for item in self.items if self.seems_a_program else ():
            if item.kind in (Kind.STATEMENT, Kind.VARIABLE):
                item.kind = Kind.DEFINITION
        variables = self.of_kind(Kind.VARIABLE)
        if not self.of_kind(Kind.STATEMENT) and all(map(is_static, variables)):
            self.globals.update(variables)

    def of_kind(self, kind: Kind) -> list[Item]:
        return [item for item in self.items if item.kind is kind]

    @staticmethod
    def is_primary(item: Item, keyword: str) -> bool:
        """Whether it is a class's own interface or implementation, and not a category's."""
        index = item.keyword_index
        return item.tokens[index].text == keyword and text_at(item.tokens, index + 2) != "("

    @property
    def undeclared_classes(self) -> list[str]:
        """Those that are implemented here, with their interfaces left behind in some header."""
        return [
            name
            for name, item in self.implementations.items()
            if name and name not in self.interfaces and name not in self.known
            and name not in self.declared_elsewhere
            and text_at(item.tokens, item.keyword_index + 2) != ":"
        ]  # fmt: skip

    @cached_property
    def implied_classes(self) -> list[str]:
        """Those that its code uses, and whose empty implementations an article has left out.

        A snippet that runs nothing has none, since a later cell may have the implementations.
        """
        if not self.has_statements and not self.seems_a_program:
            return []
        code = (item for item in self.items if item not in self.interfaces.values())
        used = {token.text for item in code for token in item.tokens}
        for name, item in reversed(self.interfaces.items()):  # a superclass is declared earlier
            if name in used:
                used.add(superclass_in(item))
        return [
            name
            for name in self.interfaces
            if name in used
            and name not in self.implementations
            and self.is_missing(name)
            and name != self.owner_of_methods
        ]

    @cached_property
    def owner_of_methods(self) -> str | None:
        """A class whose extension, or interface as a controller, was pasted with bare methods in
        place of its implementation. It becomes another name for their class."""
        for item in self.of_kind(Kind.CONTAINER) if self.methods else ():
            heading, name = [token.text for token in item.tokens[:4]], item.probable_name
            is_extension = heading[2:] == ["(", ")"] and name not in self.interfaces
            is_loose = is_extension or (heading[2:3] == [":"] and heading[-1] in CONTROLLERS)
            is_own = name and (name.endswith("Controller") or self.is_missing(name))
            if is_loose and is_own and name not in self.implementations:
                return name
        return None

    @property
    def borrows_media_time(self) -> bool:
        """Articles time their code with this function of QuartzCore's."""
        is_used = any(MEDIA_TIME in item.text for item in self.items)
        return is_used and all(item.probable_name != MEDIA_TIME for item in self.items)

    @cached_property
    def ui_classes(self) -> list[str]:
        """A method may mention these, as long as it sends them nothing."""
        return sorted({name for item in self.items for name in UI_CLASS.findall(item.text)})

    def is_controller(self, name: str | None) -> bool:
        if interface := self.interfaces.get(name):
            return superclass_in(interface) in CONTROLLERS
        return name in self.undeclared_classes

    @property
    def statement_items(self) -> set[Item]:
        local = (item for item in self.of_kind(Kind.VARIABLE) if item not in self.globals)
        return {*self.of_kind(Kind.STATEMENT), *local}

    @property
    def self_class(self) -> str | None:
        """The class of the `self` that the statements get, if this snippet makes one."""
        if self.methods:
            return SCRATCH
        for name, item in self.implementations.items():
            if self.is_controller(name) and app_events_in(item):
                return name
        return SCRATCH if self.needs_self and "self" not in self.known else None

    @property
    def needs_self(self) -> bool:
        used = {token.text for item in self.statement_items for token in item.tokens}
        for item in reversed(self.of_kind(Kind.DIRECTIVE)):  # a macro's own macros come earlier
            if (macro := re.match(r"#\s*define\s+(\w+)", item.text)) and macro[1] in used:
                used |= names_in(item.text)
        return any(map(USES_SELF.fullmatch, used))

    @property
    def has_statements(self) -> bool:
        return bool(self.statement_items or self.initialized_late or self.self_class)

    @property
    def last_expression(self) -> Item | None:
        """The statement whose value is shown."""
        last = self.items[-1] if self.items else None
        if not last or last.kind is not Kind.STATEMENT:
            return None
        if last.outline[0] in CONTROL or (last.outline[-1] == ";" and has_effect(last)):
            return None
        return last if is_balanced(last) else None

    def line_of(self, item: Item) -> int:
        return self.first_line + item.source.count("\n", 0, item.tokens[0].start)

    def item_at(self, line: int, column: int) -> Item | None:
        """Columns count bytes from 1, as in clang's diagnostics."""
        source = self.items[0].source if self.items else ""
        lines = source.split("\n")[: line - self.first_line + 1]
        before = (
            "\n".join([*lines[:-1], lines[-1].encode()[: column - 1].decode(errors="ignore")])
            if lines
            else ""
        )
        return next((item for item in self.items if item.tokens[-1].end > len(before)), None)

    def placed(self, item: Item, text: str | None = None) -> str:
        start = item.tokens[0].start
        margin = item.source[item.source.rfind("\n", 0, start) + 1 : start]
        margin = re.sub(r"[^\t]", lambda character: " " * len(character[0].encode()), margin)
        name = json.dumps(self.name, ensure_ascii=False)
        return f"#line {self.line_of(item)} {name}\n{margin}{item.text if text is None else text}\n"

    def if_taken(self, item: Item, text: str) -> str:
        return f"#ifdef {MARKER}{self.numbers[item]}_taken\n{text}#endif\n"

    def without_views(self, item: Item) -> str:
        """Its text, made to need no UIKit. `[super viewDidLoad]` stays a send to super."""
        if item.kind is Kind.DIRECTIVE:
            header = re.match(r"""#\s*(?:import|include)\s*(["<](.*?)[">])""", item.text)
            is_pasted = header and re.sub(r"(\+\w+)?\.h$", "", header[2]) in {
                container.probable_name for container in self.of_kind(Kind.CONTAINER)
            }
            if header and (is_pasted or UI_HEADER.fullmatch(header[2])):
                return f"#if __has_include({header[1]})\n{item.text}\n#endif"
        heading = [token.text for token in item.tokens[:4]]
        is_owners = heading[:2] == ["@interface", self.owner_of_methods]
        if is_owners and (heading[2:] == ["(", ")"] or heading[2:3] == [":"]):
            rest = item.source[item.tokens[3].end : item.tokens[-1].end]
            return f"@interface {SCRATCH} (){rest}"
        if item.kind is not Kind.METHOD and not (
            item.kind is Kind.CONTAINER and self.is_controller(item.probable_name)
        ):
            return item.text
        text, tokens, origin = item.text, item.tokens, item.tokens[0].start
        for index, token in enumerate(tokens):
            if token.text in CONTROLLERS:
                replacement, end = "NSObject", token.end
            elif text_at(tokens, index - 1) == "super" and CONTROLLER_EVENT.fullmatch(token.text):
                closing = next((each for each in tokens[index:] if each.text == "]"), token)
                replacement, end = "self", max(closing.start, token.end)
            else:
                continue
            rest = blank(item.source[token.start + len(replacement) : end])
            text = text[: token.start - origin] + replacement + rest + text[end - origin :]
        return text

    def definitions(self, marked: bool) -> Iterator[str]:
        statements = self.statement_items
        for name in self.undeclared_classes:
            yield f"@interface {name} : NSObject @end\n"
        for name in sorted(self.assumed_classes):
            yield f"@interface {name} : NSObject @end\n@implementation {name} @end\n"
        yield from (f"@class {name};\n" for name in self.ui_classes)
        if self.self_class == SCRATCH:
            yield f"@interface {SCRATCH} : NSObject @end\n"
        if self.owner_of_methods:
            yield f"#define {self.owner_of_methods} {SCRATCH}\n"
        if self.borrows_media_time:
            yield f"#define {MEDIA_TIME}() NSProcessInfo.processInfo.systemUptime\n"
        for number, item in enumerate(self.items):
            yield f"#define {MARKER}{number}_taken\n"
            if marked:
                yield f"extern int {MARKER}{number};\n"
            if item in statements or item.kind is Kind.METHOD:
                continue
            if item in self.initialized_late:
                yield self.placed(item, f"{item.text_before(item.index_of('=') or 0)};")
            else:
                is_cut_off = item.kind is Kind.CONTAINER and item.tokens[-1].text != "@end"
                yield self.placed(item, self.without_views(item) + "\n@end" * is_cut_off)
        if marked:
            yield f"extern int {MARKER}{len(self.items)};\n"
        for name in self.implied_classes:
            item = self.interfaces[name]
            yield self.if_taken(item, self.placed(item, f"@implementation {name} @end"))

    def scratch_interface(self, taken: Container[Item] | None = None) -> str:
        """With `taken`, it has just those members, and stands on its own."""
        members = []
        for item in self.methods:
            if item.outline[0] in ("@synthesize", "@dynamic"):
                continue
            end = item.index_of(";") or item.index_of("{") or len(item.tokens)
            text = f"{item.text_before(end)};"
            if taken is None:
                members.append(self.if_taken(item, self.placed(item, text)))
            elif item in taken:
                members.append(f"{text}\n")
        heading = "()" if taken is None else ": NSObject"
        return f"@interface {SCRATCH} {heading}\n{''.join(members)}@end\n"

    def scratch_class(self) -> Iterator[str]:
        yield self.scratch_interface()
        yield f"@implementation {SCRATCH}\n"
        for item in self.methods:
            if item.outline[-1] == "{" or item.outline[0] in ("@synthesize", "@dynamic"):
                yield self.if_taken(item, self.placed(item, self.without_views(item)))
        yield "@end\n"

    def late_assignment(self, item: Item) -> str:
        equals = item.tokens[item.index_of("=") or 0]
        value = item.source[equals.end : item.tokens[-1].end]
        literal = f"(__typeof__({item.probable_name}))" if value.lstrip().startswith("{") else ""
        lines_before = "\n" * item.source.count("\n", item.tokens[0].start, equals.end)
        return self.placed(item, f"{lines_before}{item.probable_name} ={literal}{value}")

    def app_events(self, methods: list[Item]) -> Iterator[str]:
        """On iOS the run loop drains its pool between viewWillAppear: and viewDidAppear:."""
        found = {name: (item, at) for item in methods for name, at in app_events_in(item).items()}
        drains = "viewDidAppear" in found
        yield "@autoreleasepool {\n" * drains
        for name, send in APP_EVENTS.items():
            yield f'#line 1 "{START}"\n}}\n' * (drains and name == "viewDidAppear")
            if name in found:
                item, index = found[name]
                heading = Item(item.kind, item.tokens[index:], item.source)
                yield self.if_taken(item, self.placed(heading, send))

    def statements(self, marked: bool, result: str) -> Iterator[str]:
        """`result` is what to make of the last expression, which stands for its `{}`."""
        if owner := self.self_class:
            yield f"{owner} *self = [[{owner} alloc] init];\n"
            yield from self.app_events(
                self.methods if owner == SCRATCH else [self.implementations[owner]]
            )
        statements, last = self.statement_items, self.last_expression
        for number, item in enumerate(self.items):
            if item is last:
                before, _, after = result.partition("{}")
                pieces = before, item.text.removesuffix(";"), after
                text = "".join(self.placed(item, piece) for piece in pieces)
            elif item in self.initialized_late:
                text = self.late_assignment(item)
            elif item in statements and not (
                item is self.items[-1] and item.outline[0] == "return"
            ):
                text = self.placed(item)
            elif re.match(r"#\s*pragma\s+(clang|GCC)\s+diagnostic", item.text):
                text = f"{item.text}\n"
            else:
                continue
            marker = f"extern int {MARKER}{number};\n" if marked and item in statements else ""
            yield self.if_taken(item, marker + text)

    def arranged(
        self, *, marked: bool = False, result: str = "{};", ending: Sequence[str] = ()
    ) -> str:
        """With `marked`, a declaration before each item shows in clang's dump where that begins."""
        parts = list(self.definitions(marked))
        if self.self_class == SCRATCH:
            parts += self.scratch_class()
        if self.has_statements or ending:
            parts += [f'#line 1 "{START}"\n', f"OBJCRT_SNIPPET_BEGIN({FUNCTION})\n"]
            parts += self.statements(marked, result)
            parts += [f'#line 1 "{END}"\n', *ending, "OBJCRT_SNIPPET_END\n"]
        return "".join(parts)


def superclass_in(interface: Item) -> str:
    after_name = after_type_arguments(interface.tokens, interface.keyword_index + 2)
    return text_at(interface.tokens, after_name + 1)


def is_static(item: Item) -> bool:
    """Whether a variable could be a global as it stands. If this is wrong, clang will say."""
    texts = [token.text for token in item.tokens]
    value = texts[texts.index("=") :] if "=" in texts else []
    return "__block" not in texts and "@" not in value and value[1:2] != ["["]


def app_events_in(item: Item) -> dict[str, int]:
    """Those that it has methods for, with the index of each method's first token."""
    found = {}
    for index, token in enumerate(item.tokens):
        name = text_at(item.tokens, index + 4)
        if token.text == "-" and text_at(item.tokens, index + 3) == ")" and name in APP_EVENTS:
            rest = [each.text for each in item.tokens[index + 4 :]]
            end = next((i for i, text in enumerate(rest) if text in (";", "{")), len(rest))
            words = [word for word, colon in pairwise(rest[:end]) if colon == ":"]
            has_body = "{" in rest[end : end + 2]
            if has_body and words == re.findall(r"(\w+):", APP_EVENTS[name]):
                found[name] = index
    return found


def is_balanced(item: Item) -> bool:
    return sum((token.text in OPENING) - (token.text in CLOSING) for token in item.tokens) == 0
