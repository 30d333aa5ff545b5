/* arc.c: the calls that ARC makes most often, as far as their usual cases go.
 *
 * A call to another image costs about as much as one of these does, so each image links a hidden
 * copy of this file, as it does of the send. All that it reaches must therefore be exported, and a
 * change to what it reads needs a new OBJCRT_LAYOUT_VERSION. */
#include "runtime/memory/handshake.h"
#include "runtime/memory/refcount.h"

/* Weak, so that a program may still define one of them itself. */
#ifdef OBJCRT_LOCAL_COPY
#define ENTRY(name)                                                                                \
    __asm__(".hidden " #name);                                                                     \
    __attribute__((weak, aligned(CACHE_LINE)))
#else
#define ENTRY(name) __attribute__((aligned(CACHE_LINE)))
#endif

_Static_assert(offsetof(struct thread_state, started) == 4 &&
                   offsetof(struct thread_state, pool.offered) == 8 &&
                   offsetof(struct thread_state, pool.offered_to) == 16,
               "images read these fields");

ALWAYS_INLINE bool try_retain(id object)
{
    uintptr_t isa = isa_load(object);
    return isa_has_default_rr(isa) && isa_try_increment(object, isa);
}

ALWAYS_INLINE id retain(id object)
{
    return is_nil_or_tagged(object) || try_retain(object) ? object : objcrt_retain_slow(object);
}

ALWAYS_INLINE void release(id object)
{
    if (is_nil_or_tagged(object))
        return;
    uintptr_t isa = isa_load(object);
    if (!isa_has_default_rr(isa) || !isa_try_decrement(object, isa))
        objcrt_release_slow(object);
}

ALWAYS_INLINE void store_strong(id *location, id object)
{
    id previous = *location;
    if (object == previous)
        return;
    if (object)
        retain(object);
    *location = object;
    if (previous)
        release(previous);
}

ENTRY(objc_retain) id objc_retain(id object)
{
    return retain(object);
}

ENTRY(objc_release) void objc_release(id object)
{
    release(object);
}

#ifndef OBJCRT_LOCAL_COPY
void objcrt_store_strong_probed(id *location, id object)
{
    store_strong(location, object);
}
#endif

ENTRY(objc_storeStrong) void objc_storeStrong(id *location, id object)
{
    if (objcrt_mode_is_on(OBJCRT_MODE_PROBES))
        objcrt_store_strong_probed(location, object);
    else
        store_strong(location, object);
}

ENTRY(objc_autoreleaseReturnValue) id objc_autoreleaseReturnValue(id object)
{
    return offer(object, __builtin_return_address(0));
}

ENTRY(objc_retainAutoreleaseReturnValue) id objc_retainAutoreleaseReturnValue(id object)
{
    if (is_nil_or_tagged(object))
        return object;
    return try_retain(object) ? offer(object, __builtin_return_address(0))
                              : objcrt_retain_and_offer_slow(object, __builtin_return_address(0));
}

ENTRY(objc_retainAutoreleasedReturnValue) id objc_retainAutoreleasedReturnValue(id object)
{
    struct pool_state *pool = &this_thread.pool;
    const char *return_address = __builtin_return_address(0);
    if (unlikely(pool->offered == nil))
        return retain(object);
    if (unlikely(pool->offered != object || pool->offered_to + CLAIM_DISTANCE != return_address ||
                 objcrt_mode_is_on(OBJCRT_MODE_PROBES)))
        return objcrt_claim_slow(object, return_address);
    pool->offered = nil;
    return object;
}
