/* snapshots.c: takes the runtime's snapshots and turns them into Python values.
 *
 * Each function's first argument maps the names of records to the classes that stand for them. */
#include "python/classes/class.h"
#include "python/classes/protocol.h"
#include "python/classes/remains.h"
#include "python/inspect/inspect.h"
#include "python/objects/closure.h"
#include "python/objects/keep.h"
#include "python/objects/pin.h"
#include "python/objects/proxy.h"
#include "python/objects/state.h"
#include "python/objects/unwrap.h"
#include "python/support/errors.h"
#include "python/support/names.h"

#include <objc/hashtable2.h>
#include <objc/maptable.h>
#include <objcrt/abi.h>
#include <objcrt/observers.h>
#include <objcrt/snapshot.h>

_Static_assert(offsetof(NXHashTable, buckets) == offsetof(NXMapTable, buckets),
               "one function reads the buckets of both kinds of table");

static PyObject *read_item(PyObject *types, const objcrt_item **cursor);

static PyObject *read_list(PyObject *types, const objcrt_item **cursor)
{
    PyObject *list = PyList_New(0);
    while (list && (*cursor)->kind != OBJCRT_ITEM_END)
        list_append_new(&list, read_item(types, cursor));
    ++*cursor;
    PyObject *tuple = list ? PyList_AsTuple(list) : NULL;
    Py_XDECREF(list);
    return tuple;
}

static PyObject *read_record(PyObject *types, const char *type_name, const objcrt_item **cursor)
{
    PyObject *fields = PyDict_New();
    while (fields && (*cursor)->kind != OBJCRT_ITEM_END) {
        const char *name = (*cursor)->field;
        PyObject *value = read_item(types, cursor);
        if (!value || PyDict_SetItemString(fields, name, value) < 0)
            Py_CLEAR(fields);
        Py_XDECREF(value);
    }
    ++*cursor;
    PyObject *type = fields ? PyMapping_GetItemString(types, type_name) : NULL;
    PyObject *record = type ? PyObject_VectorcallDict(type, NULL, 0, fields) : NULL;
    Py_XDECREF(type);
    Py_XDECREF(fields);
    return record;
}

/* Another kind of callable might run its own code to give a name. */
static PyObject *function_name(IMP imp)
{
    PyObject *function = imp_function(imp);
    PyObject *name = function && PyFunction_Check(function)
                         ? PyObject_GetAttrString(function, "__qualname__")
                         : Py_NewRef(Py_None);
    Py_XDECREF(function);
    return name;
}

static PyObject *read_item(PyObject *types, const objcrt_item **cursor)
{
    const objcrt_item *item = (*cursor)++;
    switch (item->kind) {
    case OBJCRT_ITEM_FLAG:
        return PyBool_FromLong(item->number != 0);
    case OBJCRT_ITEM_NUMBER:
        return PyLong_FromUnsignedLongLong(item->number);
    case OBJCRT_ITEM_FUNCTION:
        return function_name((IMP)item->number);
    case OBJCRT_ITEM_LIST:
        return read_list(types, cursor);
    case OBJCRT_ITEM_RECORD:
        return read_record(types, item->text, cursor);
    default:
        return text_or_none(item->text);
    }
}

PyObject *snapshot_finish(PyObject *types, objcrt_snapshot *snapshot)
{
    const objcrt_item *cursor = snapshot->items;
    PyObject *value = read_item(types, &cursor);
    objcrt_snapshot_clear(snapshot);
    return value;
}

/* No value is turned into an object: that would make a new one. */

struct subject {
    Class cls;
    id instance; /* nil unless an instance was given */
    struct keep keep;
};

/* SHOW passes an object that its caller keeps alive, and that no proxy should hold. */
static id unretained_in(PyObject *value)
{
    const char *name = "pyobjrt.unretained";
    return PyCapsule_IsValid(value, name) ? PyCapsule_GetPointer(value, name) : nil;
}

static int pin_object(PyObject *value, struct subject *subject)
{
    if ((subject->instance = unretained_in(value)))
        return 1;
    int found = value == Py_None ? 0 : object_pin(value, &subject->instance, &subject->keep);
    return found == 0 ? error_expected("an Objective-C object", value) : found;
}

static int pin_subject(PyObject *value, struct subject *subject)
{
    if (PyUnicode_Check(value)) {
        const char *name = name_from_python(value, "class name");
        if (name && !(subject->cls = objcrt_peek_class_named(name)))
            PyErr_Format(PyExc_LookupError, "there is no class named %R", value);
    } else if (PyObject_TypeCheck(value, &ObjCClass_Type)) {
        return keep_class_busy(&subject->keep, value, &subject->cls);
    } else if (object_isClass(unretained_in(value))) {
        subject->cls = (Class)unretained_in(value);
    } else if (!Proxy_Check(value) && !unretained_in(value)) {
        error_expected("an Objective-C class, its name or an instance", value);
    } else if (pin_object(value, subject) > 0) {
        subject->cls = objcrt_peek_class_of(subject->instance);
    }
    return subject->cls != Nil ? 0 : -1;
}

