/* malloc_blocks.h: which malloc block an address lies in, for a conservative scan.
 *
 * The blocks are listed by following the chain of sizes through each of glibc's heaps, so a stale
 * word is never taken for a block's header. No lock is held, and any address is safe. */
#ifndef RUNTIME_MALLOC_BLOCKS_H
#define RUNTIME_MALLOC_BLOCKS_H

#include "runtime/platform/process_memory.h"

/* All three are in order of address. */
struct memory_map {
    extent_vector mappings; /* the writable ones that have no file */
    extent_vector heaps, blocks;
    bool is_whole; /* false if other threads kept changing a heap */
};

void memory_map_read(struct memory_map *map);
void memory_map_destroy(struct memory_map *map);

/* The block that was in use and holds the address, or an empty extent. */
objcrt_extent memory_map_block(const struct memory_map *map, const void *address);

/* Given the start of a page outside malloc's memory, the memory that a program may have mapped
 * there for itself; otherwise an empty extent. */
objcrt_extent memory_map_region(const struct memory_map *map, const void *address);

/* Has malloc wipe blocks from now on, so that a scan meets few stale pointers. Only
 * GLIBC_TUNABLES=glibc.malloc.tcache_count=0 makes that hold for all of them. */
void platform_wipe_malloc_blocks(void);

#endif
