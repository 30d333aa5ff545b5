/* sync.h: the recursive lock that @synchronized gives to any address.
 *
 * Records are never freed, only rebound, so a thread may keep a pointer to the last one that it
 * used and try it without the table. That is safe because a record changes its object only while
 * both its own lock and its stripe's are held: whoever locks it checks the object afterwards. */
#ifndef RUNTIME_SYNC_H
#define RUNTIME_SYNC_H

#include "runtime/threads/lock.h"

struct sync_record {
    objcrt_lock lock;
    const void *object;
    uint32_t reentries; /* by the owner, beyond its first entry */
    uint32_t pins;      /* threads on their way from the table to the lock */
    struct sync_record *next_free;
};

struct sync_stripe {
    objcrt_lock lock;
    objcrt_table records; /* a map from object to record */
    struct sync_record *free_records;
    size_t sweep_at; /* idle records are unbound when there are this many */
} __attribute__((aligned(CACHE_LINE)));

extern struct sync_stripe sync_stripes[STRIPE_COUNT];

void sync_recover_from_fork(void);

#endif
