/* to_python.h: a send from Python that ends in Python. */
#ifndef PYOBJRT_CALLS_TO_PYTHON_H
#define PYOBJRT_CALLS_TO_PYTHON_H

#include "python/calls/site.h"

PyObject *call_python(const struct site *site, PyObject *receiver, id object, PyObject *const *args,
                      size_t count);

#endif
