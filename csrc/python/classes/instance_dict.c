#include "python/classes/instance_dict.h"

#include "python/classes/classes.h"

typedef struct {
    PyDictObject dict;
    const void *address; /* of the object, or of whatever has taken its place */
} InstanceDict;

/* Returns 1 if the name is of a property or an ivar. */
static int is_stored_natively(PyObject *proxy, PyObject *name)
{
    struct member member;
    Class cls = proxy_class((Proxy *)proxy);
    if (!cls || !PyUnicode_Check(name))
        return 0;
    if (member_find(Py_TYPE(proxy), cls, name, &member) < 0)
        return -1;
    return member.kind == MEMBER_PROPERTY || member.kind == MEMBER_IVAR;
}

static PyObject *dict_missing(PyObject *self, PyObject *name)
{
    PyObject *proxy = proxy_find_owning(((InstanceDict *)self)->address);
    int found = proxy && load_relaxed(&((Proxy *)proxy)->attributes) == self
                    ? is_stored_natively(proxy, name)
                    : 0;
    PyObject *value = found > 0 ? PyObject_GetAttr(proxy, name) : NULL;
    PyObject *arguments = found == 0 ? PyTuple_Pack(1, name) : NULL;
    if (arguments)
        PyErr_SetObject(PyExc_KeyError, arguments);
    Py_XDECREF(arguments);
    Py_XDECREF(proxy);
    return value;
}

static PyObject *dict_reduce(PyObject *self, PyObject *unused)
{
    return Py_BuildValue("O(N)", &PyDict_Type, PyDict_Copy(self));
}

static PyTypeObject InstanceDict_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt._core.InstanceDict",
    .tp_basicsize = sizeof(InstanceDict),
    .tp_methods = (PyMethodDef[]){{"__missing__", dict_missing, METH_O, NULL},
                                  {"__reduce__", dict_reduce, METH_NOARGS, NULL},
                                  {0}},
};

PyObject *instance_dict_new(id object)
{
    PyObject *nothing = PyTuple_New(0);
    PyObject *self = nothing ? PyDict_Type.tp_new(&InstanceDict_Type, nothing, NULL) : NULL;
    Py_XDECREF(nothing);
    if (self)
        ((InstanceDict *)self)->address = object;
    return self;
}

int instance_dict_init(void)
{
    InstanceDict_Type.tp_base = &PyDict_Type;
    return PyType_Ready(&InstanceDict_Type);
}
