/* The baseline for a send to compiled code: a C function that only gives up the GIL. */
#include <Python.h>

static PyObject *noop(PyObject *module, PyObject *unused)
{
    PyEval_RestoreThread(PyEval_SaveThread());
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {{"noop", noop, METH_NOARGS, NULL}, {0}};
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "gil_noop", NULL, 0, functions};

PyMODINIT_FUNC PyInit_gil_noop(void)
{
    return PyModuleDef_Init(&definition);
}
