/* box.h: the object that carries a Python value with no Foundation counterpart. */
#ifndef PYOBJRT_OBJECTS_BOX_H
#define PYOBJRT_OBJECTS_BOX_H

#include "python/support/cpython.h"

extern Class const box_class;
id box_new(PyObject *value);
PyObject *box_value(id box);
bool box_takes_last_reference(id box);

#endif
