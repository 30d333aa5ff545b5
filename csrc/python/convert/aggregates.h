/* aggregates.h: structs, unions and arrays. */
#ifndef PYOBJRT_CONVERT_AGGREGATES_H
#define PYOBJRT_CONVERT_AGGREGATES_H

#include "python/objects/keep.h"

#include <objcrt/signature.h>

int aggregate_from_python(const objcrt_type *type, PyObject *value, void *out, struct keep *keep);

PyObject *ctypes_value(const objcrt_type *type, const void *in);
bool is_ctypes_value(PyObject *value);

#endif
