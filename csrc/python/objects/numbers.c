#include "python/objects/numbers.h"

#include "python/control/deferred_work.h"
#include "python/objects/from_python.h"

#include <objc/objc-internal.h>
#include <objcrt/abi.h>
#include <objcrt/define.h>
#include <objcrt/foundation.h>
#include <objcrt/rows.h>

static bool has_base_named(PyTypeObject *type, const char *name)
{
    while (type && strcmp(type->tp_name, name) != 0)
        type = type->tp_base;
    return type != NULL;
}

static bool is_enum_member(PyObject *value)
{
    return has_base_named(Py_TYPE(Py_TYPE(value)), "EnumType");
}

static bool is_number(PyObject *value)
{
    return PyLong_Check(value) || PyFloat_Check(value);
}

static PyObject *numpy_number_or_same(PyObject *value)
{
    PyTypeObject *type = Py_TYPE(value);
    if (!has_base_named(type, "numpy.generic"))
        return Py_NewRef(value);
    if (has_base_named(type, "numpy.bool") || has_base_named(type, "numpy.bool_"))
        return PyObject_CallOneArg((PyObject *)&PyBool_Type, value);
    if (has_base_named(type, "numpy.floating"))
        return PyNumber_Float(value);
    return PyIndex_Check(value) ? PyNumber_Index(value) : Py_NewRef(value);
}

PyObject *number_or_same(PyObject *value)
{
    if (is_number(value))
        return Py_NewRef(value);
    if (!is_enum_member(value))
        return numpy_number_or_same(value);
    PyObject *number = PyObject_GetAttrString(value, "value");
    if (number)
        Py_SETREF(number, numpy_number_or_same(number));
    if (number && !is_number(number))
        Py_SETREF(number, Py_NewRef(value));
    return number;
}

/* It begins as a box does. */
struct enum_box {
    Class isa;
    PyObject *member;
    id number;
};

OBJCRT_DECLARE_CLASS(PyobjrtEnumBox);
Class const enum_box_class = OBJCRT_CLASS(PyobjrtEnumBox);

int number_object_from_python(PyObject *value, id *object)
{
    PyObject *number = number_or_same(value);
    int status = !number ? -1 : is_number(number) ? foundation_from_python(number, object) : 0;
    Py_XDECREF(number);
    if (status > 0 && is_enum_member(value)) {
        struct enum_box *box = (struct enum_box *)class_createInstance(enum_box_class, 0);
        box->member = Py_NewRef(value);
        box->number = *object;
        *object = (id)box;
    }
    return status;
}

static const char *enum_box_type(struct enum_box *self, SEL cmd)
{
    return OBJCRT_SEND(const char *, self->number, "objCType");
}

static void enum_box_get_value(struct enum_box *self, SEL cmd, void *buffer)
{
    OBJCRT_SEND(void, self->number, "getValue:", buffer);
}

static void enum_box_dealloc(struct enum_box *self, SEL cmd)
{
    if (self->member)
        defer_work(deferred_decref, self->member);
    objc_release(self->number);
    _objc_rootDealloc((id)self);
}

OBJCRT_DEFINE_CLASS(PyobjrtEnumBox, NSNumber, sizeof(struct enum_box),
    (.methods = OBJCRT_METHODS(
         METHOD("objCType", "r*@:", enum_box_type),
         METHOD("getValue:", "v@:^v", enum_box_get_value, .buffer = {2, RECEIVER_TYPE}),
         METHOD("dealloc", "v@:", enum_box_dealloc))),
    ());
