#include "runtime/memory/pool.h"

#include "runtime/debug/options.h"
#include "runtime/memory/handshake.h"
#include "runtime/memory/refcount.h"
#include <objcrt/host.h>

/* The token of a thread's first pool while nothing is in it, so that it needs no page. */
#define PLACEHOLDER_TOKEN ((void *)1)

#define pool (this_thread.pool)

static void enter_page(struct pool_page *page)
{
    pool.hot = page;
    pool.top = page ? page->top : NULL;
    pool.limit = page ? page->slots + POOL_PAGE_SLOTS : NULL;
}

NOINLINE static void start_next_page(void)
{
    struct pool_page *parent = pool.hot, *page = parent ? parent->child : NULL;
    if (page == NULL) {
        thread_start();
        page = checked_realloc(NULL, sizeof *page);
        page->parent = parent;
        page->child = NULL;
        page->depth = parent ? parent->depth + 1 : 0;
    }
    if (parent) {
        parent->child = page;
        parent->top = pool.top;
    }
    page->top = page->slots;
    enter_page(page);
    if (pool.has_placeholder) {
        pool.has_placeholder = false;
        *pool.top++ = nil;
    }
    if (page->depth > pool.most_pages) {
        pool.most_pages = page->depth;
        LOG_IF(PRINT_POOL_HIGHWATER,
               "POOL HIGHWATER: new high water mark of %u pending releases for thread %u",
               page->depth * POOL_PAGE_SLOTS, thread_number());
    }
}

ALWAYS_INLINE id *add(id object)
{
    if (unlikely(pool.top == pool.limit))
        start_next_page();
    *pool.top = object;
    return pool.top++;
}

static void free_pages_from(struct pool_page *page)
{
    if (page && page->parent)
        page->parent->child = NULL;
    while (page) {
        struct pool_page *child = page->child;
        free(page);
        page = child;
    }
}

NOINLINE static id root_autorelease_slow(id object)
{
    /* A dying object ignores retains, and would be gone before the pool released it. */
    if (class_is_meta(class_of(object)) || root_is_deallocating(object))
        return object;
    settle_offer();
    if (pool.depth == 0 && options.DEBUG_MISSING_POOLS)
        REPORT(DEBUG_MISSING_POOLS,
               "MISSING POOLS: Object %p of class %s autoreleased with no pool in place",
               (void *)object, object_getClassName(object));
    OBJCRT_PROBE(AUTORELEASE, object, class_of(object), NULL, 0);
    add(object);
    return object;
}

ALWAYS_INLINE id root_autorelease(id object, uintptr_t isa)
{
    /* A raw isa has no count bits, and so looks deallocating here. */
    if (unlikely(isa_is_deallocating(isa) || pool.offered || pool.top == pool.limit ||
                 pool.depth == 0 || objcrt_mode_is_on(OBJCRT_MODE_PROBES)))
        return root_autorelease_slow(object);
    return *pool.top++ = object;
}

id _objc_rootAutorelease(id object)
{
    return is_tagged(object) ? object : root_autorelease(object, isa_load(object));
}

id objc_autorelease(id object)
{
    if (is_nil_or_tagged(object))
        return object;
    uintptr_t isa = isa_load(object);
    return isa_has_default_rr(isa) ? root_autorelease(object, isa)
                                   : OBJCRT_SEND(id, object, "autorelease");
}

id objc_retainAutorelease(id object)
{
    return objc_autorelease(objc_retain(object));
}

void *objc_autoreleasePoolPush(void)
{
    settle_offer();
    void *token = PLACEHOLDER_TOKEN;
    if (unlikely(options.DEBUG_POOL_ALLOCATION))
        start_next_page();
    if (likely(pool.hot) || pool.has_placeholder)
        token = add(nil);
    else
        pool.has_placeholder = true;
    pool.depth++;
    OBJCRT_PROBE(POOL_PUSH, NULL, Nil, NULL, token);
    return token;
}

