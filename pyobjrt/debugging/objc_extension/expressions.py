"""Evaluates messages, dot syntax, subscripts and literals. The C in between is the debugger's."""

from __future__ import annotations

import ast
import contextlib
import re
import struct
from typing import Any, Iterator

from . import syntax
from .debugger import CommandError, Debugger, Value
from .runtime import ask, ask_one

NIL = Value("pointer", 0, "nil")
CONSTANTS = {"nil": NIL, "Nil": NIL, "YES": Value("number", 1, "1"), "NO": Value("number", 0, "0")}
ZOMBIE = "_NSZombie_"


def pointer(address: int) -> Value:
    return Value("pointer", address, hex(address)) if address else NIL


def result_of(kind: str, bits: int, text: str | None) -> Value:
    if kind == "other":
        return Value(kind, 0, text or "")
    if kind in ("object", "pointer"):
        return pointer(bits) if text is None else Value("number", bits, text)
    number = struct.unpack({"signed": "q", "unsigned": "Q"}.get(kind, "d"), struct.pack("Q", bits))[
        0
    ]
    return Value("number", number, f"{number:g}" if kind == "float" else str(number))


def unquoted(literal: str) -> str:
    try:
        return str(ast.literal_eval(literal))
    except SyntaxError:
        raise CommandError(f"{literal} has an escape that is not valid") from None


class Evaluator:
    def __init__(self, debugger: Debugger) -> None:
        self.debugger = debugger
        self.pool = 0

    def make(self, name: str, *arguments: object) -> list[Any]:
        """A request whose result may be autoreleased."""
        self.pool = self.pool or ask_one(self.debugger, "open_pool")
        return ask(self.debugger, name, *arguments)[0]

    def class_name(self, value: Value) -> str | None:
        """None unless it is an object."""
        is_pointer = value.kind == "pointer" and value.number
        return ask_one(self.debugger, "class_of", value.number) if is_pointer else None

    def object_at(self, text: str) -> int:
        value = self.evaluate(text)
        if not self.class_name(value):
            raise CommandError(f"{text.strip()} is {'nil' if value == NIL else 'not an object'}")
        return int(value.number)

    def send(self, receiver: Value, selector: str, *arguments: Value) -> Value:
        if receiver.kind != "other" and not receiver.number:
            return NIL
        if not (name := self.class_name(receiver)):
            raise CommandError(f"{receiver.text} is not an object, so it cannot be sent {selector}")
        if name.startswith(ZOMBIE):
            raise CommandError(f"the {name[len(ZOMBIE) :]} at {receiver.number:#x} is deallocated")
        if any(each.kind == "other" for each in arguments):
            raise CommandError(f"the arguments of {selector} must be objects, pointers or numbers")
        numbers = (each.number for each in arguments)
        return result_of(*self.make("send", receiver.number, selector, *numbers))

    def describe(self, value: Value, selector: str = "debugDescription") -> str:
        if not self.class_name(value):
            return value.text
        return str(self.make("text", self.send(value, selector).number)[0])

    def evaluate(self, text: str) -> Value:
        pieces = syntax.pieces_of(text)
        if not pieces:
            raise CommandError("an expression is missing")
        if len(pieces) == 1:
            return self.primary(pieces[0].strip())
        last, is_operand = pieces[-1], syntax.operand_start(pieces) == 0
        if len(pieces) == 3 and text.lstrip().startswith("@selector"):
            return Value(
                "number", self.make("selector", "".join(syntax.inside(last).split()))[0], text
            )
        if [each.strip() for each in pieces[:-1]] in (["@"], ["@", "-"], ["@", "+"]):
            is_collection = syntax.opens_with(last, "[{")
            return self.collection(last) if is_collection else self.boxed("".join(pieces[1:]))
        if is_operand and pieces[-2].strip() == ".":
            base = self.evaluate("".join(pieces[:-2]))
            if base.kind == "pointer":
                getter = self.class_name(base) and self.make("getter", base.number, last.strip())[0]
                return self.send(base, str(getter or last.strip()))
        elif is_operand and syntax.is_subscript(last):
            base = self.evaluate("".join(pieces[:-1]))
            if self.class_name(base):
                key = self.evaluate(syntax.inside(last))
                how = "objectForKeyed" if key.kind == "pointer" else "objectAtIndexed"
                return self.send(base, f"{how}Subscript:", key)
        elif len(pieces) == 2 and syntax.opens_with(pieces[0], "(") and syntax.message_in(last):
            return self.primary(last)  # the cast adds nothing to the method's own type
        return self.plain(text)

    def primary(self, text: str) -> Value:
        if message := syntax.message_in(text):
            receiver, selector, arguments = message
            if arguments and len(syntax.separated(arguments[-1], ",")) > 1:
                raise CommandError(
                    f"{selector} cannot be given a variable number of arguments here"
                )
            return self.send(self.evaluate(receiver), selector, *map(self.evaluate, arguments))
        if text.startswith("("):
            return self.evaluate(syntax.inside(text))
        if text.startswith('@"'):
            return pointer(self.make("string", unquoted(text[1:]))[0])
        if found := re.fullmatch(r"\$arg([1-6])", text):
            return pointer(self.debugger.argument(int(found[1]) - 1))
        if text in CONSTANTS:
            return CONSTANTS[text]
        try:
            return self.plain(text)
        except CommandError:
            if syntax.is_name(text) and (cls := ask_one(self.debugger, "class_named", text)):
                return pointer(cls)
            raise

    def collection(self, piece: str) -> Value:
        """`piece` is what follows the @ of an array or a dictionary."""
        is_array = syntax.opens_with(piece, "[")
        cls = self.primary("NSMutableArray" if is_array else "NSMutableDictionary")
        made = self.send(cls, "array" if is_array else "dictionary")
        for element in syntax.separated(syntax.inside(piece), ","):
            if is_array:
                self.send(made, "addObject:", self.evaluate(element))
            elif len(pair := syntax.separated(element, ":")) == 2:
                self.send(made, "setObject:forKey:", *map(self.evaluate, pair[::-1]))
            else:
                raise CommandError(f"{element.strip()} is not a key, a colon and a value")
        return self.send(self.send(made, "copy"), "autorelease")

    def boxed(self, text: str) -> Value:
        value = self.evaluate(text)
        if value.kind != "number":
            raise CommandError(f"only a number can be boxed here, and not {text.strip()}")
        kind = "Double" if isinstance(value.number, float) else "Long"
        kind = "Bool" if text in ("YES", "NO") else kind
        return self.send(self.primary("NSNumber"), f"numberWith{kind}:", value)

    def plain(self, text: str) -> Value:
        """An odd number could pass for a tagged pointer, so few numbers are taken for addresses."""
        value = self.debugger.evaluate(text)
        is_address = value.kind == "number" and re.fullmatch(
            r"\s*(0x[\da-fA-F]{9,}|\$[a-z]+\d*)\s*", text
        )
        if is_address and abs(value.number) >= 1 << 32:
            return Value("pointer", int(value.number) % (1 << 64), value.text)
        return NIL if value.kind == "pointer" and not value.number else value


@contextlib.contextmanager
def evaluator(debugger: Debugger) -> Iterator[Evaluator]:
    """What its expressions have made lives until the end of the block."""
    made = Evaluator(debugger)
    try:
        yield made
    finally:
        if made.pool:
            ask(debugger, "close_pool", made.pool)
