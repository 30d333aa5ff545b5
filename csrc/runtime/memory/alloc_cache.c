#include "runtime/memory/alloc_cache.h"

#include "runtime/platform/platform.h"
#include <objcrt/instances.h>

void *alloc_cache_malloc(size_t size)
{
    if (unlikely(size > PTRDIFF_MAX))
        return NULL;
    size_t size_class = alloc_size_class(size);
    void *block = alloc_cache_take(size_class);
    if (likely(block))
        return block;
    thread_start();
    /* glibc rounds this up to its size class; a sanitizer or heap tool sees the true size. */
    return malloc(size);
}

ALWAYS_INLINE void keep_or_free(void *memory, size_t usable_size)
{
    if (unlikely(!alloc_cache_keep(memory, (usable_size - 8) / 16)))
        free(memory);
}

NOINLINE static void put_slow(void *memory)
{
    keep_or_free(memory, this_thread.caches_memory ? malloc_usable_size(memory) : 0);
}

void alloc_cache_put(void *memory)
{
    if (unlikely(memory == NULL))
        return;
    if (likely(this_thread.caches_memory && platform_block_sizes_are_in_front))
        keep_or_free(memory, platform_size_in_front_of(memory));
    else
        put_slow(memory);
}

void alloc_cache_drain(void)
{
    this_thread.caches_memory = false;
    for (size_t size_class = 0; size_class < ALLOC_CACHE_CLASSES; size_class++)
        for (void *block; (block = alloc_cache_take(size_class));)
            free(block);
}

void *objcrt_malloc(size_t size)
{
    void *block = alloc_cache_malloc(size);
    if (unlikely(block == NULL))
        objcrt_fail(OBJCRT_FAULT_OUT_OF_MEMORY, NULL, NULL, "cannot allocate %zu bytes", size);
    return block;
}

void objcrt_free(void *block) __attribute__((alias("alloc_cache_put")));
