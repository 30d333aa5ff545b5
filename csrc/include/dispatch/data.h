/* dispatch/data.h: immutable bytes in one or more regions, which are joined and cut without being
 * copied. Each is also an NSData. They have no context, finalizer or target queue. */
#ifndef OBJCRT_DISPATCH_DATA_H
#define OBJCRT_DISPATCH_DATA_H

#include <dispatch/base.h>

DISPATCH_DECL(dispatch_data);

#ifdef __BLOCKS__
typedef bool (^dispatch_data_applier_t)(dispatch_data_t region, size_t offset, const void *bytes,
                                        size_t size);
#else
typedef void *dispatch_data_applier_t;
#endif

OBJCRT_EXPORT const dispatch_data_t dispatch_data_empty;
OBJCRT_EXPORT const dispatch_block_t _dispatch_data_destructor_free,
    _dispatch_data_destructor_munmap;

/* By default the bytes are copied. Otherwise they are kept, and the destructor is called on the
 * queue once nothing uses them. */
#define DISPATCH_DATA_DESTRUCTOR_DEFAULT NULL
#define DISPATCH_DATA_DESTRUCTOR_FREE (_dispatch_data_destructor_free)
#define DISPATCH_DATA_DESTRUCTOR_MUNMAP (_dispatch_data_destructor_munmap)

OBJCRT_EXPORT DISPATCH_RETURNS_RETAINED dispatch_data_t dispatch_data_create(
    const void *bytes, size_t size, dispatch_queue_t queue, dispatch_block_t destructor);
OBJCRT_EXPORT size_t dispatch_data_get_size(dispatch_data_t data);
OBJCRT_EXPORT DISPATCH_RETURNS_RETAINED dispatch_data_t
dispatch_data_create_concat(dispatch_data_t first, dispatch_data_t second);
OBJCRT_EXPORT DISPATCH_RETURNS_RETAINED dispatch_data_t
dispatch_data_create_subrange(dispatch_data_t data, size_t offset, size_t length);

/* The same bytes in one region, which lasts as long as the result. */
OBJCRT_EXPORT DISPATCH_RETURNS_RETAINED dispatch_data_t
dispatch_data_create_map(dispatch_data_t data, const void **bytes, size_t *size);

/* The region that holds a location, and where in the data it starts. */
OBJCRT_EXPORT DISPATCH_RETURNS_RETAINED dispatch_data_t
dispatch_data_copy_region(dispatch_data_t data, size_t location, size_t *offset);

/* Calls the block for each region until it returns false, and returns whether it never did. */
OBJCRT_EXPORT bool dispatch_data_apply(dispatch_data_t data,
                                       DISPATCH_NOESCAPE dispatch_data_applier_t applier);

#endif
