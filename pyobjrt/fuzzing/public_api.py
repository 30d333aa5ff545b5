"""Which methods may be called, and how objects are made: the rules of docs/fuzzing.md."""

import fnmatch
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from pyobjrt.fuzzing.declared_types import Kind, Type, TypeParser
from pyobjrt.fuzzing.interfaces import Interfaces, Method

# The runtime sends these, or ARC does.
NEVER_CALLED = re.compile(
    r"\+(load|initialize|alloc|allocWithZone:)|-(dealloc|finalize|(auto)?release|retain(Count)?"
    r"|\.cxx_\w+)"
)
# Of what Foundation's protocols declare, these need nothing special of their caller.
STANDARD_METHODS = ("-description", "-debugDescription", "-hash", "-isEqual:")
COPYING = {"-copyWithZone:": "copy", "-mutableCopyWithZone:": "mutableCopy"}


@dataclass(frozen=True)
class Entry:
    """A method, with the class that it is sent to, or to whose instances."""

    receiver: str
    method: Method
    result: Type
    parameters: tuple[Type, ...]
    is_listed: bool = True  # in the summary, if it cannot be called

    @property
    def name(self) -> str:
        return f"{self.method.key[0]}[{self.receiver} {self.method.selector}]"

    @property
    def made_class(self) -> str:
        """For an initializer or a factory."""
        if self.method.is_initializer:
            return self.receiver
        is_factory = self.method.is_class_method and self.result.kind is Kind.OBJECT
        return self.result.name if is_factory else ""


def matches(patterns: Sequence[str], cls: str, key: str) -> bool:
    """A pattern is a class, a selector or `-[Class selector]`, and may have stars."""
    names = (cls, key[1:], f"{key[0]}[{cls} {key[1:]}]")
    escaped = [pattern.replace("[", "[[]") for pattern in patterns]
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in escaped for name in names)


class PublicAPI:
    """`also` names methods that are not public, and `skipped` those to leave alone."""

    def __init__(
        self,
        interfaces: Interfaces,
        is_public_file: Callable[[str], bool],
        also: Sequence[str] = (),
        skipped: Sequence[str] = (),
    ) -> None:
        self.interfaces, self.is_public_file = interfaces, cache(is_public_file)
        self.also, self.skipped = also, skipped
        self.classes = [
            name
            for name, each in interfaces.classes.items()
            if each.implemented_in
            and (self.is_public(each.path) or any(matches(also, name, k) for k in each.implemented))
        ]
        self.entries = [
            entry
            for entry in self.all_entries()
            if not matches(skipped, entry.receiver, entry.method.key)
        ]

    @cached_property
    def named_selectors(self) -> list[str]:
        """The public ones that the code itself names, and so must expect."""
        public = {entry.method.selector for entry in self.entries}
        return [each for each in self.interfaces.selectors if each in public]

    def is_implemented(self, entry: Entry) -> bool:
        classes, key = self.interfaces.classes, entry.method.key
        ancestry = self.interfaces.ancestry(entry.receiver)
        return not entry.method.path or any(key in classes[name].implemented for name in ancestry)

    def is_public(self, path: str) -> bool:
        return bool(path) and self.is_public_file(path)

    def entry(self, receiver: str, method: Method) -> Entry:
        classes = self.interfaces.classes
        bounds = {"instancetype": f"{receiver} *"}
        for name in self.interfaces.ancestry(receiver):
            bounds = classes[name].bounds | bounds
        parse = TypeParser(self.interfaces, bounds).parse
        # Before instancetype, a factory returned id, and was named after its class.
        first_word = re.split(r"(?<=[a-z])(?=[A-Z])|:", method.selector)[0]
        is_old_factory = method.is_class_method and (
            first_word in ("new", "shared", "default") or first_word in receiver.lower()
        )
        result = parse(method.result)
        if is_old_factory and result.spelling == "id" and not result.protocols:
            result = parse("instancetype")
        return Entry(receiver, method, result, tuple(parse(p.type) for p in method.parameters))

    def declared(self, name: str) -> dict[str, Method]:
        """A class's own public methods, with those of its protocols that it implements."""
        own = self.interfaces.classes[name]
        found = {k: m for k, m in own.implemented.items() if matches(self.also, name, k)}
        if name in self.classes:
            for protocol in self.interfaces.protocols_of(name):
                for key, method in self.interfaces.protocols[protocol].methods.items():
                    is_plain = self.is_public(method.path) or key in STANDARD_METHODS
                    if key in own.implemented and is_plain:
                        found[key] = method
                    elif key in own.implemented and key in COPYING:
                        copy = Method(name, COPYING[key], result="id", ownership="owned")
                        found[copy.key] = copy
        for key, method in own.methods.items():
            is_hidden = method.is_in_extension and not method.path.endswith(".h")
            if key in found or (self.is_public(method.path) and not is_hidden):
                found[key] = method
        return {key: method for key, method in found.items() if not NEVER_CALLED.fullmatch(key)}

    def ways_to_make(self, name: str) -> dict[str, Method]:
        """What it inherits, unless it has initializers of its own that those would go round."""
        own, declared = self.interfaces.classes[name], self.declared(name)
        inherited = {"-init": Method(name, "init", result="id", ownership="initialized")}
        if own.superclass == "NSProxy" or not own.superclass:
            inherited = {}
        elif self.interfaces.classes[own.superclass].implemented_in:
            inherited = self.ways_to_make(own.superclass)
        if any(each.is_initializer for each in own.implemented.values()):
            designated = [key for key, each in inherited.items() if each.is_initializer]
            if not all(key in own.implemented for key in designated):
                inherited = {key: each for key, each in inherited.items() if key in own.implemented}
        found = inherited | {
            key: method
            for key, method in declared.items()
            if method.is_initializer or self.entry(name, method).made_class == name
        }
        hidden = {key for key, method in own.methods.items() if method.is_unavailable}
        hidden |= {"+new"} if "-init" in hidden and "+new" not in own.implemented else set()
        return {
            key: method
            for key, method in found.items()
            if key not in hidden and self.entry(name, method).made_class == name
        }

    def all_entries(self) -> Iterator[Entry]:
        for name, container in list(self.interfaces.classes.items()):
            is_own = name in self.classes
            if not is_own and (container.implemented_in or not container.implemented):
                continue
            methods = self.declared(name) | (self.ways_to_make(name) if is_own else {})
            for method in methods.values():
                if not method.is_unavailable:
                    yield self.entry(name, method)
                # A category on NSObject is there for every class, as in +modelWithJSON:.
                if name == "NSObject" and method.is_class_method and not method.is_unavailable:
                    for heir in self.classes:
                        yield replace(self.entry(heir, method), is_listed=False)
