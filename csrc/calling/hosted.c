#include "hosted.h"

#include <Block_private.h>
#include <objc/objc-abi.h>
#include <objcrt/fault.h>
#include <objcrt/instances.h>

const objcrt_calling_host *calling_host;

void objcrt_set_calling_host(const objcrt_calling_host *host)
{
    calling_host = host;
}

bool is_watchable(id object)
{
    return is_hosted() && object != nil &&
           (objcrt_instance_is_live(object) ||
            (objcrt_has_host_state(object) &&
             object_getClass(object) != (Class)_NSConcreteStackBlock));
}

void require_keepable(id object)
{
    if (!is_keepable(object))
        objcrt_fail(OBJCRT_FAULT_MISUSE, object, NULL,
                    "cannot keep a reference to <%s: %p>, which is being deallocated",
                    object_getClassName(object), (void *)object);
}

id unretained_slot_load(id owner, id *slot)
{
    id value;
    if (!calling_host->load(owner, slot, &value))
        objcrt_fail(OBJCRT_FAULT_ZOMBIE, value, NULL,
                    "an assign reference of <%s: %p> is to deallocated instance %p",
                    object_getClassName(owner), (void *)owner, (void *)value);
    return value;
}

void unretained_slot_note(id owner, id *slot, id value)
{
    calling_host->note(owner, slot, is_watchable(value) ? value : nil);
}

static id *slot_of(id object, Ivar ivar)
{
    return (id *)((char *)object + ivar_getOffset(ivar));
}

static objc_ivar_memory_management_t ownership_of(id object, Ivar ivar)
{
    return _class_getIvarMemoryManagement(object_getClass(object), ivar);
}

/* A host's threads share objects freely, so its strong ivars are read and written atomically. Notes
 * give their owner host state, so an object without any has none. */
id ivar_load(id object, Ivar ivar)
{
    if (!is_hosted() || !objcrt_has_host_state(object))
        return object_getIvar(object, ivar);
    switch (ownership_of(object, ivar)) {
    case objc_ivar_memoryWeak:
        return object_getIvar(object, ivar);
    case objc_ivar_memoryStrong:
        return objc_getProperty(object, NULL, ivar_getOffset(ivar), YES);
    default:
        return unretained_slot_load(object, slot_of(object, ivar));
    }
}

static void store_unretained(id owner, id *slot, id value)
{
    bool is_watched = is_watchable(value);
    calling_host->store(owner, slot, is_watched ? value : nil);
    if (!is_watched)
        __atomic_store_n(slot, value, __ATOMIC_RELAXED);
}

void ivar_store(id object, Ivar ivar, id value)
{
    if (!is_hosted() || ownership_of(object, ivar) == objc_ivar_memoryWeak) {
        object_setIvarWithStrongDefault(object, ivar, value);
        return;
    }
    id *slot = slot_of(object, ivar);
    if (ownership_of(object, ivar) == objc_ivar_memoryUnretained) {
        store_unretained(object, slot, value);
        return;
    }
    /* Where the compiler recorded no ownership, the host may have stored the old value with none.
     */
    if (calling_host->is_noted(object, slot, __atomic_load_n(slot, __ATOMIC_RELAXED)))
        store_unretained(object, slot, nil);
    objc_setProperty_atomic(object, NULL, value, ivar_getOffset(ivar));
}
