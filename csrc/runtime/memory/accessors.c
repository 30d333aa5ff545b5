#include "runtime/memory/accessors.h"

#include "runtime/memory/custom_counting.h"
#include "runtime/memory/handshake.h"
#include <objc/objc-abi.h>

struct property_stripe property_stripes[STRIPE_COUNT] = STRIPES(PROPERTY);

/* C++ copy operators are a user's code, and may use other atomic properties. So their locks are
 * apart from the rest, and may be taken again by their holder. */
static struct property_stripe cxx_stripes[STRIPE_COUNT] = STRIPES(USER);

enum copying { NO_COPY, COPY, MUTABLE_COPY };

static objcrt_lock *lock_for(const void *ivar)
{
    return &property_stripes[stripe_index(ivar)].lock;
}

ALWAYS_INLINE id load_retained(id *ivar)
{
    id value;
    bool is_pinned;
    {
        HOLD(lock_for(ivar));
        value = *ivar;
        is_pinned = retain_or_pin(value);
    }
    if (unlikely(is_pinned))
        retain_pinned(value);
    return value;
}

id objc_getProperty(id self, SEL selector, ptrdiff_t offset, BOOL atomic)
{
    if (offset == 0)
        return (id)object_getClass(self);
    id *ivar = (id *)((char *)self + offset);
    /* There is nothing to retain, so the lock would protect nothing. */
    if (load_acquire(ivar) == nil && !objcrt_mode_is_on(LOCKS_ARE_WATCHED))
        return nil;
    /* A getter ends with a jump to here, so the handshake sees the getter's caller. */
    return atomic ? offer(load_retained(ivar), __builtin_return_address(0)) : *ivar;
}

ALWAYS_INLINE void set_property(id self, ptrdiff_t offset, id value, bool atomic,
                                enum copying copying)
{
    if (unlikely(offset == 0)) {
        object_setClass(self, (Class)value);
        return;
    }
    id *ivar = (id *)((char *)self + offset);
    if (copying == COPY)
        value = OBJCRT_SEND(id, value, "copyWithZone:", (void *)NULL);
    else if (copying == MUTABLE_COPY)
        value = OBJCRT_SEND(id, value, "mutableCopyWithZone:", (void *)NULL);
    else if (load_relaxed(ivar) == value)
        return;
    else
        value = objc_retain(value);

    if (atomic)
        lock_acquire(lock_for(ivar));
    id old = load_relaxed(ivar);
    store_release(ivar, value);
    if (atomic)
        lock_release(lock_for(ivar));
    objc_release(old);
}

void objc_setProperty(id self, SEL selector, ptrdiff_t offset, id value, BOOL atomic,
                      signed char copying)
{
    set_property(self, offset, value, atomic, copying == MUTABLE_COPY ? MUTABLE_COPY : !!copying);
}

void objc_setProperty_atomic(id self, SEL selector, id value, ptrdiff_t offset)
{
    set_property(self, offset, value, true, NO_COPY);
}

void objc_setProperty_nonatomic(id self, SEL selector, id value, ptrdiff_t offset)
{
    set_property(self, offset, value, false, NO_COPY);
}

void objc_setProperty_atomic_copy(id self, SEL selector, id value, ptrdiff_t offset)
{
    set_property(self, offset, value, true, COPY);
}

void objc_setProperty_nonatomic_copy(id self, SEL selector, id value, ptrdiff_t offset)
{
    set_property(self, offset, value, false, COPY);
}

/* Nothing says which of the two is the ivar, so both are locked. */
void objc_copyStruct(void *destination, const void *source, ptrdiff_t size, BOOL atomic,
                     BOOL has_strong)
{
    if (atomic)
        lock_acquire_two(lock_for(destination), lock_for(source));
    memmove(destination, source, (size_t)size);
    if (atomic)
        lock_release_two(lock_for(destination), lock_for(source));
}

void objc_copyCppObjectAtomic(void *destination, const void *source,
                              void (*copy)(void *destination, const void *source))
{
    size_t one = stripe_index(destination), other = stripe_index(source);
    HOLD_AGAIN(&cxx_stripes[one < other ? one : other].lock);
    {
        HOLD_AGAIN(&cxx_stripes[one < other ? other : one].lock);
        copy(destination, source);
    }
}

void accessors_recover_from_fork(void)
{
    for (size_t i = 0; i < STRIPE_COUNT; i++)
        lock_recover_from_fork(&cxx_stripes[i].lock);
}
