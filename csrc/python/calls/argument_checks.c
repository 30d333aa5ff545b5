/* argument_checks.c: refusing the arguments with which a method would corrupt memory, now or later.
 *
 * Everything here follows from the method's contract. A raw address has no length to check, and is
 * trusted. */
#include "python/calls/argument_checks.h"

#include "python/calls/site.h"
#include "python/classes/class.h"
#include "python/control/guard.h"
#include "python/convert/aggregates.h"
#include "python/convert/block.h"
#include "python/convert/imp.h"
#include "python/convert/out_parameters.h"
#include "python/convert/ref.h"
#include "python/objects/proxy.h"
#include "python/objects/unwrap.h"
#include "python/support/encodings.h"
#include "python/support/errors.h"
#include "python/support/names.h"

#include <objcrt/callee.h>
#include <objcrt/contract.h>
#include <objcrt/signature.h>

#define UNBOUNDED SIZE_MAX

static bool is_among(unsigned set, size_t index)
{
    return index < OBJCRT_CONTRACT_ARGUMENTS && set & OBJCRT_ARG(index);
}

static bool is_address(PyObject *value)
{
    return PyLong_Check(value) || is_ctypes_value(value);
}

/* The method will send it, perhaps later, and to the receiver or to any other object. */
static int check_sent_selector(id receiver, PyObject *value)
{
    SEL selector;
    if (selector_from_python(value, &selector) < 0)
        return -1;
    if (objcrt_role_gives_up_receiver(objcrt_family_role(selector, false)) ||
        objcrt_family_result(selector, false) == OBJCRT_RESULT_INITIALIZED) {
        PyErr_Format(RuntimeFault, "%s must be sent directly, so that Python can account for it",
                     sel_getName(selector));
        return -1;
    }
    if (object_isClass(receiver))
        class_note_stored((Class)receiver);
    return 0;
}

int argument_check(const struct site *site, id receiver, size_t index, PyObject *value)
{
    const objcrt_callee *callee = &site->callee;
    const objcrt_type *type = site->signature->arguments[index].type;
    bool is_built_in = callee->origin == OBJCRT_ORIGIN_BUILT_IN;
    bool is_borrowed = is_among(callee->facts.borrows, index) ||
                       (callee->facts.variadic == OBJCRT_VARIADIC_FORMAT &&
                        index >= callee->signature->argument_count);
    if (value == Py_None)
        return 0;
    if (type->kind == OBJCRT_KIND_SELECTOR)
        return is_built_in && !is_borrowed ? check_sent_selector(receiver, value) : 0;
    if (type_is_pointer(type)) {
        if (is_among(callee->facts.adopts, index) && !is_address(value))
            return error_expected("an address, as the method takes the memory over", value);
        if (is_built_in && type_is_function_pointer(type) && Py_IS_TYPE(value, &Imp_Type))
            return error_expected("a ctypes function", value);
        return 0;
    }
    if (type->kind == OBJCRT_KIND_BLOCK && !callee->leads_to_host &&
        block_check_described(type, value) < 0)
        return -1;
    bool is_kept = is_built_in ? !is_borrowed
                               : (callee->is_setter && !callee->is_unretained) ||
                                     is_among(callee->facts.consumes, index);
    return is_kept ? object_check_keepable(value) : 0;
}

static size_t bytes_in_buffer(PyObject *value)
{
    Py_buffer view;
    if (PyObject_GetBuffer(value, &view, PyBUF_FULL_RO) < 0) {
        PyErr_Clear(); /* an int, or what ctypes.byref gives */
        return UNBOUNDED;
    }
    bool is_pointer = is_ctypes_value(value) && !view.ndim &&
                      strchr("&PzZX", view.format[strspn(view.format, "<>")]);
    size_t length = is_pointer ? UNBOUNDED : (size_t)view.len;
    PyBuffer_Release(&view);
    return length;
}

