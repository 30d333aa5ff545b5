/* process_memory.h: the parts of this process's memory, for a conservative scan. */
#ifndef RUNTIME_PROCESS_MEMORY_H
#define RUNTIME_PROCESS_MEMORY_H

#include "runtime/support/vector.h"
#include <objcrt/platform.h>

typedef VECTOR(objcrt_extent) extent_vector;

static inline bool extent_holds(objcrt_extent extent, const void *address)
{
    return extent.start <= (uintptr_t)address && (uintptr_t)address < extent.end;
}

/* The extents must be in order. Gives null if none holds the address. */
const objcrt_extent *extent_holding(const extent_vector *extents, const void *address);

struct segment {
    const char *image_name; /* without its folder; empty for the executable */
    const void *image_header;
    objcrt_extent extent;
    bool is_writable;
    bool is_thread_local; /* it is the calling thread's copy */
};

/* These two take the dynamic loader's lock. The second gives a path by which another process can
 * read the image, and returns false if the address lies in none. */
void platform_each_segment(void (*visit)(const struct segment *segment, void *context),
                           void *context);
bool platform_locate(const void *address, char *path, size_t path_size, uintptr_t *offset);

/* The few instructions that call `main`. */
objcrt_extent platform_entry_code(void);

/* The writable mappings that have no file, in order. */
void platform_list_anonymous_memory(extent_vector *mappings);

/* Adds the part of each other thread's stack that is in use, with its thread-local storage. Returns
 * false if some thread would not stand still. */
bool platform_list_other_stacks(const extent_vector *mappings, extent_vector *stacks);

#endif
