/* from_native.h: what happens when native code calls a closure. */
#ifndef PYOBJRT_CALLS_FROM_NATIVE_H
#define PYOBJRT_CALLS_FROM_NATIVE_H

#include "python/support/cpython.h"

void closure_enter(void *context, void *result, void *const *arguments);

#endif
