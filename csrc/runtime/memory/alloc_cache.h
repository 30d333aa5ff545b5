/* alloc_cache.h: a per-thread cache of small malloc blocks, for objects and heap blocks.
 *
 * Every block is a real malloc block, so callers may free one themselves, and one from plain malloc
 * may be put here. Size class k holds blocks of at least 16k + 8 bytes, which are glibc's own
 * sizes, so nothing is wasted. */
#ifndef RUNTIME_ALLOC_CACHE_H
#define RUNTIME_ALLOC_CACHE_H

#include "runtime/threads/thread.h"
#include <malloc.h>

/* Enough for the objects of a busy autorelease pool, and at most half a megabyte per thread. */
enum { ALLOC_CACHE_BYTES_PER_CLASS = 32 * 1024 };

struct free_block {
    struct free_block *next;
    size_t bytes; /* in this block and those behind it */
};

static inline size_t alloc_size_class(size_t size)
{
    return size <= 8 ? 1 : (size + 7) / 16;
}

/* Gives null if the cache has no such block. */
ALWAYS_INLINE void *alloc_cache_take(size_t size_class)
{
    if (unlikely(size_class >= ALLOC_CACHE_CLASSES))
        return NULL;
    struct free_block *block = this_thread.free_blocks[size_class];
    if (likely(block))
        this_thread.free_blocks[size_class] = block->next;
    return block;
}

/* The same, but it asks malloc for a block of a size class that the cache would keep. */
ALWAYS_INLINE void *alloc_cache_take_or_make(size_t size_class)
{
    void *block = alloc_cache_take(size_class);
    if (likely(block) || size_class - 1 >= ALLOC_CACHE_CLASSES - 1 || !this_thread.caches_memory)
        return block;
    return malloc(size_class * 16 + 8);
}

/* Returns false if the cache does not want the block. */
ALWAYS_INLINE bool alloc_cache_keep(void *memory, size_t size_class)
{
    if (unlikely(size_class - 1 >= ALLOC_CACHE_CLASSES - 1 || !this_thread.caches_memory))
        return false;
    struct free_block *block = memory, *next = this_thread.free_blocks[size_class];
    size_t bytes = (next ? next->bytes : 0) + size_class * 16;
    if (unlikely(bytes > ALLOC_CACHE_BYTES_PER_CLASS))
        return false;
    *block = (struct free_block){next, bytes};
    this_thread.free_blocks[size_class] = block;
    return true;
}

/* Gives null if memory has run out. */
void *alloc_cache_malloc(size_t size);
void alloc_cache_put(void *block);
void alloc_cache_drain(void);

#endif
