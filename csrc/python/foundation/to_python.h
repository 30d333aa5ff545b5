/* to_python.h: Foundation's strings, numbers and collections as Python's own. */
#ifndef PYOBJRT_FOUNDATION_TO_PYTHON_H
#define PYOBJRT_FOUNDATION_TO_PYTHON_H

#include "python/support/cpython.h"

/* A str, number, bytes, None, list, dict or set, and so on all the way down; anything else stays a
 * proxy. The caller keeps the object alive. */
PyObject *foundation_to_python(id object);

#endif
