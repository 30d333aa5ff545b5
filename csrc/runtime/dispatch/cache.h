/* cache.h: remembers, per class, which IMP each selector led to.
 *
 * Senders read with no lock; writers hold runtime_lock. This is safe because
 *   - the buckets and their mask are published in one word;
 *   - a bucket is never reused for another selector, and its IMP is always one that may be jumped
 *     to: an empty or invalidated bucket holds send_invalidated, which acts as a miss;
 *   - a table always keeps an empty bucket, so every probe ends;
 *   - growth starts an empty table and keeps the old one until the class is disposed of. Together
 *     the old ones are smaller than the live one.
 *
 * A selector's address picks its first bucket, and selectors that were registered together are
 * neighbours, so they never collide with each other. But they form runs, and where two runs overlap
 * a probe that went bucket by bucket would walk their whole length. So only a small table is probed
 * that way, as in objc4. In a larger one, a probe looks at the next bucket and then goes on from
 * the first in steps of about 0.618 of the table. That leaves a run at once, and an odd step still
 * reaches every bucket.
 *
 * A sealed class has a second, constant table, in which a multiplier gives each selector a bucket
 * of its own. While probes are on, and under TSan, classes publish the empty cache, and C reads the
 * real ones through the class_rw. */
#ifndef RUNTIME_CACHE_H
#define RUNTIME_CACHE_H

#include "asm/layout.h"
#include "runtime/classes/class.h"

enum { CACHE_FIRST_CAPACITY = 4, CACHE_MOST_LINEAR = 16, CACHE_MAX_CAPACITY = 1 << 16 };

struct cache {
    struct cache *retired;
    uint32_t capacity;
    uint32_t occupied; /* invalidated buckets included */
    bool in_force;     /* sealed only */
    uint32_t step;     /* dynamic only: in bytes, between probes */
    uint64_t mask;     /* for a bucket's offset in bytes */
    uint64_t multiplier;
    Class owner;
    /* Dynamic: `capacity` buckets and one that stays empty. Sealed: a marker and `capacity`
     * buckets. */
    struct objcrt_bucket buckets[];
};

/* Assembly, for use only as a bucket's IMP. */
HIDDEN void send_invalidated(void);
HIDDEN void send_to_empty_cache(void);
HIDDEN void forward_from_cache(void);

/* What a bucket holds for a method. With none, or with a null IMP, the message is forwarded. */
static inline IMP cache_imp_for(Method method)
{
    return method && method->imp ? method->imp : (IMP)forward_from_cache;
}

static inline bool bucket_is_live(const struct objcrt_bucket *bucket)
{
    return load_acquire(&bucket->imp) != (IMP)send_invalidated;
}

/* The table that the class's senders would use, or null. For a realized class. */
static inline struct cache *cache_in_use(Class cls)
{
    struct class_rw *rw = class_rw(cls);
    struct cache *sealed = load_acquire(&rw->sealed_cache);
    return sealed && load_acquire(&sealed->in_force) ? sealed : load_acquire(&rw->cache);
}

static inline struct objcrt_bucket *cache_buckets(struct cache *cache)
{
    return cache->buckets + (cache->multiplier != 0);
}

/* What a send would find at its first two probes, or null, as it is while probes are on. The
 * selector must not be null. */
ALWAYS_INLINE IMP cache_peek(Class cls, SEL selector)
{
    uintptr_t word = (uintptr_t)load_acquire(&cls->cache);
    size_t offset = (uintptr_t)selector & (word >> CACHE_MASK_SHIFT << BUCKET_SHIFT);
    struct objcrt_bucket *bucket = (void *)((word & ((1UL << CACHE_MASK_SHIFT) - 1)) + offset);
    if (unlikely(load_acquire(&bucket->selector) != selector) &&
        load_acquire(&(++bucket)->selector) != selector)
        return NULL;
    IMP imp = load_acquire(&bucket->imp);
    return likely(imp != (IMP)send_invalidated) ? imp : NULL;
}

/* Sends a message that has no arguments to an untagged object. Each place that does so has its own
 * jump to the method, which is predicted better than the one that all of objc_msgSend's share. */
ALWAYS_INLINE id send_from_here(id object, Class cls, SEL selector)
{
    IMP imp = cache_peek(cls, selector);
    if (unlikely(imp == NULL || imp == (IMP)forward_from_cache))
        return OBJCRT_SEND_AS(id(*)(id, SEL))(object, selector);
    return OBJCRT_CAST(id(*)(id, SEL), imp)(object, selector);
}

/* Gives null if absent, and forward_from_cache for a forwarded selector. It takes no lock. */
IMP cache_find(Class cls, SEL selector);

void cache_fill_locked(Class cls, SEL selector, IMP imp);

/* Whether a fill would allocate. */
bool cache_must_grow_locked(Class cls, SEL selector);

/* A null selector stands for all of them, and Nil for all classes. */
void cache_invalidate_subtree_locked(Class top, SEL selector);

/* Sets the class's cache word from its class_rw and the probe mode. */
void cache_publish_locked(Class cls);

void cache_destroy_locked(Class cls);
struct cache *cache_create(Class cls, uint32_t capacity);

static inline size_t sealed_index(uint64_t multiplier, size_t capacity, SEL selector)
{
    return ((uintptr_t)selector * multiplier >> (SEALED_HASH_SHIFT + BUCKET_SHIFT)) &
           (capacity - 1);
}

#endif
