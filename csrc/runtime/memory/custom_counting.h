/* custom_counting.h: dealing with an object whose class overrides retain and release.
 *
 * As in objc4, a compiled override is called under the lock that keeps the object alive. A host's
 * is not: the object is pinned with NSObject's own retain, and messaged after unlocking. */
#ifndef RUNTIME_CUSTOM_COUNTING_H
#define RUNTIME_CUSTOM_COUNTING_H

#include "runtime/memory/refcount.h"

/* Whether the class's method for a selector must be called with no lock held. */
bool must_call_unlocked(Class cls, SEL selector);

/* Retains an object that only a lock keeps alive. If its retain cannot be called under a lock, this
 * pins it with NSObject's and returns true; call retain_pinned after unlocking. */
bool retain_custom_or_pin(id object);
void retain_pinned(id object);

ALWAYS_INLINE bool retain_or_pin(id object)
{
    if (is_nil_or_tagged(object))
        return false;
    uintptr_t isa = isa_load(object);
    if (!isa_has_default_rr(isa))
        return retain_custom_or_pin(object);
    root_try_retain(object, isa);
    return false;
}

/* A cleanup function that takes a pin away. */
void unpin(id *object);

/* Tells a raw-isa object that counts its own references of something that an isa bit would record,
 * if it has a method for that. */
void tell_raw_object(id object, SEL notice);

#endif
