#include "python/statements/protocol.h"

#include "python/attributes/descriptors.h"
#include "python/classes/protocol.h"
#include "python/statements/body.h"
#include "python/support/names.h"

#include <objcrt/redefine.h>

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

PyObject *protocol_define(PyTypeObject *metatype, PyObject *args, PyObject *keywords)
{
    PyObject *name, *bases, *namespace, *listed = NULL, *type = NULL;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "UO!O!|$O:ObjCProtocol",
                                     (char *[]){"", "", "", "protocols", NULL}, &name,
                                     &PyTuple_Type, &bases, &PyDict_Type, &namespace, &listed))
        return NULL;
    struct body body = {.name = name_from_python(name, "protocol name"), .takes_all = true};
    PyObject *adopted = !body.name ? NULL : listed ? PySequence_List(listed) : PyList_New(0);
    for (Py_ssize_t i = 0; adopted && i < PyTuple_GET_SIZE(bases); i++)
        if (PyTuple_GET_ITEM(bases, i) != protocol_root_type &&
            PyList_Append(adopted, PyTuple_GET_ITEM(bases, i)) < 0)
            Py_CLEAR(adopted);
    if (adopted && body_read(&body, namespace, adopted) == 0) {
        /* Conformance is the runtime's to say, so Python's order of bases is not needed. */
        PyObject *type_args = Py_BuildValue("O(O)O", name, protocol_root_type, namespace);
        type = type_args ? PyType_Type.tp_new(metatype, type_args, NULL) : NULL;
        Py_XDECREF(type_args);
    }
    Protocol *protocol = type ? register_protocol(&body) : NULL;
    if (!protocol)
        Py_CLEAR(type);
    Py_XDECREF(adopted);
    body_clear(&body);
    return type ? protocol_publish(type, protocol) : NULL;
}
