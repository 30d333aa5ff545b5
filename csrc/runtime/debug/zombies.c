/* zombies.c: dead objects that stay in memory, so that a late message is caught.
 *
 * A zombie's class is a root class with no methods, so every message reaches the forward handler,
 * which knows it by its flag. There is one for each class name, and it is never disposed of. */
#include "runtime/dispatch/forward.h"
#include "runtime/heap/history.h"
#include "runtime/memory/dealloc.h"
#include "runtime/support/name_table.h"
#include <objcrt/instances.h>
#include <objcrt/redefine.h>

static const char prefix[] = "_NSZombie_";

/* By the name of the original class. Guarded by runtime_lock. */
static objcrt_table zombie_classes;

static bool has_been_off;

void objcrt_set_zombies(bool enabled)
{
    if (enabled) {
        __atomic_fetch_or(&objcrt_modes, OBJCRT_MODE_ZOMBIES, __ATOMIC_RELAXED);
    } else {
        __atomic_store_n(&has_been_off, true, __ATOMIC_RELAXED);
        __atomic_fetch_and(&objcrt_modes, ~OBJCRT_MODE_ZOMBIES, __ATOMIC_RELAXED);
    }
}

bool objcrt_started_with_zombies(void)
{
    return !__atomic_load_n(&has_been_off, __ATOMIC_RELAXED);
}

static const char *original_name(Class zombie_class)
{
    return class_name(zombie_class) + strlen(prefix);
}

Class zombie_class_for(id object)
{
    const char *name = class_name(class_of(object));
    HOLD(&runtime_lock);
    Class cls = names_get(&zombie_classes, name);
    if (cls == Nil) {
        char *zombie_name = checked_calloc(sizeof prefix + strlen(name));
        stpcpy(stpcpy(zombie_name, prefix), name);
        cls = class_pair_allocate_locked(Nil, zombie_name, 0);
        free(zombie_name);
        class_change_flags_locked(cls, RW_CONSTRUCTING, OBJCRT_RW_CONSTRUCTED | RW_ZOMBIE);
        names_set(&zombie_classes, original_name(cls), cls);
    }
    return cls;
}

void zombie_report_message(id zombie, SEL selector)
{
    history_print(zombie, original_name(class_of(zombie)), selector);
    objcrt_fail(OBJCRT_FAULT_ZOMBIE, zombie, selector,
                "*** -[%s %s]: message sent to deallocated instance %p",
                original_name(class_of(zombie)), sel_getName(selector), (void *)zombie);
}
