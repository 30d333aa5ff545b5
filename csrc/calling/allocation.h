/* allocation.h: memory for where nothing may be thrown, as under a shared lock. */
#ifndef CALLING_ALLOCATION_H
#define CALLING_ALLOCATION_H

#include <objcrt/instances.h>
#include <stdlib.h>
#include <string.h>

/* It may be given to free(). Running out is a fault. */
__attribute__((malloc, returns_nonnull)) static inline void *zeroed_alloc(size_t size)
{
    return memset(objcrt_malloc(size), 0, size);
}

static inline char *copy_of_text(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(objcrt_malloc(size), text, size);
}

static inline void free_local(void *local)
{
    free(*(void **)local);
}
#define FREED OBJCRT_CLEANUP(free_local)

#endif
