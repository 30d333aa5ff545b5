/* ref.h: pyobjrt.Ref, a variable to pass by pointer. */
#ifndef PYOBJRT_CONVERT_REF_H
#define PYOBJRT_CONVERT_REF_H

#include "python/support/cpython.h"

typedef struct {
    PyObject ob_base;
    PyObject *value; /* null until one is given */
} Ref;

extern PyTypeObject Ref_Type;
PyObject *ref_value(PyObject *ref); /* null, with no exception, if it has none */
void ref_set_value(PyObject *ref, PyObject *value);

#endif
