/* inline_cache.h: letting the interpreter cache a method load. */
#ifndef PYOBJRT_ATTRIBUTES_INLINE_CACHE_H
#define PYOBJRT_ATTRIBUTES_INLINE_CACHE_H

#include "python/classes/class.h"

/* Lets the instruction that is loading this method skip the lookup from now on. */
void inline_cache_fill(ClassObject *type, PyObject *name);

#endif
