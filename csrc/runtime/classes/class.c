/* class.c: plain facts about a class. */
#include "runtime/classes/members.h"

BOOL class_isMetaClass(Class cls)
{
    return cls && class_is_meta(cls);
}

size_t class_getInstanceSize(Class cls)
{
    if (cls == Nil)
        return 0;
    class_realize(cls);
    return class_instance_size(cls);
}

int class_getVersion(Class cls)
{
    if (cls == Nil)
        return 0;
    class_realize(cls);
    HOLD(&runtime_lock);
    return class_ext(cls) ? (int)class_ext(cls)->objc4.version : class_first_version(cls);
}

void class_setVersion(Class cls, int version)
{
    if (cls == Nil)
        return;
    class_realize(cls);
    HOLD(&runtime_lock);
    class_ext_locked(cls)->objc4.version = (uint32_t)version;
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
