/* ivar.h: where an ivar is, and how it holds its value. */
#ifndef PYOBJRT_OBJECTS_IVAR_H
#define PYOBJRT_OBJECTS_IVAR_H

#include "python/support/cpython.h"

#include <objcrt/signature.h>

enum ownership { OWNS_NOTHING, OWNS_STRONG, OWNS_COPY, OWNS_WEAK, OWNS_UNRETAINED };

struct storage {
    const objcrt_type *type;
    ptrdiff_t offset;
    enum ownership ownership;
};

#endif
