/* callables.h: calling a block or an IMP, which needs no lookup. */
#ifndef PYOBJRT_CALLS_CALLABLES_H
#define PYOBJRT_CALLS_CALLABLES_H

#include "python/support/cpython.h"

PyObject *block_call(PyObject *self, PyObject *args, PyObject *keywords);
PyObject *imp_call(PyObject *object, PyObject *const *args, size_t flags, PyObject *names);

#endif
