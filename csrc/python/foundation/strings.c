/* strings.c: a string as a str. It counts code points, where the selectors count UTF-16 units.
 *
 * Measuring and most indexing read the string itself. What needs the whole text, such as hashing,
 * leaves the str in the proxy's `text`. For a mutable string that is a pair: how often the string
 * had been edited, and the str. */
#include "python/calls/send.h"
#include "python/control/guard.h"
#include "python/foundation/slots.h"
#include "python/foundation/to_python.h"
#include "python/support/errors.h"

#include <objcrt/direct.h>

struct measuring {
    id string;
    objcrt_string_measures measures;
    bool is_known;
};

static void run_measuring(void *context)
{
    struct measuring *measuring = context;
    measuring->is_known = objcrt_string_measure(measuring->string, &measuring->measures);
}

/* Returns 1, or 0 for a string that must be converted in order to be measured. */
static int measure(id string, objcrt_string_measures *measures)
{
    if (!string || objcrt_direct_is_scalar(string))
        return string && objcrt_string_measure(string, measures);
    struct measuring measuring = {.string = string};
    if (guard_call_leaf(run_measuring, &measuring) < 0)
        return -1;
    *measures = measuring.measures;
    return measuring.is_known;
}

static inline PyObject *kept_text(PyObject *self)
{
    PyObject *kept = NULL;
    if (is_owning_proxy(self)) {
        Py_BEGIN_CRITICAL_SECTION(self);
        kept = Py_XNewRef(((Proxy *)self)->text);
        Py_END_CRITICAL_SECTION();
    }
    return kept;
}

static PyObject *convert_and_keep(PyObject *self, id string, uint64_t edits)
{
    PyObject *text = scalar_value(self);
    if (!text)
        return NULL;
    PyObject *kept =
        class_of(string) != OBJCRT_CLASS(NSConstantString) && !objcrt_direct_is_scalar(string)
            ? Py_BuildValue("KO", (unsigned long long)edits, text)
            : Py_NewRef(text);
    if (!kept) {
        Py_DECREF(text);
        return NULL;
    }
    Py_BEGIN_CRITICAL_SECTION(self);
    Py_XSETREF(((Proxy *)self)->text, kept);
    Py_END_CRITICAL_SECTION();
    return text;
}

PyObject *string_value(PyObject *self, bool keeps)
{
    PyObject *kept = kept_text(self);
    if (kept && PyUnicode_CheckExact(kept))
        return kept;
    OWNED_OBJECT(string, self);
    objcrt_string_measures measures;
    int is_known = measure(string, &measures);
    PyObject *text = NULL;
    if (is_known > 0 && kept &&
        PyLong_AsUnsignedLongLong(PyTuple_GET_ITEM(kept, 0)) == measures.edits)
        text = Py_NewRef(PyTuple_GET_ITEM(kept, 1));
    else if (is_known >= 0)
        text =
            is_known && keeps ? convert_and_keep(self, string, measures.edits) : scalar_value(self);
    Py_XDECREF(kept);
    return text;
}

static Py_ssize_t string_length(PyObject *self)
{
    OWNED_OBJECT(string, self);
    objcrt_string_measures measures;
    int is_known = measure(string, &measures);
    if (is_known)
        return is_known < 0 ? -1 : (Py_ssize_t)measures.code_points;
    PyObject *text = scalar_value(self);
    Py_ssize_t length = text ? PyObject_Length(text) : -1;
    Py_XDECREF(text);
    return length;
}

static int string_bool(PyObject *self)
{
    OWNED_OBJECT(string, self);
    objcrt_string_measures measures;
    int is_known = measure(string, &measures);
    if (is_known)
        return is_known < 0 ? -1 : measures.units != 0;
    PyObject *length = send_message(self, Nil, OBJCRT_SEL("length"), NULL, 0);
    int truth = length ? PyObject_IsTrue(length) : -1;
    Py_XDECREF(length);
    return truth;
}

static Py_hash_t string_hash(PyObject *self)
{
    PyObject *text = string_value(self, true);
    Py_hash_t hash = text ? PyObject_Hash(text) : -1;
    Py_XDECREF(text);
    return hash;
}

static bool is_string(PyObject *value)
{
    return is_proxy(value) &&
           (Py_TYPE(value)->tp_hash == string_hash || PyObject_TypeCheck(value, &StringSlots_Type));
}

static PyObject *text_or_same(PyObject *value)
{
    return is_string(value) ? string_value(value, true) : Py_NewRef(value);
}

