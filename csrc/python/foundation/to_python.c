#include "python/foundation/to_python.h"

#include "python/control/guard.h"
#include "python/control/thread.h"
#include "python/objects/wrap.h"

#include <objc/objc-internal.h>
#include <objcrt/define.h>
#include <objcrt/direct.h>
#include <objcrt/foundation.h>

struct reading {
    id object;
    objcrt_family family;
    id copy;            /* owned: a built-in stand-in, or a dictionary's keys */
    id values;          /* owned: a dictionary's, in the order of its keys */
    objcrt_items items; /* of an array or set */
    PyObject *result;
};

/* Runs with no GIL, as it calls a user's primitive methods. */
static void copy_subclass(void *context)
{
    struct reading *reading = context;
    if (reading->family == OBJCRT_FAMILY_STRING) {
        reading->copy =
            OBJCRT_SEND(id, objc_alloc(OBJCRT_CLASS(NSString)), "initWithString:", reading->object);
    } else if (reading->family == OBJCRT_FAMILY_DATA) {
        reading->copy =
            OBJCRT_SEND(id, objc_alloc(OBJCRT_CLASS(NSData)), "initWithData:", reading->object);
    } else {
        max_align_t value;
        char type = objcrt_number_type(reading->object);
        objcrt_number_read(reading->object, type, &value);
        reading->copy = objcrt_number_new(type, &value);
    }
}

PyObject *str_from_units(const void *units, size_t length, bool is_wide)
{
    int little_endian = -1;
    if (is_wide)
        return PyUnicode_DecodeUTF16(units, (Py_ssize_t)length * 2, "surrogatepass",
                                     &little_endian);
    if (length == 1)
        return PyUnicode_FromOrdinal(*(const char *)units);
    PyObject *text = PyUnicode_New((Py_ssize_t)length, 127);
    if (text)
        memcpy(PyUnicode_DATA(text), units, length);
    return text;
}

static void make_str(const void *units, size_t length, bool is_wide, void *context)
{
    *(PyObject **)context = str_from_units(units, length, is_wide);
}

static void make_bytes(const void *bytes, size_t length, void *context)
{
    *(PyObject **)context = PyBytes_FromStringAndSize(bytes, (Py_ssize_t)length);
}

static PyObject *make_number(char type, long long integer, double real)
{
    return type == 'q'   ? PyLong_FromLongLong(integer)
           : type == 'd' ? PyFloat_FromDouble(real)
           : type == 'B' ? PyBool_FromLong(integer)
                         : PyLong_FromUnsignedLongLong(integer);
}

/* Null, with no exception, for what is no built-in number. */
static inline PyObject *number_to_python(id object)
{
    long long integer = 0;
    double real = 0;
    char type = objcrt_direct_number(object, &integer, &real);
    return type ? make_number(type, integer, real) : NULL;
}

/* Runs with the GIL. */
static void read_built_in(void *context)
{
    struct reading *reading = context;
    id object = reading->copy ? reading->copy : reading->object;
    if (reading->family == OBJCRT_FAMILY_STRING)
        objcrt_string_read(object, make_str, &reading->result);
    else if (reading->family == OBJCRT_FAMILY_DATA)
        objcrt_data_read(object, make_bytes, &reading->result);
    else
        reading->result = number_to_python(object);
}

static void read_scalar(struct reading *reading)
{
    bool needs_copy =
        reading->family == OBJCRT_FAMILY_NUMBER || !objcrt_is_built_in(reading->object);
    if ((needs_copy && guard_call(copy_subclass, reading) < 0) ||
        guard_call_leaf(read_built_in, reading) < 0)
        Py_CLEAR(reading->result);
}

static void copy_members(void *context)
{
    struct reading *reading = context;
    if (reading->family == OBJCRT_FAMILY_DICTIONARY) {
        objcrt_dictionary_split(reading->object, &reading->copy, &reading->values);
        return;
    }
    objcrt_items_open(&reading->items, reading->object);
}