size_t bytes_given(const objcrt_type *type, PyObject *value, const void *pointer)
{
    if (!pointer || is_proxy(value))
        return 0;
    if (PyList_Check(value) || PyTuple_Check(value))
        return out_parameter_of(pointer)->length * objcrt_element_size(type);
    if (PyUnicode_Check(value))
        return strlen(pointer);
    return Py_IS_TYPE(value, &Ref_Type) ? objcrt_element_size(type) : bytes_in_buffer(value);
}

struct encoded {
    objcrt_buffer buffer;
    void *const *values;
    const char *encoding;
};

static void ask_encoding(void *context)
{
    struct encoded *encoded = context;
    encoded->encoding = objcrt_buffer_encoding(encoded->buffer, encoded->values);
}

static int bytes_needed(objcrt_buffer buffer, const objcrt_type *type, void *const *values,
                        size_t *needed)
{
    if (!objcrt_buffer_is_encoded(buffer)) {
        *needed = objcrt_buffer_counted_size(buffer, type, values);
        return 0;
    }
    struct encoded encoded = {buffer, values, NULL};
    const objcrt_type *value =
        guard_call(ask_encoding, &encoded) < 0 ? NULL : type_get(encoded.encoding);
    *needed = value ? value->size : 0;
    return value ? 0 : -1;
}

static int check_buffer(const struct site *site, objcrt_buffer buffer, void *const *values,
                        size_t given)
{
    size_t needed;
    if (bytes_needed(buffer, site->signature->arguments[buffer.argument].type, values, &needed) < 0)
        return -1;
    if (given >= needed)
        return 0;
    PyErr_Format(PyExc_ValueError, "the call would use %zu bytes of it, but it has %zu", needed,
                 given);
    return -1;
}

static int check_terminated(PyObject *value, const void *pointer, size_t given)
{
    if (!pointer || PyUnicode_Check(value) || PyBytes_Check(value) || memchr(pointer, 0, given))
        return 0;
    PyErr_SetString(PyExc_ValueError, "a buffer given as a C string needs a NUL in it");
    return -1;
}

static int check_pointer(const struct site *site, void *const *values, size_t index,
                         PyObject *value)
{
    const objcrt_facts *facts = &site->callee.facts;
    const objcrt_type *type = site->signature->arguments[index].type;
    const void *pointer = *(void *const *)values[index];
    size_t given = bytes_given(type, value, pointer);
    if (given == UNBOUNDED || type_is_function_pointer(type) ||
        is_among(facts->out | facts->strong_out | facts->opaque, index) ||
        (!pointer && is_among(facts->nullable, index)))
        return 0;
    if (index == facts->buffer.argument)
        return check_buffer(site, facts->buffer, values, given);
    if (index == facts->second_buffer.argument)
        return check_buffer(site, facts->second_buffer, values, given);
    if (type->kind == OBJCRT_KIND_STRING && type->qualifiers & OBJCRT_QUALIFIER_CONST)
        return site->callee.origin == OBJCRT_ORIGIN_BUILT_IN || site->callee.copies_text
                   ? check_terminated(value, pointer, given)
                   : 0;
    if (site->callee.copies_text)
        return check_terminated(value, pointer, given);
    /* A row that says nothing of a pointer is read as saying that it is raw. */
    bool is_raw = site->callee.origin == OBJCRT_ORIGIN_BUILT_IN || is_among(facts->raw, index);
    return !is_raw || is_ctypes_value(value)
               ? 0
               : error_expected("an address or a ctypes value", value);
}

int pointers_check(const struct site *site, PyObject *const *args, void *const *values)
{
    for (size_t i = 2; i < site->callee.signature->argument_count; i++)
        if (type_is_pointer(site->signature->arguments[i].type) &&
            check_pointer(site, values, i, args[i - 2]) < 0) {
            error_in_argument(site, i - 1);
            return -1;
        }
    return 0;
}
