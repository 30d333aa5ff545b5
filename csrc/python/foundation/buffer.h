/* buffer.h: Python's buffer protocol for NSData. */
#ifndef PYOBJRT_BUFFER_H
#define PYOBJRT_BUFFER_H

#include "python/support/cpython.h"

/* A base of NSData's mixin. It has no fields. */
extern PyTypeObject DataBuffer_Type;

#endif
