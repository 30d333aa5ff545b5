/* refcount.h: retain and release. The root_ functions are NSObject's own, and send no message. */
#ifndef RUNTIME_REFCOUNT_H
#define RUNTIME_REFCOUNT_H

#include "runtime/memory/isa.h"
#include "runtime/memory/side_table.h"

static inline bool isa_has_default_rr(uintptr_t isa)
{
    return likely(class_traits(isa_class(isa)) & OBJCRT_CLASS_DEFAULT_RR);
}

/* Adds one to an inline count that is neither zero nor full, or else does nothing. */
ALWAYS_INLINE bool isa_try_increment(id object, uintptr_t isa)
{
    return likely(!isa_is_raw(isa) && isa_extra_rc(isa) - 1 < ISA_RC_MAX - 1 &&
                  !objcrt_mode_is_on(OBJCRT_MODE_PROBES) &&
                  compare_and_swap(isa_word(object), &isa, isa + ISA_RC_ONE));
}

/* Gives false, and does nothing, if the object is deallocating. The side table's lock may be held.
 */
bool root_try_retain_slow(id object);

ALWAYS_INLINE bool root_try_retain(id object, uintptr_t isa)
{
    return isa_try_increment(object, isa) || root_try_retain_slow(object);
}

/* The side table's lock may be held. */
bool root_is_deallocating(id object);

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
