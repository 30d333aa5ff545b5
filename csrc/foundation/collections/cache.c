/* cache.c: NSCache. Past a limit, it evicts what was used least recently.
 *
 * A table owns the keys, and points at items that are linked in order of use. Its lock guards both.
 * Items that leave are gathered under the lock; the delegate hears of them once it is dropped. */
#include "calling/checked_call.h"
#include "foundation/support/holdings.h"
#include "table.h"

OBJCRT_DECLARE_CLASS(NSCache);
OBJCRT_DECLARE_PROTOCOL(NSCacheDelegate);
OBJCRT_DECLARE_PROTOCOL(NSDiscardableContent);

OBJCRT_DEFINE_PROTOCOL(NSCacheDelegate,
    .protocols = OBJCRT_PROTOCOLS(OBJCRT_PROTOCOL_DATA(NSObject)),
    .optional_methods = OBJCRT_METHODS(METHOD("cache:willEvictObject:", "v@:@@", NULL)));

OBJCRT_DEFINE_PROTOCOL(NSDiscardableContent,
    .methods = OBJCRT_METHODS(
        METHOD("beginContentAccess", "c@:", NULL),
        METHOD("endContentAccess", "v@:", NULL),
        METHOD("discardContentIfPossible", "v@:", NULL),
        METHOD("isContentDiscarded", "c@:", NULL)));

struct item {
    struct item *older, *newer;
    id key, object;
    uint64_t hash;
    NSUInteger cost;
    bool is_discardable;
};

struct cache {
    Class isa;
    struct table table;
    struct item *oldest, *newest;
    unsigned __int128 cost __attribute__((packed, aligned(8))); /* so that no sum overflows */
    NSUInteger count_limit, cost_limit;
    id name, delegate; /* the second is weak */
    bool keeps_discarded;
};

#define CACHE(object) ((struct cache *)(object))

/* Items that have left, the first to go first. Each has references to its key and its object. */
struct evicted {
    struct item *first, **end;
};

static void evicted_drop(struct evicted *evicted)
{
    for (struct item *item; (item = evicted->first);) {
        evicted->first = item->newer;
        OBJCRT_OWNED id key = item->key;
        OBJCRT_OWNED id object = item->object;
        free(item);
    }
}

#define EVICTED(name) OBJCRT_CLEANUP(evicted_drop) struct evicted name = {NULL, &name.first}

static void unlink_locked(struct cache *cache, struct item *item)
{
    *(item->older ? &item->older->newer : &cache->oldest) = item->newer;
    *(item->newer ? &item->newer->older : &cache->newest) = item->older;
}

static void link_locked(struct cache *cache, struct item *item)
{
    item->older = cache->newest;
    item->newer = NULL;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = item;
    cache->newest = item;
}

static void evict_locked(struct cache *cache, struct item *item, struct evicted *evicted)
{
    table_remove_locked(&cache->table, table_entry_locked(&cache->table, item->key, item->hash));
    unlink_locked(cache, item);
    cache->cost -= item->cost;
    item->newer = NULL;
    *evicted->end = item;
    evicted->end = &item->newer;
}

static void trim_locked(struct cache *cache, struct evicted *evicted)
{
    while ((cache->count_limit && cache->table.count > cache->count_limit) ||
           (cache->cost_limit && cache->cost > cache->cost_limit))
        evict_locked(cache, cache->oldest, evicted);
}

static void announce(id self, objcrt_lock **guard, const struct evicted *evicted)
{
    guard_leave(guard);
    if (!evicted->first)
        return;
    OBJCRT_OWNED id delegate = objc_loadWeakRetained(&CACHE(self)->delegate);
    bool listens =
        SEND(BOOL, delegate, "respondsToSelector:", OBJCRT_SEL("cache:willEvictObject:"));
    SEL discard = OBJCRT_SEL("discardContentIfPossible");
    for (const struct item *item = evicted->first; item; item = item->newer) {
        if (listens)
            SEND(void, delegate, "cache:willEvictObject:", self, item->object);
        if (class_implements(object_getClass(item->object), discard))
            perform_selector(item->object, discard, nil);
    }
}

