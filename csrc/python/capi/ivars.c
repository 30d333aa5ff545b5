/* ivars.c: an object's ivars, and the accessors that the compiler calls.
 *
 * An object ivar is read and written as in C; any other takes a value of its own type. */
#include "python/capi/capi.h"
#include "python/control/guard.h"
#include "python/convert/values.h"
#include "python/objects/keep.h"
#include "python/objects/unretained.h"
#include "python/objects/unwrap.h"
#include "python/objects/wrap.h"
#include "python/support/errors.h"

#include <objc/objc-internal.h>
#include <objc/objc-tagged.h>
#include <objcrt/encoding.h>

struct slot {
    id object, value;
    Ivar ivar;
    void *address;
    bool is_object, is_unretained, strong_by_default, is_dead;
};

static bool has_ivar(Class cls, Ivar ivar)
{
    const char *name = ivar_getName(ivar);
    for (; cls != Nil; cls = class_getSuperclass(cls))
        if (class_getInstanceVariable(cls, name) == ivar)
            return true;
    return false;
}

static int check_ivar_of(struct call *call, Class cls, Ivar ivar)
{
    if (has_ivar(cls, ivar))
        return 0;
    return call_refuse(call, PyExc_TypeError, "ivar %s is not one of class %s's",
                       ivar_getName(ivar) ?: "", class_getName(cls));
}

static int check_class_has_ivar(struct call *call)
{
    return check_ivar_of(call, call->argv[0].cls, call->argv[1].ivar);
}

static int open_slot(struct call *call, Ivar ivar, struct slot *slot)
{
    id object = slot->object = call->argv[0].object;
    Class cls = object_getClass(object);
    if (check_ivar_of(call, cls, ivar) < 0)
        return -1;
    if (_objc_isTaggedPointer(object) || ivar_getOffset(ivar) == 0) {
        call_refuse(call, PyExc_TypeError,
                    "an isa is not a plain pointer; use object_getClass or object_setClass");
        return -1;
    }
    const char *type = ivar_getTypeEncoding(ivar) ?: "";
    objc_ivar_memory_management_t management = _class_getIvarMemoryManagement(cls, ivar);
    slot->ivar = ivar;
    slot->address = (char *)object + ivar_getOffset(ivar);
    slot->is_object = type[strspn(type, "rnNoORVA")] == '@';
    slot->is_unretained = management == objc_ivar_memoryUnretained ||
                          (management == objc_ivar_memoryUnknown && !slot->strong_by_default);
    return 0;
}

static void load_slot(void *context)
{
    struct slot *slot = context;
    id value = object_getIvar(slot->object, slot->ivar);
    slot->is_dead = slot->is_unretained && unretained_is_dead(slot->object, slot->address, value);
    slot->value = slot->is_dead ? nil : objc_retain(value);
}

static PyObject *read_ivar(struct call *call, Ivar ivar)
{
    struct slot slot = {0};
    if (call->argv[0].object == nil || ivar == NULL)
        Py_RETURN_NONE;
    if (open_slot(call, ivar, &slot) < 0)
        return NULL;
    if (!slot.is_object)
        return encoded_to_python(ivar_getTypeEncoding(ivar), slot.address);
    if (guard_call_leaf(load_slot, &slot) < 0)
        return NULL;
    if (!slot.is_dead)
        return object_wrap_retained(slot.value);
    call_refuse(call, ZombieError, "ivar %s did not retain its object, which has since died",
                ivar_getName(ivar));
    return NULL;
}

/* This keeps the GIL, so that no reader sees the old value as it dies. That is released later. */
static void store_slot(void *context)
{
    struct slot *slot = context;
    id new = slot->value, old = *(id *)slot->address;
    objc_ivar_memory_management_t management =
        _class_getIvarMemoryManagement(object_getClass(slot->object), slot->ivar);
    /* If the compiler recorded no ownership, the old value may have been stored with none. */
    bool owns_old = management == objc_ivar_memoryStrong ||
                    (management == objc_ivar_memoryUnknown && !slot->is_unretained &&
                     !unretained_is_noted(slot->object, slot->address, old));
    slot->value = nil;
    if (management == objc_ivar_memoryWeak) {
        objc_storeWeak(slot->address, new);
        return;
    }
    *(id *)slot->address = slot->is_unretained ? new : objc_retain(new);
    unretained_note(slot->object, slot->address, slot->is_unretained ? new : nil);
    slot->value = owns_old ? old : nil;
}

static int write_ivar(struct call *call, Ivar ivar, bool strong_by_default)
{
    struct slot slot = {.strong_by_default = strong_by_default};
    if (open_slot(call, ivar, &slot) < 0)
        return -1;
    const char *type = ivar_getTypeEncoding(ivar) ?: "";
    if (slot.is_object) {
        if ((!slot.is_unretained && object_check_keepable(call->args[2]) < 0) ||
            object_from_python(call->args[2], &slot.value, &call->keep) < 0)
            return -1;
        int status = guard_call_leaf(store_slot, &slot);
        guard_release(slot.value);
        return status;
    }
    /* Converted aside, so that a value which is refused half way leaves the ivar as it was. */
    objcrt_encoding parsed = {0};
    objcrt_encoding_parse(type, &parsed, NULL);
    void *bytes = PyMem_Calloc(1, parsed.size);
    struct keep keep = KEEP_INIT;
    int status = bytes != NULL ? encoded_from_python(type, call->args[2], bytes, &keep) : -1;
    if (bytes == NULL)
        PyErr_NoMemory();
    else if (status == 0 && (keep.count != 0 || strchr(type, '*') != NULL))
        status = call_refuse(call, PyExc_TypeError, "ivar %s would be left pointing at a temporary",
                             ivar_getName(ivar));
    if (status == 0)
        memcpy(slot.address, bytes, parsed.size);
    keep_clear(&keep);
    PyMem_Free(bytes);
    return status;
}