static void let_members_go(void *context)
{
    struct reading *reading = context;
    objcrt_items_close(&reading->items);
    objc_release(reading->copy);
    objc_release(reading->values);
}

static PyObject *convert(id object, bool is_key);

static PyObject *list_of(objcrt_items items, bool are_keys)
{
    PyObject *list = PyList_New((Py_ssize_t)items.count);
    /* Converting a member may run Python code, to which the collector must not show the gaps. */
    if (list)
        PyObject_GC_UnTrack(list);
    for (size_t i = 0; list && i < items.count; i++) {
        PyObject *member = convert(items.at[i], are_keys);
        if (member)
            PyList_SET_ITEM(list, i, member);
        else
            Py_CLEAR(list);
    }
    if (list)
        PyObject_GC_Track(list);
    return list;
}

/* The array is a built-in, immutable one that the caller holds, so opening it runs nothing. */
static PyObject *list_of_array(id array, bool are_keys)
{
    OBJCRT_ITEMS(items, array);
    return list_of(items, are_keys);
}

static PyObject *dict_of(PyObject *keys, id array)
{
    PyObject *values = list_of_array(array, false);
    PyObject *dict = values ? PyDict_New() : NULL;
    for (Py_ssize_t i = 0; dict && i < PyList_GET_SIZE(keys); i++) {
        if (PyDict_SetItem(dict, PyList_GET_ITEM(keys, i), PyList_GET_ITEM(values, i)) < 0)
            Py_CLEAR(dict);
    }
    Py_XDECREF(values);
    return dict;
}

/* What is to be a key, or a member of a set, must be hashable: a tuple or a frozenset. */
static void read_collection(struct reading *reading, bool is_key)
{
    if (stack_check() < 0 || guard_call(copy_members, reading) < 0 ||
        Py_EnterRecursiveCall(" while converting a collection, which may contain itself"))
        return;
    PyObject *members =
        reading->copy ? list_of_array(reading->copy, true)
                      : list_of(reading->items, is_key || reading->family == OBJCRT_FAMILY_SET);
    if (members && reading->family == OBJCRT_FAMILY_DICTIONARY)
        reading->result = dict_of(members, reading->values);
    else if (members && reading->family == OBJCRT_FAMILY_SET)
        reading->result = is_key ? PyFrozenSet_New(members) : PySet_New(members);
    else if (members)
        reading->result = is_key ? PyList_AsTuple(members) : Py_NewRef(members);
    Py_XDECREF(members);
    Py_LeaveRecursiveCall();
}

static NOINLINE PyObject *convert_other(id object, bool is_key)
{
    struct reading reading = {.object = object, .family = objcrt_family_of(object)};
    switch (reading.family) {
    case OBJCRT_FAMILY_NULL:
        Py_RETURN_NONE;
    case OBJCRT_FAMILY_STRING:
    case OBJCRT_FAMILY_NUMBER:
    case OBJCRT_FAMILY_DATA:
        read_scalar(&reading);
        guard_release(reading.copy);
        break;
    case OBJCRT_FAMILY_ARRAY:
    case OBJCRT_FAMILY_DICTIONARY:
    case OBJCRT_FAMILY_SET:
        read_collection(&reading, is_key);
        guard_clean_up(let_members_go, &reading);
        break;
    default:
        return object_wrap(object);
    }
    return reading.result;
}

PyObject *scalar_to_python(id object)
{
    PyObject *value = number_to_python(object);
    if (!value && objcrt_direct_is_scalar(object) && !PyErr_Occurred())
        objcrt_string_read(object, make_str, &value);
    return value;
}

static PyObject *convert(id object, bool is_key)
{
    PyObject *value = scalar_to_python(object);
    return value || PyErr_Occurred() ? value : convert_other(object, is_key);
}

PyObject *foundation_to_python(id object)
{
    return convert(object, false);
}
