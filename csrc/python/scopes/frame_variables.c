/* frame_variables.c: the values of a running function's variables.
 *
 * Before 3.13, reading f_locals leaves a copy in the frame, which would keep those values alive. */
#include <patchlevel.h>

#if PY_VERSION_HEX < 0x030C0000
#define Py_BUILD_CORE_MODULE
#endif

#include "python/support/compat.h"
#include "python/support/module_parts.h"

#if PY_VERSION_HEX < 0x030C0000
#include <internal/pycore_frame.h>

static PyObject *variables_of(PyFrameObject *frame)
{
    const _PyInterpreterFrame *inner = frame->f_frame;
    PyObject *values = PyList_New(0);
    for (int i = 0; values && i < inner->f_code->co_nlocalsplus; i++)
        if (inner->localsplus[i])
            list_append_new(&values, Py_NewRef(inner->localsplus[i]));
    return values;
}
#else
static void add_variables(PyObject **values, PyFrameObject *frame, PyObject *names)
{
    if (!names)
        Py_CLEAR(*values);
    for (Py_ssize_t i = 0; *values && i < PyTuple_GET_SIZE(names); i++) {
        PyObject *value = PyFrame_GetVar(frame, PyTuple_GET_ITEM(names, i));
        if (value)
            list_append_new(values, value);
        else
            PyErr_Clear(); /* it is unbound */
    }
    Py_XDECREF(names);
}

static PyObject *variables_of(PyFrameObject *frame)
{
    PyCodeObject *code = PyFrame_GetCode(frame);
    PyObject *values = PyList_New(0);
    add_variables(&values, frame, PyCode_GetVarnames(code));
    add_variables(&values, frame, PyCode_GetCellvars(code));
    add_variables(&values, frame, PyCode_GetFreevars(code));
    Py_DECREF(code);
    return values;
}
#endif

static PyObject *frame_variables(PyObject *module, PyObject *frame)
{
    if (!PyFrame_Check(frame))
        return PyErr_Format(PyExc_TypeError, "expected a frame");
    return variables_of((PyFrameObject *)frame);
}

int frame_variables_init(PyObject *module)
{
    static PyMethodDef functions[] = {{"frame_variables", frame_variables, METH_O, NULL}, {0}};
    return PyModule_AddFunctions(module, functions);
}
