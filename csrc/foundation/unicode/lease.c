#include "lease.h"

static void discard(struct pooled_handle *pooled)
{
    pooled->kind->close(pooled->handle);
    free(pooled);
}

struct pooled_handle *lease_begin(struct handle_pool *pool, uint64_t version,
                                  const struct handle_kind *kind, void *context)
{
    for (size_t i = 0; i < POOLED_HANDLES; i++) {
        struct pooled_handle *idle = __atomic_exchange_n(&pool->idle[i], NULL, __ATOMIC_ACQUIRE);
        if (idle && idle->version == version)
            return idle;
        if (idle)
            discard(idle);
    }
    return lease_of(pool, version, kind, kind->open(context));
}

struct pooled_handle *lease_of(struct handle_pool *pool, uint64_t version,
                               const struct handle_kind *kind, void *handle)
{
    struct pooled_handle *made = zeroed_alloc(sizeof *made);
    *made = (struct pooled_handle){handle, kind, pool, version};
    return made;
}

void lease_end(struct pooled_handle **lease)
{
    for (size_t i = 0; i < POOLED_HANDLES; i++) {
        struct pooled_handle *none = NULL;
        if (__atomic_compare_exchange_n(&(*lease)->pool->idle[i], &none, *lease, false,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED))
            return;
    }
    discard(*lease);
}

void handle_pool_empty(struct handle_pool *pool)
{
    for (size_t i = 0; i < POOLED_HANDLES; i++) {
        if (pool->idle[i])
            discard(pool->idle[i]);
        pool->idle[i] = NULL;
    }
}
