/* Block.h: copying blocks to the heap, and the symbols that the compiler uses for blocks. */
#ifndef OBJCRT_BLOCK_H
#define OBJCRT_BLOCK_H

#include <objc/objc-api.h>

OBJC_HEADER_BEGIN

#define BLOCK_EXPORT OBJC_EXPORT

/* Moves a stack block to the heap, or retains a heap block. A global block is returned as it is. */
BLOCK_EXPORT void *_Block_copy(const void *block);
BLOCK_EXPORT void _Block_release(const void *block);

/* Called by the compiler's copy and dispose helpers, once for each captured variable. */
BLOCK_EXPORT void _Block_object_assign(void *destination, const void *object, int flags);
BLOCK_EXPORT void _Block_object_dispose(const void *object, int flags);

/* The classes of blocks. The runtime itself sees them as what they are. */
#ifndef OBJCRT_DEFINING_BLOCK_CLASSES
BLOCK_EXPORT void *_NSConcreteGlobalBlock[32];
BLOCK_EXPORT void *_NSConcreteStackBlock[32];
#endif

#define Block_copy(...) ((__typeof__(__VA_ARGS__))_Block_copy((const void *)(__VA_ARGS__)))
#define Block_release(...) _Block_release((const void *)(__VA_ARGS__))

OBJC_HEADER_END

#endif