static PyObject *get_ivar(struct call *call)
{
    return read_ivar(call, call->argv[1].ivar);
}

static PyObject *set_ivar(struct call *call)
{
    return write_ivar(call, call->argv[1].ivar, false) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *set_ivar_strongly(struct call *call)
{
    return write_ivar(call, call->argv[1].ivar, true) < 0 ? NULL : Py_NewRef(Py_None);
}

static Ivar named_ivar(const struct call *call)
{
    return class_getInstanceVariable(object_getClass(call->argv[0].object), call->argv[1].text);
}

static PyObject *get_variable(struct call *call)
{
    return read_ivar(call, named_ivar(call));
}

static PyObject *write_variable(struct call *call, bool strong_by_default)
{
    Ivar ivar = named_ivar(call);
    if (ivar != NULL && write_ivar(call, ivar, strong_by_default) < 0)
        return NULL;
    return handle_wrap(&IvarHandle_Type, ivar, Nil);
}

static PyObject *set_variable(struct call *call)
{
    return write_variable(call, false);
}

static PyObject *set_variable_strongly(struct call *call)
{
    return write_variable(call, true);
}

/* The accessors that the compiler calls take an offset, which must be a strong object ivar's. */
static int check_offset(struct call *call, size_t index)
{
    Class cls = object_getClass(call->argv[0].object);
    ptrdiff_t offset = (ptrdiff_t)call->argv[index].bits;
    Ivar ivar = ivar_at_offset(cls, offset);
    struct slot slot = {.strong_by_default = true};
    if (ivar != NULL && open_slot(call, ivar, &slot) < 0)
        return -1;
    if (slot.is_object && !slot.is_unretained &&
        _class_getIvarMemoryManagement(cls, ivar) != objc_ivar_memoryWeak &&
        !unretained_is_noted(slot.object, slot.address, *(id *)slot.address))
        return 0;
    return call_refuse(call, PyExc_ValueError, "class %s has no strong object ivar at offset %zd",
                       class_getName(cls), offset);
}

static int check_third_is_offset(struct call *call)
{
    return check_offset(call, 2);
}

static int check_fourth_is_offset(struct call *call)
{
    return check_offset(call, 3);
}

#define SETTER(name, how)                                                                          \
    {                                                                                              \
        NATIVE(name), "void(object self, SEL? selector, kept? value, long offset)",                \
            "A synthesized " how " setter.", check_fourth_is_offset, .runs_code = true             \
    }

const struct entry ivar_entries[] = {
    {CUSTOM(object_getIvar), "any(object? object, Ivar? ivar)", "The value of an ivar of any type.",
     .body = get_ivar},
    {CUSTOM(object_setIvar), "void(object object, Ivar ivar, any? value)",
     "Sets an ivar. An object is not retained unless the ivar is known to be strong.",
     .body = set_ivar},
    {CUSTOM(object_setIvarWithStrongDefault), "void(object object, Ivar ivar, any? value)",
     "Sets an ivar. An object is retained unless the ivar is known not to be strong.",
     .body = set_ivar_strongly},
    {CUSTOM(object_getInstanceVariable), "any(object? object, text name)",
     "The value of the ivar of this name; None if there is no such ivar.", .body = get_variable},
    {CUSTOM(object_setInstanceVariable), "Ivar?(object object, text name, any? value)",
     "object_setIvar by name. Returns the ivar, or None if there is none.", .body = set_variable},
    {CUSTOM(object_setInstanceVariableWithStrongDefault),
     "Ivar?(object object, text name, any? value)",
     "object_setIvarWithStrongDefault by name. Returns the ivar, or None if there is none.",
     .body = set_variable_strongly},
    {NATIVE(_class_getIvarMemoryManagement), "int(Class cls, Ivar ivar)",
     "One of the objc_ivar_memory constants.", check_class_has_ivar},

    {NATIVE(objc_getProperty), "id(object self, SEL? selector, long offset, bool atomic)",
     "A synthesized getter.", check_third_is_offset},
    {NATIVE(objc_setProperty),
     "void(object self, SEL? selector, long offset, kept? value, bool atomic, int copy)",
     "A synthesized setter; `copy` is 1 for copy and 2 for mutableCopy.", check_third_is_offset,
     .runs_code = true},
    SETTER(objc_setProperty_atomic, "atomic"),
    SETTER(objc_setProperty_nonatomic, "nonatomic"),
    SETTER(objc_setProperty_atomic_copy, "atomic, copying"),
    SETTER(objc_setProperty_nonatomic_copy, "nonatomic, copying"),
    {NATIVE(objc_copyStruct),
     "void(address destination, address source, size size, bool atomic, bool hasStrong)",
     "Copies bytes, as the accessors of a struct property do."},
    {NATIVE(objc_copyCppObjectAtomic), "void(address destination, address source, address copy)",
     "Calls the C function `copy` under the locks of both addresses.", .runs_code = true},
    {NULL},
};
