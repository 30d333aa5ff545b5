#include "runtime/dispatch/cache.h"

#include "runtime/classes/members.h"
#include "runtime/debug/options.h"
#include "runtime/dispatch/holders.h"

#define ASSERT_BEFORE_BUCKETS(field, offset)                                                       \
    _Static_assert(offsetof(struct cache, buckets) - offsetof(struct cache, field) == -(offset),   \
                   "the send functions load this field")

ASSERT_BEFORE_BUCKETS(owner, CACHE_OWNER_OFFSET);
ASSERT_BEFORE_BUCKETS(multiplier, CACHE_MULTIPLIER_OFFSET);
ASSERT_BEFORE_BUCKETS(mask, CACHE_OFFSET_MASK_OFFSET);
ASSERT_BEFORE_BUCKETS(step, CACHE_STEP_OFFSET);
_Static_assert(CACHE_MASK_SHIFT == OBJCRT_CACHE_MASK_SHIFT, "the send functions split the word");
_Static_assert(sizeof(struct objcrt_bucket) == BUCKET_SIZE &&
                   offsetof(struct cache, buckets) % 16 == 0,
               "a bucket is loaded as one aligned pair");
_Static_assert(offsetof(struct objc_class, cache) == CLASS_CACHE_OFFSET &&
                   offsetof(struct objc_class, superclass) == CLASS_SUPERCLASS_OFFSET &&
                   offsetof(struct objc_method, imp) == METHOD_IMP_OFFSET,
               "the send functions load these fields");

struct objc_cache {
    struct objcrt_bucket buckets[2];
} __attribute__((aligned(BUCKET_SIZE)));

struct objc_cache _objc_empty_cache = {{{NULL, (IMP)send_to_empty_cache}}};

static struct objcrt_bucket *bucket_at(struct cache *cache, size_t offset)
{
    return (struct objcrt_bucket *)((char *)cache->buckets + offset);
}

static bool ends_probe(const struct objcrt_bucket *bucket, SEL selector)
{
    SEL found = load_acquire(&bucket->selector);
    return likely(found == selector) || found == NULL;
}

/* The bucket that has the selector, or the empty one where it belongs. */
ALWAYS_INLINE struct objcrt_bucket *probe(struct cache *cache, SEL selector)
{
    size_t offset = (uintptr_t)selector & cache->mask;
    struct objcrt_bucket *bucket = bucket_at(cache, offset);
    if (likely(ends_probe(bucket, selector)))
        return bucket;
    if (offset != cache->mask && ends_probe(bucket + 1, selector))
        return bucket + 1;
    do {
        offset = (offset + cache->step) & cache->mask;
    } while (!ends_probe(bucket_at(cache, offset), selector));
    return bucket_at(cache, offset);
}

static struct objcrt_bucket *sealed_bucket(struct cache *cache, SEL selector)
{
    return &cache_buckets(cache)[sealed_index(cache->multiplier, cache->capacity, selector)];
}

ALWAYS_INLINE struct objcrt_bucket *find_bucket(Class cls, SEL selector)
{
    struct cache *cache = class_is_realized(cls) ? cache_in_use(cls) : NULL;
    if (unlikely(cache == NULL))
        return NULL;
    struct objcrt_bucket *bucket =
        unlikely(cache->multiplier) ? sealed_bucket(cache, selector) : probe(cache, selector);
    return load_acquire(&bucket->selector) == selector ? bucket : NULL;
}

IMP cache_find(Class cls, SEL selector)
{
    struct objcrt_bucket *bucket = find_bucket(cls, selector);
    IMP imp = bucket ? load_acquire(&bucket->imp) : NULL;
    return imp == (IMP)send_invalidated ? NULL : imp;
}

