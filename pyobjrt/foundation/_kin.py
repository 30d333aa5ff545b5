"""Mixins that make Foundation's objects behave as their Python kin do.

The bridge puts one among the bases of the class at the head of each family. They work by sending
messages, so they serve users' subclasses too. None may define a name that is also a selector.
"""

from __future__ import annotations

from pyobjrt._core import ObjCInstance
from pyobjrt._foundation import is_built_in, py_from_ns
from pyobjrt.errors import ObjCError

_SHOWN_CHARACTERS = 60


class Kin:
    __slots__ = ()

    def _brief(self, depth: int) -> str:
        text = repr(py_from_ns(self))
        return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."

    def __repr__(self) -> str:
        plain = ObjCInstance.__repr__(self)
        try:
            return f"{plain[:-1]} {self._brief(2)}>" if is_built_in(self) else plain
        except ObjCError:  # it is not initialized
            return plain


class Unhashable:
    __slots__ = ()
    __hash__ = None  # type: ignore[assignment]


# A program that meets only strings never loads the collections.
_MIXINS = {
    "NSString": ("_scalars", "String"),
    "NSNumber": ("_scalars", "Number"),
    "NSData": ("_scalars", "Data"),
    "NSMutableData": ("_kin", "Unhashable"),
    "NSNull": ("_scalars", "Null"),
    "NSEnumerator": ("_collections", "Enumerator"),
    "NSArray": ("_collections", "Array"),
    "NSMutableArray": ("_collections", "MutableArray"),
    "NSOrderedSet": ("_collections", "Array"),
    "NSMutableOrderedSet": ("_collections", "MutableOrderedSet"),
    "NSDictionary": ("_collections", "Dictionary"),
    "NSMutableDictionary": ("_collections", "MutableDictionary"),
    "NSMapTable": ("_collections", "MutableDictionary"),
    "NSSet": ("_collections", "Set"),
    "NSMutableSet": ("_collections", "MutableSet"),
    "NSHashTable": ("_collections", "MutableSet"),
    "NSIndexSet": ("_collections", "IndexSet"),
    "NSInvocation": ("_invocation", "Invocation"),
}


def mixin_for(class_name: str) -> object:
    if class_name not in _MIXINS:
        return None
    module, name = _MIXINS[class_name]
    return getattr(__import__(f"pyobjrt.foundation.{module}", fromlist=[name]), name)
