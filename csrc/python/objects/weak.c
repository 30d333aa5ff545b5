#include "python/objects/weak.h"

#include "python/control/guard.h"
#include "python/objects/collector.h"
#include "python/objects/keep.h"
#include "python/objects/unwrap.h"
#include "python/objects/wrap.h"
#include "python/support/compat.h"
#include "python/support/module_parts.h"

#include <objc/objc-internal.h>
#include <objcrt/lookup.h>
#include <objcrt/probes.h>

typedef struct {
    PyObject ob_base;
    vectorcallfunc vectorcall;
    id slot;
} Weak;

struct access {
    id *slot;
    id object;
};

id *weak_slot(PyObject *weak)
{
    return &((Weak *)weak)->slot;
}

static void load(void *context)
{
    struct access *access = context;
    access->object = objc_loadWeakRetained(access->slot);
}

static void store(void *context)
{
    struct access *access = context;
    objc_storeWeak(access->slot, access->object);
}

/* While an owning proxy exists and nothing watches or vetoes, a load could only find that proxy. */
static PyObject *load_without_counting(Weak *weak)
{
    id object = load_relaxed(&weak->slot);
    if (objcrt_mode_is_on(OBJCRT_MODE_PROBES) || load_relaxed(&collector_is_running))
        return NULL;
    if (!object)
        Py_RETURN_NONE;
    PyObject *proxy = proxy_find_owning(object);
    if (proxy && (load_relaxed(&weak->slot) != object ||
                  !(objcrt_class_traits(class_of(object)) & OBJCRT_CLASS_DEFAULT_RR)))
        Py_CLEAR(proxy);
    return proxy;
}

static PyObject *weak_call(PyObject *self, PyObject *const *args, size_t flags, PyObject *names)
{
    if (PyVectorcall_NARGS(flags) || names)
        return PyErr_Format(PyExc_TypeError, "a Weak is called with no arguments; see store()");
    PyObject *result = load_without_counting((Weak *)self);
    if (result)
        return result;
    struct access access = {weak_slot(self), nil};
    return guard_finish(guard_run(load, &access, false) ? object_wrap_retained(access.object)
                                                        : NULL);
}

static PyObject *weak_store(PyObject *self, PyObject *value)
{
    struct keep keep = KEEP_INIT;
    struct access access = {weak_slot(self), nil};
    int status = object_from_python(value, &access.object, &keep);
    if (status == 0)
        status = guard_call(store, &access);
    keep_clear(&keep);
    return status < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *weak_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    PyObject *value = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O:Weak", (char *[]){"obj", NULL}, &value))
        return NULL;
    PyObject *self = type->tp_alloc(type, 0);
    if (!self)
        return NULL;
    ((Weak *)self)->vectorcall = weak_call;
    PyObject *stored = weak_store(self, value);
    if (!stored)
        Py_CLEAR(self);
    Py_XDECREF(stored);
    return self;
}

static void weak_dealloc(PyObject *self)
{
    objc_destroyWeak(weak_slot(self));
    Py_TYPE(self)->tp_free(self);
}

static PyObject *weak_repr(PyObject *self)
{
    id object = load_relaxed(weak_slot(self));
    return object ? PyUnicode_FromFormat("<Weak at %p, to %p>", weak_slot(self), object)
                  : PyUnicode_FromFormat("<Weak at %p, nil>", weak_slot(self));
}

PyTypeObject Weak_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt.Weak",
    .tp_doc = "Weak(obj=None)\n--\n\n"
              "A __weak variable. Call it for the object, or for None once that has died.",
    .tp_basicsize = sizeof(Weak),
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_vectorcall_offset = offsetof(Weak, vectorcall),
    .tp_call = PyVectorcall_Call,
    .tp_new = weak_new,
    .tp_dealloc = weak_dealloc,
    .tp_repr = weak_repr,
    .tp_methods =
        (PyMethodDef[]){{"store", weak_store, METH_O,
                         "store($self, obj, /)\n--\n\nMakes the variable refer to another object."},
                        {"__class_getitem__", Py_GenericAlias, METH_O | METH_CLASS, NULL},
                        {0}},
};

int weak_init(PyObject *module)
{
    return PyModule_AddType(module, &Weak_Type);
}
