/* missing.h: offering a name that is no member to the resolver, and then to forwarding. */
#ifndef PYOBJRT_ATTRIBUTES_MISSING_H
#define PYOBJRT_ATTRIBUTES_MISSING_H

#include "python/support/cpython.h"

/* Tries resolution and forwarding for a name that is no member, and otherwise raises. */
PyObject *member_missing(PyObject *receiver, Class cls, Class start, PyObject *name);

/* For an assignment to such a name. Returns 1 if forwarding leads to a property, which it has set,
 * and 0 if not. With no value, it only tells. */
int member_assign_forwarded(PyObject *receiver, Class cls, PyObject *name, PyObject *value);

#endif
