/* foundation.h: Foundation's objects as Python values. The other direction is in bridge.h. */
#ifndef PYOBJRT_FOUNDATION_H
#define PYOBJRT_FOUNDATION_H

#include "python/bridge.h"

#include <objcrt/foundation.h>

/* A str, number, bytes, None, list, dict or set, and so on all the way down; anything else stays a
 * proxy. The caller keeps the object alive. */
PyObject *foundation_to_python(id object);

/* A string's method of `str`, or a data object's of `bytes`, for a name that the receiver's class
 * does not have. Null, with no exception, if there is none. */
PyObject *foundation_kin_method(PyObject *receiver, Class cls, PyObject *name);

#endif
