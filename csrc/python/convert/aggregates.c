#include "python/convert/aggregates.h"

#include "python/convert/values.h"
#include "python/objects/keep.h"
#include "python/support/compat.h"
#include "python/support/encodings.h"
#include "python/support/errors.h"
#include "python/support/lock.h"
#include "python/support/module_parts.h"
#include "python/support/names.h"

#include <objcrt/signature.h>
#include <objcrt/table.h>

/* Caches that pyobjrt/_ctypes.py fills: ctypes class by encoding, and encoding by ctypes class. */
static PyObject *ctypes_classes, *ctypes_encodings;

bool is_ctypes_value(PyObject *value)
{
    PyTypeObject *base = Py_TYPE(value);
    while (base->tp_base && base->tp_base != &PyBaseObject_Type)
        base = base->tp_base;
    return strcmp(base->tp_name, "_ctypes._CData") == 0;
}

/* Looks in a cache, and otherwise asks the function that fills it. It consumes the key. */
static PyObject *cached(PyObject *cache, PyObject *key, const char *function)
{
    PyObject *found = NULL;
    if (key && PyDict_GetItemRef(cache, key, &found) == 0)
        found = helper_call("_ctypes", function, "(O)", key);
    Py_XDECREF(key);
    return found;
}

static int copy_memory(PyObject *value, void *other, size_t size, bool into_value)
{
    Py_buffer view;
    if (PyObject_GetBuffer(value, &view, into_value ? PyBUF_WRITABLE : PyBUF_SIMPLE) < 0)
        return -1;
    bool fits = (size_t)view.len == size;
    if (fits)
        memcpy(into_value ? view.buf : other, into_value ? other : view.buf, size);
    else
        PyErr_Format(PyExc_TypeError, "%s has %zd bytes, but its encoding stands for %zu",
                     Py_TYPE(value)->tp_name, view.len, size);
    PyBuffer_Release(&view);
    return fits ? 0 : -1;
}

/* Encodings are interned, and so are these strings, which spares hashing them each time. */
static PyObject *encoding_key(const objcrt_type *type)
{
    static objcrt_table keys;
    PyObject *key = tables_get(&keys, type);
    PyObject *fresh = key ? NULL : PyUnicode_FromString(type->bare_encoding);
    if (fresh && (key = tables_publish(&keys, type, fresh)) != fresh)
        Py_DECREF(fresh);
    return Py_XNewRef(key);
}

PyObject *ctypes_value(const objcrt_type *type, const void *in)
{
    PyObject *class = cached(ctypes_classes, encoding_key(type), "class_for");
    PyObject *nothing = class ? PyTuple_New(0) : NULL;
    PyObject *value =
        nothing ? ((PyTypeObject *)class)->tp_new((PyTypeObject *)class, nothing, NULL) : NULL;
    Py_XDECREF(nothing);
    if (value && copy_memory(value, (void *)in, type->size, true) < 0)
        Py_CLEAR(value);
    Py_XDECREF(class);
    return value;
}

static int from_ctypes(const objcrt_type *type, PyObject *value, void *out)
{
    PyObject *encoding = cached(ctypes_encodings, Py_NewRef(Py_TYPE(value)), "encoding_of");
    const char *text = encoding ? name_from_python(encoding, "encoding") : NULL;
    const objcrt_type *given = text ? type_get(text) : NULL;
    Py_XDECREF(encoding);
    if (!given)
        return -1;
    if (!types_agree(given, type)) {
        PyErr_Format(PyExc_TypeError, "expected %s, not %s", type->bare_encoding, given->encoding);
        return -1;
    }
    return copy_memory(value, out, type->size, false);
}

static int member_from_python(const objcrt_member *member, PyObject *value, char *out,
                              struct keep *keep)
{
    uintptr_t bits, unit = 0;
    if (member->type->kind != OBJCRT_KIND_BITFIELD)
        return value_from_python(member->type, value, out + member->offset, keep);
    if (word_from_python(member->type, value, &bits, keep) < 0)
        return -1;
    memcpy(&unit, out + member->offset, member->type->size);
    unit |= bits << member->bit_offset;
    memcpy(out + member->offset, &unit, member->type->size);
    return 0;
}

int aggregate_from_python(const objcrt_type *type, PyObject *value, void *out, struct keep *keep)
{
    if (!PyTuple_CheckExact(value) && is_ctypes_value(value))
        return from_ctypes(type, value, out);
    if (type->kind == OBJCRT_KIND_UNION || !(PyTuple_Check(value) || PyList_Check(value))) {
        PyErr_Format(PyExc_TypeError, "expected a ctypes value%s for %s, not %s",
                     type->kind == OBJCRT_KIND_UNION ? "" : " or a tuple", type->bare_encoding,
                     Py_TYPE(value)->tp_name);
        return -1;
    }
    /* Members may point into the items, so a list's must be held even if the list changes. */
    PyObject *items = PySequence_Tuple(value);
    if (!items || keep_add(keep, KEPT_PYTHON, items) < 0)
        return -1;
    if ((size_t)PyTuple_GET_SIZE(items) != type->count) {
        PyErr_Format(PyExc_TypeError, "%s has %zu members, not %zd", type->bare_encoding,
                     type->count, PyTuple_GET_SIZE(items));
        return -1;
    }
    memset(out, 0, type->size);
    for (size_t i = 0; i < type->count; i++) {
        objcrt_member member =
            type->kind == OBJCRT_KIND_ARRAY
                ? (objcrt_member){type->element, NULL, i * type->element->size, 0}
                : type->members[i];
        if (member_from_python(&member, PyTuple_GET_ITEM(items, i), out, keep) < 0)
            return -1;
    }
    return 0;
}

static PyObject *parse_type(PyObject *module, PyObject *encoding)
{
    const char *text = name_from_python(encoding, "encoding");
    const objcrt_type *type = text ? type_get(text) : NULL;
    PyObject *members = type ? PyList_New(0) : NULL;
    for (size_t i = 0; members && type->members && i < type->count; i++)
        list_append_new(&members, Py_BuildValue("zs", type->members[i].name,
                                                type->members[i].type->bare_encoding));
    if (!members)
        return NULL;
    return Py_BuildValue("CznnzN", type->code, type->name,
                         (Py_ssize_t)(type->is_complete ? type->size : 0), (Py_ssize_t)type->count,
                         type->element ? type->element->bare_encoding : NULL, members);
}

int aggregates_init(PyObject *module)
{
    static PyMethodDef functions[] = {{"parse_type", parse_type, METH_O, NULL}, {0}};
    if (PyModule_AddObjectRef(module, "ctypes_classes", ctypes_classes = PyDict_New()) < 0 ||
        PyModule_AddObjectRef(module, "ctypes_encodings", ctypes_encodings = PyDict_New()) < 0)
        return -1;
    return PyModule_AddFunctions(module, functions);
}
