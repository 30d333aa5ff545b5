/* numbers.h: values that stand for numbers without being ints or floats.
 *
 * They are NumPy's boolean, integer and real scalars, and the members of an Enum whose values are
 * numbers. Neither module is imported for this. */
#ifndef PYOBJRT_NUMBERS_H
#define PYOBJRT_NUMBERS_H

#include "python/support/cpython.h"

/* The bool, int or float that the value stands for; any other value as it is. */
PyObject *number_or_same(PyObject *value);

/* Like foundation_from_python, for such values. An Enum's member becomes an NSNumber that is also a
 * box, and so comes back to Python as the member. */
int number_object_from_python(PyObject *value, id *object);

extern Class const enum_box_class;

#endif
