/* pool.h: autorelease pools.
 *
 * Each thread has a stack of entries in linked pages, which only it touches. A zero entry is a
 * pool's boundary, and the boundary's address is the pool's token. Objects below the first boundary
 * are "loose": they were autoreleased with no pool in place, and go when the thread exits.
 *
 * As in objc4, an object that is among the last few of its pool takes no new slot. Its entry counts
 * one more, and moves to the top. */
#ifndef RUNTIME_POOL_H
#define RUNTIME_POOL_H

#include "runtime/threads/thread.h"
#include <objcrt/layouts.h>

typedef struct objcrt_pool_page pool_page;

#define POOL_ONE_MORE (1UL << OBJCRT_POOL_COUNT_SHIFT)

static inline id pool_entry_object(uintptr_t entry)
{
    return (id)(entry & (POOL_ONE_MORE - 1));
}

static inline size_t pool_entry_releases(uintptr_t entry)
{
    return (entry >> OBJCRT_POOL_COUNT_SHIFT) + 1;
}

/* Null if the thread has none. */
static inline pool_page *pool_first_page(const struct pool_state *pool)
{
    pool_page *page = pool->hot;
    while (page && page->parent)
        page = page->parent;
    return page;
}

/* Releases everything and frees the pages. */
void pool_drain_thread(void);

#endif
