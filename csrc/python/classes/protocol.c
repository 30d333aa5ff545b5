#include "python/classes/protocol.h"

#include "python/support/compat.h"
#include "python/support/lock.h"
#include "python/support/module_parts.h"

#include <objcrt/table.h>

static objcrt_table protocol_types; /* like the protocols, they are never freed */
PyObject *protocol_root_type;

PyObject *protocol_publish(PyObject *type, Protocol *protocol)
{
    ((ProtocolObject *)type)->protocol = protocol;
    PyObject *published = tables_publish(&protocol_types, protocol, type);
    if (published != type)
        Py_DECREF(type);
    return Py_NewRef(published);
}

static PyObject *empty_type(const char *name, PyObject *bases, const char *doc)
{
    PyObject *args = Py_BuildValue("NN{sssz}", PyUnicode_FromFormat("%s", name), bases,
                                   "__module__", "pyobjrt", "__doc__", doc);
    PyObject *type = args ? PyType_Type.tp_new(&ObjCProtocol_Type, args, NULL) : NULL;
    Py_XDECREF(args);
    return type;
}

PyObject *protocol_wrap(Protocol *protocol)
{
    if (!protocol)
        Py_RETURN_NONE;
    PyObject *type = tables_get(&protocol_types, protocol);
    if (type)
        return Py_NewRef(type);
    type = empty_type(protocol_getName(protocol), PyTuple_Pack(1, protocol_root_type), NULL);
    return type ? protocol_publish(type, protocol) : NULL;
}

int protocol_from_python(PyObject *value, Protocol **protocol)
{
    *protocol =
        PyObject_TypeCheck(value, &ObjCProtocol_Type) ? ((ProtocolObject *)value)->protocol : NULL;
    if (!*protocol)
        PyErr_Format(PyExc_TypeError, "expected a protocol, not %.200R", value);
    return *protocol ? 0 : -1;
}

static PyObject *protocol_call(PyObject *self, PyObject *args, PyObject *keywords)
{
    return PyErr_Format(PyExc_TypeError,
                        "%R has no instances; a class adopts it with protocols=[...]", self);
}

static PyObject *protocol_repr(PyObject *self)
{
    return PyUnicode_FromFormat("<protocol %s>", ((PyTypeObject *)self)->tp_name);
}

PyTypeObject ObjCProtocol_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt.ObjCProtocol",
    .tp_doc = "ObjCProtocol(name)\n--\n\n"
              "The protocol that has this name now. Every protocol is an ObjCProtocol.",
    .tp_basicsize = sizeof(ProtocolObject),
    .tp_call = protocol_call,
    .tp_repr = protocol_repr,
};

int protocols_init(PyObject *module)
{
    ObjCProtocol_Type.tp_base = &PyType_Type;
    if (PyModule_AddType(module, &ObjCProtocol_Type) < 0)
        return -1;
    protocol_root_type =
        empty_type("Protocol", PyTuple_New(0),
                   "The base of protocol statements. Every function in one declares a "
                   "method, which is required unless marked optional=True.");
    return PyModule_AddObjectRef(module, "Protocol", protocol_root_type);
}
