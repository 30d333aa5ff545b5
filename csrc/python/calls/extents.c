/* extents.c: checking that a Python buffer is as long as a built-in method is told that it is.
 *
 * Foundation's selectors say how a pointer is measured: by a count, a range or an encoding. A raw
 * address has no length to check, and is trusted. */
#include "python/calls/calls.h"
#include "python/control/control.h"
#include "python/convert/convert.h"

#include <objcrt/foundation.h>

#define UNBOUNDED SIZE_MAX

static size_t element_size(const objcrt_type *type)
{
    return type->element && type->element->size ? type->element->size : 1;
}

static size_t bytes_in_buffer(PyObject *value)
{
    Py_buffer view;
    if (PyObject_GetBuffer(value, &view, PyBUF_FULL_RO) < 0) {
        PyErr_Clear(); /* an int, or what ctypes.byref gives */
        return UNBOUNDED;
    }
    bool is_address = is_ctypes_value(value) && !view.ndim &&
                      strchr("&PzZX", view.format[strspn(view.format, "<>")]);
    size_t length = is_address ? UNBOUNDED : (size_t)view.len;
    PyBuffer_Release(&view);
    return length;
}

static size_t bytes_given(const objcrt_type *type, PyObject *value, const void *pointer)
{
    if (!pointer || is_proxy(value))
        return 0;
    if (PyList_Check(value) || PyTuple_Check(value))
        return (size_t)PySequence_Fast_GET_SIZE(value) * element_size(type);
    if (PyUnicode_Check(value))
        return strlen(pointer);
    return Py_IS_TYPE(value, &Ref_Type) ? element_size(type) : bytes_in_buffer(value);
}

/* The converted argument that follows one of these words in the selector, or null. */
static const void *argument_after(const struct site *site, void *const *values, const char *word)
{
    const char *name = sel_getName(site->selector), *found = strcasestr(name, word);
    size_t index = 0;
    for (; found && name < found; name++)
        index += *name == ':';
    return found && index < site->signature->argument_count - 2 ? values[index] : NULL;
}

static void ask_encoding(void *context)
{
    *(const char **)context = OBJCRT_SEND(const char *, *(id *)context, "objCType");
}

static int size_of_encoding(const char *encoding, size_t *size)
{
    const objcrt_type *type = type_get(encoding ? encoding : "");
    *size = type ? type->size : 0;
    return type ? 0 : -1;
}

/* Gives UNBOUNDED where only C could say what the memory must hold. */
static int bytes_needed(const struct site *site, id receiver, void *const *values,
                        const objcrt_type *type, size_t *needed)
{
    const char *name = sel_getName(site->selector);
    const NSUInteger *count = argument_after(site, values, "length:")
                                  ?: argument_after(site, values, "count:")
                                  ?: argument_after(site, values, "size:");
    const NSUInteger *range = argument_after(site, values, "range:");
    const char *const *encoding = argument_after(site, values, "objCType:");
    *needed = 0;
    if (strstr(name, "rgument") || strstr(name, "ReturnValue:") || strstr(name, "WithState:"))
        *needed = UNBOUNDED;
    else if ((count || range) &&
             __builtin_mul_overflow(count ? *count : range[1], element_size(type), needed))
        *needed = UNBOUNDED - 1;
    else if (encoding && type->kind == OBJCRT_KIND_POINTER)
        return size_of_encoding(*encoding, needed);
    else if (site->selector == OBJCRT_SEL("getValue:"))
        return guard_call(ask_encoding, &receiver) < 0
                   ? -1
                   : size_of_encoding((const char *)receiver, needed);
    return 0;
}

static int check_extent(const struct site *site, id receiver, void *const *values, size_t index,
                        PyObject *value)
{
    const objcrt_type *type = site->signature->arguments[2 + index].type;
    const void *pointer = *(void *const *)values[index];
    size_t given = bytes_given(type, value, pointer), needed;
    /* This one method takes null to mean zeros. */
    if (given == UNBOUNDED ||
        (!pointer && site->selector == OBJCRT_SEL("replaceBytesInRange:withBytes:length:")))
        return 0;
    if (bytes_needed(site, receiver, values, type, &needed) < 0)
        return -1;
    if (needed == UNBOUNDED)
        return is_ctypes_value(value) ? 0 : error_expected("an address or a ctypes value", value);
    if (given < needed) {
        PyErr_Format(PyExc_ValueError, "the call would use %zu bytes of it, but it has %zu", needed,
                     given);
        return -1;
    }
    bool is_terminated = !pointer || PyUnicode_Check(value) || PyBytes_Check(value) ||
                         type->kind != OBJCRT_KIND_STRING ||
                         !(type->qualifiers & OBJCRT_QUALIFIER_CONST) || memchr(pointer, 0, given);
    if (!is_terminated)
        PyErr_SetString(PyExc_ValueError, "a buffer given as a C string needs a NUL in it");
    return is_terminated ? 0 : -1;
}

int extents_check(const struct site *site, id receiver, PyObject *const *args, size_t count,
                  void *const *values)
{
    for (size_t i = 0; i < count; i++)
        if (type_is_pointer(site->signature->arguments[2 + i].type) &&
            check_extent(site, receiver, values, i, args[i]) < 0) {
            error_in_argument(site, i + 1);
            return -1;
        }
    return 0;
}
