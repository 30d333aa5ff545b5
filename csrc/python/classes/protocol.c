/* protocol.c: protocols as Python types, and protocol statements. */
#include "python/classes/classes.h"
#include "python/control/control.h"
#include "python/convert/convert.h"

#include <objcrt/redefine.h>

typedef struct {
    PyHeapTypeObject heap;
    Protocol *protocol; /* null for pyobjrt.Protocol itself */
} ProtocolObject;

static struct table protocol_types; /* like the protocols, they are never freed */
static PyObject *root_type;

/* Returns the protocol's type, which is this one unless another thread was first. */
static PyObject *publish(PyObject *type, Protocol *protocol)
{
    ((ProtocolObject *)type)->protocol = protocol;
    tables_lock();
    PyObject *published = table_get(&protocol_types, protocol);
    if (!published)
        table_set(&protocol_types, protocol, published = Py_NewRef(type));
    tables_unlock();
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
    tables_lock();
    PyObject *type = table_get(&protocol_types, protocol);
    tables_unlock();
    if (type)
        return Py_NewRef(type);
    type = empty_type(protocol_getName(protocol), PyTuple_Pack(1, root_type), NULL);
    return type ? publish(type, protocol) : NULL;
}

int protocol_from_python(PyObject *value, Protocol **protocol)
{
    *protocol =
        PyObject_TypeCheck(value, &ObjCProtocol_Type) ? ((ProtocolObject *)value)->protocol : NULL;
    if (!*protocol)
        PyErr_Format(PyExc_TypeError, "expected a protocol, not %.200R", value);
    return *protocol ? 0 : -1;
}

static Protocol *register_protocol(const struct body *body)
{
    Protocol *protocol = *body->name ? objcrt_allocate_replacement_protocol(body->name) : NULL;
    if (!protocol)
        return (Protocol *)PyErr_Format(PyExc_ValueError, "no protocol can be named '%s'",
                                        body->name);
    for (size_t i = 0; i < body->adopted_count; i++)
        protocol_addProtocol(protocol, body->protocols[i]);
    for (const struct body_method *method = body->methods;
         method < body->methods + body->method_count; method++) {
        protocol_addMethodDescription(protocol, method->selector, method->signature->types,
                                      !method->is_optional, !method->is_class_method);
        if (method->declaration && method->signature->argument_count == 2) {
            objc_property_attribute_t attributes[5];
            unsigned count = property_attributes(method->declaration, NULL, attributes);
            protocol_addProperty(protocol, PyUnicode_AsUTF8(method->name), attributes, count, YES,
                                 YES);
        }
    }
    objc_registerProtocol(protocol);
    return protocol;
}

static PyObject *define(PyTypeObject *metatype, PyObject *args, PyObject *keywords)
{
    PyObject *name, *bases, *namespace, *listed = NULL, *type = NULL;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "UO!O!|$O:ObjCProtocol",
                                     (char *[]){"", "", "", "protocols", NULL}, &name,
                                     &PyTuple_Type, &bases, &PyDict_Type, &namespace, &listed))
        return NULL;
    struct body body = {.name = name_from_python(name, "protocol name"), .takes_all = true};
    PyObject *adopted = !body.name ? NULL : listed ? PySequence_List(listed) : PyList_New(0);
    for (Py_ssize_t i = 0; adopted && i < PyTuple_GET_SIZE(bases); i++)
        if (PyTuple_GET_ITEM(bases, i) != root_type &&
            PyList_Append(adopted, PyTuple_GET_ITEM(bases, i)) < 0)
            Py_CLEAR(adopted);
    if (adopted && body_read(&body, namespace, adopted) == 0) {
        /* Conformance is the runtime's to say, so Python's order of bases is not needed. */
        PyObject *type_args = Py_BuildValue("O(O)O", name, root_type, namespace);
        type = type_args ? PyType_Type.tp_new(metatype, type_args, NULL) : NULL;
        Py_XDECREF(type_args);
    }
    Protocol *protocol = type ? register_protocol(&body) : NULL;
    if (!protocol)
        Py_CLEAR(type);
    Py_XDECREF(adopted);
    body_clear(&body);
    return type ? publish(type, protocol) : NULL;
}

static PyObject *protocol_new(PyTypeObject *metatype, PyObject *args, PyObject *keywords)
{
    if (PyTuple_GET_SIZE(args) != 1 || has_keywords(keywords))
        return define(metatype, args, keywords);
    const char *name = name_from_python(PyTuple_GET_ITEM(args, 0), "protocol name");
    Protocol *protocol = name ? objc_getProtocol(name) : NULL;
    if (name && !protocol)
        PyErr_Format(PyExc_NameError, "there is no protocol named '%s'", name);
    return protocol ? protocol_wrap(protocol) : NULL;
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

static PyObject *subclass_check(PyObject *self, PyObject *other)
{
    Protocol *protocol = ((ProtocolObject *)self)->protocol;
    if (PyObject_TypeCheck(other, &ObjCProtocol_Type))
        return PyBool_FromLong(!protocol || protocol_conformsToProtocol(
                                                ((ProtocolObject *)other)->protocol, protocol));
    for (Class cls = protocol && is_class(other) ? ((ClassObject *)other)->cls : Nil; cls;
         cls = class_getSuperclass(cls))
        if (class_conformsToProtocol(cls, protocol))
            Py_RETURN_TRUE;
    Py_RETURN_FALSE;
}

/* An object that overrides conformsToProtocol:, as a forwarding proxy may, answers for itself. */
static PyObject *instance_check(PyObject *self, PyObject *value)
{
    SEL question = sel_registerName("conformsToProtocol:");
    if (!((ProtocolObject *)self)->protocol || !is_owning_proxy(value) ||
        !class_overrides(object_getClass(((Proxy *)value)->object), question))
        return is_proxy(value) ? subclass_check(self, (PyObject *)Py_TYPE(value))
                               : Py_NewRef(Py_False);
    return send_message(value, Nil, question, &self, 1);
}

PyTypeObject ObjCProtocol_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt.ObjCProtocol",
    .tp_doc = "ObjCProtocol(name)\n--\n\n"
              "The protocol that has this name now. Every protocol is an ObjCProtocol.",
    .tp_basicsize = sizeof(ProtocolObject),
    .tp_new = protocol_new,
    .tp_call = protocol_call,
    .tp_repr = protocol_repr,
    .tp_methods = (PyMethodDef[]){{"__instancecheck__", instance_check, METH_O, NULL},
                                  {"__subclasscheck__", subclass_check, METH_O, NULL},
                                  {0}},
};

int protocols_init(PyObject *module)
{
    ObjCProtocol_Type.tp_base = &PyType_Type;
    if (PyModule_AddType(module, &ObjCProtocol_Type) < 0)
        return -1;
    root_type = empty_type("Protocol", PyTuple_New(0),
                           "The base of protocol statements. Every function in one declares a "
                           "method, which is required unless marked optional=True.");
    return PyModule_AddObjectRef(module, "Protocol", root_type);
}
