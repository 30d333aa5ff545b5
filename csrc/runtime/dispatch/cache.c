#include "runtime/dispatch/cache.h"

#include "runtime/classes/members.h"
#include "runtime/debug/options.h"

#define ASSERT_BEFORE_BUCKETS(field, offset)                                                       \
    _Static_assert(offsetof(struct cache, buckets) - offsetof(struct cache, field) == -(offset),   \
                   "the send functions load this field")

ASSERT_BEFORE_BUCKETS(owner, CACHE_OWNER_OFFSET);
ASSERT_BEFORE_BUCKETS(multiplier, CACHE_MULTIPLIER_OFFSET);
ASSERT_BEFORE_BUCKETS(sealed_mask, CACHE_SEALED_MASK_OFFSET);
_Static_assert(sizeof(struct bucket) == BUCKET_SIZE && offsetof(struct cache, buckets) % 16 == 0,
               "a bucket is loaded as one aligned pair");
_Static_assert(offsetof(struct objc_class, cache) == CLASS_CACHE_OFFSET &&
                   offsetof(struct objc_class, superclass) == CLASS_SUPERCLASS_OFFSET &&
                   offsetof(struct objc_method, imp) == METHOD_IMP_OFFSET,
               "the send functions load these fields");

struct objc_cache {
    struct bucket buckets[2];
} __attribute__((aligned(BUCKET_SIZE)));

struct objc_cache _objc_empty_cache = {{{NULL, (IMP)send_to_empty_cache}}};

/* The bucket that has the selector, or the empty one where it belongs. */
ALWAYS_INLINE struct bucket *probe(struct cache *cache, SEL selector)
{
    for (size_t index = (uintptr_t)selector >> BUCKET_SHIFT;; index++) {
        struct bucket *bucket = &cache->buckets[index & (cache->capacity - 1)];
        SEL found = load_acquire(&bucket->selector);
        if (likely(found == selector) || found == NULL)
            return bucket;
    }
}

static struct bucket *sealed_bucket(struct cache *cache, SEL selector)
{
    return &cache_buckets(cache)[sealed_index(cache->multiplier, cache->capacity, selector)];
}

ALWAYS_INLINE struct bucket *find_bucket(Class cls, SEL selector)
{
    struct cache *cache = class_is_realized(cls) ? cache_in_use(cls) : NULL;
    if (unlikely(cache == NULL))
        return NULL;
    struct bucket *bucket =
        unlikely(cache->multiplier) ? sealed_bucket(cache, selector) : probe(cache, selector);
    return load_acquire(&bucket->selector) == selector ? bucket : NULL;
}

IMP cache_find(Class cls, SEL selector)
{
    struct bucket *bucket = find_bucket(cls, selector);
    IMP imp = bucket ? load_acquire(&bucket->imp) : NULL;
    return imp == (IMP)send_invalidated ? NULL : imp;
}

const IMP *objcrt_cache_slot(Class cls, SEL selector)
{
    bool is_published = load_acquire(&cls->cache) != &_objc_empty_cache;
    struct bucket *bucket = is_published ? find_bucket(cls, selector) : NULL;
    return bucket ? &bucket->imp : NULL;
}

IMP objcrt_cached_imp(Class cls, SEL selector)
{
    IMP imp = objcrt_mode_is_on(OBJCRT_MODE_PROBES) ? NULL : cache_find(cls, selector);
    return imp == (IMP)forward_from_cache ? NULL : imp;
}

void cache_publish_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    struct cache *cache = cache_in_use(cls);
    uintptr_t word = (uintptr_t)&_objc_empty_cache;
    if (cache && !OBJCRT_UNDER_TSAN && !objcrt_mode_is_on(OBJCRT_MODE_PROBES)) {
        uintptr_t mask = cache->multiplier ? 0 : cache->capacity - 1;
        word = (uintptr_t)cache->buckets | mask << CACHE_MASK_SHIFT;
    }
    store_release(&cls->cache, (void *)word);
}

struct cache *cache_create(Class cls, uint32_t capacity)
{
    struct cache *cache = checked_realloc(NULL, sizeof *cache + (capacity + 1UL) * BUCKET_SIZE);
    *cache = (struct cache){.capacity = capacity, .owner = cls};
    for (size_t i = 0; i <= capacity; i++)
        cache->buckets[i] = (struct bucket){NULL, (IMP)send_invalidated};
    return cache;
}

