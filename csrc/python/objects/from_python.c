#include "python/objects/from_python.h"

#include "python/control/guard.h"
#include "python/objects/keep.h"
#include "python/objects/numbers.h"
#include "python/objects/unwrap.h"

#include <objc/objc-internal.h>
#include <objcrt/define.h>
#include <objcrt/direct.h>
#include <objcrt/foundation.h>

struct making {
    const void *bytes;
    size_t length;
    char number_type;
    Class cls;
    id *members;    /* `length` of them; for a dictionary, as many keys follow */
    bool *is_owned; /* for each of them */
    id result;
};

static void make_ascii(void *context)
{
    struct making *making = context;
    making->result = objcrt_string_new(making->bytes, making->length);
}

static void make_utf16(void *context)
{
    struct making *making = context;
    making->result = objcrt_string_new_utf16(making->bytes, making->length / 2);
}

static void make_number(void *context)
{
    struct making *making = context;
    making->result = objcrt_number_new(making->number_type, making->bytes);
}

static void make_data(void *context)
{
    struct making *making = context;
    making->result = OBJCRT_SEND(id, objc_alloc(making->cls),
                                 "initWithBytes:length:", making->bytes, making->length);
}

/* These are strings and numbers that nobody else has seen. */
static void release_owned(struct making **making)
{
    for (size_t i = 0; i < (*making)->length; i++) {
        if ((*making)->is_owned[i])
            objc_release((*making)->members[i]);
    }
}

static void make_collection(void *context)
{
    struct making *making = context;
    id *members = making->members;
    OBJCRT_CLEANUP(release_owned) struct making *owner = making;
    if (making->cls == OBJCRT_CLASS(NSMutableDictionary))
        making->result =
            OBJCRT_SEND(id, objc_alloc(making->cls), "initWithObjects:forKeys:count:", members,
                        members + making->length / 2, making->length / 2);
    else
        making->result = OBJCRT_SEND(id, objc_alloc(making->cls), "initWithObjects:count:", members,
                                     making->length);
}

id tagged_from_python(PyObject *value)
{
    if (PyUnicode_CheckExact(value) && PyUnicode_IS_ASCII(value))
        return objcrt_direct_string(PyUnicode_DATA(value), PyUnicode_GET_LENGTH(value));
    int overflow = 1;
    long long integer =
        PyLong_CheckExact(value) ? PyLong_AsLongLongAndOverflow(value, &overflow) : 0;
    return overflow ? nil : objcrt_direct_integer(integer);
}

static int from_str(PyObject *value, struct making *making)
{
    if (PyUnicode_IS_ASCII(value)) {
        making->bytes = PyUnicode_DATA(value);
        making->length = PyUnicode_GET_LENGTH(value);
        return guard_call_leaf(make_ascii, making);
    }
    if (PyUnicode_KIND(value) == PyUnicode_2BYTE_KIND) {
        making->bytes = PyUnicode_DATA(value);
        making->length = 2 * PyUnicode_GET_LENGTH(value);
        return guard_call_leaf(make_utf16, making);
    }
    PyObject *units = PyUnicode_AsEncodedString(value, "utf-16-le", "surrogatepass");
    if (!units)
        return -1;
    making->bytes = PyBytes_AS_STRING(units);
    making->length = PyBytes_GET_SIZE(units);
    int status = guard_call_leaf(make_utf16, making);
    Py_DECREF(units);
    return status;
}

static int from_number(PyObject *value, struct making *making)
{
    union {
        bool truth;
        long long integer;
        double real;
    } number = {.truth = value == Py_True};
    int overflow = 0;
    making->number_type = PyBool_Check(value) ? 'B' : PyFloat_Check(value) ? 'd' : 'q';
    if (making->number_type == 'd')
        number.real = PyFloat_AS_DOUBLE(value);
    if (making->number_type == 'q')
        number.integer = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (overflow) {
        making->number_type = 'Q';
        number.integer = (long long)PyLong_AsUnsignedLongLong(value);
        if (PyErr_Occurred()) {
            PyErr_SetString(PyExc_OverflowError,
                            "an NSNumber holds integers from -2**63 to 2**64 - 1");
            return -1;
        }
    }
    making->bytes = &number;
    int status = guard_call_leaf(make_number, making);
    making->bytes = NULL;
    return status;
}

static int from_bytes(PyObject *value, struct making *making)
{
    Py_buffer buffer;
    if (PyObject_GetBuffer(value, &buffer, PyBUF_SIMPLE) < 0)
        return -1;
    making->cls = PyBytes_Check(value) ? OBJCRT_CLASS(NSData) : OBJCRT_CLASS(NSMutableData);
    making->bytes = buffer.buf;
    making->length = buffer.len;
    int status = guard_call(make_data, making);
    PyBuffer_Release(&buffer);
    return status;
}

