#include "python/convert/pointers.h"

#include "python/convert/aggregates.h"
#include "python/convert/imp.h"
#include "python/convert/out_parameters.h"
#include "python/convert/ref.h"
#include "python/convert/values.h"
#include "python/objects/keep.h"
#include "python/objects/proxy.h"
#include "python/objects/unwrap.h"
#include "python/support/errors.h"

#include <objcrt/signature.h>

/* Only `const` memory is lent. Otherwise the callee gets a copy, as str and bytes must not change.
 */
static int text_pointer(const objcrt_type *type, PyObject *value, void **out, struct keep *keep)
{
    Py_ssize_t length = PyBytes_Check(value) ? PyBytes_GET_SIZE(value) : 0;
    const char *text =
        PyBytes_Check(value) ? PyBytes_AS_STRING(value) : PyUnicode_AsUTF8AndSize(value, &length);
    if (!text)
        return -1;
    if (PyUnicode_Check(value) && strlen(text) != (size_t)length) {
        PyErr_SetString(PyExc_ValueError, "a C string cannot have a NUL character in it");
        return -1;
    }
    if (type->qualifiers & OBJCRT_QUALIFIER_CONST) {
        *out = (void *)text;
        return keep_add(keep, KEPT_PYTHON, Py_NewRef(value));
    }
    *out = keep_allocate(keep, (size_t)length + 1);
    if (*out)
        memcpy(*out, text, (size_t)length);
    return *out ? 0 : -1;
}

static int buffer_pointer(const objcrt_type *type, size_t least, PyObject *value, void **out,
                          struct keep *keep)
{
    PyObject *holder = PyMemoryView_FromObject(value);
    if (!holder || keep_add(keep, KEPT_PYTHON, holder) < 0)
        return -1;
    const Py_buffer *view = PyMemoryView_GET_BUFFER(holder);
    if (!PyBuffer_IsContiguous(view, 'C') || (size_t)view->len < least ||
        (view->readonly && !(type->qualifiers & OBJCRT_QUALIFIER_CONST))) {
        PyErr_Format(PyExc_TypeError,
                     "'%s' needs a contiguous, writable buffer of at least %zu bytes",
                     type->encoding, least);
        return -1;
    }
    *out = view->buf;
    return 0;
}

static int ref_pointer(const objcrt_type *element, PyObject *ref, void **out, struct keep *keep)
{
    struct out_parameter *parameter = out_parameter_new(element, 1, element->size, ref, keep);
    if (!parameter)
        return -1;
    *out = parameter->variable;
    PyObject *value = ref_value(ref);
    int status = !value || value == Py_None         ? 0
                 : object_check_keepable(value) < 0 ? -1
                                                    : value_from_python(element, value, *out, keep);
    Py_XDECREF(value);
    return status;
}

static int array_pointer(const objcrt_type *element, size_t least, PyObject *value, void **out,
                         struct keep *keep)
{
    PyObject *items = PySequence_Tuple(value);
    if (!items || keep_add(keep, KEPT_PYTHON, items) < 0)
        return -1;
    size_t count = (size_t)PyTuple_GET_SIZE(items),
           size = Py_MAX((count + 1) * element->size, least);
    struct out_parameter *parameter =
        out_parameter_new(element, PyList_Check(value) ? count : 0, size, value, keep);
    if (!parameter)
        return -1;
    parameter->length = count;
    char *array = *out = parameter->variable;
    for (size_t i = 0; i < count; i++)
        if (object_check_keepable(PyTuple_GET_ITEM(items, i)) < 0 ||
            value_from_python(element, PyTuple_GET_ITEM(items, i), array + i * element->size, keep))
            return -1;
    memcpy(parameter->before, array, size);
    return 0;
}

static int address_from_integer(PyObject *integer, void **out)
{
    *out = (void *)PyLong_AsSize_t(integer);
    return PyErr_Occurred() ? -1 : 0;
}

/* The type is a pointer, a C string, or an array that is passed as a pointer. */
int pointer_from_python(const objcrt_type *type, PyObject *value, void **out, struct keep *keep)
{
    const objcrt_type *element = type->element;
    bool is_typed = element && element->is_complete && element->size;
    size_t least = !is_typed ? 0 : type->kind == OBJCRT_KIND_ARRAY ? type->size : element->size;
    bool holds_objects =
        is_typed && element->kind >= OBJCRT_KIND_OBJECT && element->kind <= OBJCRT_KIND_SELECTOR;

    if (is_ctypes_value(value) || strstr(Py_TYPE(value)->tp_name, "CArgObject")) {
        PyObject *address =
            helper_call("_ctypes", "address_for", "(Ozn)", value,
                        is_typed ? element->bare_encoding : NULL, (Py_ssize_t)least);
        int status = address ? address_from_integer(address, out) : -1;
        Py_XDECREF(address);
        return status < 0 ? -1 : keep_add(keep, KEPT_PYTHON, Py_NewRef(value));
    }
    if (element && element->kind == OBJCRT_KIND_UNKNOWN) {
        if (!Py_IS_TYPE(value, &Imp_Type))
            return error_expected("an IMP or a ctypes function", value);
        *out = (void *)imp_address(value);
        return keep_add(keep, KEPT_PYTHON, Py_NewRef(value));
    }
    if (is_typed && type->kind == OBJCRT_KIND_POINTER && Py_IS_TYPE(value, &Ref_Type))
        return ref_pointer(element, value, out, keep);
    if (is_typed && (PyList_Check(value) || PyTuple_Check(value)))
        return array_pointer(element, least, value, out, keep);
    if (element && !is_typed && PyLong_Check(value))
        return address_from_integer(value, out);
    if (element && !is_typed && is_proxy(value))
        return object_from_python(value, (id *)out, keep);
    if ((!element && PyUnicode_Check(value)) || (least <= 1 && PyBytes_Check(value)))
        return text_pointer(type, value, out, keep);
    if (!holds_objects && PyObject_CheckBuffer(value))
        return buffer_pointer(type, least, value, out, keep);
    return error_expected(!element   ? "a str, bytes or None"
                          : is_typed ? "a Ref, a list, a ctypes pointer or None"
                                     : "an address, a buffer, a ctypes pointer or None",
                          value);
}
