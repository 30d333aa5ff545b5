"""Realistic faults for the C runtime, each as one replacement, with the machine for it."""

from typing import NamedTuple


class Fault(NamedTuple):
    name: str
    machine: str
    file: str  # under csrc/runtime
    correct: str
    faulty: str


FAULTS = [
    Fault(
        "A weak variable is lost when its entry spills out of line",
        "lifetime",
        "memory/weak_table.c",
        "objcrt_table_find_or_add(&view, (void *)*referrer,",
        "if (referrer != entry->inline_referrers)\n"
        "objcrt_table_find_or_add(&view, (void *)*referrer,",
    ),
    Fault(
        "storeWeak leaves the variable in the old object's entry",
        "lifetime",
        "memory/weak.c",
        "unregister_locked(old, variable);",
        "(void)0;",
    ),
    Fault(
        "moveWeak leaves the source registered",
        "lifetime",
        "memory/weak.c",
        "unregister_locked(object, source);",
        "",
    ),
    Fault(
        "A weak load returns a dying object",
        "lifetime",
        "memory/weak.c",
        "if (!root_try_retain_slow(object))\n                return nil;",
        "root_try_retain_slow(object);",
    ),
    Fault(
        "A weak store accepts a dying object",
        "lifetime",
        "memory/weak.c",
        "while (!isa_is_deallocating(isa))",
        "while (true)",
    ),
    Fault(
        "A borrow from the side table forgets the release itself",
        "lifetime",
        "memory/refcount.c",
        "isa & ~ISA_HAS_SIDETABLE_RC, ISA_RC_HALF - 1)",
        "isa & ~ISA_HAS_SIDETABLE_RC, ISA_RC_HALF)",
    ),
    Fault(
        "A second overflow overwrites the side table's count",
        "lifetime",
        "memory/refcount.c",
        "entry->count += ISA_RC_HALF;",
        "entry->count = ISA_RC_HALF;",
    ),
    Fault(
        "A replaced association is not released",
        "lifetime",
        "memory/associations.c",
        "release_value(&old);",
        "if (!value) release_value(&old);",
    ),
    Fault(
        "Dealloc leaks the associations",
        "lifetime",
        "memory/associations.c",
        "release_values(&detached, false);\n        release_values(&detached, true);",
        "release_values(&detached, true);",
    ),
    Fault(
        "A pop stops at the start of a page",
        "lifetime",
        "memory/pool.c",
        "pool.hot = page->parent;\n            continue;",
        "pool.hot = page->parent;\n            break;",
    ),
    Fault(
        "Dealloc leaves weak ivars registered",
        "lifetime",
        "classes/layouts.c",
        "objc_storeWeak(word_of(object, word.offset), nil);",
        "*word_of(object, word.offset) = nil;",
    ),
    Fault(
        "Subclasses' caches are not invalidated",
        "dispatch",
        "dispatch/cache.c",
        "(cls, top) {\n        invalidate_locked(cls, selector);",
        "(cls, top) {\n        if (!top || cls == top) invalidate_locked(cls, selector);",
    ),
    Fault(
        "A cached forward survives a new method",
        "dispatch",
        "dispatch/cache.c",
        "if (!bucket_is_live(bucket))\n        return 0;",
        "if (!bucket_is_live(bucket) || bucket->imp == (IMP)forward_from_cache)\n return 0;",
    ),
    Fault(
        "An exchange flushes only the first method",
        "dispatch",
        "classes/methods.c",
        "change_imp_locked(objcrt_map_get(&owners, other), other, imp);",
        "other->imp = imp;",
    ),
    Fault(
        "A category flushes only its first selector",
        "dispatch",
        "classes/members.c",
        "list->count == 1 ?",
        "list->count >= 1 ?",
    ),
    Fault(
        "class_setSuperclass keeps the caches",
        "dispatch",
        "classes/hierarchy.c",
        "cache_invalidate_subtree_locked(cls, NULL);",
        "",
    ),
    Fault(
        "storeWeak does not look again after locking",
        "threads",
        "memory/weak.c",
        "likely(load_acquire(variable) == old)",
        "true",
    ),
    Fault(
        "A weak load does not look again after locking",
        "threads",
        "memory/weak.c",
        "likely(load_acquire(variable) == object)",
        "true",
    ),
    Fault(
        "An atomic getter retains after unlocking",
        "threads",
        "memory/accessors.c",
        "is_pinned = retain_or_pin(value);\n    }",
        "}\n    is_pinned = retain_or_pin(value);",
    ),
    Fault(
        "An atomic setter reads the old value before locking",
        "threads",
        "memory/accessors.c",
        "if (atomic)\n        lock_acquire(lock_for(ivar));\n    id old = load_relaxed(ivar);",
        "id old = load_relaxed(ivar);\n    if (atomic)\n        lock_acquire(lock_for(ivar));",
    ),
]