const IMP *objcrt_cache_slot(Class cls, SEL selector)
{
    bool is_published = load_acquire(&cls->cache) != &_objc_empty_cache;
    struct objcrt_bucket *bucket = is_published ? find_bucket(cls, selector) : NULL;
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
    bool is_shown = cache && !OBJCRT_UNDER_TSAN && !objcrt_mode_is_on(OBJCRT_MODE_PROBES);
    uintptr_t buckets = is_shown ? (uintptr_t)cache->buckets : (uintptr_t)&_objc_empty_cache;
    uintptr_t mask = is_shown && !cache->multiplier ? cache->capacity - 1 : 0;
    store_release(&cls->cache, (void *)(buckets | mask << CACHE_MASK_SHIFT));
    cls->mask = (uint32_t)mask;
    cls->occupied = mask ? (uint16_t)cache->occupied : 0;
}

struct cache *cache_create(Class cls, uint32_t capacity)
{
    struct cache *cache = checked_realloc(NULL, sizeof *cache + (capacity + 1UL) * BUCKET_SIZE);
    *cache = (struct cache){
        .capacity = capacity, .mask = (capacity - 1UL) << BUCKET_SHIFT, .owner = cls};
    for (size_t i = 0; i <= capacity; i++)
        cache->buckets[i] = (struct objcrt_bucket){NULL, (IMP)send_invalidated};
    return cache;
}

NOINLINE static struct cache *grow_locked(Class cls)
{
    struct cache *old = class_rw(cls)->cache;
    struct cache *cache = cache_create(cls, old ? old->capacity * 2 : CACHE_FIRST_CAPACITY);
    cache->retired = old;
    uint32_t step = cache->capacity <= CACHE_MOST_LINEAR ? 1 : cache->capacity * 618 / 1000 | 1;
    cache->step = step << BUCKET_SHIFT;
    store_release(&class_rw(cls)->cache, cache);
    cache_publish_locked(cls);
    if (old) {
        OBJCRT_PROBE(CACHE_GROW, NULL, cls, NULL, cache->capacity);
        LOG_IF(PRINT_CACHE_SETUP, "CACHES: %s%s grows to %u buckets", class_name(cls),
               class_is_meta(cls) ? " (meta)" : "", cache->capacity);
    }
    return cache;
}

/* objc4's rule: three quarters, counting its end marker as an entry. */
static bool has_room(const struct cache *cache)
{
    return cache->occupied + 2 <= cache->capacity / 4 * 3;
}

ALWAYS_INLINE bool must_grow(struct cache *cache, SEL selector)
{
    return cache == NULL ||
           (!has_room(cache) && !cache->multiplier && cache->capacity < CACHE_MAX_CAPACITY &&
            probe(cache, selector)->selector == NULL);
}

bool cache_must_grow_locked(Class cls, SEL selector)
{
    return must_grow(cache_in_use(cls), selector) ||
           (unlikely(holders_are_listed) && holders_must_grow_locked(selector));
}

void cache_fill_locked(Class cls, SEL selector, IMP imp)
{
    lock_assert_held(&runtime_lock);
    if (selector == NULL || (uintptr_t)selector % BUCKET_SIZE)
        return;
    struct cache *cache = cache_in_use(cls);
    if (must_grow(cache, selector))
        cache = grow_locked(cls);
    struct objcrt_bucket *bucket = cache->multiplier ? NULL : probe(cache, selector);
    if (bucket == NULL || (bucket->selector == NULL && !has_room(cache)))
        return;
    cache->occupied += bucket->selector == NULL;
    if (cls->mask)
        cls->occupied = (uint16_t)cache->occupied;
    if (unlikely(holders_are_listed))
        holders_add_locked(selector, cls);
    store_release(&bucket->imp, imp);
    store_release(&bucket->selector, selector);
    OBJCRT_PROBE(CACHE_FILL, NULL, cls, selector, imp);
}

static size_t invalidate_bucket(struct objcrt_bucket *bucket)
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
        struct objcrt_bucket *bucket = probe(rw->cache, selector);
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

