#include "python/statements/class.h"

#include "python/attributes/descriptors.h"
#include "python/calls/message.h"
#include "python/classes/class.h"
#include "python/statements/body.h"
#include "python/statements/install.h"
#include "python/statements/replaced.h"
#include "python/support/errors.h"
#include "python/support/names.h"

#include <objcrt/abi.h>

static ClassObject *find_superclass(PyObject *name, PyObject *bases)
{
    PyObject *found = NULL;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(bases); i++) {
        PyObject *base = PyTuple_GET_ITEM(bases, i);
        if (!is_class(base) ||
            (found && PyType_IsSubtype((PyTypeObject *)found, (PyTypeObject *)base)))
            continue;
        if (found)
            return (ClassObject *)PyErr_Format(
                PyExc_TypeError, "%U cannot have two superclasses, %R and %R", name, found, base);
        found = base;
    }
    if (!found)
        return (ClassObject *)PyErr_Format(PyExc_TypeError, "%U needs an Objective-C superclass",
                                           name);
    return class_to_extend(found, true);
}

/* The class statement's namespace, over those of the plain Python classes that it mixes in. */
static PyObject *with_mixins(PyObject *namespace, PyObject *bases, ClassObject *superclass)
{
    if (PyTuple_GET_SIZE(bases) == 1)
        return Py_NewRef(namespace);
    return helper_call("_super", "with_mixins", "(OOO)", namespace, bases, superclass);
}

/* The namespace for the type: each method's name stands for its selector from now on. */
static PyObject *type_namespace(const struct body *body, PyObject *original)
{
    PyObject *namespace = PyDict_Copy(original);
    for (size_t i = 0; namespace && i < body->method_count; i++) {
        const struct body_method *method = &body->methods[i];
        if (!method->function || method->keeps_name)
            continue;
        MethodDeclaration *declared =
            method_declaration_new(method->function, method->is_class_method);
        if (declared) {
            declared->selector = method->selector;
            declared->message = message_for(method->selector, PyUnicode_AsUTF8(method->name));
        }
        if (!declared || !declared->message ||
            PyDict_SetItem(namespace, method->name, (PyObject *)declared) < 0)
            Py_CLEAR(namespace);
        Py_XDECREF(declared);
    }
    return namespace;
}

static ClassObject *make_type(PyTypeObject *metatype, const struct body *body, PyObject *args,
                              PyObject *keywords)
{
    PyObject *namespace = type_namespace(body, PyTuple_GET_ITEM(args, 2));
    PyObject *type_args =
        namespace ? PyTuple_Pack(3, PyTuple_GET_ITEM(args, 0), PyTuple_GET_ITEM(args, 1), namespace)
                  : NULL;
    ClassObject *type = type_args ? class_make_type(metatype, type_args, keywords) : NULL;
    for (size_t i = 0; type && i < body->method_count; i++)
        if (body->methods[i].function && !body->methods[i].keeps_name)
            ((MethodDeclaration *)PyDict_GetItem(namespace, body->methods[i].name))->owner =
                Py_NewRef(type);
    Py_XDECREF(type_args);
    Py_XDECREF(namespace);
    return type;
}

static int fill_and_register(const struct body *body, ClassObject *type, ClassObject *superclass)
{
    /* Python code has run since the superclass was checked. */
    Class cls = class_watch_replaced(body->name) < 0 || class_check_usable(superclass) < 0
                    ? Nil
                    : class_allocate(superclass->cls, body->name);
    if (!cls)
        return -1;
    size_t instance_count;
    struct objc_method *methods = body_add_storage(cls, body) < 0
                                      ? NULL
                                      : body_make_methods(body, type, type, cls, &instance_count);
    if (!methods) {
        objc_disposeClassPair(cls);
        return -1;
    }
    for (size_t i = body->method_count; i-- > 0;)
        class_addMethod(i < instance_count ? cls : cls->isa, methods[i].name, methods[i].imp,
                        methods[i].types);
    methods_release(methods, body->method_count);
    for (size_t i = body->adopted_count; i-- > 0;)
        class_addProtocol(cls, body->protocols[i]);
    type->kind = superclass->kind;
    class_publish(type, cls);
    objc_registerClassPair(cls);
    return 0;
}

/* A subclass of ObjCClass among the bases' types must make the type, and only once. */
static PyTypeObject *most_derived_metatype(PyTypeObject *metatype, PyObject *bases)
{
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(bases); i++)
        if (PyType_IsSubtype(Py_TYPE(PyTuple_GET_ITEM(bases, i)), metatype))
            metatype = Py_TYPE(PyTuple_GET_ITEM(bases, i));
    return metatype;
}

PyObject *class_define(PyTypeObject *metatype, PyObject *args, PyObject *keywords)
{
    PyObject *name, *bases, *namespace;
    if (!PyArg_ParseTuple(args, "UO!O!:ObjCClass", &name, &PyTuple_Type, &bases, &PyDict_Type,
                          &namespace))
        return NULL;
    struct body body = {.name = name_from_python(name, "class name")};
    ClassObject *superclass = body.name ? find_superclass(name, bases) : NULL, *type = NULL;
    if (!superclass)
        return NULL;
    body.inherits = superclass->cls;

    PyObject *protocols = keywords ? PyDict_GetItemString(keywords, "protocols") : NULL;
    PyObject *others = protocols ? PyDict_Copy(keywords) : Py_XNewRef(keywords);
    PyObject *members = NULL;
    if (!protocols || (others && PyDict_DelItemString(others, "protocols") == 0))
        members = with_mixins(namespace, bases, superclass);
    if (members && body_read(&body, members, protocols) == 0 &&
        body_rebind_super(&body, Py_None) == 0)
        type = make_type(most_derived_metatype(metatype, bases), &body, args, others);
    if (type && (fill_and_register(&body, type, superclass) < 0 || body_call_load(&body, type) < 0))
        Py_CLEAR(type);
    Py_XDECREF(members);
    Py_XDECREF(others);
    body_clear(&body);
    return (PyObject *)type;
}
