/* weak.c: weak references. A Weak is always initialized, so the forms for fresh memory store. */
#include "python/capi/capi.h"

#include <objc/objc-internal.h>
#include <objcrt/foundation.h>

static void destroy_weak(id *location)
{
    objc_storeWeak(location, nil);
}

static void copy_weak(id *destination, id *source)
{
    OBJCRT_OWNED id object = objc_loadWeakRetained(source);
    objc_storeWeakOrNil(destination, object);
}

static void move_weak(id *destination, id *source)
{
    copy_weak(destination, source);
    if (destination != source)
        destroy_weak(source);
}

static PyObject *load_weak(struct call *call)
{
    return PyObject_CallNoArgs(call->args[0]);
}

/* C returns what it stored, and that is nil if the object was dying. */
static PyObject *store_weak(struct call *call)
{
    if (call_runtime(call) < 0)
        return NULL;
    return Py_NewRef(call->result.object != nil ? call->args[1] : Py_None);
}

#define STORE_WEAK(name, function, doc)                                                            \
    {                                                                                              \
        ADAPTED(name, function), "any(Weak location, object? object)", (doc), .body = store_weak,  \
                                                                              .runs_code = true    \
    }
#define OR_RAISES "Stores an object in a Weak. Raises if the object is being deallocated."
#define OR_NIL "Stores an object in a Weak, or nil if the object is being deallocated."

const struct entry weak_entries[] = {
    STORE_WEAK(objc_storeWeak, objc_storeWeak, OR_RAISES),
    STORE_WEAK(objc_initWeak, objc_storeWeak, OR_RAISES),
    STORE_WEAK(objc_storeWeakOrNil, objc_storeWeakOrNil, OR_NIL),
    STORE_WEAK(objc_initWeakOrNil, objc_storeWeakOrNil, OR_NIL),
    {CUSTOM(objc_loadWeak), "any(Weak location)", "The object in a Weak, or None once it has died.",
     .body = load_weak},
    {CUSTOM(objc_loadWeakRetained), "any(Weak location)",
     "The same as objc_loadWeak, since the proxy claims the reference.", .body = load_weak},
    {ADAPTED(objc_copyWeak, copy_weak), "void(Weak destination, Weak source)",
     "Makes one Weak refer to another's object.", .runs_code = true},
    {ADAPTED(objc_moveWeak, move_weak), "void(Weak destination, Weak source)",
     "Makes one Weak refer to another's object, and the other to nothing.", .runs_code = true},
    {ADAPTED(objc_destroyWeak, destroy_weak), "void(Weak location)",
     "Takes a Weak out of the weak table, and leaves it nil."},
    {NULL},
};
