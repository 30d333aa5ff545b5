#include "python/convert/values.h"

#include "python/classes/class.h"
#include "python/convert/aggregates.h"
#include "python/convert/block.h"
#include "python/convert/imp.h"
#include "python/convert/pointers.h"
#include "python/objects/keep.h"
#include "python/objects/numbers.h"
#include "python/objects/unwrap.h"
#include "python/objects/wrap.h"
#include "python/support/encodings.h"
#include "python/support/errors.h"
#include "python/support/names.h"

#include <float.h>
#include <objcrt/signature.h>

/* A ctypes scalar stands for its value too. */
static PyObject *plain_number(PyObject *value, const char *what)
{
    if (is_ctypes_value(value) && PyObject_HasAttrString(value, "value"))
        return PyObject_GetAttrString(value, "value");
    PyObject *number = number_or_same(value);
    PyNumberMethods *methods = number ? Py_TYPE(number)->tp_as_number : NULL;
    if (number && !(methods && (methods->nb_index || methods->nb_float))) {
        error_expected(what, value);
        Py_CLEAR(number);
    }
    return number;
}

static int integer_from_python(const objcrt_type *type, PyObject *value, uintptr_t *word)
{
    if (!PyLong_Check(value)) {
        PyObject *number = plain_number(value, "an integer");
        if (number && PyBytes_Check(number) && PyBytes_GET_SIZE(number) == 1)
            Py_SETREF(number, PyLong_FromLong(PyBytes_AS_STRING(number)[0]));
        if (number)
            Py_SETREF(number, PyNumber_Index(number));
        int status = number ? integer_from_python(type, number, word) : -1;
        Py_XDECREF(number);
        return status;
    }
    unsigned bits = type->kind == OBJCRT_KIND_BOOL       ? 1
                    : type->kind == OBJCRT_KIND_BITFIELD ? (unsigned)type->count
                                                         : 8 * (unsigned)type->size;
    bool is_signed = type->kind == OBJCRT_KIND_SIGNED;
    unsigned long long most = bits ? ~0ULL >> (64 - bits) >> is_signed : 0;
    long long least = is_signed ? -(long long)most - 1 : 0;

    int overflow;
    long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
    *word = (uintptr_t)number;
    if (!overflow && number >= least && (number < 0 || (unsigned long long)number <= most))
        return 0;
    if (overflow > 0 && most == ~0ULL) {
        *word = PyLong_AsUnsignedLongLong(value);
        if (!PyErr_Occurred())
            return 0;
    }
    PyErr_Clear();
    if (overflow)
        PyErr_Format(PyExc_OverflowError, "the integer is out of range for '%s' (%lld to %llu)",
                     type->bare_encoding, least, most);
    else
        PyErr_Format(PyExc_OverflowError, "%lld is out of range for '%s' (%lld to %llu)", number,
                     type->bare_encoding, least, most);
    return -1;
}

static int float_from_python(const objcrt_type *type, PyObject *value, void *out)
{
    PyObject *plain =
        PyFloat_CheckExact(value) ? Py_NewRef(value) : plain_number(value, "a number");
    double number = plain ? PyFloat_AsDouble(plain) : -1;
    Py_XDECREF(plain);
    if (number == -1 && PyErr_Occurred())
        return -1;
    if (type->code == 'f' && isfinite(number) && isinf((float)number)) {
        PyErr_Format(PyExc_OverflowError, "%R is out of range for 'f'", value);
        return -1;
    }
    if (type->code == 'f')
        *(float *)out = (float)number;
    else if (type->code == 'd')
        *(double *)out = number;
    else
        *(long double *)out = number;
    return 0;
}

static double float_at(const objcrt_type *type, const void *in)
{
    return type->code == 'f'   ? *(const float *)in
           : type->code == 'd' ? *(const double *)in
                               : (double)*(const long double *)in;
}

int word_from_python(const objcrt_type *type, PyObject *value, uintptr_t *word, struct keep *keep)
{
    if (objcrt_type_is_integer(type) || type->kind == OBJCRT_KIND_BITFIELD)
        return integer_from_python(type, value, word);
    *word = 0;
    if (value == Py_None)
        return 0;
    switch (type->kind) {
    case OBJCRT_KIND_VOID:
        return 0;
    case OBJCRT_KIND_OBJECT:
        return object_from_python(value, (id *)word, keep);
    case OBJCRT_KIND_BLOCK:
        return block_argument(type, value, (id *)word, keep);
    case OBJCRT_KIND_CLASS:
        if (is_class(value))
            ((ClassObject *)value)->was_passed = true;
        return keep_class(keep, value, (Class *)word);
    case OBJCRT_KIND_SELECTOR:
        return selector_from_python(value, (SEL *)word);
    default:
        return pointer_from_python(type, value, (void **)word, keep);
    }
}

