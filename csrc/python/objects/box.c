/* box.c: the object that carries a Python value with no Foundation counterpart.
 *
 * A value has at most one box. When only weak and assign references to a box remain, it outlives
 * its last release: it then refers to the value weakly, and goes when the value does. */
#include "python/objects/box.h"

#include "python/control/callback.h"
#include "python/control/deferred_work.h"
#include "python/control/guard.h"
#include "python/objects/unretained.h"
#include "python/objects/unwrap.h"
#include "python/support/lock.h"

#include <objc/objc-internal.h>
#include <objcrt/abi.h>
#include <objcrt/define.h>
#include <objcrt/foundation.h>
#include <objcrt/host.h>
#include <objcrt/rows.h>
#include <objcrt/table.h>

/* The fields change under tables_lock. */
struct box {
    Class isa;
    PyObject *value;     /* or, in a weak box, a weak reference to it */
    const void *address; /* of the value, for as long as `boxes` leads here */
    bool is_weak;        /* and then `boxes` owns a reference to the box */
};

OBJCRT_DECLARE_CLASS(PyobjrtBox);
Class const box_class = OBJCRT_CLASS(PyobjrtBox);

static objcrt_table boxes; /* by the value's address */

static void unlist_locked(struct box *box)
{
    if (box->address && objcrt_map_get(&boxes, box->address) == box)
        objcrt_map_remove(&boxes, box->address);
    box->address = NULL;
}

static id existing_box(PyObject *value)
{
    PyObject *reference = NULL;
    tables_lock();
    struct box *box = objcrt_map_get(&boxes, value);
    if (box && box->is_weak) {
        reference = box->value;
        box->value = Py_NewRef(value);
        box->is_weak = false;
    } else if (box && !_objc_rootTryRetain((id)box)) {
        box = NULL;
    }
    tables_unlock();
    Py_XDECREF(reference);
    return (id)box;
}

id box_new(PyObject *value)
{
    struct box *box = (struct box *)existing_box(value);
    if (box)
        return (id)box;
    box = (struct box *)class_createInstance(box_class, 0);
    objcrt_mark_host_state((id)box);
    box->value = Py_NewRef(value);
    box->address = value;
    tables_lock();
    objcrt_map_set(&boxes, value, box);
    tables_unlock();
    return (id)box;
}

PyObject *box_value(id object)
{
    struct box *box = (struct box *)object;
    bool may_be_weak = object_getClass(object) == box_class;
    tables_lock();
    PyObject *value = Py_NewRef(box->value ? box->value : Py_None);
    bool is_weak = may_be_weak && box->is_weak;
    tables_unlock();
    if (is_weak)
        Py_SETREF(value, PyObject_CallNoArgs(value));
    return value;
}

static PyObject *value_died(PyObject *address, PyObject *reference)
{
    struct box *box = PyLong_AsVoidPtr(address);
    tables_lock();
    unlist_locked(box);
    tables_unlock();
    guard_release((id)box);
    Py_RETURN_NONE;
}

/* It has the box's last reference, unless some thread has taken another since. */
static void weaken(void *object)
{
    static PyMethodDef definition = {"release_box", value_died, METH_O, NULL};
    struct box *box = object;
    PyObject *address = PyLong_FromVoidPtr(box);
    PyObject *callback = address ? PyCFunction_New(&definition, address) : NULL;
    PyObject *spare = callback ? PyWeakref_NewRef(box->value, callback) : NULL;
    Py_XDECREF(callback);
    Py_XDECREF(address);
    PyErr_Clear();

    tables_lock();
    bool is_weakened = spare && objcrt_is_uniquely_referenced(object);
    if (is_weakened) {
        PyObject *value = box->value;
        box->value = spare;
        box->is_weak = true;
        spare = value;
    } else if (!spare) {
        unlist_locked(box); /* Python cannot refer to such a value weakly */
    }
    tables_unlock();
    Py_XDECREF(spare);
    if (!is_weakened)
        guard_release(object);
}

bool box_takes_last_reference(id object)
{
    struct box *box = (struct box *)object;
    tables_lock();
    bool is_wanted = box->address && !box->is_weak &&
                     (objcrt_is_weakly_referenced(object) || unretained_is_target_locked(object));
    tables_unlock();
    if (is_wanted)
        defer_work(weaken, box);
    return is_wanted;
}

static void box_dealloc(id self, SEL cmd)
{
    struct box *box = (struct box *)self;
    tables_lock();
    unlist_locked(box);
    tables_unlock();
    if (box->value)
        defer_work(deferred_decref, box->value);
    _objc_rootDealloc(self);
}

static id box_copy(id self, SEL cmd, void *zone)
{
    return objc_retain(self);
}

static id box_description(id self, SEL cmd)
{
    CALLBACK(callback);
    id description = nil;
    if (callback_enter(&callback)) {
        PyObject *value = box_value(self), *text = PyObject_Repr(value);
        if (text)
            object_from_python_retained(text, &description);
        Py_XDECREF(text);
        Py_DECREF(value);
        callback_leave_or_throw(&callback);
    }
    return objc_autoreleaseReturnValue(description);
}

/* Values that Python cannot hash may still be equal, so they all hash alike. */
static NSUInteger box_hash(id self, SEL cmd)
{
    CALLBACK(callback);
    Py_hash_t hash = 0;
    if (callback_enter(&callback)) {
        PyObject *value = box_value(self);
        if (Py_TYPE(value)->tp_hash != PyObject_HashNotImplemented)
            hash = PyObject_Hash(value);
        Py_DECREF(value);
        callback_leave_or_throw(&callback);
    }
    return (NSUInteger)hash;
}

static BOOL box_is_equal(id self, SEL cmd, id other)
{
    CALLBACK(callback);
    int is_equal = 0;
    if (object_getClass(other) == box_class && callback_enter(&callback)) {
        PyObject *mine = box_value(self), *theirs = box_value(other);
        is_equal = PyObject_RichCompareBool(mine, theirs, Py_EQ);
        Py_DECREF(mine);
        Py_DECREF(theirs);
        callback_leave_or_throw(&callback);
    }
    return is_equal > 0;
}

OBJCRT_DEFINE_CLASS(PyobjrtBox, NSObject, sizeof(struct box),
    (.methods = OBJCRT_METHODS(
         METHOD("dealloc", "v@:", box_dealloc),
         METHOD("copyWithZone:", "@@:^v", box_copy, .opaque = ARG(2)),
         METHOD("description", "@@:", box_description),
         METHOD("hash", "Q@:", box_hash),
         METHOD("isEqual:", "c@:@", box_is_equal, .borrows = ARG(2)))),
    ());