/* A tuple that nothing else can change: the members, or a dictionary's values and then its keys. */
static PyObject *members_of(PyObject *value)
{
    if (!PyDict_Check(value))
        return PySequence_Tuple(value);
    PyObject *dict = PyDict_Copy(value);
    PyObject *members = dict ? PyTuple_New(2 * PyDict_GET_SIZE(dict)) : NULL;
    PyObject *key, *item;
    for (Py_ssize_t position = 0, i = 0; members && PyDict_Next(dict, &position, &key, &item);
         i++) {
        PyTuple_SET_ITEM(members, i, Py_NewRef(item));
        PyTuple_SET_ITEM(members, PyDict_GET_SIZE(dict) + i, Py_NewRef(key));
    }
    Py_XDECREF(dict);
    return members;
}

struct scalars {
    PyObject *const *values;
    struct making *making;
    size_t done;
};

/* Converts members for as long as they are the commonest scalars, all under one guard. */
static void make_scalars(void *context)
{
    struct scalars *run = context;
    for (struct making *making = run->making; run->done < making->length; run->done++) {
        PyObject *value = run->values[run->done];
        id object = value == Py_None ? objcrt_null() : tagged_from_python(value);
        bool is_new = !object;
        if (is_new && PyUnicode_CheckExact(value) && PyUnicode_IS_ASCII(value))
            object = objcrt_string_new(PyUnicode_DATA(value), PyUnicode_GET_LENGTH(value));
        else if (is_new && PyFloat_CheckExact(value))
            object = objcrt_number_new_double(PyFloat_AS_DOUBLE(value));
        else if (is_new)
            return;
        making->members[run->done] = object;
        making->is_owned[run->done] = is_new;
    }
}

static int from_members(PyObject *members, struct making *making)
{
    making->length = PyTuple_GET_SIZE(members);
    making->members = PyMem_Calloc(making->length + 1, sizeof(id) + sizeof(bool));
    if (!making->members) {
        PyErr_NoMemory();
        return -1;
    }
    making->is_owned = (bool *)(making->members + making->length);
    struct scalars run = {PySequence_Fast_ITEMS(members), making, 0};
    struct keep keep = KEEP_INIT;
    int status;
    while ((status = guard_call_leaf(make_scalars, &run)) == 0 && run.done < making->length) {
        PyObject *member = run.values[run.done];
        if ((status = object_check_keepable(member)) < 0 ||
            (status = object_from_python(member, &making->members[run.done++], &keep)) < 0)
            break;
    }
    if (status == 0) {
        status = guard_call(make_collection, making);
    } else {
        for (size_t i = 0; i < run.done; i++)
            guard_release(making->is_owned[i] ? making->members[i] : nil);
    }
    keep_clear(&keep);
    PyMem_Free(making->members);
    return status;
}

static int from_collection(PyObject *value, Class cls, struct making *making)
{
    making->cls = cls;
    if (Py_EnterRecursiveCall(" while converting a collection, which may contain itself"))
        return -1;
    PyObject *members = members_of(value);
    int status = members ? from_members(members, making) : -1;
    Py_XDECREF(members);
    Py_LeaveRecursiveCall();
    return status;
}

int foundation_from_python(PyObject *value, id *object)
{
    struct making making = {0};
    int status;
    if (PyUnicode_Check(value))
        status = from_str(value, &making);
    else if (PyLong_Check(value) || PyFloat_Check(value))
        status = from_number(value, &making);
    else if (PyBytes_Check(value) || PyByteArray_Check(value))
        status = from_bytes(value, &making);
    else if (PyList_Check(value))
        status = from_collection(value, OBJCRT_CLASS(NSMutableArray), &making);
    else if (PyTuple_Check(value))
        status = from_collection(value, OBJCRT_CLASS(NSArray), &making);
    else if (PyDict_Check(value))
        status = from_collection(value, OBJCRT_CLASS(NSMutableDictionary), &making);
    else if (PySet_Check(value))
        status = from_collection(value, OBJCRT_CLASS(NSMutableSet), &making);
    else if (PyFrozenSet_Check(value))
        status = from_collection(value, OBJCRT_CLASS(NSSet), &making);
    else
        return number_object_from_python(value, object);
    if (status < 0) {
        guard_release(making.result);
        return -1;
    }
    *object = making.result;
    return 1;
}
