/* pool.h: autorelease pools and the return-value handshake.
 *
 * Each thread has a stack of objects in linked pages, which only it touches. A nil entry is a
 * pool's boundary, and the boundary's address is the pool's token. Objects below the first boundary
 * are "loose": they were autoreleased with no pool in place, and go when the thread exits.
 *
 * A returned object is first only offered. The caller claims it if its next act is to retain it,
 * which shows in the two return addresses. Any other use of the pool autoreleases the offer first.
 */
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

/* Autoreleases the offer, if there is one. */
void pool_settle_offer(void *unused);

/* Releases everything and frees the pages. */
void pool_drain_thread(void);

#endif
