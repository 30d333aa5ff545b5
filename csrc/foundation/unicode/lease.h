/* lease.h: reusing ICU's objects, which are slow to open and unsafe to share.
 *
 * A thread takes one out of a pool, has it to itself, and puts it back. If the pool is empty it
 * opens another. So there is no lock, and a user's code may run, and come back, during a lease. */
#ifndef FOUNDATION_LEASE_H
#define FOUNDATION_LEASE_H

#include "foundation/support/support.h"

enum { POOLED_HANDLES = 4 };

/* All zeros is an empty pool. */
struct handle_pool {
    struct pooled_handle *idle[POOLED_HANDLES];
};

struct handle_kind {
    void *(*open)(void *context); /* raises, and never gives null */
    void (*close)(void *handle);
};

struct pooled_handle {
    void *handle;
    const struct handle_kind *kind;
    struct handle_pool *pool;
    uint64_t version;
};

/* A handle is used again only for the same version of whatever it was opened from. */
struct pooled_handle *lease_begin(struct handle_pool *pool, uint64_t version,
                                  const struct handle_kind *kind, void *context);
struct pooled_handle *lease_of(struct handle_pool *pool, uint64_t version,
                               const struct handle_kind *kind, void *handle);
void lease_end(struct pooled_handle **lease);
void handle_pool_empty(struct handle_pool *pool);

/* Declares `name`, the handle, to the end of the scope. */
#define LEASE(name, begin)                                                                         \
    OBJCRT_CLEANUP(lease_end) struct pooled_handle *name##_lease = (begin);                        \
    void *name = name##_lease->handle

#endif
