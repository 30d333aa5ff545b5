/* malloc_size.c: the sizes that Darwin reports for objects. */
#include "support.h"
#include <malloc.h>
#include <malloc/malloc.h>
#include <objc/objc-gdb.h>

static bool is_object(const void *block)
{
    uintptr_t word;
    memcpy(&word, block, sizeof word);
    if ((word & objc_debug_isa_magic_mask) != objc_debug_isa_magic_value)
        return false;
    unsigned count;
    FREED Class *classes = objc_copyClassList(&count);
    for (unsigned i = 0; i < count; i++) {
        if ((uintptr_t)classes[i] == (word & objc_debug_isa_class_mask))
            return true;
    }
    return false;
}

/* Darwin's blocks are multiples of 16, and glibc's are eight bytes off them. */
size_t malloc_size(const void *block)
{
    size_t usable = malloc_usable_size((void *)block);
    if (usable < 16 || !is_object(block))
        return usable;
    size_t declared = class_getInstanceSize(object_getClass((id)block));
    return MIN(MAX(declared + 15, usable) & ~(size_t)15, usable);
}