struct taking {
    void (*take)(objcrt_snapshot *snapshot, id object);
    objcrt_snapshot snapshot;
};

static void take(id object, void *context)
{
    struct taking *taking = context;
    taking->take(&taking->snapshot, object);
}

enum { SHOWS_COUNT = 1, TAKES_NIL = 2 };

static PyObject *take_object(PyObject *args, void (*function)(objcrt_snapshot *, id), int manner)
{
    PyObject *types, *value;
    if (!PyArg_ParseTuple(args, "OO", &types, &value))
        return NULL;
    struct subject subject = {0};
    struct taking taking = {.take = function};
    int status = 0;
    if (manner & SHOWS_COUNT && is_proxy(value))
        status = proxy_read((Proxy *)value, take, &taking);
    else if ((manner & TAKES_NIL && value == Py_None) || (status = pin_object(value, &subject)) > 0)
        take(subject.instance, &taking);
    if (status < 0)
        objcrt_snapshot_clear(&taking.snapshot);
    PyObject *result = taking.snapshot.items ? snapshot_finish(types, &taking.snapshot) : NULL;
    keep_clear(&subject.keep);
    return result;
}

#define OBJECT_SNAPSHOT(name, manner)                                                              \
    static PyObject *take_##name(PyObject *module, PyObject *args)                                 \
    {                                                                                              \
        return take_object(args, objcrt_snapshot_##name, manner);                                  \
    }

/* The arguments are the subject, whether its metaclass is meant, and one more flag. */
#define CLASS_SNAPSHOT(name, ...)                                                                  \
    static PyObject *take_##name(PyObject *module, PyObject *args)                                 \
    {                                                                                              \
        PyObject *types, *value, *result = NULL;                                                   \
        struct subject subject = {0};                                                              \
        objcrt_snapshot snapshot = {0};                                                            \
        int meta = 0, flag = 0;                                                                    \
        class_lookup_open();                                                                       \
        if (PyArg_ParseTuple(args, "OO|pp", &types, &value, &meta, &flag) &&                       \
            pin_subject(value, &subject) == 0) {                                                   \
            Class cls = meta ? objcrt_peek_class_of((id)subject.cls) : subject.cls;                \
            objcrt_snapshot_##name(&snapshot, cls, ##__VA_ARGS__);                                 \
            result = snapshot_finish(types, &snapshot);                                            \
        }                                                                                          \
        class_lookup_close();                                                                      \
        keep_clear(&subject.keep);                                                                 \
        return result;                                                                             \
    }

OBJECT_SNAPSHOT(isa, SHOWS_COUNT)
OBJECT_SNAPSHOT(tagged, 0)
OBJECT_SNAPSHOT(weak_entry, 0)
OBJECT_SNAPSHOT(associations, 0)
OBJECT_SNAPSHOT(block, SHOWS_COUNT)
OBJECT_SNAPSHOT(side_table, SHOWS_COUNT | TAKES_NIL)
CLASS_SNAPSHOT(cache)
CLASS_SNAPSHOT(class_data)
CLASS_SNAPSHOT(header)
CLASS_SNAPSHOT(image)
CLASS_SNAPSHOT(hierarchy, subject.instance)
CLASS_SNAPSHOT(layout, subject.instance)
CLASS_SNAPSHOT(methods, flag)

static PyObject *take_pool(PyObject *module, PyObject *types)
{
    objcrt_snapshot snapshot = {0};
    objcrt_snapshot_pool(&snapshot);
    return snapshot_finish(types, &snapshot);
}

static PyObject *take_protocols(PyObject *module, PyObject *args)
{
    PyObject *types, *value;
    Protocol *protocol;
    if (!PyArg_ParseTuple(args, "OO", &types, &value) || protocol_from_python(value, &protocol) < 0)
        return NULL;
    objcrt_snapshot snapshot = {0};
    objcrt_snapshot_protocols(&snapshot, protocol);
    return snapshot_finish(types, &snapshot);
}

/* The one argument is a plain C value, of that type and PyArg_ParseTuple format. */
#define PLAIN_SNAPSHOT(name, function, type, format)                                               \
    static PyObject *take_##name(PyObject *module, PyObject *args)                                 \
    {                                                                                              \
        PyObject *types;                                                                           \
        type value;                                                                                \
        if (!PyArg_ParseTuple(args, "O" format, &types, &value))                                   \
            return NULL;                                                                           \
        objcrt_snapshot snapshot = {0};                                                            \
        function(&snapshot, value);                                                                \
        return snapshot_finish(types, &snapshot);                                                  \
    }

PLAIN_SNAPSHOT(block_at, objcrt_snapshot_block, id, "k")
PLAIN_SNAPSHOT(label, objcrt_snapshot_label, const void *, "k")
PLAIN_SNAPSHOT(image_at, objcrt_snapshot_image_at, const void *, "k")
PLAIN_SNAPSHOT(weak_table, objcrt_snapshot_weak_table, size_t, "k")
PLAIN_SNAPSHOT(selectors, objcrt_snapshot_selectors, const char *, "s")

static PyObject *take_table_at(PyObject *module, PyObject *args)
{
    PyObject *types;
    unsigned long address;
    int is_map;
    if (!PyArg_ParseTuple(args, "Okp", &types, &address, &is_map))
        return NULL;
    objcrt_snapshot snapshot = {0};
    if (is_map)
        objcrt_snapshot_map_table(&snapshot, (const NXMapTable *)address);
    else
        objcrt_snapshot_hash_table(&snapshot, (const NXHashTable *)address);
    return snapshot_finish(types, &snapshot);
}

static PyObject *with_pinned(PyObject *value, PyObject *(*describe)(id object))
{
    struct subject subject = {0};
    PyObject *result = pin_object(value, &subject) < 0 ? NULL : describe(subject.instance);
    keep_clear(&subject.keep);
    return result;
}

static PyObject *observances_of(id object)
{
    size_t count = 0;
    objcrt_observance *all = objcrt_copy_observances(object, &count);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && all && i < count; i++) {
        list_append_new(
            &list, Py_BuildValue("kNNkkk", (uintptr_t)all[i].registration, text_or_none(all[i].key),
                                 text_or_none(all[i].key_path), (uintptr_t)all[i].observer,
                                 (uintptr_t)all[i].observed, all[i].options));
    }
    free(all);
    bool is_notifying = objcrt_class_is_notifying(objcrt_peek_class_of(object));
    return Py_BuildValue("NN", PyBool_FromLong(is_notifying), list);
}

