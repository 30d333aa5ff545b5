#include "runtime/loading/remap.h"

#include "runtime/debug/options.h"
#include "runtime/support/name_table.h"

static objcrt_table remapped;
static bool any_remapped;
static objcrt_table futures_by_name;

bool any_class_is_remapped(void)
{
    return load_acquire(&any_remapped);
}

Class class_remap_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    objcrt_map_entry *entry = cls ? objcrt_table_find(&remapped, cls, sizeof *entry) : NULL;
    return entry ? entry->value : cls;
}

Class class_remap(Class cls)
{
    if (!any_class_is_remapped())
        return cls;
    HOLD(&runtime_lock);
    return class_remap_locked(cls);
}

void class_add_remap_locked(const void *from, Class to)
{
    lock_assert_held(&runtime_lock);
    objcrt_map_entry *entry = objcrt_table_find_or_add(&remapped, from, sizeof *entry);
    entry->value = to;
    store_release(&any_remapped, true);
}

Class objc_getFutureClass(const char *name)
{
    Class cls = objc_getClass(name);
    if (cls || name == NULL)
        return cls;
    HOLD(&runtime_lock);
    cls = names_get(&futures_by_name, name);
    if (cls)
        return cls;

    /* The placeholder class_ro lives in the same block, so that nothing is left over later. */
    struct future {
        struct objc_class cls;
        struct objcrt_class_ro ro;
        char name[];
    } *future = checked_calloc(sizeof *future + strlen(name) + 1);
    future->cls = (struct objc_class){.cache = &_objc_empty_cache, .data = &future->ro};
    future->ro.flags = RO_FUTURE;
    future->ro.name = memcpy(future->name, name, strlen(name));
    names_set(&futures_by_name, future->name, future);
    LOG_IF(PRINT_FUTURE_CLASSES, "FUTURE: reserving %p for %s", (void *)future, name);
    return &future->cls;
}

BOOL _class_isFutureClass(Class cls)
{
    return cls && (load_relaxed(&class_ro(cls)->flags) & RO_FUTURE);
}

Class class_fill_future_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    Class future = names_get(&futures_by_name, class_name(cls));
    if (future == Nil)
        return cls;
    names_set(&futures_by_name, class_name(cls), NULL);
    LOG_IF(PRINT_FUTURE_CLASSES, "FUTURE: using %p instead of %p for %s", (void *)future,
           (void *)cls, class_name(cls));
    *future = *cls;
    class_add_remap_locked(cls, future);
    return future;
}
