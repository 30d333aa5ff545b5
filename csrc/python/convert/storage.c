/* storage.c: reading and writing an ivar by its type and ownership.
 *
 * Every access is atomic, whatever the property declares, so that no race between threads can free
 * an object under its reader. */
#include "python/convert/storage.h"

#include "python/classes/class.h"
#include "python/control/guard.h"
#include "python/convert/values.h"
#include "python/objects/ivar.h"
#include "python/objects/keep.h"
#include "python/objects/pin.h"
#include "python/objects/unretained.h"
#include "python/objects/wrap.h"
#include "python/support/compat.h"

#include <objc/objc-internal.h>
#include <objc/objc-sync.h>
#include <objc/objc-tagged.h>
#include <objcrt/fault.h>
#include <objcrt/host.h>
#include <objcrt/probes.h>

static void *slot_of(const struct storage *storage, id object)
{
    return (char *)object + storage->offset;
}

static void copy_plain(void *to, const void *from, size_t size)
{
    if (size > sizeof(uintptr_t))
        objc_copyStruct(to, from, (ptrdiff_t)size, YES, NO);
    else
        memcpy(to, from, size);
}

void storage_load(const struct storage *storage, id object, void *value)
{
    id *slot = slot_of(storage, object);
    switch (storage->ownership) {
    case OWNS_NOTHING:
        copy_plain(value, slot, storage->type->size);
        break;
    case OWNS_WEAK:
        *(id *)value = objc_autoreleaseReturnValue(objc_loadWeakRetained(slot));
        break;
    case OWNS_UNRETAINED:
        if (!unretained_load(object, slot, value))
            objcrt_fail(OBJCRT_FAULT_ZOMBIE, *(id *)value, NULL,
                        "an assign reference of <%s: %p> is to deallocated instance %p",
                        object_getClassName(object), (void *)object, (void *)*(id *)value);
        break;
    default:
        *(id *)value = objc_getProperty(object, NULL, storage->offset, YES);
    }
}

/* Stores on two threads must leave the ivar and the note agreeing, so they take turns. */
static void store_text(id owner, char **slot, const char *text)
{
    char *copy = text ? strdup(text) : NULL;
    if (text && !copy)
        objcrt_complain(OBJCRT_FAULT_OUT_OF_MEMORY, owner, NULL, "no memory to copy a C string");
    objc_sync_enter((id)slot);
    __atomic_store_n(slot, copy, __ATOMIC_SEQ_CST);
    unretained_keep_text(owner, (void *)slot, copy);
    objc_sync_exit((id)slot);
}

void storage_store(const struct storage *storage, id object, id owner, const void *value)
{
    id *slot = slot_of(storage, object);
    if (storage->ownership == OWNS_NOTHING) {
        if (storage->type->kind == OBJCRT_KIND_STRING) {
            store_text(owner, (char **)slot, *(char *const *)value);
            return;
        }
        if (storage->type->kind == OBJCRT_KIND_CLASS)
            class_note_stored(*(const Class *)value);
        copy_plain(slot, value, storage->type->size);
        return;
    }
    id stored = *(const id *)value;
    if (storage->ownership == OWNS_WEAK) {
        objc_storeWeak(slot, stored);
    } else if (storage->ownership == OWNS_UNRETAINED) {
        unretained_store(object, slot, stored);
    } else if (storage->ownership == OWNS_COPY || storage->type->kind == OBJCRT_KIND_BLOCK) {
        objc_setProperty_atomic_copy(object, NULL, stored, storage->offset);
    } else if (stored && object_is_dying(stored)) {
        objcrt_complain(OBJCRT_FAULT_MISUSE, stored, NULL,
                        "cannot store a strong reference to <%s: %p>, which is being deallocated",
                        object_getClassName(stored), (void *)stored);
    } else {
        objc_setProperty_atomic(object, NULL, stored, storage->offset);
    }
}

struct access {
    const struct storage *storage;
    id object;
    void *value;
};

static void load(void *context)
{
    struct access *access = context;
    storage_load(access->storage, access->object, access->value);
    if (access->storage->ownership != OWNS_NOTHING)
        *(id *)access->value = objcrt_claim_result(*(id *)access->value);
}

static void store(void *context)
{
    struct access *access = context;
    storage_store(access->storage, access->object, access->object, access->value);
}

static NOINLINE PyObject *load_object(const struct storage *storage, id object)
{
    id value = nil;
    bool loaded = guard_run(load, &(struct access){storage, object, &value}, true);
    return guard_finish(loaded ? object_wrap_retained(value) : NULL);
}

PyObject *storage_get(const struct storage *storage, id object)
{
    id *slot = slot_of(storage, object);
    if (storage->ownership == OWNS_NOTHING)
        return storage->type->code == 'q' ? PyLong_FromLong(load_relaxed((long *)slot))
                                          : value_to_python(storage->type, slot);

    /* A strong reference to what needs no counting, or has an owning proxy, needs no lock. */
    id value = load_relaxed(slot);
    if (storage->ownership > OWNS_COPY || objcrt_mode_is_on(OBJCRT_MODE_PROBES))
        return load_object(storage, object);
    if (!value)
        Py_RETURN_NONE;
    PyObject *proxy = proxy_find_owning(value);
    if (objcrt_likely(proxy && load_relaxed(slot) == value))
        return proxy;
    Py_XDECREF(proxy);
    return _objc_isTaggedPointer(value) ? object_wrap(value) : load_object(storage, object);
}

int storage_set(const struct storage *storage, id object, PyObject *value)
{
    _Alignas(16) char small[32];
    struct keep keep;
    keep.count = 0;
    struct access access = {storage, object, small};
    if (storage->type->size > sizeof small)
        access.value = keep_allocate(&keep, storage->type->size);
    int status = access.value ? value_from_python(storage->type, value, access.value, &keep) : -1;
    if (status == 0 && storage->ownership == OWNS_NOTHING)
        store(&access);
    else if (status == 0)
        status = guard_call(store, &access);
    keep_clear(&keep);
    return status;
}
