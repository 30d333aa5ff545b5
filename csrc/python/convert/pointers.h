/* pointers.h: the Python values that may stand for a pointer. */
#ifndef PYOBJRT_CONVERT_POINTERS_H
#define PYOBJRT_CONVERT_POINTERS_H

#include "python/objects/keep.h"

#include <objcrt/signature.h>

int pointer_from_python(const objcrt_type *type, PyObject *value, void **out, struct keep *keep);

#endif
