/* exceptions.h: thrown objects as Python exceptions, and the reverse. */
#ifndef PYOBJRT_OBJECTS_EXCEPTIONS_H
#define PYOBJRT_OBJECTS_EXCEPTIONS_H

#include "python/support/cpython.h"

void error_set_thrown(id exception);
PyObject *error_unrecognized(Class cls, SEL selector, const char *message);
PyObject *error_no_method(Class cls, const char *selector, id receiver); /* which may be nil */

/* An object to throw in place of a Python exception; the caller owns it. */
id error_as_object(PyObject *error);

#endif
