/* weak.h: pyobjrt.Weak, a real __weak variable. */
#ifndef PYOBJRT_OBJECTS_WEAK_H
#define PYOBJRT_OBJECTS_WEAK_H

#include "python/support/cpython.h"

extern PyTypeObject Weak_Type;

/* The __weak variable inside a pyobjrt.Weak; it is always initialized. */
id *weak_slot(PyObject *weak);

#endif
