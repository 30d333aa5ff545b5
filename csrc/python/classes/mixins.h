/* mixins.h: what Foundation's classes borrow from Python's own types. */
#ifndef PYOBJRT_CLASSES_MIXINS_H
#define PYOBJRT_CLASSES_MIXINS_H

#include "python/support/cpython.h"

/* A type that gives Python's protocols to the instances of this very class and so of its
 * subclasses; null, with no exception, for most classes. It is asked once, when the class's type is
 * made, and goes first among the bases. It must add no fields to `object` or Proxy_Type. */
PyObject *foundation_mixin(Class cls);

/* A string's method of `str`, or a data object's of `bytes`, for a name that the receiver's class
 * does not have. Null, with no exception, if there is none. */
PyObject *python_type_method(PyObject *receiver, Class cls, PyObject *name);

#endif
