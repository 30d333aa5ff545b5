/* Types whose members do nothing, one for each way that CPython can reach an extension's member.
 * Timing them gives the least that each way can cost. */
#include <Python.h>
#include <stddef.h>

typedef struct {
    PyObject_HEAD PyObject *attributes;
} Instance;

typedef struct {
    PyObject_HEAD vectorcallfunc call;
} Method;

static PyObject *call(PyObject *self, PyObject *const *arguments, size_t count, PyObject *names)
{
    Py_RETURN_NONE;
}

static PyObject *bind(PyObject *self, PyObject *instance, PyObject *type)
{
    return instance ? PyMethod_New(self, instance) : Py_NewRef(self);
}

static PyObject *get_property(PyObject *self, void *closure)
{
    Py_RETURN_NONE;
}

static PyObject *look_up(PyObject *self, PyObject *name)
{
    Py_RETURN_NONE;
}

/* clang-format off */
static PyTypeObject method_type = {
    PyVarObject_HEAD_INIT(NULL, 0) "Method", sizeof(Method),
    .tp_flags = Py_TPFLAGS_METHOD_DESCRIPTOR | Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_vectorcall_offset = offsetof(Method, call),
    .tp_call = PyVectorcall_Call,
    .tp_descr_get = bind,
};

static PyTypeObject own_lookup_type = {
    PyVarObject_HEAD_INIT(NULL, 0) "OwnLookup", sizeof(Instance),
    .tp_new = PyType_GenericNew,
    .tp_getattro = look_up,
};

static PyTypeObject generic_lookup_type = {
    PyVarObject_HEAD_INIT(NULL, 0) "GenericLookup", sizeof(Instance),
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_new = PyType_GenericNew,
    .tp_dictoffset = offsetof(Instance, attributes),
    .tp_getset = (PyGetSetDef[]){{"value", get_property}, {0}},
};
/* clang-format on */

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "lookup_routes", NULL, -1};

PyMODINIT_FUNC PyInit_lookup_routes(void)
{
    PyObject *module = PyModule_Create(&definition);
    PyType_Ready(&method_type);
    PyModule_AddType(module, &own_lookup_type);
    PyModule_AddType(module, &generic_lookup_type);
    Method *method = PyObject_New(Method, &method_type);
    method->call = call;
    PyModule_AddObject(module, "method", (PyObject *)method);
    return module;
}
