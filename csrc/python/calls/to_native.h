/* to_native.h: calling a native IMP or block with Python's values. */
#ifndef PYOBJRT_CALLS_TO_NATIVE_H
#define PYOBJRT_CALLS_TO_NATIVE_H

#include "python/calls/site.h"

/* If the site has no IMP, the arguments go to forwardInvocation:. */
PyObject *call_native(const struct site *site, PyObject *receiver, id object, PyObject *const *args,
                      size_t count);

#endif
