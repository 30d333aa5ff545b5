#include "python/convert/ref.h"

#include "python/control/thread.h"
#include "python/support/compat.h"
#include "python/support/module_parts.h"

PyObject *ref_value(PyObject *ref)
{
    PyObject *value;
    Py_BEGIN_CRITICAL_SECTION(ref);
    value = Py_XNewRef(((Ref *)ref)->value);
    Py_END_CRITICAL_SECTION();
    return value;
}

void ref_set_value(PyObject *ref, PyObject *value)
{
    Py_BEGIN_CRITICAL_SECTION(ref);
    Py_XSETREF(((Ref *)ref)->value, Py_XNewRef(value));
    Py_END_CRITICAL_SECTION();
}

static PyObject *ref_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    PyObject *value = NULL;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O:Ref", (char *[]){"value", NULL}, &value))
        return NULL;
    Ref *ref = (Ref *)type->tp_alloc(type, 0);
    if (ref)
        ref->value = Py_XNewRef(value);
    return (PyObject *)ref;
}

static int ref_traverse(PyObject *self, visitproc visit, void *arg)
{
    Py_VISIT(((Ref *)self)->value);
    return 0;
}

static int ref_clear(PyObject *self)
{
    Py_CLEAR(((Ref *)self)->value);
    return 0;
}

static void ref_dealloc(PyObject *self)
{
    PyObject_GC_UnTrack(self);
    Py_TRASHCAN_BEGIN(self, ref_dealloc);
    ref_clear(self);
    Py_TYPE(self)->tp_free(self);
    Py_TRASHCAN_END;
}

static PyObject *ref_get(PyObject *self, void *unused)
{
    PyObject *value = ref_value(self);
    return value ? value : Py_NewRef(Py_None);
}

static int ref_set(PyObject *self, PyObject *value, void *unused)
{
    ref_set_value(self, value);
    return 0;
}

static PyObject *ref_get_contents(PyObject *self, void *unused)
{
    return Py_NewRef(self);
}

static bool is_only_index(Py_ssize_t index)
{
    if (index)
        PyErr_SetString(PyExc_IndexError, "a Ref has one item");
    return !index;
}

static PyObject *ref_get_item(PyObject *self, Py_ssize_t index)
{
    return is_only_index(index) ? ref_get(self, NULL) : NULL;
}

static int ref_set_item(PyObject *self, Py_ssize_t index, PyObject *value)
{
    return is_only_index(index) ? ref_set(self, value, NULL) : -1;
}

static PyObject *ref_repr(PyObject *self)
{
    if (stack_check() < 0)
        return NULL;
    PyObject *value = ref_get(self, NULL), *text = PyUnicode_FromFormat("Ref(%R)", value);
    Py_DECREF(value);
    return text;
}

PyTypeObject Ref_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt.Ref",
    .tp_doc =
        "Ref(value=None)\n--\n\n"
        "A variable to pass by pointer. After the call, `value` is what the callee stored.\n\n"
        "As an annotation it stands for a pointer to an object, such as NSError **.",
    .tp_basicsize = sizeof(Ref),
    .tp_flags = Py_TPFLAGS_HAVE_GC,
    .tp_new = ref_new,
    .tp_dealloc = ref_dealloc,
    .tp_traverse = ref_traverse,
    .tp_clear = ref_clear,
    .tp_repr = ref_repr,
    .tp_as_sequence = &(PySequenceMethods){.sq_item = ref_get_item, .sq_ass_item = ref_set_item},
    .tp_getset =
        (PyGetSetDef[]){{"value", ref_get, ref_set, "Also ref[0].", NULL},
                        {"contents", ref_get_contents, NULL,
                         "The Ref itself, so that it can stand for a ctypes pointer.", NULL},
                        {0}},
};

int ref_init(PyObject *module)
{
    return PyModule_AddType(module, &Ref_Type);
}