PyObject *word_to_python(const objcrt_type *type, uintptr_t word)
{
    if (type->kind <= OBJCRT_KIND_UNSIGNED)
        return integer_to_python(type, word);
    switch (type->kind) {
    case OBJCRT_KIND_OBJECT:
    case OBJCRT_KIND_BLOCK:
    case OBJCRT_KIND_CLASS:
        return object_wrap_address((void *)word);
    case OBJCRT_KIND_SELECTOR:
        return selector_wrap((SEL)word);
    case OBJCRT_KIND_STRING:
        return word ? PyBytes_FromString((const char *)word) : Py_NewRef(Py_None);
    default:
        if (!word)
            Py_RETURN_NONE;
        if (type->element->kind == OBJCRT_KIND_UNKNOWN)
            return imp_wrap((IMP)word, NULL);
        if (!type->element->is_complete || !type->element->size)
            return PyLong_FromVoidPtr((void *)word);
        return ctypes_value(type, &word);
    }
}

static int unsupported(const objcrt_type *type)
{
    PyErr_Format(PyExc_TypeError, "values of type '%s' cannot be converted", type->encoding);
    return -1;
}

static int complex_from_python(const objcrt_type *type, PyObject *value, char *out)
{
    if (type->element->kind != OBJCRT_KIND_FLOAT)
        return unsupported(type);
    Py_complex number = PyComplex_AsCComplex(value);
    int status = PyErr_Occurred() ? -1 : 0;
    for (int i = 0; status == 0 && i < 2; i++) {
        PyObject *part = PyFloat_FromDouble(i ? number.imag : number.real);
        status = part ? float_from_python(type->element, part, out + i * type->element->size) : -1;
        Py_XDECREF(part);
    }
    return status;
}

/* Both CPUs are little-endian, so a narrow value is the start of its word. */
int value_from_python(const objcrt_type *type, PyObject *value, void *out, struct keep *keep)
{
    uintptr_t word;
    if (type_is_word(type)) {
        if (word_from_python(type, value, &word, keep) < 0)
            return -1;
        memcpy(out, &word, type->size);
        return 0;
    }
    switch (type->kind) {
    case OBJCRT_KIND_FLOAT:
        return float_from_python(type, value, out);
    case OBJCRT_KIND_COMPLEX:
        return complex_from_python(type, value, out);
    case OBJCRT_KIND_ARRAY:
    case OBJCRT_KIND_STRUCT:
    case OBJCRT_KIND_UNION:
        return type->is_complete ? aggregate_from_python(type, value, out, keep)
                                 : unsupported(type);
    default:
        return unsupported(type);
    }
}

PyObject *value_to_python(const objcrt_type *type, const void *in)
{
    uintptr_t word = 0;
    if (type_is_word(type)) {
        memcpy(&word, in, type->size);
        return word_to_python(type, word);
    }
    if (type->kind == OBJCRT_KIND_FLOAT)
        return PyFloat_FromDouble(float_at(type, in));
    if (type->kind == OBJCRT_KIND_COMPLEX && type->element->kind == OBJCRT_KIND_FLOAT)
        return PyComplex_FromDoubles(
            float_at(type->element, in),
            float_at(type->element, (const char *)in + type->element->size));
    if (type->kind >= OBJCRT_KIND_ARRAY && type->kind <= OBJCRT_KIND_UNION && type->is_complete)
        return ctypes_value(type, in);
    unsupported(type);
    return NULL;
}

PyObject *value_coerce(const objcrt_type *type, PyObject *value)
{
    _Alignas(16) char scalar[32];
    struct keep keep;
    keep.count = 0;
    void *buffer = type->size <= sizeof scalar ? scalar : keep_allocate(&keep, type->size);
    PyObject *result = buffer && value_from_python(type, value, buffer, &keep) == 0
                           ? value_to_python(type, buffer)
                           : NULL;
    keep_clear(&keep);
    return result;
}

int encoded_from_python(const char *encoding, PyObject *value, void *out, struct keep *keep)
{
    const objcrt_type *type = type_get(encoding);
    return type ? value_from_python(type, value, out, keep) : -1;
}

PyObject *encoded_to_python(const char *encoding, const void *in)
{
    const objcrt_type *type = type_get(encoding);
    return type ? value_to_python(type, in) : NULL;
}