static PyObject *observances(PyObject *module, PyObject *value)
{
    return with_pinned(value, observances_of);
}

static PyObject *python_share_of(id object)
{
    struct holdings holdings;
    object_holdings(object, &holdings);
    Py_XDECREF(holdings.proxy);
    Py_XDECREF(holdings.attributes);
    Py_XDECREF(holdings.payload);
    return Py_BuildValue("Nk", PyBool_FromLong(holdings.proxy_owns), holdings.retains);
}

static PyObject *python_share(PyObject *module, PyObject *value)
{
    return with_pinned(value, python_share_of);
}

static PyObject *address_as_number(id object)
{
    return PyLong_FromVoidPtr(object);
}

static PyObject *live_address(PyObject *module, PyObject *value)
{
    return with_pinned(value, address_as_number);
}

PyMethodDef snapshot_functions[] = {
    {"label", take_label, METH_VARARGS, NULL},
    {"live_address", live_address, METH_O, NULL},
    {"isa", take_isa, METH_VARARGS, NULL},
    {"tagged", take_tagged, METH_VARARGS, NULL},
    {"weak_entry", take_weak_entry, METH_VARARGS, NULL},
    {"associations", take_associations, METH_VARARGS, NULL},
    {"block", take_block, METH_VARARGS, NULL},
    {"block_at", take_block_at, METH_VARARGS, NULL},
    {"side_table", take_side_table, METH_VARARGS, NULL},
    {"weak_table", take_weak_table, METH_VARARGS, NULL},
    {"selectors", take_selectors, METH_VARARGS, NULL},
    {"image", take_image, METH_VARARGS, NULL},
    {"image_at", take_image_at, METH_VARARGS, NULL},
    {"header", take_header, METH_VARARGS, NULL},
    {"cache", take_cache, METH_VARARGS, NULL},
    {"class_data", take_class_data, METH_VARARGS, NULL},
    {"hierarchy", take_hierarchy, METH_VARARGS, NULL},
    {"layout", take_layout, METH_VARARGS, NULL},
    {"methods", take_methods, METH_VARARGS, NULL},
    {"protocols", take_protocols, METH_VARARGS, NULL},
    {"table_at", take_table_at, METH_VARARGS, NULL},
    {"pool", take_pool, METH_O, NULL},
    {"observances", observances, METH_O, NULL},
    {"python_share", python_share, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};
