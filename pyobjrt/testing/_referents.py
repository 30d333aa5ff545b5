"""What a Python value refers to, and by which names. None of the value's own code runs."""

import gc
from collections.abc import Iterator
from types import (
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any

# These are shared by the whole program, so a path through one explains no leak.
_SHARED = (type, ModuleType, CodeType)
PLAIN = frozenset({str, int, float, bool, bytes, type(None)})


def is_opaque(value: Any) -> bool:
    kind = type(value)
    return kind in PLAIN or issubclass(kind, _SHARED) or (kind is dict and "__spec__" in value)


def named_attributes(attributes: dict[Any, Any]) -> list[tuple[str, Any]]:
    return [(f".{key}", value) for key, value in attributes.copy().items() if type(key) is str]


def named_referents(value: Any) -> Iterator[tuple[str, Any]]:
    kind = type(value)
    if kind is FunctionType:
        yield from _of_function(value)
    elif kind is MethodType:
        yield ".__self__", value.__self__
        yield ".__func__", value.__func__
    elif kind is list or kind is tuple:
        yield from ((f"[{index}]", item) for index, item in enumerate(tuple(value)))
    elif kind is dict:
        for key, item in value.copy().items():
            yield "<key>", key
            yield f"[{key!r:.40}]" if type(key) in (str, int) else "[...]", item
    else:
        yield from _of_instance(value)


def _of_function(function: FunctionType) -> Iterator[tuple[str, Any]]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        yield from ((f"<closure {name}>", held) for held in gc.get_referents(cell))
    for default in (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()):
        yield "<default>", default
    yield from named_attributes(function.__dict__)


def _of_instance(value: Any) -> Iterator[tuple[str, Any]]:
    attributes, names = None, {}
    for base in type(value).__mro__[:-1]:
        members = vars(base)
        if type(members.get("__dict__")) is GetSetDescriptorType:
            attributes = members["__dict__"].__get__(value)
        for name, member in members.items() if "__slots__" in members else ():
            if type(member) is MemberDescriptorType:
                try:
                    names[id(member.__get__(value))] = f".{name}"
                except AttributeError:
                    continue
    named = named_attributes(attributes) if type(attributes) is dict else []
    yield from named
    covered = {id(attributes), *(id(held) for _, held in named)}
    for held in gc.get_referents(value):
        if id(held) not in covered:
            yield names.get(id(held), f"<in {type(value).__name__}>"), held
