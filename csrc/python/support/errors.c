#include "python/support/errors.h"

#include "python/support/compat.h"
#include "python/support/lock.h"
#include "python/support/module_parts.h"

#include <objcrt/fault.h>
#include <objcrt/foundation.h>

PyObject *ObjCError, *ObjCException, *UnrecognizedSelector, *ZombieError, *OverReleaseError,
    *RuntimeFault, *InvariantError, *CompileError;

/* Both of these are by the address of a literal, and own what they hold for good. */
static objcrt_table constant_names, package_modules;

static PyObject *publish(objcrt_table *table, const char *literal, PyObject *made)
{
    PyObject *published = made ? tables_publish(table, literal, made) : NULL;
    if (published != made)
        Py_DECREF(made);
    return published;
}

PyObject *constant_name(const char *literal)
{
    PyObject *name = tables_get(&constant_names, literal)
                         ?: publish(&constant_names, literal, PyUnicode_InternFromString(literal));
    if (!name)
        Py_FatalError("out of memory for a name");
    return name;
}

static PyObject *package_module(const char *literal)
{
    PyObject *module = tables_get(&package_modules, literal);
    PyObject *name = module ? NULL : PyUnicode_FromFormat("pyobjrt.%s", literal);
    if (name)
        module = publish(&package_modules, literal, PyImport_Import(name));
    Py_XDECREF(name);
    return module;
}

PyObject *helper_call(const char *module, const char *function, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    PyObject *args = Py_VaBuildValue(format, values);
    va_end(values);
    PyObject *imported = args ? package_module(module) : NULL;
    PyObject *callable = imported ? PyObject_GetAttr(imported, constant_name(function)) : NULL;
    PyObject *result = callable ? PyObject_Call(callable, args, NULL) : NULL;
    Py_XDECREF(callable);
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
PyObject *error_raise_new(PyObject *error)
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
    return error_raise_new(helper_call("errors", "zombie_error", "(NN)", message,
                                       PyLong_FromVoidPtr((void *)address)));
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

int error_expected(const char *what, PyObject *value)
{
    PyErr_Format(PyExc_TypeError, "expected %s, not %s", what,
                 value == Py_None ? "None" : Py_TYPE(value)->tp_name);
    return -1;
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
