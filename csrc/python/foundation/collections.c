/* collections.c: measuring, indexing, searching and adding to arrays, dictionaries and sets. */
#include "python/calls/send.h"
#include "python/control/guard.h"
#include "python/foundation/slots.h"
#include "python/objects/from_python.h"
#include "python/objects/keep.h"
#include "python/objects/unwrap.h"
#include "python/objects/wrap.h"
#include "python/support/errors.h"

#include <objcrt/direct.h>

/* Sends a message whose one or two arguments are members or keys, for which None is NSNull. */
static PyObject *send_members(PyObject *self, SEL selector, PyObject *first, PyObject *second)
{
    PyObject *null =
        first == Py_None || second == Py_None ? object_wrap(objcrt_null()) : Py_NewRef(Py_None);
    PyObject *args[] = {first == Py_None ? null : first, second == Py_None ? null : second};
    PyObject *result = null ? send_message(self, Nil, selector, args, second ? 2 : 1) : NULL;
    Py_XDECREF(null);
    return result;
}

/* These two use up the result of a send. */

static int status_of(PyObject *result)
{
    Py_XDECREF(result);
    return result ? 0 : -1;
}

static int truth_of(PyObject *result)
{
    int truth = result ? PyObject_IsTrue(result) : -1;
    Py_XDECREF(result);
    return truth;
}

/* The object for a value whose conversion is cheap and runs no code, so that it may be done again
 * for a send. It is nil for any other value. */
static int quick_object(PyObject *value, id *object, struct keep *keep)
{
    *object = value == Py_None ? objcrt_null() : tagged_from_python(value);
    bool is_quick = is_owning_proxy(value) || PyUnicode_CheckExact(value) ||
                    PyFloat_CheckExact(value) || PyBool_Check(value);
    return *object || !is_quick ? 0 : object_from_python(value, object, keep);
}

/* Returns 1, or 0 for a key that only a send can look for. */
static int quick_key(PyObject *value, objcrt_key *key, struct keep *keep)
{
    *key = (objcrt_key){0};
    if (!PyUnicode_CheckExact(value) || !PyUnicode_IS_ASCII(value))
        return quick_object(value, &key->object, keep) < 0 ? -1 : key->object != nil;
    key->ascii = PyUnicode_DATA(value);
    key->length = PyUnicode_GET_LENGTH(value);
    return 1;
}

static inline void keep_clear_if_used(struct keep *keep)
{
    if (keep->count)
        keep_clear(keep);
}

#define KEEP(name)                                                                                 \
    OBJCRT_CLEANUP(keep_clear_if_used) struct keep name;                                           \
    name.count = 0

/* Returns 1 if it could tell, and 0 if a send must. `value` may be null. */
static int find_directly(PyObject *self, PyObject *sought, bool *is_found, id *value)
{
    OWNED_OBJECT(table, self);
    KEEP(keep);
    objcrt_key key;
    int status = table ? quick_key(sought, &key, &keep) : 0;
    return status > 0 ? objcrt_direct_find(table, &key, is_found, value) : status;
}

static Py_ssize_t collection_length(PyObject *self)
{
    OWNED_OBJECT(collection, self);
    size_t count;
    if (collection && objcrt_direct_count(collection, &count))
        return (Py_ssize_t)count;
    PyObject *result = send_message(self, Nil, OBJCRT_SEL("count"), NULL, 0);
    Py_ssize_t length = result ? PyNumber_AsSsize_t(result, PyExc_OverflowError) : -1;
    Py_XDECREF(result);
    if (length < 0 && !PyErr_Occurred())
        PyErr_Format(PyExc_ValueError, "a collection cannot have a count of %zd", length);
    return Py_MAX(length, -1);
}

static int collection_contains(PyObject *self, PyObject *member)
{
    bool is_found;
    int status = find_directly(self, member, &is_found, NULL);
    if (status)
        return status < 0 ? -1 : is_found;
    return truth_of(send_members(self, OBJCRT_SEL("containsObject:"), member, NULL));
}

PyTypeObject CollectionSlots_Type = {
    SLOTS_TYPE(CollectionSlots, NULL),
    .tp_as_sequence =
        &(PySequenceMethods){.sq_length = collection_length, .sq_contains = collection_contains},
    .tp_as_mapping = &(PyMappingMethods){.mp_length = collection_length},
};

/* Arrays. */

static PyObject *member_by_sends(PyObject *self, Py_ssize_t index, Py_ssize_t *count)
{
    *count = collection_length(self);
    if (*count < 0 || index < -*count || index >= *count)
        return NULL;
    PyObject *position = PyLong_FromSsize_t(index < 0 ? index + *count : index);
    if (position)
        Py_SETREF(position, send_message(self, Nil, OBJCRT_SEL("objectAtIndex:"), &position, 1));
    return position;
}

PyObject *array_member(PyObject *self, Py_ssize_t index, Py_ssize_t *count, PyObject **last_type)
{
    OWNED_OBJECT(array, self);
    id member;
    if (!array || !objcrt_direct_member(array, index, &member, (size_t *)count))
        return member_by_sends(self, index, count);
    if (!member)
        return NULL;
    return last_type ? object_wrap_in_passing(member, last_type) : object_wrap_retained(member);
}

static PyObject *array_subscript(PyObject *self, PyObject *subscript)
{
    if (PySlice_Check(subscript))
        return PyObject_CallMethodOneArg(self, constant_name("_slice"), subscript);
    Py_ssize_t count = 0, index = PyNumber_AsSsize_t(subscript, PyExc_IndexError);
    PyObject *member =
        index == -1 && PyErr_Occurred() ? NULL : array_member(self, index, &count, NULL);
    if (!member && !PyErr_Occurred())
        PyErr_Format(PyExc_IndexError, "index %zd is out of range for an array of %zd", index,
                     count);
    return member;
}

