/* class.c: plain facts about a class. */
#include "runtime/classes/members.h"

/* What objc4 reports for a metaclass whose version was never set. */
enum { METACLASS_VERSION = 7 };

BOOL class_isMetaClass(Class cls)
{
    return cls && class_is_meta(cls);
}

size_t class_getInstanceSize(Class cls)
{
    if (cls == Nil)
        return 0;
    class_realize(cls);
    return cls->alloc_size;
}

static int first_version(Class cls)
{
    return class_is_meta(cls) ? METACLASS_VERSION : 0;
}

/* The extension holds the version's difference from the first, so that zero means unchanged. */
int class_getVersion(Class cls)
{
    if (cls == Nil)
        return 0;
    class_realize(cls);
    HOLD(&runtime_lock);
    return first_version(cls) ^ (class_rw(cls)->ext ? class_rw(cls)->ext->version : 0);
}

void class_setVersion(Class cls, int version)
{
    if (cls == Nil)
        return;
    class_realize(cls);
    HOLD(&runtime_lock);
    class_ext_locked(cls)->version = first_version(cls) ^ version;
}

void *objcrt_class_slot(Class cls, objcrt_slot slot)
{
    return class_is_realized(cls) ? load_acquire(&class_rw(cls)->slots[slot]) : NULL;
}

void objcrt_class_set_slot(Class cls, objcrt_slot slot, void *value)
{
    class_realize(cls);
    store_release(&class_rw(cls)->slots[slot], value);
}
