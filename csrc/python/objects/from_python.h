/* from_python.h: Python's strings, numbers and collections as Foundation objects. */
#ifndef PYOBJRT_OBJECTS_FROM_PYTHON_H
#define PYOBJRT_OBJECTS_FROM_PYTHON_H

#include "python/support/cpython.h"

/* Converts a str, number, bytes, list, tuple, set or dict. Returns 1 and an object that the caller
 * owns, or 0 for a value of another kind. */
int foundation_from_python(PyObject *value, id *object);

/* Nil unless it is an int or a str that becomes a tagged pointer. It cannot fail. */
id tagged_from_python(PyObject *value);

#endif
