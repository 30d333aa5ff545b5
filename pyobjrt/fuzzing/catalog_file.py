"""Writes a catalog as csrc/fuzzer/catalog.c reads it: fields that each end with a zero byte."""

import re

from pyobjrt.fuzzing.catalog import Catalog
from pyobjrt.fuzzing.declared_types import Kind, Type
from pyobjrt.fuzzing.foundation_values import COLLECTIONS
from pyobjrt.fuzzing.interfaces import Interfaces
from pyobjrt.fuzzing.recipes import Call

MOST_STRINGS, LONGEST_STRING = 20_000, 200
PLAIN_STRINGS = ("a", "b", "name", "1", "a.b", "é😀", "https://example.com/a?b=1", '{"a":[1]}', " ")
READS_NUMBER = re.compile(
    r"(int|integer|longLong|double|float)Value|scan\w*(Int|Long|Double|Float).*"
)
URL_PARTS = {"scheme", "host", "path", "pathComponents", "query", "queryItems", "fragment"}


def parsed_strings(interfaces: Interfaces) -> list[str]:
    """What the code takes out of a string is no string constant of its own, so add that."""
    numbers = interfaces.numbers if any(map(READS_NUMBER.fullmatch, interfaces.sent)) else ()
    return [*numbers, *(("://", "a://", "/", "?", "=", "#") if URL_PARTS & interfaces.sent else ())]


def is_untyped(type: Type, own_classes: list[str]) -> bool:
    """Whether it may be or hold any object, as an NSError may."""
    if type.name in COLLECTIONS:
        return not type.parts or any(is_untyped(part, own_classes) for part in type.parts)
    return type.kind is Kind.OBJECT and type.name not in own_classes and not type.protocols


def types_of(call: Call) -> str:
    if not call.result or not call.arguments:
        return ""
    arguments = "".join(each.type.encoding for each in call.arguments[1:])
    return f"{call.result.type.encoding}{'@:' if call.entry else '@?'}{arguments}"


def encode(catalog: Catalog) -> bytes:
    recipes = {recipe: index for index, recipe in enumerate(catalog.recipes.values())}
    calls = {call: index for index, call in enumerate(catalog.calls)}
    keys = list(dict.fromkeys(["a", "name", *catalog.interfaces.properties]))
    strings = [each for each in catalog.interfaces.strings if 0 < len(each) <= LONGEST_STRING]
    strings += parsed_strings(catalog.interfaces)
    strings = list(dict.fromkeys([*keys, *PLAIN_STRINGS, *strings]))[:MOST_STRINGS]
    classes = [*catalog.api.classes, *(entry.receiver for entry in catalog.api.entries)]
    fields: list[object] = [min(len(keys), MOST_STRINGS), len(recipes), len(calls)]
    for items in (strings, list(catalog.interfaces.numbers), list(dict.fromkeys(classes))):
        fields += [len(items), *items]
    for recipe in recipes:
        type = recipe.type
        cast = f"(__bridge {type.spelling})" if type.is_bridged else ""
        fields += [int(recipe.form), type.encoding, type.name, type.spelling, cast]
        fields += map(
            int, (recipe.is_nullable, recipe.is_key, is_untyped(type, catalog.api.classes))
        )
        fields += [len(recipe.parts), *map(recipes.get, recipe.parts)]
        usable = [calls[call] for call in recipe.calls if call.arguments]
        fields += [len(usable), *usable]
        fields += [len(recipe.labels), *(part for label in recipe.labels for part in label)]
    for call in calls:
        method = call.entry.method if call.entry else None
        names = " ".join(each.name for each in method.parameters) if method else ""
        fields += [int(call.action), method.selector if method else "", names, types_of(call)]
        is_owned = bool(call.entry and catalog.is_owned(call.entry))
        fields += map(int, (call.is_operation, is_owned, call.is_awaited))
        fields += [sum(2 << i for i in call.kept_parameters)]
        fields += [recipes[call.result] if call.result else 0]
        fields += [len(call.arguments), *map(recipes.get, call.arguments)]
        fields += [len(call.texts), *call.texts]
    return "".join(f"{each}\0" for each in fields).encode()
