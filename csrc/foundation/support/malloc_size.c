/* malloc_size.c: the sizes that Darwin reports for objects. */
#include <malloc.h>
#include <malloc/malloc.h>
#include <objcrt/instances.h>

size_t malloc_size(const void *block)
{
    return objcrt_darwin_block_size(block, malloc_usable_size((void *)block));
}
