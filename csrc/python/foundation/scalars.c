/* scalars.c: Python's operations on numbers, strings and data, applied to their converted values.
 */
#include "python/foundation/slots.h"
#include "python/foundation/to_python.h"
#include "python/objects/keep.h"
#include "python/objects/unwrap.h"
#include "python/support/errors.h"

#include <math.h>

static PyObject *scalar_PyNumber_Add(PyObject *left, PyObject *right);

/* Most have this very slot, which is quicker to see than their ancestry. */
static inline bool is_scalar(PyObject *value)
{
    return is_proxy(value) && (Py_TYPE(value)->tp_as_number->nb_add == scalar_PyNumber_Add ||
                               PyObject_TypeCheck(value, &ScalarSlots_Type));
}

static NOINLINE PyObject *other_value(PyObject *self)
{
    id object = nil;
    struct keep keep = KEEP_INIT;
    int found = object_pin(self, &object, &keep);
    PyObject *value = found > 0 ? foundation_to_python(object) : NULL;
    keep_clear(&keep);
    if (found == 0 || (value && is_proxy(value))) {
        Py_CLEAR(value);
        error_expected("a string, number or data object", self);
    }
    return value;
}

PyObject *scalar_value(PyObject *self)
{
    OWNED_OBJECT(object, self);
    PyObject *value = object ? scalar_to_python(object) : NULL;
    return value || PyErr_Occurred() ? value : other_value(self);
}

/* A string that has been converted before is not converted again. */
static PyObject *value_of(PyObject *self)
{
    return is_proxy(self) && load_relaxed(&((Proxy *)self)->text) ? string_value(self, false)
                                                                  : scalar_value(self);
}

static inline PyObject *operand(PyObject *value)
{
    return is_scalar(value) ? value_of(value) : Py_NewRef(value);
}

static PyObject *apply_to_one(unaryfunc operation, PyObject *self)
{
    PyObject *value = value_of(self);
    if (value)
        Py_SETREF(value, operation(value));
    return value;
}

/* Either may be the receiver. */
static PyObject *apply_to_two(binaryfunc operation, PyObject *left, PyObject *right)
{
    if (!is_scalar(left) && !is_scalar(right))
        Py_RETURN_NOTIMPLEMENTED;
    PyObject *a = operand(left), *b = a ? operand(right) : NULL;
    PyObject *result = b ? operation(a, b) : NULL;
    Py_XDECREF(a);
    Py_XDECREF(b);
    return result;
}

static PyObject *power(PyObject *base, PyObject *exponent)
{
    return PyNumber_Power(base, exponent, Py_None);
}

static PyObject *exact_index(PyObject *value)
{
    PyObject *index = PyNumber_Index(value);
    if (index)
        Py_SETREF(index, PyNumber_Long(index));
    return index;
}

#define UNARY(function)                                                                            \
    static PyObject *scalar_##function(PyObject *self)                                             \
    {                                                                                              \
        return apply_to_one(function, self);                                                       \
    }
#define BINARY(function)                                                                           \
    static PyObject *scalar_##function(PyObject *left, PyObject *right)                            \
    {                                                                                              \
        return apply_to_two(function, left, right);                                                \
    }
UNARY(PyObject_Str)
UNARY(PyNumber_Long)
UNARY(PyNumber_Float)
UNARY(PyNumber_Negative)
UNARY(PyNumber_Positive)
UNARY(PyNumber_Absolute)
UNARY(exact_index)
BINARY(PyNumber_Add)
BINARY(PyNumber_Multiply)
BINARY(PyNumber_Subtract)
BINARY(PyNumber_TrueDivide)
BINARY(PyNumber_FloorDivide)
BINARY(PyNumber_Remainder)
BINARY(PyNumber_And)
BINARY(PyNumber_Or)

static PyObject *number_power(PyObject *base, PyObject *exponent, PyObject *modulus)
{
    return modulus == Py_None ? apply_to_two(power, base, exponent) : Py_NewRef(Py_NotImplemented);
}

static int number_bool(PyObject *self)
{
    PyObject *value = scalar_value(self);
    int truth = value ? PyObject_IsTrue(value) : -1;
    Py_XDECREF(value);
    return truth;
}

static Py_hash_t scalar_hash(PyObject *self)
{
    PyObject *value = scalar_value(self);
    if (!value)
        return -1;
    /* Python hashes NaN by identity. */
    Py_hash_t hash =
        PyFloat_Check(value) && isnan(PyFloat_AS_DOUBLE(value)) ? 0 : PyObject_Hash(value);
    Py_DECREF(value);
    return hash;
}

static PyObject *scalar_compare(PyObject *self, PyObject *other, int operation)
{
    PyObject *a = scalar_value(self), *b = a ? operand(other) : NULL;
    PyObject *result = b ? PyObject_RichCompare(a, b, operation) : NULL;
    Py_XDECREF(a);
    Py_XDECREF(b);
    return result;
}

static PyObject *scalar_format(PyObject *self, PyObject *specification)
{
    PyObject *value = value_of(self);
    if (value)
        Py_SETREF(value, PyObject_Format(value, specification));
    return value;
}

PyTypeObject ScalarSlots_Type = {
    SLOTS_TYPE(ScalarSlots, NULL),
    .tp_hash = scalar_hash,
    .tp_richcompare = scalar_compare,
    .tp_str = scalar_PyObject_Str,
    .tp_methods = (PyMethodDef[]){{"__format__", scalar_format, METH_O, NULL}, {0}},
    .tp_as_number =
        &(PyNumberMethods){
            .nb_add = scalar_PyNumber_Add,
            .nb_multiply = scalar_PyNumber_Multiply,
            .nb_int = scalar_PyNumber_Long,
            .nb_float = scalar_PyNumber_Float,
        },
};

PyTypeObject NumberSlots_Type = {
    SLOTS_TYPE(NumberSlots, &ScalarSlots_Type),
    .tp_as_number =
        &(PyNumberMethods){
            .nb_bool = number_bool,
            .nb_index = scalar_exact_index,
            .nb_negative = scalar_PyNumber_Negative,
            .nb_positive = scalar_PyNumber_Positive,
            .nb_absolute = scalar_PyNumber_Absolute,
            .nb_subtract = scalar_PyNumber_Subtract,
            .nb_true_divide = scalar_PyNumber_TrueDivide,
            .nb_floor_divide = scalar_PyNumber_FloorDivide,
            .nb_remainder = scalar_PyNumber_Remainder,
            .nb_power = number_power,
            .nb_and = scalar_PyNumber_And,
            .nb_or = scalar_PyNumber_Or,
        },
};
