/* check_classes.c: the class graph, method lists, fast paths and caches. */
#include "runtime/classes/initialize.h"
#include "runtime/classes/members.h"
#include "runtime/debug/check.h"
#include "runtime/debug/sound_classes.h"
#include "runtime/dispatch/cache.h"

#define REPORT_CLASS(subject, cls, format, ...)                                                    \
    check_report(checker, subject " of %s%s (%p): " format, class_name(cls),                       \
                 class_is_meta(cls) ? " (meta)" : "", (void *)(cls), ##__VA_ARGS__)

static void reserve(objcrt_table *map, size_t count)
{
    size_t capacity = 8;
    while (capacity < 2 * count)
        capacity *= 2;
    objcrt_table_resize(map, capacity, sizeof(objcrt_map_entry));
}

/* Walks down by the subclass links alone, since the usual walk halts at a wrong superclass. */
static bool check_tree_locked(struct checker *checker)
{
    size_t known_problems = checker->problems.count;
    pointer_vector parents OBJCRT_CLEANUP(pointer_vector_clear) = {0};
    vector_push(&parents, Nil);
    while (parents.count) {
        Class parent = parents.items[--parents.count], previous = Nil;
        Class cls =
            parent ? class_rw(parent)->objc4.first_subclass : class_first_in_subtree_locked(Nil);
        for (; cls; previous = cls, cls = class_rw(cls)->objc4.next_sibling) {
            if (objcrt_map_get(&checker->classes, cls)) {
                REPORT_CLASS("place", cls, "it is in the class tree twice");
                break;
            }
            objcrt_map_set(&checker->classes, cls, cls);
            vector_push(&parents, cls);
            if (cls->superclass != parent)
                REPORT_CLASS("superclass", cls, "it is %p, but the class is listed under %p",
                             (void *)cls->superclass, (void *)parent);
            if (class_rw(cls)->previous_sibling != previous)
                REPORT_CLASS("place", cls, "its link to the previous sibling is wrong");
        }
    }
    return checker->problems.count == known_problems;
}

static void check_pair_locked(struct checker *checker, Class cls)
{
    Class meta = cls->isa, superclass = cls->superclass;
    if (!objcrt_map_get(&checker->classes, meta) || !class_is_meta(meta)) {
        REPORT_CLASS("isa", cls, "%p is not a metaclass", (void *)meta);
        return;
    }
    /* What objc_duplicateClass makes shares its original's metaclass, and a class mock lends its
     * class that of a subclass. */
    Class owner = class_rw(meta)->instance_class;
    if (owner != cls) {
        if (!class_has_flag(owner, RW_HAS_DUPLICATE) && !class_inherits_from(owner, cls))
            REPORT_CLASS("isa", cls, "it is the metaclass of another class");
        return;
    }
    if (superclass ? !class_inherits_from(superclass->isa, meta->superclass) ||
                         !class_inherits_from(class_instance_side(meta->superclass), superclass)
                   : meta->superclass != cls)
        REPORT_CLASS("superclass", meta, "it does not follow that of its class");
    if (meta->isa != (meta->superclass == cls ? meta : meta->superclass->isa))
        REPORT_CLASS("isa", meta, "it is not the root metaclass");
}

/* Searches use sorting and an index. This reads the lists plainly, and compares. */
static void check_attached_methods_locked(struct checker *checker, Class cls)
{
    objcrt_table seen = {0};
    size_t count = 0;
    FOR_EACH_LIST (struct objcrt_list, list, cls, LIST_METHODS)
        count += list->count;
    reserve(&seen, count);
    FOR_EACH_LIST (struct objcrt_list, list, cls, LIST_METHODS) {
        FOR_EACH_ENTRY (struct objc_method, method, list) {
            if (objcrt_map_get(&seen, method->name))
                continue;
            objcrt_map_set(&seen, method->name, method);
            if (class_own_method_locked(cls, method->name) != method)
                REPORT_CLASS("methods", cls, "a search for %s misses the method in front",
                             sel_getName(method->name));
        }
    }
    objcrt_table_destroy(&seen);
}

static void check_fast_paths_locked(struct checker *checker, Class cls)
{
    const SEL selectors[] = {OBJCRT_SEL("retain"), OBJCRT_SEL("release"), OBJCRT_SEL("autorelease"),
                             OBJCRT_SEL("dealloc"), OBJCRT_SEL("alloc")};
    if (class_is_nsobject(cls))
        return;
    uint32_t inherited = cls->superclass ? class_traits(cls->superclass) : 0;
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        uint32_t trait = class_traits(cls) & traits_for_selector(selectors[i]);
        if (trait && (!(inherited & trait) || class_own_method_locked(cls, selectors[i])))
            REPORT_CLASS("fast path", cls, "it skips %s, which is overridden",
                         sel_getName(selectors[i]));
    }
}

