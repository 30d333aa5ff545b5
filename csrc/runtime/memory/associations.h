/* associations.h: associated objects, in 64 tables striped by their owner's address.
 *
 * An owner's first association sits in its entry, and any others in a table of their own. Values
 * are retained, copied and released outside the stripe's lock, except by an atomic getter. */
#ifndef RUNTIME_ASSOCIATIONS_H
#define RUNTIME_ASSOCIATIONS_H

#include "runtime/threads/lock.h"

struct association {
    const void *key; /* association_null_key stands for a null one */
    id value;
    uintptr_t policy;
};

struct association_owner {
    id object;
    struct association first; /* unused if its key is null */
    objcrt_table others;      /* of struct association */
};

struct association_stripe {
    objcrt_lock lock;
    objcrt_table owners;
} __attribute__((aligned(CACHE_LINE)));

extern struct association_stripe association_stripes[STRIPE_COUNT];
extern const char association_null_key;

static inline struct association_stripe *association_stripe_for(id object)
{
    return &association_stripes[stripe_index(object)];
}

static inline struct association_owner *association_owner_find_locked(id object)
{
    return objcrt_table_find(&association_stripe_for(object)->owners, object,
                             sizeof(struct association_owner));
}

/* The owner's next association (its first, given null); null at the end. */
static inline struct association *association_next(struct association_owner *owner,
                                                   struct association *previous)
{
    if (previous == NULL && owner->first.key)
        return &owner->first;
    return objcrt_table_next(&owner->others, previous == &owner->first ? NULL : previous,
                             sizeof *previous);
}

static inline bool association_is_strong(const struct association *association)
{
    return association->policy & OBJC_ASSOCIATION_RETAIN_NONATOMIC;
}

/* Removes them all, and any that their releases add. */
void associations_remove_for_dealloc(id object);

#endif
