#include "runtime/debug/sound_classes.h"

#include "runtime/classes/members.h"
#include "runtime/dispatch/cache.h"

typedef uintptr_t __attribute__((may_alias)) word;

struct stretch {
    const word *start;
    size_t count;
};

/* Each stretch comes after those that hold its address and its length. So if it has been freed, a
 * comparison ends before it. */
static VECTOR(struct stretch) stretches;
static word *copy;
static size_t copy_capacity;
static Class first_root;
static objcrt_table known_classes;

static void add(const void *start, size_t size)
{
    if (start && size)
        vector_push(&stretches, (struct stretch){start, size / sizeof(word)});
}

static void add_methods(const struct objcrt_list *list)
{
    add(list, sizeof *list);
    if (list)
        add(list + 1, list_size(list) - sizeof *list);
}

static void add_class(Class cls)
{
    const struct class_rw *rw = class_rw(cls);
    const struct class_rw_ext *ext = rw_ext(rw);
    add(cls, sizeof *cls);
    add(rw, offsetof(struct class_rw, slots));
    add(rw->ro, sizeof *rw->ro);
    add(ext, sizeof *ext);
    if (ext) {
        const struct attached_lists *lists = &ext->lists[LIST_METHODS];
        add(lists->items, lists->count * sizeof *lists->items);
        add(ext->method_index.entries, ext->method_index.capacity * sizeof(objcrt_map_entry));
    }
    FOR_EACH_LIST (struct objcrt_list, list, cls, LIST_METHODS)
        add_methods(list);
    add(rw->sealed_cache, sizeof(struct cache));
    const struct cache *cache = cache_in_use(cls);
    add(cache, sizeof *cache);
    if (cache)
        add(cache->buckets, (cache->capacity + 1) * sizeof *cache->buckets);
}

static void copy_map(objcrt_table *to, const objcrt_table *from)
{
    size_t size = from->capacity * sizeof(objcrt_map_entry);
    objcrt_table_destroy(to);
    *to = *from;
    to->entries = memcpy(checked_realloc(NULL, size), from->entries, size);
}

/* Other threads may be setting a class's flags, with no lock. */
#define UNWATCHED __attribute__((no_sanitize("thread")))

UNWATCHED void sound_classes_remember_locked(const objcrt_table *classes)
{
    lock_assert_held(&runtime_lock);
    stretches.count = 0;
    first_root = class_first_in_subtree_locked(Nil);
    FOR_EACH_IN_SUBTREE (cls, Nil)
        add_class(cls);
    size_t count = 0;
    for (size_t i = 0; i < stretches.count; i++)
        count += stretches.items[i].count;
    if (count > copy_capacity)
        copy = checked_realloc(copy, (copy_capacity = 2 * count) * sizeof *copy);
    volatile word *to = copy; /* so that this is no call of memcpy, which is watched */
    for (size_t i = 0; i < stretches.count; i++)
        for (size_t at = 0; at < stretches.items[i].count; at++)
            *to++ = stretches.items[i].start[at];
    copy_map(&known_classes, classes);
}

UNWATCHED bool sound_classes_are_unchanged_locked(objcrt_table *classes)
{
    lock_assert_held(&runtime_lock);
    if (!stretches.count || first_root != class_first_in_subtree_locked(Nil))
        return false;
    const word *before = copy;
    for (size_t i = 0; i < stretches.count; before += stretches.items[i++].count) {
        struct stretch now = stretches.items[i];
        word difference = 0;
#pragma GCC unroll 4
        for (size_t at = 0; at < now.count; at++)
            difference |= now.start[at] ^ before[at];
        if (difference)
            return false;
    }
    copy_map(classes, &known_classes);
    return true;
}
