/* special.h: the sends that could corrupt memory if they were passed on as they are. */
#ifndef PYOBJRT_CALLS_SPECIAL_H
#define PYOBJRT_CALLS_SPECIAL_H

#include "python/calls/site.h"

#include <objcrt/contract.h>

PyObject *call_special(const struct site *site, PyObject *receiver, id object,
                       PyObject *const *args, size_t count);

/* The dealloc that a built-in class was born with, or null. An override in that very class has only
 * super to send to, but this must run: others may point into the object. */
static inline IMP hidden_dealloc(Class cls)
{
    return objcrt_built_in_imp(cls, sel_registerName("dealloc"));
}

#endif