/* Whether a built-in string and a str are seen to differ without converting the one. */
static int lengths_differ(PyObject *self, PyObject *other)
{
    OWNED_OBJECT(string, self);
    objcrt_string_measures measures;
    int is_known = measure(string, &measures);
    return is_known > 0 ? (Py_ssize_t)measures.code_points != PyUnicode_GET_LENGTH(other)
                        : is_known;
}

static PyObject *string_compare(PyObject *self, PyObject *other, int operation)
{
    int differ = (operation == Py_EQ || operation == Py_NE) && PyUnicode_CheckExact(other)
                     ? lengths_differ(self, other)
                     : 0;
    if (differ)
        return differ < 0 ? NULL : PyBool_FromLong(operation == Py_NE);
    PyObject *a = string_value(self, true), *b = a ? text_or_same(other) : NULL;
    PyObject *result = !b ? NULL
                       : PyUnicode_CheckExact(b) && PyUnicode_CheckExact(a)
                           ? PyUnicode_RichCompare(a, b, operation)
                           : PyObject_RichCompare(a, b, operation);
    Py_XDECREF(a);
    Py_XDECREF(b);
    return result;
}

static int string_contains(PyObject *self, PyObject *part)
{
    PyObject *text = string_value(self, true), *sought = text ? text_or_same(part) : NULL;
    int is_there = sought ? PySequence_Contains(text, sought) : -1;
    Py_XDECREF(text);
    Py_XDECREF(sought);
    return is_there;
}

static PyObject *string_iterate(PyObject *self)
{
    PyObject *text = string_value(self, false);
    if (text)
        Py_SETREF(text, PyObject_GetIter(text));
    return text;
}

struct part {
    id string;
    size_t start, length;
    PyObject *text;
};

/* Another thread may have shortened the string since it was measured. */
static void copy_part(const void *units, size_t length, bool is_wide, void *context)
{
    struct part *part = context;
    size_t start = Py_MIN(part->start, length);
    part->text = str_from_units((const char *)units + (start << is_wide),
                                Py_MIN(part->length, length - start), is_wide);
}

static void read_part(void *context)
{
    objcrt_string_read(((struct part *)context)->string, copy_part, context);
}

/* Gives the range that an index or a plain slice stands for. Returns 0 for a slice with a step. */
static int range_of(PyObject *index, Py_ssize_t length, struct part *part)
{
    Py_ssize_t start, stop, step;
    if (PySlice_Check(index)) {
        if (PySlice_Unpack(index, &start, &stop, &step) < 0)
            return -1;
        part->length = PySlice_AdjustIndices(length, &start, &stop, step);
        part->start = start;
        return step == 1;
    }
    start = PyNumber_AsSsize_t(index, PyExc_IndexError);
    if (start == -1 && PyErr_Occurred())
        return -1;
    if (start < -length || start >= length) {
        PyErr_Format(PyExc_IndexError, "index %zd is out of range for a length of %zd", start,
                     length);
        return -1;
    }
    part->start = start < 0 ? start + length : start;
    part->length = 1;
    return 1;
}

static PyObject *string_subscript(PyObject *self, PyObject *index)
{
    OWNED_OBJECT(string, self);
    objcrt_string_measures measures;
    struct part part = {.string = string};
    int is_direct = measure(string, &measures);
    if (is_direct > 0) /* surrogate pairs would make finding a code point a search */
        is_direct = measures.units == measures.code_points
                        ? range_of(index, (Py_ssize_t)measures.units, &part)
                        : 0;
    if (is_direct == 0) {
        PyObject *text = string_value(self, true);
        if (text)
            Py_SETREF(text, PyObject_GetItem(text, index));
        return text;
    }
    if (is_direct > 0 && guard_call_leaf(read_part, &part) < 0)
        Py_CLEAR(part.text);
    return part.text;
}

PyTypeObject StringSlots_Type = {
    SLOTS_TYPE(StringSlots, &ScalarSlots_Type),
    .tp_hash = string_hash,
    .tp_richcompare = string_compare,
    .tp_iter = string_iterate,
    .tp_as_number = &(PyNumberMethods){.nb_bool = string_bool},
    .tp_as_sequence = &(PySequenceMethods){.sq_length = string_length,
                                           .sq_item = item_by_subscript,
                                           .sq_contains = string_contains},
    .tp_as_mapping =
        &(PyMappingMethods){.mp_length = string_length, .mp_subscript = string_subscript},
};
