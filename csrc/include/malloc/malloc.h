/* malloc/malloc.h: the size of a heap block, for asking how much memory an object takes. */
#if __has_include_next(<malloc/malloc.h>)
#include_next <malloc/malloc.h> /* a ported program may bring a fuller one */
#elif !defined(OBJCRT_MALLOC_MALLOC_H)
#define OBJCRT_MALLOC_MALLOC_H

#include <objcrt/base.h>
#include <stdlib.h>

/* The pointer must be null or come from malloc. All the bytes that it reports may be used.
 * For an object that the runtime allocated, that is Darwin's figure: a multiple of 16, or past
 * 1,008 bytes of 512, or past 32 KB of 4,096. */
OBJCRT_EXPORT size_t malloc_size(const void *block);

#endif
