/* block_layout.h: blocks whose function is in Python, as native code sees them. */
#ifndef PYOBJRT_OBJECTS_BLOCK_LAYOUT_H
#define PYOBJRT_OBJECTS_BLOCK_LAYOUT_H

#include "python/support/cpython.h"

#include <objcrt/signature.h>

PyObject *block_function(id object); /* borrowed; null unless it is a block made from Python */
bool class_is_block(Class cls);

/* A heap block that calls the function. The caller owns it. */
id block_create(const objcrt_signature *signature, PyObject *function);

#endif
