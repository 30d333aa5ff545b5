/* refcount.h: retain and release. The root_ functions are NSObject's own, and send no message. */
#ifndef RUNTIME_REFCOUNT_H
#define RUNTIME_REFCOUNT_H

#include "runtime/memory/isa.h"
#include "runtime/memory/side_table.h"

static inline bool isa_has_default_rr(uintptr_t isa)
{
    return likely(class_data(isa_class(isa)) & OBJCRT_DATA_HAS_DEFAULT_RR);
}

/* Adds one to an inline count that is neither zero nor full, or else does nothing. */
ALWAYS_INLINE bool isa_try_increment(id object, uintptr_t isa)
{
    return likely(!isa_is_raw(isa) && isa_extra_rc(isa) - 1 < ISA_RC_MAX - 1 &&
                  !objcrt_mode_is_on(OBJCRT_MODE_PROBES) &&
                  compare_and_swap(isa_word(object), &isa, isa + ISA_RC_ONE));
}

/* Takes one from an inline count of two or more, or else does nothing. */
ALWAYS_INLINE bool isa_try_decrement(id object, uintptr_t isa)
{
    return likely(isa_extra_rc(isa) > 1 && !objcrt_mode_is_on(OBJCRT_MODE_PROBES) &&
                  compare_and_swap(isa_word(object), &isa, isa - ISA_RC_ONE));
}

/* What arc.c leaves to the runtime. The object is neither nil nor tagged. */
EXPORT id objcrt_retain_slow(id object);
EXPORT void objcrt_release_slow(id object);

/* Gives false, and does nothing, for a dying object. The side table's lock may be held. */
bool root_try_retain_slow(id object);

ALWAYS_INLINE bool root_try_retain(id object, uintptr_t isa)
{
    return isa_try_increment(object, isa) || root_try_retain_slow(object);
}

/* The side table's lock may be held. */
bool root_is_deallocating(id object);

#endif
