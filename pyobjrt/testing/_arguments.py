"""Draws an argument by the fuzzer's recipe for its type, as a description that a script can spell.

A description is a plain Python value, a handle, or a `Described` that is made when it is passed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from pyobjrt.fuzzing.catalog import STAND_IN_METHODS, Catalog
from pyobjrt.fuzzing.catalog_file import PLAIN_STRINGS, is_untyped, parsed_strings
from pyobjrt.fuzzing.recipes import Call, Form, Recipe
from pyobjrt.testing._choices import Chooser, NoChoice, Variable
from pyobjrt.testing._lifetime_model import Handle

# A huge count would hang or crash the process that runs the tests, so `pyobjrt fuzz` has those.
INTEGERS, LARGEST = (0, 1, 2, 3, 10, 100, 255, -1), 100_000
REALS = (0.0, 1.0, 0.001, 0.5, 60.0, -1.0)
# Few, so that two calls often meet. The last is too long for a tagged pointer.
COMMON_STRINGS = ("a", "b", "", "some longer text")
BITS = {"c": 8, "s": 16, "i": 32}
DEEPEST, MOST_ELEMENTS, NIL_ODDS, NEW_ODDS = 3, 3, 8, 6


@dataclass(frozen=True, eq=False)
class Described:
    """What the machine's method of this name gives."""

    name: str
    parts: tuple[Any, ...] = ()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(f"state.{self.name}(")
        for index, part in enumerate(self.parts):
            printer.text(", " * bool(index))
            printer.pretty(part)
        printer.text(")")


def handles_in(value: object) -> Iterator[Handle]:
    if isinstance(value, Handle):
        yield value
    parts = value.parts if isinstance(value, Described) else value
    if isinstance(parts, list | tuple | dict):
        for part in parts.values() if isinstance(parts, dict) else parts:
            yield from handles_in(part)