static void grow_locked(Class cls)
{
    struct cache *old = class_rw(cls)->cache;
    struct cache *cache = cache_create(cls, old ? old->capacity * 2 : CACHE_FIRST_CAPACITY);
    cache->retired = old;
    cache->buckets[cache->capacity].selector = (SEL)BUCKET_END;
    store_release(&class_rw(cls)->cache, cache);
    cache_publish_locked(cls);
    if (old) {
        OBJCRT_PROBE(CACHE_GROW, NULL, cls, NULL, cache->capacity);
        LOG_IF(PRINT_CACHE_SETUP, "CACHES: %s%s grows to %u buckets", class_name(cls),
               class_is_meta(cls) ? " (meta)" : "", cache->capacity);
    }
}

/* objc4's rule: three quarters, counting its end marker as an entry. */
static bool has_room(const struct cache *cache)
{
    return cache->occupied + 2 <= cache->capacity / 4 * 3;
}

bool cache_must_grow_locked(Class cls, SEL selector)
{
    struct cache *cache = cache_in_use(cls);
    return cache == NULL ||
           (!has_room(cache) && !cache->multiplier && cache->capacity < CACHE_MAX_CAPACITY &&
            probe(cache, selector)->selector == NULL);
}

void cache_fill_locked(Class cls, SEL selector, IMP imp)
{
    lock_assert_held(&runtime_lock);
    if (selector == NULL || (uintptr_t)selector % BUCKET_SIZE)
        return;
    if (cache_must_grow_locked(cls, selector))
        grow_locked(cls);
    struct cache *cache = cache_in_use(cls);
    struct bucket *bucket = cache->multiplier ? NULL : probe(cache, selector);
    if (bucket == NULL || (bucket->selector == NULL && !has_room(cache)))
        return;
    cache->occupied += bucket->selector == NULL;
    store_release(&bucket->imp, imp);
    store_release(&bucket->selector, selector);
    OBJCRT_PROBE(CACHE_FILL, NULL, cls, selector, imp);
}

static size_t invalidate_bucket(struct bucket *bucket)
{
    if (!bucket_is_live(bucket))
        return 0;
    store_release(&bucket->imp, (IMP)send_invalidated);
    return 1;
}

ALWAYS_INLINE void invalidate_locked(Class cls, SEL selector)
{
    struct class_rw *rw = class_rw(cls);
    size_t count = 0;
    if (rw->cache && selector) {
        /* A subclass with a method of its own keeps its entry. */
        struct bucket *bucket = probe(rw->cache, selector);
        Method method =
            bucket_is_live(bucket) ? class_find_method_locked(cls, selector, NULL) : NULL;
        if (method == NULL || method->imp != bucket->imp)
            count = invalidate_bucket(bucket);
    } else if (rw->cache) {
        for (size_t i = 0; i < rw->cache->capacity; i++)
            count += invalidate_bucket(&rw->cache->buckets[i]);
    }
    if (rw->sealed_cache && rw->sealed_cache->in_force) {
        store_release(&rw->sealed_cache->in_force, false);
        cache_publish_locked(cls);
        count += rw->sealed_cache->occupied;
    }
    if (count)
        OBJCRT_PROBE(CACHE_INVALIDATE, NULL, cls, selector, count);
}

void cache_invalidate_subtree_locked(Class top, SEL selector)
{
    lock_assert_held(&runtime_lock);
    FOR_EACH_IN_SUBTREE (cls, top)
        invalidate_locked(cls, selector);
}

void _objc_flush_caches(Class cls)
{
    HOLD(&runtime_lock);
    if (cls && !class_is_realized(cls))
        return;
    cache_invalidate_subtree_locked(cls, NULL);
    if (cls && cls->superclass)
        cache_invalidate_subtree_locked(cls->isa, NULL);
}

static void free_tables(struct cache *cache)
{
    while (cache) {
        struct cache *retired = cache->retired;
        free(cache);
        cache = retired;
    }
}

void cache_destroy_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    free_tables(class_rw(cls)->cache);
    free_tables(class_rw(cls)->sealed_cache);
}

objc_imp_cache_entry *class_copyImpCache(Class cls, int *count)
{
    VECTOR(objc_imp_cache_entry) entries = {0};
    HOLD(&runtime_lock);
    struct cache *cache = cls && class_is_realized(cls) ? cache_in_use(cls) : NULL;
    for (size_t i = 0; cache && i < cache->capacity; i++) {
        struct bucket *bucket = &cache_buckets(cache)[i];
        IMP imp = bucket->imp == (IMP)forward_from_cache ? (IMP)_objc_msgForward : bucket->imp;
        if (bucket_is_live(bucket))
            vector_push(&entries, (objc_imp_cache_entry){bucket->selector, imp});
    }
    if (count)
        *count = (int)entries.count;
    return entries.items;
}
