/* file_handle.h: what NSFileHandle's files share. */
#ifndef FOUNDATION_FILE_HANDLE_H
#define FOUNDATION_FILE_HANDLE_H

#include "files.h"

OBJCRT_DECLARE_CLASS(NSFileHandle);

struct handle {
    Class isa;
    int descriptor_plus_one; /* so that one which is new or closed has zero */
    bool closes;
    bool is_watched; /* these two are used under @synchronized on the handle */
    id readability_handler;
};

static inline int descriptor_of(id handle)
{
    return __atomic_load_n(&((struct handle *)handle)->descriptor_plus_one, __ATOMIC_RELAXED) - 1;
}

/* What can be read now, after waiting for any at all; nil with errno set if that fails. */
id handle_read_available(id handle);

#endif
