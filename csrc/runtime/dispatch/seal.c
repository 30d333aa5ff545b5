/* seal.c: constant caches, in which no two selectors collide. */
#include "runtime/classes/initialize.h"
#include "runtime/classes/members.h"
#include "runtime/dispatch/cache.h"
#include "runtime/dispatch/holders.h"

/* The chance that a multiplier works falls off with the square of the load. More tries than this
 * would only halve the table now and then. */
enum { TRIES_PER_CAPACITY = 4096 };

/* A map from each selector that the class answers to its Method. */
static objcrt_table collect_methods_locked(Class cls)
{
    objcrt_table methods = {0};
    FOR_EACH_ANCESTOR (ancestor, cls)
        FOR_EACH_LIST (struct objcrt_list, list, ancestor, LIST_METHODS)
            FOR_EACH_ENTRY (struct objc_method, method, list)
                if (objcrt_map_get(&methods, method->name) == NULL)
                    objcrt_map_set(&methods, method->name, method);
    return methods;
}

/* Gives zero if none is found. */
static uint64_t find_multiplier(const objcrt_table *methods, size_t capacity)
{
    uint16_t *last_try_here = checked_calloc(capacity * sizeof *last_try_here);
    uint64_t multiplier = 0, candidate = 1;
    for (uint16_t try = 1; try <= TRIES_PER_CAPACITY && multiplier == 0; try++) {
        multiplier = candidate = (candidate * 0x5851f42d4c957f2d + 0x14057b7ef767814f) | 1;
        OBJCRT_FOR_EACH_SLOT (objcrt_map_entry, entry, methods) {
            uint16_t *mark = &last_try_here[sealed_index(candidate, capacity, (SEL)entry->key)];
            if (*mark == try) {
                multiplier = 0;
                break;
            }
            *mark = try;
        }
    }
    free(last_try_here);
    return multiplier;
}

/* A table that has the same selectors can be filled again, since no bucket changes its selector. */
static bool has_same_selectors(struct cache *cache, const objcrt_table *methods)
{
    if (cache == NULL || cache->occupied != methods->count)
        return false;
    for (size_t i = 0; i < cache->capacity; i++)
        if (cache_buckets(cache)[i].selector &&
            !objcrt_map_get(methods, cache_buckets(cache)[i].selector))
            return false;
    return true;
}

static struct cache *create_for(Class cls, const objcrt_table *methods)
{
    for (uint32_t capacity = CACHE_FIRST_CAPACITY; capacity <= CACHE_MAX_CAPACITY; capacity *= 2) {
        uint64_t multiplier = capacity >= methods->count ? find_multiplier(methods, capacity) : 0;
        if (multiplier == 0)
            continue;
        struct cache *cache = cache_create(cls, capacity);
        cache->retired = class_rw(cls)->sealed_cache;
        cache->occupied = (uint32_t)methods->count;
        cache->multiplier = multiplier;
        cache->buckets[0].selector = (SEL)BUCKET_SEALED;
        return cache;
    }
    return NULL;
}

bool objcrt_class_seal(Class cls)
{
    class_initialize(cls);
    HOLD(&runtime_lock);
    if (!class_is_initialized(cls))
        return false;
    objcrt_table methods OBJCRT_CLEANUP(objcrt_table_destroy) = collect_methods_locked(cls);
    struct cache *cache = class_rw(cls)->sealed_cache;
    if (!has_same_selectors(cache, &methods) && (cache = create_for(cls, &methods)) == NULL)
        return false;
    OBJCRT_FOR_EACH_SLOT (objcrt_map_entry, entry, &methods) {
        Method method = entry->value;
        struct objcrt_bucket *bucket =
            &cache_buckets(cache)[sealed_index(cache->multiplier, cache->capacity, method->name)];
        store_release(&bucket->imp, cache_imp_for(method));
        store_release(&bucket->selector, method->name);
    }
    store_release(&cache->in_force, true);
    store_release(&class_rw(cls)->sealed_cache, cache);
    if (holders_are_listed)
        holders_add_locked(HOLDERS_OF_SEALS, cls);
    cache_publish_locked(cls);
    return true;
}

bool objcrt_class_is_sealed(Class cls)
{
    struct cache *cache = class_is_realized(cls) ? cache_in_use(cls) : NULL;
    return cache && cache->multiplier;
}
