#include "python/objects/exceptions.h"

#include "python/classes/class.h"
#include "python/control/guard.h"
#include "python/objects/unwrap.h"
#include "python/objects/wrap.h"
#include "python/support/errors.h"
#include "python/support/names.h"

#include <objc/objc-internal.h>
#include <objcrt/foundation.h>

/* hasattr() comes here, so this does what __init__ would without running it. */
static PyObject *raise_unrecognized(Class cls, const char *selector, PyObject *message)
{
    PyTypeObject *type = (PyTypeObject *)UnrecognizedSelector;
    PyObject *args = message ? PyTuple_Pack(1, message) : NULL;
    PyObject *error = args ? type->tp_new(type, args, NULL) : NULL;
    PyObject *owner = error ? class_wrap(cls) : NULL;
    PyObject *name =
        owner ? PyUnicode_DecodeUTF8(selector, (Py_ssize_t)strlen(selector), "replace") : NULL;
    if (!name || PyObject_SetAttr(error, constant_name("cls"), owner) < 0 ||
        PyObject_SetAttr(error, constant_name("selector"), name) < 0 ||
        PyObject_SetAttr(error, constant_name("name"), Py_None) < 0)
        Py_CLEAR(error);
    Py_XDECREF(name);
    Py_XDECREF(owner);
    Py_XDECREF(args);
    Py_XDECREF(message);
    return error_raise_new(error);
}

PyObject *error_unrecognized(Class cls, SEL selector, const char *message)
{
    return raise_unrecognized(cls, sel_getName(selector), PyUnicode_FromFormat("%s", message));
}

PyObject *error_no_method(Class cls, const char *selector, id receiver)
{
    bool is_meta = class_isMetaClass(cls);
    char message[1024];
    size_t length =
        (size_t)snprintf(message, sizeof message,
                         receiver ? "%c[%.400s %.400s]: unrecognized selector sent to %s %p"
                                  : "%c[%.400s %.400s]: unrecognized selector",
                         is_meta ? '+' : '-', class_getName(cls), selector,
                         is_meta ? "class" : "instance", (void *)receiver);
    return raise_unrecognized(cls, selector,
                              PyUnicode_DecodeUTF8(message, (Py_ssize_t)length, "replace"));
}

void error_set_thrown(id exception)
{
    Class cls = Nil;
    SEL selector = NULL;
    bool is_exception = objcrt_family_of(exception) == OBJCRT_FAMILY_EXCEPTION;
    if (is_exception)
        objcrt_exception_is_unrecognized(exception, &cls, &selector);
    error_raise_new(helper_call("errors", "from_thrown", "(NiNN)", object_wrap(exception),
                                is_exception, class_wrap(cls), selector_wrap(selector)));
}

/* A new string object for str(value), which this consumes; nil if there is none to be had. */
static id string_for(PyObject *value)
{
    PyObject *text = value && value != Py_None ? PyObject_Str(value) : NULL;
    PyObject *bytes = text ? PyUnicode_AsEncodedString(text, "utf-8", "backslashreplace") : NULL;
    id string = bytes ? objcrt_string_new(PyBytes_AS_STRING(bytes), PyBytes_GET_SIZE(bytes)) : nil;
    PyErr_Clear();
    Py_XDECREF(bytes);
    Py_XDECREF(text);
    Py_XDECREF(value);
    return string;
}

/* No Python function is needed for this, as the error may be that none can be called. */
id error_as_object(PyObject *error)
{
    id name, reason;
    if (PyErr_GivenExceptionMatches(error, ObjCException)) {
        id original = nil;
        PyObject *thrown = PyObject_GetAttrString(error, "object");
        if (!thrown || object_from_python_retained(thrown, &original) < 0)
            PyErr_Clear();
        Py_XDECREF(thrown);
        if (original)
            return original;
        name = string_for(PyObject_GetAttrString(error, "name"));
        reason = string_for(PyObject_GetAttrString(error, "reason"));
    } else {
        name = PyErr_GivenExceptionMatches(error, UnrecognizedSelector)
                   ? objc_retain(NSInvalidArgumentException)
                   : string_for(PyType_GetName(Py_TYPE(error)));
        reason = string_for(Py_NewRef(error));
    }
    id exception = objcrt_exception_new(name ? name : NSGenericException, reason, nil);
    guard_release(name);
    guard_release(reason);
    return exception;
}
