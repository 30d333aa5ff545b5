"""A class's declared properties, as far as a state machine needs them."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from pyobjrt import NSObject, ObjCClass, runtime

_OWNERSHIPS = {"&": "strong", "C": "copy", "W": "weak"}


class Property(NamedTuple):
    name: str
    encoding: str
    ownership: str  # strong, copy, weak or assign
    getter: str
    setter: str

    def accepts(self, value: Any) -> bool:
        """Whether a caller could pass this object without a warning from the compiler."""
        if self.encoding == "@":
            return True
        declared = re.fullmatch(r'@(?:"([^<"]*)(.*)")?', self.encoding)
        if declared is None:
            return False
        if value is None:
            return True
        lineage = [cls.__name__ for cls in type(value).__mro__]
        protocols = map(runtime.objc_getProtocol, re.findall(r"<(.*?)>", declared[2] or ""))
        return (not declared[1] or declared[1] in lineage) and all(
            protocol is not None and value.conformsToProtocol_(protocol) for protocol in protocols
        )


def _if_writable(declared: runtime.Property) -> Property | None:
    name = runtime.property_getName(declared)
    parts = {part[:1]: part[1:] for part in runtime.property_getAttributes(declared).split(",")}
    if "R" in parts:
        return None
    ownership = next((word for code, word in _OWNERSHIPS.items() if code in parts), "assign")
    setter = parts.get("S", f"set{name[0].upper()}{name[1:]}:")
    return Property(name, parts.get("T", "?"), ownership, parts.get("G", name), setter)


def writable_properties(cls: ObjCClass, ignored: Collection[str]) -> list[Property]:
    """Those of the class and its ancestors that have a setter, by name."""
    found: dict[str, Property] = {}
    ancestor = cls
    while ancestor not in (None, NSObject):
        for each in filter(None, map(_if_writable, runtime.class_copyPropertyList(ancestor))):
            if each.name not in ignored and runtime.class_getInstanceMethod(cls, each.setter):
                found.setdefault(each.name, each)
        ancestor = runtime.class_getSuperclass(ancestor)
    return sorted(found.values())


def object_properties(cls: ObjCClass, ignored: Collection[str]) -> dict[str, Property]:
    """The writable ones that hold an object strongly or weakly."""
    declared = writable_properties(cls, ignored)
    return {p.name: p for p in declared if p.ownership != "assign" and p.accepts(None)}
