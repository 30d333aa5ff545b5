/* handles.c: Method, Ivar and Property.
 *
 * The handles of one member share a record, which is found by the member's address. The runtime
 * tells of a member's end on any thread, and that clears the record. */
#include "python/capi/capi.h"
#include "python/control/notices.h"
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/support/lock.h"

#include <objcrt/instances.h>
#include <objcrt/lookup.h>
#include <objcrt/table.h>

struct record {
    void *member; /* atomic; null once it has been freed */
    size_t handles;
};

struct handle {
    PyObject ob_base;
    struct record *record;
    void *address;
    Class owner; /* methods only */
};

static objcrt_table records; /* under tables_lock, like the records themselves */

static void member_dropped(const void *member)
{
    tables_lock();
    struct record *record = objcrt_map_remove(&records, member);
    if (record != NULL)
        __atomic_store_n(&record->member, NULL, __ATOMIC_RELAXED);
    tables_unlock();
}

PyObject *handle_wrap(PyTypeObject *type, void *member, Class owner)
{
    if (member == NULL)
        Py_RETURN_NONE;
    struct handle *handle = PyObject_New(struct handle, type);
    if (handle == NULL)
        return NULL;
    handle->address = member;
    handle->owner = owner;
    tables_lock();
    handle->record = objcrt_map_get(&records, member);
    if (handle->record == NULL) {
        handle->record = objcrt_malloc(sizeof(struct record));
        *handle->record = (struct record){member, 0};
        objcrt_map_set(&records, member, handle->record);
    }
    handle->record->handles++;
    tables_unlock();
    return (PyObject *)handle;
}

static void handle_dealloc(struct handle *self)
{
    struct record *record = self->record;
    tables_lock();
    if (--record->handles == 0) {
        if (record->member != NULL)
            objcrt_map_remove(&records, record->member);
        objcrt_free(record);
    }
    tables_unlock();
    PyObject_Free(self);
}

static void *member_of(PyObject *handle)
{
    return __atomic_load_n(&((struct handle *)handle)->record->member, __ATOMIC_RELAXED);
}

static const char *short_name(PyTypeObject *type)
{
    return strrchr(type->tp_name, '.') + 1;
}

int handle_from_python(PyTypeObject *type, PyObject *value, void **member)
{
    if (!Py_IS_TYPE(value, type)) {
        PyErr_Format(PyExc_TypeError, "expected a runtime.%s, not %s", short_name(type),
                     Py_TYPE(value)->tp_name);
        return -1;
    }
    *member = member_of(value);
    if (*member != NULL)
        return 0;
    PyErr_Format(ZombieError,
                 "this %s no longer exists: its class was disposed of, or its definition undone",
                 short_name(type));
    return -1;
}

Class handle_owner(PyObject *method)
{
    return ((struct handle *)method)->owner;
}

static PyObject *handle_repr(PyObject *self)
{
    void *member = member_of(self);
    if (member == NULL)
        return PyUnicode_FromFormat("<%s that no longer exists>", short_name(Py_TYPE(self)));
    if (Py_IS_TYPE(self, &PropertyHandle_Type))
        return PyUnicode_FromFormat("<Property %s %s>", property_getName(member),
                                    property_getAttributes(member));
    if (Py_IS_TYPE(self, &IvarHandle_Type))
        return PyUnicode_FromFormat("<Ivar %s %s at offset %zd>", ivar_getName(member) ?: "",
                                    ivar_getTypeEncoding(member) ?: "", ivar_getOffset(member));
    Class owner = handle_owner(self);
    return PyUnicode_FromFormat("<Method %c[%s %s] %s>", class_isMetaClass(owner) ? '+' : '-',
                                objcrt_class_name(owner), sel_getName(method_getName(member)),
                                method_getTypeEncoding(member) ?: "");
}

static PyObject *handle_compare(struct handle *self, PyObject *other, int operation)
{
    if (!Py_IS_TYPE(other, Py_TYPE(self)) || (operation != Py_EQ && operation != Py_NE))
        Py_RETURN_NOTIMPLEMENTED;
    bool is_same = self->record == ((struct handle *)other)->record;
    return PyBool_FromLong(is_same == (operation == Py_EQ));
}

static Py_hash_t handle_hash(struct handle *self)
{
    return (Py_hash_t)((uintptr_t)self->address / sizeof(void *));
}

static PyObject *handle_address(struct handle *self, void *unused)
{
    return PyLong_FromVoidPtr(self->address);
}

static PyGetSetDef handle_attributes[] = {
    {"address", (getter)handle_address, NULL, "Where the runtime keeps it."},
    {NULL},
};

#define HANDLE_TYPE(name, doc)                                                                     \
    {                                                                                              \
        TYPE_HEAD, .tp_name = "pyobjrt.runtime." name,                                             \
                   .tp_doc = doc " Using one that the runtime has freed raises ZombieError.",      \
                   .tp_basicsize = sizeof(struct handle), .tp_flags = Py_TPFLAGS_DEFAULT,          \
                   .tp_dealloc = (destructor)handle_dealloc, .tp_repr = handle_repr,               \
                   .tp_richcompare = (richcmpfunc)handle_compare,                                  \
                   .tp_hash = (hashfunc)handle_hash, .tp_getset = handle_attributes                \
    }

PyTypeObject MethodHandle_Type = HANDLE_TYPE("Method", "An entry in a class's method list.");
PyTypeObject IvarHandle_Type = HANDLE_TYPE("Ivar", "An instance variable of a class.");
PyTypeObject PropertyHandle_Type = HANDLE_TYPE("Property", "A declared property.");

int handles_init(PyObject *module)
{
    __atomic_store_n(&bridge_member_dropped, member_dropped, __ATOMIC_RELEASE);
    if (PyModule_AddType(module, &MethodHandle_Type) < 0 ||
        PyModule_AddType(module, &IvarHandle_Type) < 0)
        return -1;
    return PyModule_AddType(module, &PropertyHandle_Type);
}
