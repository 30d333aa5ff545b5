#include "python/calls/constructor.h"

#include "python/calls/message.h"
#include "python/calls/send.h"
#include "python/classes/class.h"
#include "python/objects/keep.h"
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/support/names.h"

#include <objc/objc-internal.h>
#include <objcrt/define.h>

/* The usual case: "initWith", and the keywords in the order given. Null if there is no such method,
 * with an exception only if the keywords are at fault. */
static SEL initializer_in_order(PyObject *type, PyObject *names)
{
    SEL parts = selector_for_call("", 0, 0, names);
    const char *text = parts ? sel_getName(parts) : NULL;
    PyObject *name = text ? PyBytes_FromFormat("initWith%c%s", Py_TOUPPER(*text), text + 1) : NULL;
    SEL selector = name ? sel_lookUpByName(PyBytes_AS_STRING(name)) : NULL;
    Py_XDECREF(name);
    struct keep keep = KEEP_INIT;
    Class cls;
    bool is_found =
        selector && keep_class(&keep, type, &cls) == 0 && class_has_method(cls, selector);
    keep_clear(&keep);
    return is_found ? selector : NULL;
}

/* Gives the selector, and returns the list of its arguments. */
static PyObject *choose_initializer(PyObject *type, PyObject *keywords, SEL *selector)
{
    PyObject *names = PySequence_Tuple(keywords), *values = NULL;
    *selector = names ? initializer_in_order(type, names) : NULL;
    Py_XDECREF(names);
    if (*selector || PyErr_Occurred())
        return *selector ? PyDict_Values(keywords) : NULL;
    PyObject *choice = helper_call("_initializers", "choose", "(OO)", type, keywords);
    if (choice && selector_from_python(PyTuple_GET_ITEM(choice, 0), selector) == 0)
        values = Py_NewRef(PyTuple_GET_ITEM(choice, 1));
    Py_XDECREF(choice);
    return values;
}

static PyObject *class_construct(PyObject *type, PyObject *keywords)
{
    SEL selector;
    PyObject *values = choose_initializer(type, keywords, &selector);
    PyObject *object = values ? send_message(type, Nil, OBJCRT_SEL("alloc"), NULL, 0) : NULL;
    if (object)
        Py_SETREF(object, send_message(object, Nil, selector, PySequence_Fast_ITEMS(values),
                                       (size_t)PyList_GET_SIZE(values)));
    Py_XDECREF(values);
    return object;
}

PyObject *proxy_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    if (!is_class((PyObject *)type))
        return PyErr_Format(PyExc_TypeError, "%s is not an Objective-C class", type->tp_name);
    if (type->tp_init != PyBaseObject_Type.tp_init)
        return send_alloc_init((ClassObject *)type); /* the arguments are for __init__ */
    if (PyTuple_GET_SIZE(args))
        return PyErr_Format(PyExc_TypeError,
                            "%s() takes no positional arguments; keywords name an initializer, as "
                            "name= does initWithName:",
                            type->tp_name);
    return has_keywords(keywords) ? class_construct((PyObject *)type, keywords)
                                  : send_alloc_init((ClassObject *)type);
}

PyObject *class_vectorcall(PyObject *type, PyObject *const *args, size_t flags, PyObject *names)
{
    if (objcrt_likely(!PyVectorcall_NARGS(flags) && !names &&
                      ((PyTypeObject *)type)->tp_new == proxy_new &&
                      ((PyTypeObject *)type)->tp_init == PyBaseObject_Type.tp_init))
        return send_alloc_init((ClassObject *)type);
    PyObject *tuple = PyTuple_New(PyVectorcall_NARGS(flags)),
             *keywords = tuple ? PyDict_New() : NULL;
    for (Py_ssize_t i = 0; tuple && i < PyTuple_GET_SIZE(tuple); i++)
        PyTuple_SET_ITEM(tuple, i, Py_NewRef(*args++));
    for (Py_ssize_t i = 0; keywords && names && i < PyTuple_GET_SIZE(names); i++)
        if (PyDict_SetItem(keywords, PyTuple_GET_ITEM(names, i), args[i]) < 0)
            Py_CLEAR(keywords);
    PyObject *result = keywords ? PyType_Type.tp_call(type, tuple, keywords) : NULL;
    Py_XDECREF(keywords);
    Py_XDECREF(tuple);
    return result;
}
