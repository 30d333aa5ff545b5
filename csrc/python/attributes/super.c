/* super.c: super() as a real send to super. pyobjrt/_super.py makes methods call this one. */
#include "python/attributes/attributes.h"
#include "python/attributes/descriptors.h"
#include "python/attributes/members.h"
#include "python/attributes/missing.h"
#include "python/calls/send.h"
#include "python/classes/class.h"
#include "python/control/thread.h"
#include "python/objects/proxy.h"
#include "python/support/compat.h"
#include "python/support/module_parts.h"
#include "python/support/names.h"

#include <objcrt/abi.h>

typedef struct {
    PyObject ob_base;
    PyObject *builtin; /* Python's own super object, for Python attributes */
    PyObject *current; /* the class whose code is running */
    PyObject *receiver;
} Super;

static PyTypeObject Super_Type;
static PyMemberDef *this_class_field, *self_field; /* getattr would search all the bases first */

static PyObject *super_new(PyObject *module, PyObject *const *args, Py_ssize_t count)
{
    /* With no arguments the builtin reads the calling frame, which is still the method's. It checks
     * the receiver against its type, and failing that its __class__: a disguise must not fail both.
     */
    this_thread.wants_real_class = true;
    PyObject *builtin = PyObject_Vectorcall((PyObject *)&PySuper_Type, args, count, NULL);
    this_thread.wants_real_class = false;
    PyObject *receiver = builtin ? PyMember_GetOne((char *)builtin, self_field) : NULL;
    if (!receiver || !(is_proxy(receiver) || is_class(receiver))) {
        Py_XDECREF(receiver);
        return builtin;
    }
    Super *self = PyObject_GC_New(Super, &Super_Type);
    if (!self) {
        Py_DECREF(receiver);
        Py_DECREF(builtin);
        return NULL;
    }
    self->builtin = builtin;
    self->current = PyMember_GetOne((char *)builtin, this_class_field);
    self->receiver = receiver;
    PyObject_GC_Track(self);
    return (PyObject *)self;
}

/* Walks the Python classes after the current one. Returns 1 if the first to have the name has an
 * ordinary attribute. Otherwise it gives the first Objective-C class among them, if there is one.
 */
static int find_python_attribute(Super *self, PyObject *name, Class *next)
{
    PyTypeObject *type =
        is_class(self->receiver) ? (PyTypeObject *)self->receiver : Py_TYPE(self->receiver);
    PyObject *order = Py_NewRef(type->tp_mro), *found = NULL;
    bool is_past = false;
    int status = 0;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(order) - 1 && status >= 0; i++) {
        PyObject *base = PyTuple_GET_ITEM(order, i);
        if (is_past && !*next && is_class(base))
            *next = ((ClassObject *)base)->cls;
        if (is_past && !found)
            status = PyDict_GetItemRef(((PyTypeObject *)base)->tp_dict, name, &found);
        is_past |= base == self->current;
    }
    Py_DECREF(order);
    if (found)
        status = !is_method_declaration(found) && !is_storage_declaration(found);
    Py_XDECREF(found);
    return status;
}

static PyObject *super_getattro(Super *self, PyObject *name)
{
    Class next = Nil;
    bool is_special = !PyUnicode_Check(name) ||
                      (PyUnicode_GET_LENGTH(name) > 1 && PyUnicode_READ_CHAR(name, 0) == '_' &&
                       PyUnicode_READ_CHAR(name, 1) == '_');
    int status = is_special ? 1 : find_python_attribute(self, name, &next);
    if (status)
        return status < 0 ? NULL : PyObject_GetAttr(self->builtin, name);

    Class current = Nil;
    if (is_class(self->current) && class_from_python(self->current, &current) < 0)
        return NULL;
    Class superclass = current ? current->superclass : next, start = superclass;
    if (is_class(self->receiver))
        start = superclass ? superclass->isa : current; /* the root's metaclass inherits from it */
    if (!start)
        return PyErr_Format(PyExc_AttributeError, "%R has no superclass to send %R to",
                            self->current, name);

    PyObject *type = class_wrap(superclass ? superclass : start);
    struct member member;
    status = !type || send_check_start(self->receiver, start) < 0
                 ? -1
                 : member_find((PyTypeObject *)type, start, name, &member);
    Py_XDECREF(type);
    if (status < 0)
        return NULL;
    if (member.kind == MEMBER_PYTHON)
        return PyObject_GetAttr(self->builtin, name);
    return member.kind == MEMBER_NONE ? member_missing(self->receiver, start, start, name)
                                      : member_get(&member, self->receiver, start);
}

static int super_traverse(Super *self, visitproc visit, void *arg)
{
    Py_VISIT(self->builtin);
    Py_VISIT(self->current);
    Py_VISIT(self->receiver);
    return 0;
}

static void super_dealloc(Super *self)
{
    PyObject_GC_UnTrack(self);
    Py_DECREF(self->builtin);
    Py_XDECREF(self->current);
    Py_DECREF(self->receiver);
    PyObject_GC_Del(self);
}

static PyTypeObject Super_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt.super",
    .tp_basicsize = sizeof(Super),
    .tp_flags = Py_TPFLAGS_HAVE_GC,
    .tp_getattro = (getattrofunc)super_getattro,
    .tp_traverse = (traverseproc)super_traverse,
    .tp_dealloc = (destructor)super_dealloc,
};

static PyObject *send_super(PyObject *module, PyObject *const *args, Py_ssize_t count,
                            PyObject *names)
{
    SEL selector;
    if (count < 3)
        return PyErr_Format(PyExc_TypeError,
                            "send_super() takes a class, a receiver, a selector and the arguments");
    return selector_from_python(args[2], &selector) < 0
               ? NULL
               : send_from(args[0], true, args[1], selector, args + 3, (size_t)count - 3, names);
}

/* In a category, __class__ must be the class that is extended. */
static PyObject *replace_cell(PyObject *module, PyObject *args)
{
    PyObject *function, *value;
    Py_ssize_t index;
    if (!PyArg_ParseTuple(args, "O!nO", &PyFunction_Type, &function, &index, &value))
        return NULL;
    PyObject *old = PyFunction_GET_CLOSURE(function);
    PyObject *cells = PySequence_List(old ? old : Py_None),
             *cell = cells ? PyCell_New(value) : NULL;
    PyObject *closure =
        cell && PyList_SetItem(cells, index, cell) == 0 ? PyList_AsTuple(cells) : NULL;
    int status = closure ? PyFunction_SetClosure(function, closure) : -1;
    Py_XDECREF(closure);
    Py_XDECREF(cells);
    return status < 0 ? NULL : Py_NewRef(Py_None);
}

int super_init(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"super", BRIDGE_FUNCTION(super_new), METH_FASTCALL, NULL},
        {"replace_cell", replace_cell, METH_VARARGS, NULL},
        {"send_super", BRIDGE_FUNCTION(send_super), METH_FASTCALL | METH_KEYWORDS,
         "send_super(cls, receiver, selector, /, *args, varargs=())\n--\n\n"
         "Sends a message as [super ...] would in a method of `cls`."},
        {0}};
    for (PyMemberDef *field = PySuper_Type.tp_members; field->name; field++) {
        if (strcmp(field->name, "__thisclass__") == 0)
            this_class_field = field;
        else if (strcmp(field->name, "__self__") == 0)
            self_field = field;
    }
    if (PyType_Ready(&Super_Type) < 0)
        return -1;
    return PyModule_AddFunctions(module, functions);
}
