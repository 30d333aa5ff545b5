#include "runtime/memory/pool.h"

#include "runtime/debug/options.h"
#include "runtime/memory/handshake.h"
#include "runtime/memory/refcount.h"
#include <objcrt/host.h>
#include <pthread.h>

/* The token of a thread's first pool while nothing is in it, so that it needs no page. */
#define PLACEHOLDER_TOKEN ((void *)1)

#define pool (this_thread.pool)

/* How many of the newest entries an autorelease looks at for its object. */
enum { COALESCING_REACH = 4 };

static bool is_full(const pool_page *page)
{
    return (uintptr_t)page->next % OBJCRT_POOL_PAGE_SIZE == 0;
}

static pool_page *new_page(pool_page *parent)
{
    thread_start();
    pool_page *page = aligned_alloc(OBJCRT_POOL_PAGE_SIZE, sizeof *page);
    if (page == NULL)
        halt("out of memory allocating an autorelease page");
    memcpy(page->magic, OBJCRT_POOL_MAGIC, sizeof page->magic);
    page->next = page->slots;
    page->thread = (uintptr_t)pthread_self();
    page->parent = parent;
    page->child = NULL;
    page->depth = parent ? parent->depth + 1 : 0;
    return parent ? parent->child = page : page;
}

NOINLINE static void start_next_page(void)
{
    pool_page *page = pool.hot && pool.hot->child ? pool.hot->child : new_page(pool.hot);
    pool.hot = page;
    if (pool.has_placeholder) {
        pool.has_placeholder = false;
        *page->next++ = 0;
    }
    if (page->depth > pool.most_pages) {
        pool.most_pages = page->depth;
        LOG_IF(PRINT_POOL_HIGHWATER,
               "POOL HIGHWATER: new high water mark of %u pending releases for thread %u",
               page->depth * OBJCRT_POOL_PAGE_SLOTS, thread_number());
    }
    page->hiwat = pool.most_pages * OBJCRT_POOL_PAGE_SLOTS;
}

ALWAYS_INLINE uintptr_t *add(id object)
{
    if (unlikely(pool.hot == NULL || is_full(pool.hot)))
        start_next_page();
    uintptr_t *slot = pool.hot->next++;
    *slot = (uintptr_t)object;
    return slot;
}

/* Counts the object in an entry that it has already, if there is one. */
ALWAYS_INLINE bool coalesce(pool_page *page, id object)
{
    uintptr_t *top = page->next - 1;
#pragma GCC unroll 4
    for (int back = 0; back < COALESCING_REACH; back++) {
        if (top - back < page->slots || top[-back] == 0)
            return false;
        uintptr_t entry = top[-back];
        if (pool_entry_object(entry) != object)
            continue;
        if (unlikely(entry >= -POOL_ONE_MORE || options.DISABLE_AUTORELEASE_COALESCING ||
                     (back && options.DISABLE_AUTORELEASE_COALESCING_LRU)))
            return false;
        for (int i = back; i > 0; i--)
            top[-i] = top[1 - i];
        *top = entry + POOL_ONE_MORE;
        return true;
    }
    return false;
}

