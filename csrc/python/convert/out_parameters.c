#include "python/convert/out_parameters.h"

#include "python/control/guard.h"
#include "python/convert/ref.h"
#include "python/convert/values.h"
#include "python/objects/keep.h"
#include "python/objects/pin.h"

#include <objcrt/signature.h>

static void out_parameter_free(void *item)
{
    struct out_parameter *out = item;
    for (id *place = (id *)out->variable; out->is_strong && place < (id *)out->before; place++)
        guard_release(*place);
    Py_DECREF(out->holder);
    PyMem_Free(out);
}

/* An item that the callee left alone stays the Python value that it was. */
static int write_back(const struct out_parameter *out)
{
    bool is_ref = Py_IS_TYPE(out->holder, &Ref_Type);
    for (size_t i = 0, at = 0; i < out->count; i++, at += out->type->size) {
        if (!is_ref && memcmp(out->variable + at, out->before + at, out->type->size) == 0)
            continue;
        PyObject *value = value_to_python(out->type, out->variable + at);
        if (!value || (!is_ref && PyList_SetItem(out->holder, (Py_ssize_t)i, value) < 0))
            return -1;
        if (is_ref) {
            ref_set_value(out->holder, value);
            Py_DECREF(value);
        }
    }
    return 0;
}

int keep_write_back(struct keep *keep)
{
    for (size_t i = 0; i < keep->count; i++)
        if (kept_at(keep, i)->kind == KEPT_OUT && write_back(kept_at(keep, i)->item) < 0)
            return -1;
    return 0;
}

/* Zeroed room for the values, and after it as much again for a record of what they were. */
struct out_parameter *out_parameter_new(const objcrt_type *element, size_t count, size_t size,
                                        PyObject *holder, struct keep *keep)
{
    struct out_parameter *parameter = PyMem_Calloc(1, sizeof *parameter + 2 * size);
    if (!parameter)
        return (void *)PyErr_NoMemory();
    *parameter = (struct out_parameter){out_parameter_free,
                                        Py_NewRef(holder),
                                        element,
                                        count,
                                        parameter->variable + size,
                                        1,
                                        false};
    return keep_add(keep, KEPT_OUT, parameter) < 0 ? NULL : parameter;
}

int out_parameter_make_strong(PyObject *value, void *pointer)
{
    if (!Py_IS_TYPE(value, &Ref_Type) && !PyList_Check(value) && !PyTuple_Check(value))
        return 0;
    struct out_parameter *parameter = out_parameter_of(pointer);
    for (size_t i = 0; i < parameter->length; i++)
        if (object_retain(((id *)pointer)[i]) < 0)
            return -1;
    parameter->is_strong = true;
    return 0;
}
