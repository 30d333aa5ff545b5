/* side_table.h: what does not fit in an object's isa, in 64 tables striped by its address.
 *
 * `counts` has an entry for a non-pointer object while its isa has the sidetable bit, and for a raw
 * one while any of its fields is not zero. `weak_table` has one for each object that some weak
 * variable points to. A stripe's lock guards both, and the weak variables that point into it. */
#ifndef RUNTIME_SIDE_TABLE_H
#define RUNTIME_SIDE_TABLE_H

#include "runtime/threads/lock.h"
#include <objcrt/layouts.h>

struct side_count {
    id object;
    /* For a raw isa, the retain count less one. Otherwise, the part that overflowed. */
    uintptr_t count : 62;
    uintptr_t deallocating : 1;   /* raw isa only */
    uintptr_t has_host_state : 1; /* raw isa only */
};

struct side_table {
    objcrt_lock lock;
    objcrt_table counts;
    struct objcrt_weak_table weak_table;
} __attribute__((aligned(CACHE_LINE)));

OBJCRT_CHECK_OFFSET(side_table, weak_table, OBJCRT_SIDE_TABLE_WEAK_OFFSET);
OBJCRT_CHECK_LAYOUT(sizeof(struct side_table) == OBJCRT_SIDE_TABLE_SIZE &&
                    STRIPE_COUNT == OBJCRT_SIDE_TABLE_COUNT);

extern struct side_table side_tables[STRIPE_COUNT];

static inline struct side_table *side_table_for(const void *object)
{
    return &side_tables[stripe_index(object)];
}

static inline struct side_count *side_count_find_locked(id object)
{
    return objcrt_table_find(&side_table_for(object)->counts, object, sizeof(struct side_count));
}

static inline struct side_count *side_count_add_locked(id object)
{
    return objcrt_table_find_or_add(&side_table_for(object)->counts, object,
                                    sizeof(struct side_count));
}

static inline void side_count_remove_locked(struct side_count *entry)
{
    objcrt_table *counts = &side_table_for(entry->object)->counts;
    objcrt_table_remove(counts, entry, sizeof *entry);
    /* Few objects ever have an entry, and leak checks should not see the room that they took. */
    if (counts->count == 0)
        objcrt_table_destroy(counts);
}

#endif
