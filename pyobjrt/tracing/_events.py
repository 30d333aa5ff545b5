"""The events that the runtime's probes report."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple, Self

from pyobjrt.tracing._meanings import MEANINGS


class EventKind(StrEnum):
    """What happened. Each kind belongs to a `group`, which can stand for it in a filter."""

    group: str

    def __new__(cls, value: str, group: str = "") -> Self:
        kind = str.__new__(cls, value)
        kind._value_, kind.group = value, group
        return kind

    def __repr__(self) -> str:
        return f"EventKind.{self.name}"

    @property
    def meaning(self) -> str:
        return MEANINGS[self]

    CACHE_HIT = "cache_hit", "cache"
    CACHE_MISS = "cache_miss", "cache"
    CACHE_FILL = "cache_fill", "cache"
    CACHE_GROW = "cache_grow", "cache"
    CACHE_INVALIDATE = "cache_invalidate", "cache"

    CLASS_SEARCH = "class_search", "lookup"
    RESOLVE = "resolve", "lookup"

    FORWARD = "forward", "forwarding"
    FORWARD_TARGET = "forward_target", "forwarding"
    FORWARD_SIGNATURE = "forward_signature", "forwarding"
    FORWARD_INVOCATION = "forward_invocation", "forwarding"
    UNRECOGNIZED = "unrecognized", "forwarding"

    REALIZE = "realize", "classes"
    LOAD = "load", "classes"
    INITIALIZE = "initialize", "classes"
    CATEGORY_ATTACH = "category_attach", "classes"
    METHOD_CHANGE = "method_change", "classes"
    ISA_CHANGE = "isa_change", "classes"

    RETAIN = "retain", "counts"
    RELEASE = "release", "counts"
    RETAIN_OVERFLOW = "retain_overflow", "counts"
    RELEASE_BORROW = "release_borrow", "counts"

    WEAK_REGISTER = "weak_register", "weak"
    WEAK_UNREGISTER = "weak_unregister", "weak"
    WEAK_LOAD = "weak_load", "weak"
    WEAK_CLEAR = "weak_clear", "weak"

    POOL_PUSH = "pool_push", "pool"
    POOL_POP = "pool_pop", "pool"
    AUTORELEASE = "autorelease", "pool"

    HANDSHAKE_OFFER = "handshake_offer", "handshake"
    HANDSHAKE_CLAIM = "handshake_claim", "handshake"
    HANDSHAKE_MISS = "handshake_miss", "handshake"

    ALLOC = "alloc", "lifetime"
    ASSOCIATE = "associate", "lifetime"
    DEALLOC = "dealloc", "lifetime"
    CXX_DESTRUCT = "cxx_destruct", "lifetime"
    ASSOCIATIONS_REMOVE = "associations_remove", "lifetime"
    FREE = "free", "lifetime"

    BLOCK_COPY = "block_copy", "blocks"
    BYREF_COPY = "byref_copy", "blocks"

    KVO_SUBCLASS = "kvo_subclass", "kvo"
    KVO_WILL_CHANGE = "kvo_will_change", "kvo"
    KVO_DID_CHANGE = "kvo_did_change", "kvo"
    KVO_NOTIFY = "kvo_notify", "kvo"

    WILL_COUNT = "will_count", "locks"
    LOCK = "lock", "locks"
    UNLOCK = "unlock", "locks"


Kinds = str | Iterable[str] | None


def select_kinds(kinds: Kinds) -> set[EventKind]:
    """The kinds meant by kinds and groups; by default, all but those that are for schedulers."""
    if kinds is None:
        return {kind for kind in EventKind if kind.group != "locks"}
    selected = set()
    for name in [kinds] if isinstance(kinds, str) else kinds:
        matches = {kind for kind in EventKind if str(name).lower() in (kind, kind.group)}
        if not matches:
            groups = ", ".join(dict.fromkeys(kind.group for kind in EventKind))
            raise ValueError(f"{name!r} is neither an EventKind nor one of the groups {groups}")
        selected |= matches
    return selected


class Event(NamedTuple):
    """One thing that the runtime did. It holds addresses, never references."""

    index: int  # type: ignore[assignment]
    kind: EventKind
    thread: int
    object: int
    cls: int
    class_name: str | None
    is_meta: bool
    selector: str | None
    detail: int
    detail_name: str | None
    text: str
    objc4_name: str  # of the function that does this job in Apple's runtime

    def __repr__(self) -> str:
        return f"<{self.kind.name}: {self.text}>"