PyObject *item_by_subscript(PyObject *self, Py_ssize_t index)
{
    PyObject *subscript = PyLong_FromSsize_t(index);
    if (subscript)
        Py_SETREF(subscript, PyObject_GetItem(self, subscript));
    return subscript;
}

PyTypeObject ArraySlots_Type = {
    SLOTS_TYPE(ArraySlots, &CollectionSlots_Type),
    .tp_iter = array_iterate,
    .tp_as_sequence = &(PySequenceMethods){.sq_item = item_by_subscript},
    .tp_as_mapping = &(PyMappingMethods){.mp_subscript = array_subscript},
};

static PyObject *array_append(PyObject *self, PyObject *value)
{
    OWNED_OBJECT(array, self);
    KEEP(keep);
    id object = nil;
    if (array && quick_object(value, &object, &keep) < 0)
        return NULL;
    if (!(object && objcrt_direct_append(array, object)) &&
        status_of(send_members(self, OBJCRT_SEL("addObject:"), value, NULL)) < 0)
        return NULL;
    Py_RETURN_NONE;
}

PyTypeObject MutableArraySlots_Type = {
    SLOTS_TYPE(MutableArraySlots, &ArraySlots_Type),
    .tp_methods =
        (PyMethodDef[]){{"append", array_append, METH_O, "append($self, value, /)\n--\n\n"}, {0}},
};

/* Dictionaries. */

/* None if there is none. */
static PyObject *dictionary_value(PyObject *self, PyObject *key)
{
    id value;
    int status = find_directly(self, key, &(bool){false}, &value);
    if (status)
        return status < 0 ? NULL : object_wrap_retained(value);
    return send_members(self, OBJCRT_SEL("objectForKey:"), key, NULL);
}

static int raise_missing(PyObject *key)
{
    error_raise_new(PyObject_CallOneArg(PyExc_KeyError, key));
    return -1;
}

static PyObject *dictionary_subscript(PyObject *self, PyObject *key)
{
    PyObject *value = dictionary_value(self, key);
    if (value == Py_None) {
        Py_CLEAR(value);
        raise_missing(key);
    }
    return value;
}

static int dictionary_contains(PyObject *self, PyObject *key)
{
    bool is_found;
    int status = find_directly(self, key, &is_found, NULL);
    if (status)
        return status < 0 ? -1 : is_found;
    PyObject *value = send_members(self, OBJCRT_SEL("objectForKey:"), key, NULL);
    is_found = value != Py_None;
    return status_of(value) < 0 ? -1 : is_found;
}

/* Any other call is left to Mapping, which takes keywords and heeds a subclass's __getitem__. */
static PyObject *dictionary_get(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                PyObject *names)
{
    if (names || count < 1 || count > 2 ||
        Py_TYPE(self)->tp_as_mapping->mp_subscript != dictionary_subscript) {
        PyObject *general = PyObject_GetAttr(self, constant_name("_get"));
        if (general)
            Py_SETREF(general, PyObject_Vectorcall(general, args, count, names));
        return general;
    }
    PyObject *value = dictionary_value(self, args[0]);
    if (value == Py_None && count == 2)
        Py_SETREF(value, Py_NewRef(args[1]));
    return value;
}

PyTypeObject DictionarySlots_Type = {
    SLOTS_TYPE(DictionarySlots, &CollectionSlots_Type),
    .tp_as_sequence = &(PySequenceMethods){.sq_contains = dictionary_contains},
    .tp_as_mapping = &(PyMappingMethods){.mp_subscript = dictionary_subscript},
    .tp_methods =
        (PyMethodDef[]){{"get", BRIDGE_FUNCTION(dictionary_get), METH_FASTCALL | METH_KEYWORDS,
                         "get($self, key, default=None)\n--\n\n"},
                        {0}},
};

/* Returns 1 if it is done, and 0 if a send must do it. */
static int store_directly(PyObject *self, PyObject *name, PyObject *value)
{
    OWNED_OBJECT(dictionary, self);
    KEEP(keep);
    objcrt_key key;
    id object = nil, replaced;
    int status = dictionary ? quick_key(name, &key, &keep) : 0;
    if (status <= 0 || (status = quick_object(value, &object, &keep)) < 0 || !object)
        return status;
    if (!objcrt_direct_store(dictionary, &key, object, &replaced)) {
        if (key.object || (status = quick_object(name, &key.object, &keep)) < 0 ||
            !objcrt_direct_store(dictionary, &key, object, &replaced))
            return status;
    }
    guard_release(replaced);
    return 1;
}

static int dictionary_assign(PyObject *self, PyObject *key, PyObject *value)
{
    int status = value ? store_directly(self, key, value) : PySequence_Contains(self, key);
    if (status < 0 || (value && status))
        return status < 0 ? -1 : 0;
    if (value)
        return status_of(send_members(self, OBJCRT_SEL("setObject:forKey:"), value, key));
    return status ? status_of(send_members(self, OBJCRT_SEL("removeObjectForKey:"), key, NULL))
                  : raise_missing(key);
}

PyTypeObject MutableDictionarySlots_Type = {
    SLOTS_TYPE(MutableDictionarySlots, &DictionarySlots_Type),
    .tp_as_mapping = &(PyMappingMethods){.mp_ass_subscript = dictionary_assign},
};