static void free_pages_from(pool_page *page)
{
    if (page && page->parent)
        page->parent->child = NULL;
    while (page) {
        pool_page *child = page->child;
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
    if (pool.hot == NULL || !coalesce(pool.hot, object))
        add(object);
    return object;
}

ALWAYS_INLINE id root_autorelease(id object, uintptr_t isa)
{
    pool_page *page = pool.hot;
    /* A raw isa has no count bits, and so looks deallocating here. */
    if (unlikely(isa_is_deallocating(isa) || pool.offered || page == NULL || is_full(page) ||
                 pool.depth == 0 || objcrt_mode_is_on(OBJCRT_MODE_PROBES)))
        return root_autorelease_slow(object);
    /* With a count of one, the reference that is being given up is the only one: no entry has it.
     */
    if (isa >> (ISA_RC_SHIFT - 1) == 2 || !coalesce(page, object))
        *page->next++ = (uintptr_t)object;
    return object;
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

id objc_retain_autorelease(id object) __attribute__((alias("objc_retainAutorelease")));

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
static void release_down_to(uint32_t page_depth, const uintptr_t *stop)
{
    for (;;) {
        settle_offer();
        pool_page *page = pool.hot;
        if (page == NULL || page->depth < page_depth ||
            (page->depth == page_depth && page->next <= stop))
            break;
        if (unlikely(page->next == page->slots)) {
            pool.hot = page->parent;
            continue;
        }
        /* One release at a time, so that the page is right whatever a dealloc does or throws. */
        uintptr_t entry = page->next[-1];
        if (entry >= POOL_ONE_MORE)
            page->next[-1] = entry - POOL_ONE_MORE;
        else
            page->next--;
        if (likely(entry))
            objc_release(pool_entry_object(entry));
        else
            pool.depth--;
    }
    /* One spare page is kept, so that a pool at the end of a page does not allocate each time. */
    pool_page *spare = pool.hot ? pool.hot->child : NULL;
    if (unlikely(spare))
        free_pages_from(options.DEBUG_POOL_ALLOCATION ? spare : spare->child);
}

static pool_page *page_with_boundary(const uintptr_t *token)
{
    for (pool_page *page = pool.hot; page; page = page->parent)
        if (token >= page->slots && token < page->next)
            return (uintptr_t)token % sizeof(id) == 0 && *token == 0 ? page : NULL;
    return NULL;
}

void objc_autoreleasePoolPop(void *token)
{
    settle_offer();
    OBJCRT_PROBE(POOL_POP, NULL, Nil, NULL, token);
    const uintptr_t *boundary = token;
    /* Many pools end empty, such as most of those around a queue's blocks. */
    if (pool.hot && pool.hot->next != pool.hot->slots && boundary == pool.hot->next - 1 &&
        *boundary == 0 && likely(!options.DEBUG_POOL_ALLOCATION)) {
        pool.hot->next--;
        pool.depth--;
        return;
    }
    if (unlikely(token == PLACEHOLDER_TOKEN)) {
        if (pool.has_placeholder) {
            pool.has_placeholder = false;
            pool.depth--;
            return;
        }
        boundary = pool.hot ? pool_first_page(&pool)->slots : NULL;
    }
    pool_page *page = page_with_boundary(boundary);
    if (unlikely(page == NULL)) {
        objcrt_complain(OBJCRT_FAULT_BAD_POOL, token, NULL,
                        "Invalid or prematurely-freed autorelease pool %p. Set a breakpoint on "
                        "objcrt_complain to debug.\nInvalid autorelease pools are a fatal error",
                        token);
        return;
    }
    release_down_to(page->depth, boundary);
    if (unlikely(options.DEBUG_POOL_ALLOCATION) && pool.hot && pool.hot->next == pool.hot->slots) {
        page = pool.hot;
        pool.hot = page->parent;
        free_pages_from(page);
    }
}

void *_objc_autoreleasePoolPush(void) __attribute__((alias("objc_autoreleasePoolPush")));
void _objc_autoreleasePoolPop(void *token) __attribute__((alias("objc_autoreleasePoolPop")));

static void print_page(const pool_page *page)
{
    log_line("[%p]  ................  PAGE %s %s %s", (void *)page, is_full(page) ? "(full)" : "",
             page == pool.hot ? "(hot)" : "", page->parent ? "" : "(cold)");
    for (const uintptr_t *slot = page->slots; slot < page->next; slot++) {
        id object = pool_entry_object(*slot);
        if (object == nil)
            log_line("[%p]  ################  POOL %p", (void *)slot, (void *)slot);
        else if (pool_entry_releases(*slot) == 1)
            log_line("[%p]  %16p  %s", (void *)slot, (void *)object, object_getClassName(object));
        else
            log_line("[%p]  %16p  %s  autorelease count %zu", (void *)slot, (void *)object,
                     object_getClassName(object), pool_entry_releases(*slot));
    }
}

void _objc_autoreleasePoolPrint(void)
{
    settle_offer();
    size_t slots = 0;
    for (const pool_page *page = pool.hot; page; page = page->parent)
        slots += (size_t)(page->next - page->slots);
    log_line("##############");
    log_line("AUTORELEASE POOLS for thread %#lx", (unsigned long)pthread_self());
    log_line("%zu releases pending.", slots);
    if (pool.has_placeholder) {
        log_line("[%p]  ................  PAGE (placeholder)", PLACEHOLDER_TOKEN);
        log_line("[%p]  ################  POOL (placeholder)", PLACEHOLDER_TOKEN);
    }
    for (const pool_page *page = pool_first_page(&pool); page; page = page->child)
        print_page(page);
    log_line("##############");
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
           (pool.offered || (pool.hot && (pool.hot->next != pool.hot->slots || pool.hot->parent)));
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
