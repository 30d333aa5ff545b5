#include "python/classes/constructor.h"

#include "python/calls/calls.h"
#include "python/control/control.h"
#include "python/convert/convert.h"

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

PyObject *class_construct(PyObject *type, PyObject *keywords)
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
