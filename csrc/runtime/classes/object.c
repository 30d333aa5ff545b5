/* object.c: an object's class and ivars, through the API. */
#include "runtime/classes/initialize.h"
#include "runtime/memory/instances.h"
#include "runtime/memory/isa.h"
#include "runtime/support/host.h"

Class object_getClass(id object)
{
    return object ? class_of(object) : Nil;
}

const char *object_getClassName(id object)
{
    return class_getName(object_getClass(object));
}

BOOL object_isClass(id object)
{
    Class cls = is_nil_or_tagged(object) ? Nil : class_of(object);
    return cls && class_is_meta(cls);
}

/* Returns the class that the object had. */
ALWAYS_INLINE Class swap_class(id object, Class cls)
{
    uintptr_t isa = isa_load(object), bits = isa_class_bits(cls, class_fast_flags(cls)), changed;
    do {
        changed = unlikely(isa_is_raw(isa)) ? (uintptr_t)cls
                                            : (isa & ~(ISA_CLASS_MASK | ISA_HAS_CXX_DTOR)) | bits;
    } while (unlikely(!compare_and_swap(isa_word(object), &isa, changed)));
    return isa_class(isa);
}

NOINLINE static Class set_class_and_tell(id object, Class cls)
{
    /* Otherwise a weak load of the object could run +initialize under a lock. */
    if (!(load_relaxed(&class_ro(cls)->flags) & RO_FUTURE))
        class_initialize(cls);
    Class old = swap_class(object, cls);
    OBJCRT_PROBE(ISA_CHANGE, object, cls, NULL, old);
    if (objcrt_mode_is_on(OBJCRT_MODE_TRACKING))
        instance_note_class_change(object, old, cls);
    if (host.object_class_changed && objcrt_has_host_state(object))
        host.object_class_changed(object);
    return old;
}

Class object_setClass(id object, Class cls)
{
    if (is_nil_or_tagged(object) || unlikely(cls == Nil))
        return Nil;
    if (!class_is_initialized(cls) || objcrt_mode_is_on(~0U) || unlikely(host.object_class_changed))
        return set_class_and_tell(object, cls);
    return swap_class(object, cls);
}

void *object_getIndexedIvars(id object)
{
    return is_nil_or_tagged(object) ? NULL
                                    : (char *)object + class_getInstanceSize(class_of(object));
}

static id *place_of(id object, Ivar ivar)
{
    return (id *)((char *)object + ivar_getOffset(ivar));
}

id object_getIvar(id object, Ivar ivar)
{
    if (is_nil_or_tagged(object) || ivar == NULL)
        return nil;
    if (_class_getIvarMemoryManagement(class_of(object), ivar) == objc_ivar_memoryWeak)
        return objc_loadWeak(place_of(object, ivar));
    return ivar_getOffset(ivar) ? *place_of(object, ivar) : (id)class_of(object);
}

static void set_ivar(id object, Ivar ivar, id value, objc_ivar_memory_management_t if_unknown)
{
    if (is_nil_or_tagged(object) || ivar == NULL)
        return;
    objc_ivar_memory_management_t rule = _class_getIvarMemoryManagement(class_of(object), ivar);
    if (rule == objc_ivar_memoryUnknown)
        rule = if_unknown;
    if (ivar_getOffset(ivar) == 0)
        object_setClass(object, (Class)value);
    else if (rule == objc_ivar_memoryWeak)
        objc_storeWeak(place_of(object, ivar), value);
    else if (rule == objc_ivar_memoryStrong)
        objc_storeStrong(place_of(object, ivar), value);
    else
        *place_of(object, ivar) = value;
}

void object_setIvar(id object, Ivar ivar, id value)
{
    set_ivar(object, ivar, value, objc_ivar_memoryUnretained);
}

void object_setIvarWithStrongDefault(id object, Ivar ivar, id value)
{
    set_ivar(object, ivar, value, objc_ivar_memoryStrong);
}

static Ivar ivar_named(id object, const char *name)
{
    return is_nil_or_tagged(object) ? NULL : class_getInstanceVariable(class_of(object), name);
}

Ivar object_setInstanceVariable(id object, const char *name, void *value)
{
    Ivar ivar = ivar_named(object, name);
    object_setIvar(object, ivar, value);
    return ivar;
}

Ivar object_setInstanceVariableWithStrongDefault(id object, const char *name, void *value)
{
    Ivar ivar = ivar_named(object, name);
    object_setIvarWithStrongDefault(object, ivar, value);
    return ivar;
}

Ivar object_getInstanceVariable(id object, const char *name, void **value)
{
    Ivar ivar = ivar_named(object, name);
    if (value)
        *value = object_getIvar(object, ivar);
    return ivar;
}

id objc_retainedObject(objc_objectptr_t object)
{
    return (id)object;
}

id objc_unretainedObject(objc_objectptr_t object)
{
    return (id)object;
}

objc_objectptr_t objc_unretainedPointer(id object)
{
    return object;
}
