/* errors.c: faults and thrown objects as Python exceptions, and the reverse. */
#include "python/control/control.h"
#include "python/objects/objects.h"

#include <objcrt/foundation.h>

PyObject *ObjCError, *ObjCException, *UnrecognizedSelector, *ZombieError, *OverReleaseError,
    *RuntimeFault, *InvariantError, *CompileError;

PyObject *helper_call(const char *module, const char *function, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    PyObject *args = Py_VaBuildValue(format, values);
    va_end(values);
    PyObject *name = args ? PyUnicode_FromFormat("pyobjrt.%s", module) : NULL;
    PyObject *imported = name ? PyImport_Import(name) : NULL;
    PyObject *callable = imported ? PyObject_GetAttrString(imported, function) : NULL;
    PyObject *result = callable ? PyObject_Call(callable, args, NULL) : NULL;
    Py_XDECREF(callable);
    Py_XDECREF(imported);
    Py_XDECREF(name);
    Py_XDECREF(args);
    return result;
}

void error_add_context(const char *format, ...)
{
    PyObject *error = PyErr_GetRaisedException(), *type = (PyObject *)Py_TYPE(error);
    if (type == PyExc_TypeError || type == PyExc_ValueError || type == PyExc_OverflowError ||
        type == ZombieError || type == RuntimeFault) {
        va_list values;
        va_start(values, format);
        PyObject *prefix = PyUnicode_FromFormatV(format, values);
        va_end(values);
        PyObject *args =
            prefix ? Py_BuildValue("(N)", PyUnicode_FromFormat("%U: %S", prefix, error)) : NULL;
        if (args)
            PyObject_SetAttrString(error, "args", args);
        Py_XDECREF(args);
        Py_XDECREF(prefix);
    }
    PyErr_SetRaisedException(error);
}

/* Raises a new exception; null stands for one that could not be made. */
static PyObject *raise_new(PyObject *error)
{
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    return NULL;
}

PyObject *error_zombie(const void *address, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    PyObject *message = PyUnicode_FromFormatV(format, values);
    va_end(values);
    return raise_new(helper_call("errors", "zombie_error", "(NN)", message,
                                 PyLong_FromVoidPtr((void *)address)));
}

static PyObject *raise_unrecognized(Class cls, const char *selector, PyObject *message)
{
    return raise_new(PyObject_CallFunction(UnrecognizedSelector, "NNN", message, class_wrap(cls),
                                           PyUnicode_FromFormat("%s", selector)));
}

PyObject *error_unrecognized(Class cls, SEL selector, const char *message)
{
    return raise_unrecognized(cls, sel_getName(selector), PyUnicode_FromFormat("%s", message));
}

PyObject *error_no_method(Class cls, const char *selector, id receiver)
{
    bool is_meta = class_isMetaClass(cls);
    return raise_unrecognized(
        cls, selector,
        PyUnicode_FromFormat(receiver ? "%c[%s %s]: unrecognized selector sent to %s %p"
                                      : "%c[%s %s]: unrecognized selector",
                             is_meta ? '+' : '-', class_getName(cls), selector,
                             is_meta ? "class" : "instance", receiver));
}

void error_set_fault(objcrt_fault_kind kind, const void *object, const char *message)
{
    if (kind == OBJCRT_FAULT_ZOMBIE) {
        error_zombie(object, "%s", message);
        return;
    }
    PyObject *type = kind == OBJCRT_FAULT_UNRECOGNIZED_SELECTOR ? UnrecognizedSelector
                     : kind == OBJCRT_FAULT_OVER_RELEASE        ? OverReleaseError
                     : kind == OBJCRT_FAULT_OUT_OF_MEMORY       ? PyExc_MemoryError
                                                                : RuntimeFault;
    PyErr_Format(type, "%s", message);
}

void error_set_thrown(id exception)
{
    Class cls = Nil;
    SEL selector = NULL;
    bool is_exception = objcrt_family_of(exception) == OBJCRT_FAMILY_EXCEPTION;
    if (is_exception)
        objcrt_exception_is_unrecognized(exception, &cls, &selector);
    raise_new(helper_call("errors", "from_thrown", "(NiNN)", object_wrap(exception), is_exception,
                          class_wrap(cls), selector_wrap(selector)));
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

int errors_init(PyObject *module)
{
#define ERROR(name)                                                                                \
    {                                                                                              \
#name, &name                                                                               \
    }
    const struct {
        const char *name;
        PyObject **type;
    } errors[] = {ERROR(ObjCError),      ERROR(ObjCException),    ERROR(UnrecognizedSelector),
                  ERROR(ZombieError),    ERROR(OverReleaseError), ERROR(RuntimeFault),
                  ERROR(InvariantError), ERROR(CompileError)};
    PyObject *source = PyImport_ImportModule("pyobjrt.errors");
    int status = source ? 0 : -1;
    for (size_t i = 0; status == 0 && i < Py_ARRAY_LENGTH(errors); i++) {
        *errors[i].type = PyObject_GetAttrString(source, errors[i].name);
        status = PyModule_AddObjectRef(module, errors[i].name, *errors[i].type);
    }
    Py_XDECREF(source);
    return status;
}