/* A nil object only removes. */
static void store(id self, id object, id key, NSUInteger cost)
{
    struct cache *cache = CACHE(self);
    OBJCRT_OWNED id new_key = objc_retain(object ? key : nil);
    OBJCRT_OWNED id new_object = objc_retain(object);
    FREED struct item *item = object ? allocate(1, sizeof *item) : NULL;
    bool is_discardable =
        object && class_implements(object_getClass(object), OBJCRT_SEL("isContentDiscarded"));
    uint64_t hash = table_hash(&cache->table, key);
    EVICTED(evicted);
    LOCK_TABLE(&cache->table);
    struct entry *entry = table_find_locked(&cache->table, &guard, key, hash);
    struct item *old = entry ? (struct item *)entry->value : NULL;
    if (old && old->object == object) { /* it stays, so nobody is told */
        cache->cost += (__int128)cost - old->cost;
        old->cost = cost;
        unlink_locked(cache, old);
        link_locked(cache, old);
    } else if (old) {
        evict_locked(cache, old, &evicted);
    }
    if (item && (!old || evicted.first)) {
        if (!cache->table.entries)
            cache->table.values = (struct column){.holding = HELD_OPAQUELY, .is_raw = true};
        table_insert_locked(&cache->table, hash, &new_key)->value = (id)item;
        *item = (struct item){NULL, NULL, key, take(&new_object), hash, cost, is_discardable};
        link_locked(cache, item);
        cache->cost += cost;
        item = NULL;
    }
    trim_locked(cache, &evicted);
    announce(self, &guard, &evicted);
}

static void cache_set_with_cost(id self, SEL cmd, id object, id key, NSUInteger cost)
{
    if (!object)
        raise_in(self, cmd, NSInvalidArgumentException, "attempt to insert nil value (key: %@)",
                 key);
    if (key)
        store(self, object, key, cost);
}

static void cache_set(id self, SEL cmd, id object, id key)
{
    cache_set_with_cost(self, cmd, object, key, 0);
}

static void cache_remove(id self, SEL cmd, id key)
{
    if (key)
        store(self, nil, key, 0);
}

static id copy_object(struct cache *cache, id key, bool *may_be_discarded)
{
    uint64_t hash = table_hash(&cache->table, key);
    LOCK_TABLE(&cache->table);
    struct entry *entry = table_find_locked(&cache->table, &guard, key, hash);
    if (!entry)
        return nil;
    struct item *item = (struct item *)entry->value;
    unlink_locked(cache, item);
    link_locked(cache, item);
    *may_be_discarded = item->is_discardable && !cache->keeps_discarded;
    return objc_retain(item->object);
}

/* Autoreleased, since another thread may evict it. */
static id cache_object(id self, SEL cmd, id key)
{
    bool may_be_discarded = false;
    OBJCRT_OWNED id object = key ? copy_object(CACHE(self), key, &may_be_discarded) : nil;
    if (!may_be_discarded || !(BOOL)perform_selector(object, OBJCRT_SEL("isContentDiscarded"), nil))
        return objc_autorelease(take(&object));
    cache_remove(self, cmd, key);
    return nil;
}

static void cache_remove_all(id self, SEL cmd)
{
    EVICTED(evicted);
    LOCK_TABLE(TABLE(self));
    while (CACHE(self)->oldest)
        evict_locked(CACHE(self), CACHE(self)->oldest, &evicted);
    announce(self, &guard, &evicted);
}

static void cache_dealloc(id self, SEL cmd)
{
    objc_destroyWeak(&CACHE(self)->delegate);
    for (struct item *item = CACHE(self)->oldest; item; item = item->newer)
        item->key = nil; /* the table releases it */
    evicted_drop(&(struct evicted){CACHE(self)->oldest, NULL});
    table_destroy(TABLE(self));
    objc_release(CACHE(self)->name);
    instance_finish(self);
}