class Arguments:
    def __init__(self, catalog: Catalog) -> None:
        found, self._own_classes = catalog.interfaces, catalog.api.classes
        self._keys = list(dict.fromkeys([*found.properties, "name"]))
        self._strings = list(
            dict.fromkeys([*found.strings, *PLAIN_STRINGS, *parsed_strings(found)])
        )
        numbers = [number for number in map(float, found.numbers) if abs(number) <= LARGEST]
        self._reals = numbers or [0.0]
        self._integers = [int(number) for number in numbers if number.is_integer()] or [0]
        self._length = 0  # of the latest C string or buffer

    def draw(self, recipe: Recipe, chooser: Chooser, depth: int = 0) -> Any:
        """From `DEEPEST` on, it uses none of the machine's objects and no elements."""
        below, among, code = chooser.below, chooser.among, recipe.type.encoding
        is_pointer = code[:1] in ("@", "^", "*", "#", ":")
        if is_pointer and recipe.is_nullable and _one_in(NIL_ODDS, chooser):
            return None

        def draw(part: Recipe) -> Any:
            return self.draw(part, chooser, depth + 1)

        def count() -> range:
            return range(below(MOST_ELEMENTS + 1) if depth < DEEPEST else 0)

        match recipe.form:
            case Form.INTEGER:
                return self._integer(code, chooser)
            case Form.REAL:
                return among(among((REALS, self._reals)))
            case Form.NUMBER:
                return among(REALS) if _one_in(4, chooser) else self._integer("q", chooser)
            case Form.LABEL if recipe.labels[0][0] == "NO":
                return among((False, True))
            case Form.LABEL:
                return _as(code, int(among(recipe.labels)[1]))
            case Form.OPTIONS:
                options = [0, *(int(value) for _, value in recipe.labels)]
                return _as(code, among(options) | among(options))
            case Form.STRING:
                return self._string(recipe, chooser)
            case Form.C_STRING | Form.BUFFER:
                content = self._string(recipe, chooser).encode()
                self._length = len(content)
                return content if recipe.form is Form.C_STRING else bytearray(content)
            case Form.LENGTH:
                return self._length
            case Form.SELECTOR:
                return among(recipe.labels)[1]
            case Form.CLASS:
                return Described("class_named", (among(recipe.labels)[1],))
            case Form.PROTOCOL:
                return Described("protocol_named", (among(recipe.labels)[1],))
            case Form.DATA:
                return bytes(self._integer("C", chooser) % 256 for _ in range(below(9)))
            case Form.STRUCT:
                return tuple(map(draw, recipe.parts))
            case Form.ARRAY:
                return [draw(recipe.parts[0]) for _ in count()]
            case Form.DICTIONARY:
                pairs = [tuple(map(draw, recipe.parts)) for _ in count()]
                return {key: value for key, value in pairs if not isinstance(key, list | dict)}
            case Form.OUT | Form.QUEUE:
                return Described(recipe.form.name.lower())
            case Form.BLOCK:
                answer = self._answer(recipe.calls[0], chooser)
                return Described("block", () if answer is None else (answer,))
            case Form.STAND_IN:
                return self._stand_in(recipe, chooser)
            case Form.MADE:
                return self._made(recipe, chooser, depth)
            case Form.OBJECT:
                return self._object(recipe, chooser, depth)
        return None if is_pointer or code == "v" else 0

    def _integer(self, code: str, chooser: Chooser) -> int:
        number = chooser.among(chooser.among((INTEGERS, self._integers)))
        return _as(code, abs(number) if code.isupper() else number)

    def _string(self, recipe: Recipe, chooser: Chooser) -> str:
        hints = [self._keys, self._strings] if recipe.is_key else [self._strings]
        return chooser.among(chooser.among([COMMON_STRINGS, *hints]))

    def _answer(self, call: Call, chooser: Chooser) -> Any:
        return self.draw(call.result, chooser, DEEPEST) if call.result else None

    def _stand_in(self, recipe: Recipe, chooser: Chooser) -> Described:
        standard = {method.selector for method in STAND_IN_METHODS}
        selectors = {call.entry.method.selector: call for call in recipe.calls if call.entry}
        drawn = {k: self._answer(c, chooser) for k, c in selectors.items() if k not in standard}
        answers = {selector: answer for selector, answer in drawn.items() if answer is not None}
        return Described("stand_in", (*recipe.type.protocols, *[answers] * bool(answers)))

    def _made(self, recipe: Recipe, chooser: Chooser, depth: int) -> Described | bytes:
        calls = [call for call in recipe.calls if call.arguments]
        if not calls or depth > 2 * DEEPEST or not (entry := (call := chooser.among(calls)).entry):
            raise NoChoice
        if entry.method.selector == "dataUsingEncoding:":
            return self._string(recipe, chooser).encode()
        wanted = call.arguments[1 : 1 + len(entry.parameters)]  # and not the nil that ends a list
        arguments = [self.draw(each, chooser, depth + 1) for each in wanted]
        return Described("made", (entry.receiver, entry.method.selector, *arguments))

    def _object(self, recipe: Recipe, chooser: Chooser, depth: int) -> Any:
        fitting: Callable[[Recipe], list[Variable]] = chooser.machine._variables_that_fit
        if depth < DEEPEST:
            # The choice is made whether or not one fits, so that deleting a step does not move it.
            is_new = _one_in(2 if is_untyped(recipe.type, self._own_classes) else NEW_ODDS, chooser)
            if (variables := fitting(recipe)) and not (is_new and recipe.parts):
                return chooser.machine.names_to_values[chooser.pick(variables).name]
        if not recipe.parts or depth > 2 * DEEPEST:
            raise NoChoice
        return self.draw(chooser.among(recipe.parts), chooser, depth)


def _one_in(odds: int, chooser: Chooser) -> bool:
    return chooser.below(odds) == odds - 1


def _as(code: str, number: int) -> int:
    """As C would convert it."""
    span = 1 << BITS.get(code.lower(), 64)
    return number % span if code.isupper() else (number + span // 2) % span - span // 2