/* Releases every entry from that place up, and whatever their deallocs add meanwhile. */
static void release_down_to(uint32_t page_depth, const id *stop)
{
    for (;;) {
        settle_offer();
        struct pool_page *page = pool.hot;
        if (page == NULL || page->depth < page_depth ||
            (page->depth == page_depth && pool.top <= stop))
            break;
        if (unlikely(pool.top == page->slots)) {
            enter_page(page->parent);
            continue;
        }
        id object = *--pool.top;
        if (likely(object))
            objc_release(object);
        else
            pool.depth--;
    }
    /* One spare page is kept, so that a pool at the end of a page does not allocate each time. */
    struct pool_page *spare = pool.hot ? pool.hot->child : NULL;
    if (unlikely(spare))
        free_pages_from(options.DEBUG_POOL_ALLOCATION ? spare : spare->child);
}

static struct pool_page *page_with_boundary(const id *token)
{
    for (struct pool_page *page = pool.hot; page; page = page->parent)
        if (token >= page->slots && token < pool_page_top(&pool, page))
            return (uintptr_t)token % sizeof(id) == 0 && *token == nil ? page : NULL;
    return NULL;
}

void objc_autoreleasePoolPop(void *token)
{
    settle_offer();
    OBJCRT_PROBE(POOL_POP, NULL, Nil, NULL, token);
    const id *boundary = token;
    if (unlikely(token == PLACEHOLDER_TOKEN)) {
        if (pool.has_placeholder) {
            pool.has_placeholder = false;
            pool.depth--;
            return;
        }
        boundary = pool.hot ? pool_first_page(&pool)->slots : NULL;
    }
    struct pool_page *page = page_with_boundary(boundary);
    if (unlikely(page == NULL)) {
        objcrt_complain(OBJCRT_FAULT_BAD_POOL, token, NULL,
                        "Invalid or prematurely-freed autorelease pool %p. Set a breakpoint on "
                        "objcrt_complain to debug.\nInvalid autorelease pools are a fatal error",
                        token);
        return;
    }
    release_down_to(page->depth, boundary);
    if (unlikely(options.DEBUG_POOL_ALLOCATION) && pool.hot && pool.top == pool.hot->slots) {
        page = pool.hot;
        enter_page(page->parent);
        free_pages_from(page);
    }
}

void *_objc_autoreleasePoolPush(void) __attribute__((alias("objc_autoreleasePoolPush")));
void _objc_autoreleasePoolPop(void *token) __attribute__((alias("objc_autoreleasePoolPop")));

void _objc_autoreleasePoolPrint(void)
{
    settle_offer();
    log_line("AUTORELEASE POOLS for thread %u", thread_number());
    for (struct pool_page *page = pool_first_page(&pool); page;
         page = page == pool.hot ? NULL : page->child) {
        log_line("[%p]  ................  PAGE%s", (void *)page, page == pool.hot ? " (hot)" : "");
        for (id *slot = page->slots; slot < pool_page_top(&pool, page); slot++) {
            if (*slot)
                log_line("[%p]  %16p  %s", (void *)slot, (void *)*slot, object_getClassName(*slot));
            else
                log_line("[%p]  ################  POOL %p", (void *)slot, (void *)slot);
        }
    }
}

static void release_all(void)
{
    settle_offer();
    if (pool.hot)
        release_down_to(0, pool_first_page(&pool)->slots);
}

void pool_drain_thread(void)
{
    release_all();
    free_pages_from(pool_first_page(&pool));
    pool = (struct pool_state){0};
}

bool objcrt_pool_has_loose(void)
{
    return pool.depth == 0 &&
           (pool.offered || (pool.hot && (pool.top != pool.hot->slots || pool.hot->parent)));
}

void objcrt_pool_drain_loose(void)
{
    if (objcrt_pool_has_loose())
        release_all();
}

size_t objcrt_pool_depth(void)
{
    return pool.depth;
}