bool cache_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(NSCache)))
        return false;
    LOCK_TABLE(TABLE(object));
    size_t number = 0;
    for (const struct item *item = CACHE(object)->oldest; item; item = item->newer, number++) {
        visit(item->key, false, "key", number, context);
        visit(item->object, false, "value", number, context);
    }
    visit_one(CACHE(object)->name, "name", visit, context);
    id delegate = cell_peek(&CACHE(object)->delegate);
    if (delegate)
        visit(delegate, true, "delegate", 0, context);
    return true;
}

#define DEFINE_SETTING(name, type, read, write)                                                    \
    static type cache_##name(id self, SEL cmd)                                                     \
    {                                                                                              \
        LOCK_TABLE(TABLE(self));                                                                   \
        return read;                                                                               \
    }                                                                                              \
    static void cache_set_##name(id self, SEL cmd, type value)                                     \
    {                                                                                              \
        EVICTED(evicted);                                                                          \
        LOCK_TABLE(TABLE(self));                                                                   \
        write;                                                                                     \
        trim_locked(CACHE(self), &evicted);                                                        \
        announce(self, &guard, &evicted);                                                          \
    }
DEFINE_SETTING(count_limit, NSUInteger, CACHE(self)->count_limit, CACHE(self)->count_limit = value)
DEFINE_SETTING(cost_limit, NSUInteger, CACHE(self)->cost_limit, CACHE(self)->cost_limit = value)
DEFINE_SETTING(evicts, BOOL, !CACHE(self)->keeps_discarded, CACHE(self)->keeps_discarded = !value)

static id cache_name(id self, SEL cmd)
{
    LOCK_TABLE(TABLE(self));
    return CACHE(self)->name ? objc_retainAutorelease(CACHE(self)->name) : OBJCRT_STRING("");
}

static void cache_set_name(id self, SEL cmd, id name)
{
    if (name)
        require_family(self, cmd, name, OBJCRT_FAMILY_STRING);
    OBJCRT_OWNED id swapped = SEND(id, name, "copy");
    LOCK_TABLE(TABLE(self));
    id old = CACHE(self)->name;
    CACHE(self)->name = swapped;
    swapped = old;
}

static id cache_delegate(id self, SEL cmd)
{
    return objc_loadWeak(&CACHE(self)->delegate);
}

static void cache_set_delegate(id self, SEL cmd, id delegate)
{
    objc_storeWeakOrNil(&CACHE(self)->delegate, delegate);
}

OBJCRT_DEFINE_CLASS(NSCache, NSObject, sizeof(struct cache),
    (.methods = OBJCRT_METHODS(
         METHOD("objectForKey:", "@@:@", cache_object, .borrows = ARG(2)),
         METHOD("setObject:forKey:", "v@:@@", cache_set),
         METHOD("setObject:forKey:cost:", "v@:@@Q", cache_set_with_cost),
         METHOD("removeObjectForKey:", "v@:@", cache_remove, .borrows = ARG(2)),
         METHOD("removeAllObjects", "v@:", cache_remove_all),
         METHOD("name", "@@:", cache_name),
         METHOD("setName:", "v@:@", cache_set_name),
         METHOD("delegate", "@@:", cache_delegate),
         METHOD("setDelegate:", "v@:@", cache_set_delegate),
         METHOD("countLimit", "Q@:", cache_count_limit, .leaf = true),
         METHOD("setCountLimit:", "v@:Q", cache_set_count_limit),
         METHOD("totalCostLimit", "Q@:", cache_cost_limit, .leaf = true),
         METHOD("setTotalCostLimit:", "v@:Q", cache_set_cost_limit),
         METHOD("evictsObjectsWithDiscardedContent", "c@:", cache_evicts, .leaf = true),
         METHOD("setEvictsObjectsWithDiscardedContent:", "v@:c", cache_set_evicts),
         METHOD("dealloc", "v@:", cache_dealloc)),
     .properties = OBJCRT_PROPERTIES(
         {"name", "T@\"NSString\",C"},
         {"delegate", "T@\"<NSCacheDelegate>\",W"},
         {"countLimit", "TQ"},
         {"totalCostLimit", "TQ"},
         {"evictsObjectsWithDiscardedContent", "Tc"})),
    ());
