/* replaced.c: classes whose names have passed to newer ones. */
#include "runtime/classes/members.h"

Class objcrt_class_to_replace(const char *name)
{
    HOLD(&runtime_lock);
    return class_named_locked(name);
}

static bool is_obsolete_locked(Class cls)
{
    if (!class_has_flag(cls, RW_ALLOCATED) ||
        load_acquire(&class_rw(cls)->registered_instances) > 0)
        return false;
    return class_has_flag(cls, RW_DEPENDENT) ||
           (!class_has_flag(cls, RW_CONSTRUCTING) && !class_has_flag(cls, RW_HAS_DUPLICATE) &&
            class_named_locked(class_name(cls)) != cls && class_rw(cls)->journal_entries == 0 &&
            class_rw(cls->isa)->journal_entries == 0);
}

bool objcrt_class_is_obsolete(Class cls)
{
    HOLD(&runtime_lock);
    FOR_EACH_IN_SUBTREE (each, cls)
        if (!is_obsolete_locked(each))
            return false;
    return true;
}

static void remove_lists_locked(Class cls)
{
    for (enum list_kind kind = 0; kind < LIST_KIND_COUNT; kind++) {
        for (size_t i = class_attached_count(cls, kind); i-- > 0;) {
            struct attached_list attached = class_ext(cls)->lists[kind].items[i];
            class_remove_list_locked(cls, kind, attached.list);
            drop_list_locked(kind, attached);
        }
        if (class_ext(cls))
            vector_clear(&class_ext(cls)->lists[kind]);
    }
}

void objcrt_class_empty(Class cls)
{
    lock_acquire(&runtime_lock);
    remove_lists_locked(cls);
    remove_lists_locked(cls->isa);
    lock_release(&runtime_lock);
    free_dropped_lists();
    objcrt_class_set_dependent(cls, NULL);
}
