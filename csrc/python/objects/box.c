/* box.c: the object that carries a Python value with no Foundation counterpart. */
#include "python/control/control.h"
#include "python/objects/objects.h"

#include <objcrt/rows.h>

#include <objcrt/foundation.h>

struct box {
    Class isa;
    PyObject *value;
};

OBJCRT_DECLARE_CLASS(PyobjrtBox);
Class const box_class = OBJCRT_CLASS(PyobjrtBox);

id box_new(PyObject *value)
{
    id box = class_createInstance(box_class, 0);
    ((struct box *)box)->value = Py_NewRef(value);
    return box;
}

PyObject *box_value(id box)
{
    PyObject *value = ((struct box *)box)->value;
    return value ? value : Py_None;
}

static void box_dealloc(id self, SEL cmd)
{
    if (((struct box *)self)->value)
        chore_add(chore_decref, ((struct box *)self)->value);
    _objc_rootDealloc(self);
}

static id box_copy(id self, SEL cmd, void *zone)
{
    return objc_retain(self);
}

static id box_description(id self, SEL cmd)
{
    struct callback callback;
    id description = nil;
    if (callback_enter(&callback)) {
        PyObject *text = PyObject_Repr(box_value(self));
        if (text)
            object_from_python_retained(text, &description);
        Py_XDECREF(text);
        callback_leave_or_throw(&callback);
    }
    return objc_autoreleaseReturnValue(description);
}

/* Values that Python cannot hash may still be equal, so they all hash alike. */
static NSUInteger box_hash(id self, SEL cmd)
{
    struct callback callback;
    Py_hash_t hash = 0;
    if (callback_enter(&callback)) {
        if (Py_TYPE(box_value(self))->tp_hash != PyObject_HashNotImplemented)
            hash = PyObject_Hash(box_value(self));
        callback_leave_or_throw(&callback);
    }
    return (NSUInteger)hash;
}

static BOOL box_is_equal(id self, SEL cmd, id other)
{
    struct callback callback;
    int is_equal = 0;
    if (object_getClass(other) == box_class && callback_enter(&callback)) {
        is_equal = PyObject_RichCompareBool(box_value(self), box_value(other), Py_EQ);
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
