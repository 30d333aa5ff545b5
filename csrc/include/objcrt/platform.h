/* platform.h: what the upper layers need of the kernel beyond POSIX. */
#ifndef OBJCRT_PLATFORM_H
#define OBJCRT_PLATFORM_H

#include <objcrt/base.h>

/* The kernel's number for the calling thread. The main thread's equals the process's. */
OBJCRT_EXPORT long objcrt_thread_id(void);

/* Whether the eight bytes at an address can be read. Any address is safe. */
OBJCRT_EXPORT bool objcrt_is_readable(const void *address);

/* The addresses of the image that holds this one; empty if none does. It takes the loader's lock.
 */
typedef struct {
    uintptr_t start, end;
} objcrt_extent;
OBJCRT_EXPORT objcrt_extent objcrt_image_extent(const void *address);

#endif
