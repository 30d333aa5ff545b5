"""Writes what a narrating replay told as an XCTest case.

The notes, with their two numbers:

    statement      its variable or zero, and the callback that it is in or zero
    thread         a statement's place among those that start together, and their number
    call           the call, which is about to be made
    result         zero, and the callback or zero: a call gave an object, which is to be retained
    variable, out  the variable, and its recipe; the text is its class
    address        the variable, and its object
    outlives       the variable, which must last until the others have gone
    block, capturing block, first call, later call, answer
                   the callback, and its call; the text is a result
    stand-in       the callback, and its recipe
    wait           milliseconds
    pool, end      the pool is popped; the variables are released
    idle, quiet    around the last waits, which matter only if they did not end

A statement's text begins with "+" if it gives a reference that the caller owns, and else with "=".
One that is only a variable drops it.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pyobjrt.exploring.server import Note
from pyobjrt.fuzzing.catalog import Catalog
from pyobjrt.fuzzing.declared_types import Kind
from pyobjrt.fuzzing.recipes import Call
from pyobjrt.fuzzing.worker import Outcome

VARIABLE, CALLBACK = re.compile("\x01(\\d+)\x02"), re.compile("\x03(\\d+)\x02")
WAIT = "[NSRunLoop.currentRunLoop runUntilDate:[NSDate dateWithTimeIntervalSinceNow:{:g}]];"
LEAST_WAIT = 0.1  # seconds for real threads to do what took no time on the scheduler's clock
# Words that would make poor names for variables, or none.
TAKEN = {"class", "operator", "template", "default", "register", "protocol", "self", "id", "signal"}
TAKEN |= {"threads", "leaked", "null", "super", "switch", "case", "union", "enum", "struct", "this"}
TAKEN |= {"new", "delete", "double", "float", "long", "short", "int", "bool", "static", "return"}


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for text in lines for line in text.split("\n")]


def in_pool(lines: Iterable[str]) -> list[str]:
    return ["@autoreleasepool {", *indented(lines), "}"]


def declaration(spelling: str, name: str) -> str:
    if block := re.fullmatch(r"typeof\(([^()]*)\(\^\)(.*)\)", spelling):
        return f"{block[1]}(^{name}){block[2]}"
    return f"{spelling}{name}" if spelling.endswith("*") else f"{spelling} {name}"


class Reproducer:
    """`leaked` has the addresses of the objects that a leak's report names."""

    def __init__(
        self, catalog: Catalog, outcome: Outcome, leaked: Sequence[int], name: str
    ) -> None:
        self.catalog, self.outcome, self.noted, self.name = catalog, outcome, outcome.noted, name
        self.recipes = list(catalog.recipes.values())
        self.types: dict[int, str] = {}  # of the variables
        self.names: dict[int, str] = {}
        self.name_variables()
        called_back = [note for note in self.noted("statement") if note.second]
        # A callback that captured a variable would hold its object.
        self.statics = {int(n) for note in called_back for n in VARIABLE.findall(note.text)}
        self.statics |= {note.first for note in called_back if note.first in self.types}
        self.declared = set(self.statics)
        addresses = {note.second: note.first for note in self.noted("address")}
        self.witness = next((addresses[each] for each in leaked if each in addresses), None)
        self.flags: list[str] = []  # each says that a callback has been called
        self.stand_ins = {note.first: self.recipes[note.second] for note in self.noted("stand-in")}
        self.paths = self.declaring_files()
        self.giver_of_dead = self.statement_with_dead_result()
        # A test that has to import a source is compiled as that source is.
        classes = catalog.interfaces.classes.values()
        self.has_arc = all(each.has_arc for each in classes if each.implemented_in in self.paths)

    def name_variables(self) -> None:
        uses = Counter[str]()
        for note in self.noted("variable", "out"):
            type = self.recipes[note.second].type
            cls = "" if note.text.startswith("FuzzStandIn") else note.text or type.name
            word = (re.findall(r"[A-Z][a-z]+", cls) or ["object"])[-1].lower()
            if type.kind is not Kind.OBJECT:
                self.types[note.first] = type.spelling
                word = "block" if type.kind is Kind.BLOCK else "value"
            else:
                self.types[note.first] = f"{cls} *" if cls else "id"
                word = "standIn" if note.text and not cls else word
            uses[word] += 1
            is_free = uses[word] == 1 and word not in TAKEN
            self.names[note.first] = word if is_free else f"{word}{uses[word]}"

    def declaring_files(self) -> set[str]:
        interfaces = self.catalog.interfaces
        code = [
            *self.types.values(),
            *(n.text for n in self.noted("statement", "thread", "answer")),
        ]
        named = set(re.findall(r"\w+", " ".join(code))).intersection(self.catalog.api.classes)
        calls = (self.catalog.calls[note.first] for note in self.noted("call"))
        adopted = [name for each in self.stand_ins.values() for name in each.type.protocols]
        adopted += re.findall(r"@protocol\((\w+)\)", " ".join(code))
        return {
            *(interfaces.classes[name].path for name in named),
            *(call.entry.method.path for call in calls if call.entry),
            *(interfaces.protocols[name].path for name in adopted),
        } - {""}

    def statement_with_dead_result(self) -> Note | None:
        """The fuzzer retains every result, but a test touches one only if it is made to."""
        steps = self.noted("statement", "thread", "call", "result", "wait", "pool", "end", "fault")
        if [note.kind for note in steps[-2:]] != ["result", "fault"]:
            return None
        given = steps[-2]
        statements = [note for note in self.noted("statement") if note.second == given.second]
        is_result = " retain]" in steps[-1].text and statements and not self.noted("thread")
        return statements[-1] if is_result else None

    # Statements.

    def code(self, text: str) -> str:
        text = VARIABLE.sub(lambda mark: self.names[int(mark[1])], text)
        return CALLBACK.sub(lambda mark: self.callback(int(mark[1])), text)

    def declare(self, numbers: Iterable[int]) -> Iterator[str]:
        for number in numbers:
            if number in self.types and number not in self.declared:
                self.declared.add(number)
                zero = "{0}" if self.names[number].startswith("value") else "nil"
                yield f"{declaration(self.types[number], self.names[number])} = {zero};"

    def released(self, number: int) -> Iterator[str]:
        yield from [] if self.has_arc else [f"[{self.names[number]} release];"]
        yield f"{self.names[number]} = nil;"

    def statement(self, note: Note) -> Iterator[str]:
        yield from self.declare(map(int, VARIABLE.findall(note.text)))
        is_owned, number = note.text.startswith("+"), note.first
        if dropped := VARIABLE.fullmatch(note.text[1:]):
            yield from self.released(int(dropped[1]))
            return
        code = self.code(note.text[1:])
        if note.kind == "statement" and number in self.types:
            name = self.names[number]
            if not (self.has_arc or is_owned):
                code = f"[{code} {'copy' if name.startswith('block') else 'retain'}]"
            target = name if number in self.declared else declaration(self.types[number], name)
            self.declared.add(number)
            yield f"{target} = {code};"
            yield from [f"leaked = {name};"] if number == self.witness else []
        elif is_owned:
            yield f"(void){code};" if self.has_arc else f"[{code} release];"
        else:
            yield f"[{code} description];" if note is self.giver_of_dead else f"{code};"

    # Callbacks.

    def answer(self, number: int, call: Call) -> list[str]:
        """The body of a block, or of a stand-in's method."""
        key = (number, self.catalog.calls.index(call))
        answers = [note.text for note in self.noted("answer") if note[1:3] == key]
        was_first = any(note[1:3] == key for note in self.noted("first call"))
        body = [note for note in self.noted("statement") if was_first and note.second == number]
        lines = [line for note in body for line in self.statement(note)]
        if lines and any(note[1:3] == key for note in self.noted("later call")):
            flag = f"wasCalled{len(self.flags) + 1}"
            self.flags.append(flag)
            lines = [f"if (!{flag}) {{", *indented([f"{flag} = YES;", *lines]), "}"]
        assert call.result
        result = call.result.type
        if result.kind is Kind.VOID:
            return lines
        zero = {Kind.STRUCT: f"({result.spelling}){{0}}", Kind.OBJECT: "nil"}.get(result.kind, "0")
        return [*lines, f"return {self.code(answers[0]) if answers else zero};"]

    def callback(self, number: int) -> str:
        if number in self.stand_ins:
            return f"[{self.stand_in_name(number)} new]"
        [made] = [note for note in self.noted("block", "capturing block") if note.first == number]
        call = self.catalog.calls[made.second]
        assert call.result
        types = [each.type.spelling for each in call.arguments[1:]]
        listed = ", ".join(declaration(each, f"argument{i}") for i, each in enumerate(types, 1))
        result = "" if call.result.type.kind is Kind.VOID else call.result.type.spelling
        lines = ["(void)self;"] * (made.kind != "block") + self.answer(number, call)
        heading = f"^{result}({listed or 'void'}) " if listed or result else "^"
        if len(lines) > 1:
            return "\n".join([f"{heading}{{", *indented(lines), "}"])
        return f"{heading}{{ {lines[0]} }}" if lines else f"{heading}{{}}"

    def stand_in_name(self, number: int) -> str:
        return f"{self.name}StandIn{list(self.stand_ins).index(number) + 1}"

    def stand_in_methods(self, number: int) -> Iterator[str]:
        """Those that were called. Observing the name needs both of its accessors."""
        used = {
            note.second for note in self.noted("later call", "first call") if note.first == number
        }
        calls = [c for c in self.stand_ins[number].calls if self.catalog.calls.index(c) in used]
        if any(call.name.endswith(" setName:]") for call in calls):
            calls += (c for c in self.stand_ins[number].calls if c.name.endswith(" name]"))
        for call in dict.fromkeys(calls):
            assert call.entry and call.result
            selector = call.entry.method.selector
            types = [each.type.spelling for each in call.arguments[1:]]
            words = zip(re.findall(r"\w*:", selector), types, strict=True)
            parts = [f"{word}({type})argument{i}" for i, (word, type) in enumerate(words, 1)]
            yield f"- ({call.result.type.spelling}){' '.join(parts) or selector} {{"
            yield from [*indented(self.answer(number, call)), "}"]

    def stand_in_classes(self) -> Iterator[str]:
        """One may make another, so all are declared first."""
        for number, recipe in self.stand_ins.items():
            adopted = f" <{', '.join(recipe.type.protocols)}>" if recipe.type.protocols else ""
            yield from (f"@interface {self.stand_in_name(number)} : NSObject{adopted}", "@end")
        for number in self.stand_ins:
            yield f"@implementation {self.stand_in_name(number)}"
            yield from [*self.stand_in_methods(number), "@end"]

    # The test.

    def steps(self) -> tuple[list[list[Note]], list[Note]]:
        """Those of each pool, and those after the variables have gone."""
        pools: list[list[Note]] = [[]]
        after: list[Note] = []
        current = pools[0]
        for note in self.outcome.run.notes:
            last = current[-1].kind if current else ""
            if note.kind == "idle" and self.noted("quiet"):
                break
            if note.kind == "pool" and current:
                pools.append(current := [])
            elif note.kind == "end":
                current = after
            elif note.kind == "wait" and last == "wait":
                current[-1] = note._replace(first=current[-1].first + note.first)
            elif note.kind == "wait":  # which after threads is only for them to end
                current += [] if last == "thread" else [note]
            elif note.kind == "thread" or (note.kind == "statement" and not note.second):
                current.append(note)
        return pools, after

    def lines(self, notes: list[Note]) -> Iterator[str]:
        for note in notes:
            if note.kind == "wait":
                yield WAIT.format(max(note.first / 1000, LEAST_WAIT * self.outcome.has_threads))
            elif note.kind == "statement":
                yield from self.statement(note)
            else:
                if note.first == 0:
                    yield "dispatch_group_t threads = dispatch_group_create();"
                yield "dispatch_group_async(threads, dispatch_get_global_queue(0, 0), ^{"
                yield from [*indented(self.statement(note)), "});"]
                if note.first + 1 == note.second:
                    yield "dispatch_group_wait(threads, DISPATCH_TIME_FOREVER);"

    def test_body(self) -> list[str]:
        pools, after = self.steps()
        outliving = [note.first for note in self.noted("outlives")]
        opening = list(self.declare(outliving))
        made_early = [n.first for pool in pools[:-1] for n in pool if n.kind == "statement"]
        body = list(self.declare(made_early))
        for pool in pools[:-1]:
            body += in_pool(self.lines(pool))
        body += self.lines(pools[-1])
        for note in reversed(self.noted("variable")) if self.noted("end") else ():
            if note.first not in outliving and (note.first in self.statics or not self.has_arc):
                body += self.released(note.first)
        closing = list(self.lines(after))
        if self.witness:
            opening.append("__weak id leaked;")
            closing += [line for number in outliving for line in self.released(number)]
            closing.append("XCTAssertNil(leaked);")
        return [*opening, *in_pool(body), *closing] if opening or closing else body

    def switch_for(self, kind: str) -> str:
        if kind in ("leak", "retain cycle"):
            return "" if self.witness else " --leaks"
        has_message = bool(self.noted("fault"))
        if kind in ("dead object", "over-release") and has_message:
            return " --explore" * self.outcome.has_threads + " --zombies"
        return "" if kind == "crash" and not self.outcome.has_threads else " --explore"

    def file(self, kind: str) -> Iterator[str]:
        body, classes = self.test_body(), list(self.stand_in_classes())
        manner = "" if self.has_arc else " It does not use ARC."
        yield f"// This fails under `pyobjrt test{self.switch_for(kind)}`.{manner}"
        yield "#import <XCTest/XCTest.h>"
        yield from sorted({f'#import "{os.path.basename(path)}"' for path in self.paths})
        for each in sorted(self.statics):
            yield f"static {declaration(self.types[each], self.names[each])};"
        yield from [*(f"static BOOL {flag};" for flag in self.flags), *classes]
        yield from (f"@interface {self.name} : XCTestCase", "@end", f"@implementation {self.name}")
        yield f"- (void)test{re.sub(r'[- ]', '', kind.title())} {{"
        yield from indented([*(f"{flag} = NO;" for flag in self.flags), *body])
        yield from ("}", "@end")