static void check_bucket_locked(struct checker *checker, Class cls,
                                const struct objcrt_bucket *bucket)
{
    Method method = class_find_method_locked(cls, bucket->selector, NULL);
    IMP expected = cache_imp_for(method);
    if (bucket->imp != expected)
        REPORT_CLASS("cache", cls, "%s leads to %p, but a search finds %p",
                     sel_getName(bucket->selector), (void *)bucket->imp,
                     method ? (void *)method->imp : NULL);
    else if (cache_find(cls, bucket->selector) != expected)
        REPORT_CLASS("cache", cls, "a probe for %s misses its bucket",
                     sel_getName(bucket->selector));
}

static void check_cache_locked(struct checker *checker, Class cls)
{
    struct cache *cache = cache_in_use(cls);
    uintptr_t published = (uintptr_t)cls->cache & ((1UL << CACHE_MASK_SHIFT) - 1);
    if (published != (uintptr_t)&_objc_empty_cache &&
        (cache == NULL || published != (uintptr_t)cache->buckets))
        REPORT_CLASS("cache", cls, "senders see a table that is not in use");
    if (cache == NULL)
        return;
    if (!class_is_initialized(cls))
        REPORT_CLASS("cache", cls, "it was filled before +initialize finished");

    struct objcrt_bucket *buckets = cache_buckets(cache);
    size_t occupied = 0;
    for (size_t i = 0; i < cache->capacity; i++)
        occupied += buckets[i].selector != NULL;
    if (occupied != cache->occupied || (occupied == cache->capacity && !cache->multiplier)) {
        REPORT_CLASS("cache", cls, "%zu of %u buckets are occupied, and it counts %u", occupied,
                     cache->capacity, cache->occupied);
        return;
    }
    for (size_t i = 0; i < cache->capacity; i++)
        if (bucket_is_live(&buckets[i]))
            check_bucket_locked(checker, cls, &buckets[i]);
}

bool check_classes(struct checker *checker)
{
    HOLD(&runtime_lock);
    if (sound_classes_are_unchanged_locked(&checker->classes))
        return true;
    static size_t last_count;
    reserve(&checker->classes, last_count);
    if (!check_tree_locked(checker))
        return false;
    last_count = checker->classes.count;
    FOR_EACH_IN_SUBTREE (cls, Nil) {
        if (!class_is_meta(cls))
            check_pair_locked(checker, cls);
        if (class_attached_count(cls, LIST_METHODS))
            check_attached_methods_locked(checker, cls);
        check_fast_paths_locked(checker, cls);
        check_cache_locked(checker, cls);
    }
    if (checker->problems.count == 0)
        sound_classes_remember_locked(&checker->classes);
    return true;
}

bool check_knows_class(struct checker *checker, Class cls)
{
    if (cls == Nil || likely(objcrt_map_get(&checker->classes, cls)))
        return cls != Nil;
    HOLD(&runtime_lock);
    FOR_EACH_IN_SUBTREE (each, Nil)
        objcrt_map_set(&checker->classes, each, each);
    return objcrt_map_get(&checker->classes, cls);
}
