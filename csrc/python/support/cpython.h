/* cpython.h: CPython's API, and the conventions of the whole bridge.
 *
 * Unless a comment says otherwise, a function needs the GIL (an attached thread state), returns a
 * new reference, and reports failure as null or -1 with a Python exception set. None throws. */
#ifndef PYOBJRT_SUPPORT_CPYTHON_H
#define PYOBJRT_SUPPORT_CPYTHON_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <objcrt/base.h>

/* The last entries of a module's m_slots. */
#ifdef Py_GIL_DISABLED
#define BRIDGE_MODULE_SLOTS                                                                        \
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},                                                             \
    {                                                                                              \
        0, NULL                                                                                    \
    }
#else
#define BRIDGE_MODULE_SLOTS                                                                        \
    {                                                                                              \
        0, NULL                                                                                    \
    }
#endif

#define BRIDGE_FUNCTION(function) OBJCRT_CAST(PyCFunction, function)

/* Appends a new reference to a list. If that fails or the item is null, it drops the list. */
static inline void list_append_new(PyObject **list, PyObject *item)
{
    if (!item || PyList_Append(*list, item) < 0)
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

#endif