static bool has_seal(Class cls)
{
    return class_rw(cls)->sealed_cache && class_rw(cls)->sealed_cache->in_force;
}

NOINLINE static void start_listing_holders_locked(void)
{
    holders_are_listed = true;
    FOR_EACH_IN_SUBTREE (cls, Nil) {
        struct cache *cache = class_rw(cls)->cache;
        for (size_t i = 0; cache && i < cache->capacity; i++)
            if (bucket_is_live(&cache->buckets[i]))
                holders_add_locked(cache->buckets[i].selector, cls);
        if (has_seal(cls))
            holders_add_locked(HOLDERS_OF_SEALS, cls);
    }
}

struct method_change {
    Class top;
    SEL selector;
    SEL listed_under;
};

/* Returns whether the class must stay in the list. */
static bool invalidate_holder_locked(Class cls, void *context)
{
    const struct method_change *change = context;
    /* One that is being disposed of has left the tree, and its superclass may be gone. */
    if (class_has_flag(cls, RW_WITHDRAWN))
        return false;
    if (change->top == Nil || class_inherits_from(cls, change->top))
        invalidate_locked(cls, change->selector);
    if (change->listed_under == HOLDERS_OF_SEALS)
        return has_seal(cls);
    return bucket_is_live(probe(class_rw(cls)->cache, change->selector));
}

static bool has_more_classes_than(Class top, size_t limit)
{
    FOR_EACH_IN_SUBTREE (cls, top)
        if (limit-- == 0)
            return true;
    return false;
}

static bool holders_are_fewer_locked(Class top, SEL selector)
{
    return has_more_classes_than(top, holders_count_locked(selector) +
                                          holders_count_locked(HOLDERS_OF_SEALS));
}

void cache_invalidate_subtree_locked(Class top, SEL selector)
{
    /* A walk of this many classes takes about a microsecond. */
    enum { LONGEST_CHEAP_WALK = 64 };
    lock_assert_held(&runtime_lock);
    if (selector && holders_are_listed && holders_are_fewer_locked(top, selector)) {
        struct method_change change = {top, selector, selector};
        holders_filter_locked(change.listed_under, invalidate_holder_locked, &change);
        change.listed_under = HOLDERS_OF_SEALS;
        holders_filter_locked(change.listed_under, invalidate_holder_locked, &change);
        return;
    }
    size_t walked = 0;
    FOR_EACH_IN_SUBTREE (cls, top) {
        invalidate_locked(cls, selector);
        walked++;
    }
    if (selector && unlikely(walked > LONGEST_CHEAP_WALK) && !holders_are_listed)
        start_listing_holders_locked();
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
    if (holders_are_listed) {
        for (struct cache *cache = class_rw(cls)->cache; cache; cache = cache->retired)
            for (size_t i = 0; i < cache->capacity; i++)
                if (cache->buckets[i].selector)
                    holders_remove_locked(cache->buckets[i].selector, cls);
        holders_remove_locked(HOLDERS_OF_SEALS, cls);
    }
    free_tables(class_rw(cls)->cache);
    free_tables(class_rw(cls)->sealed_cache);
}

objc_imp_cache_entry *class_copyImpCache(Class cls, int *count)
{
    VECTOR(objc_imp_cache_entry) entries = {0};
    HOLD(&runtime_lock);
    struct cache *cache = cls && class_is_realized(cls) ? cache_in_use(cls) : NULL;
    for (size_t i = 0; cache && i < cache->capacity; i++) {
        struct objcrt_bucket *bucket = &cache_buckets(cache)[i];
        IMP imp = bucket->imp == (IMP)forward_from_cache ? (IMP)_objc_msgForward : bucket->imp;
        if (bucket_is_live(bucket))
            vector_push(&entries, (objc_imp_cache_entry){bucket->selector, imp});
    }
    if (count)
        *count = (int)entries.count;
    return entries.items;
}
