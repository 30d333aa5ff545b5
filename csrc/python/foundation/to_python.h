/* to_python.h: Foundation's strings, numbers and collections as Python's own. */
#ifndef PYOBJRT_FOUNDATION_TO_PYTHON_H
#define PYOBJRT_FOUNDATION_TO_PYTHON_H

#include "python/support/cpython.h"

/* A str, number, bytes, None, list, dict or set, and so on all the way down; anything else stays a
 * proxy. The caller keeps the object alive. */
PyObject *foundation_to_python(id object);

/* The same, for what objcrt_direct_is_scalar accepts. For anything else it gives null, with no
 * exception. */
PyObject *scalar_to_python(id object);

/* From UTF-16 units, which take a byte each unless they are wide. */
PyObject *str_from_units(const void *units, size_t length, bool is_wide);

#endif
