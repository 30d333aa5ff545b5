/* pool.h: autorelease pools.
 *
 * Each thread has a stack of objects in linked pages, which only it touches. A nil entry is a
 * pool's boundary, and the boundary's address is the pool's token. Objects below the first boundary
 * are "loose": they were autoreleased with no pool in place, and go when the thread exits. */
#ifndef RUNTIME_POOL_H
#define RUNTIME_POOL_H

#include "runtime/threads/thread.h"

/* As many as in one of objc4's 4 KB pages. */
enum { POOL_PAGE_SLOTS = 505 };

struct pool_page {
    struct pool_page *parent, *child;
    id *top;        /* where it was left; for the hot page, see pool_state */
    uint32_t depth; /* pages before this one */
    id slots[POOL_PAGE_SLOTS];
};

/* One past the page's last entry. */
static inline id *pool_page_top(const struct pool_state *pool, const struct pool_page *page)
{
    return page == pool->hot ? pool->top : page->top;
}

/* Null if the thread has none. */
static inline struct pool_page *pool_first_page(const struct pool_state *pool)
{
    struct pool_page *page = pool->hot;
    while (page && page->parent)
        page = page->parent;
    return page;
}

/* Releases everything and frees the pages. */
void pool_drain_thread(void);

#endif
