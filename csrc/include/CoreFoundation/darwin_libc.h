/* darwin_libc.h: functions of Apple's C library that glibc lacks, and that code written for
 * Foundation takes for granted. */
#ifndef COREFOUNDATION_DARWIN_LIBC_H
#define COREFOUNDATION_DARWIN_LIBC_H

#include <stdlib.h>
#include <string.h>

/* Like realloc, but it frees the old block if it fails. */
static inline void *reallocf(void *block, size_t size)
{
    void *moved = realloc(block, size ? size : 1);
    if (!moved)
        free(block);
    return moved;
}

#if !__GLIBC_PREREQ(2, 38)
/* Each returns the length of the string that it tried to make. */
static inline size_t strlcpy(char *destination, const char *source, size_t size)
{
    size_t length = strlen(source);
    if (size) {
        size_t copied = length < size ? length : size - 1;
        memcpy(destination, source, copied);
        destination[copied] = '\0';
    }
    return length;
}

static inline size_t strlcat(char *destination, const char *source, size_t size)
{
    const char *end = (const char *)memchr(destination, '\0', size);
    size_t used = end ? (size_t)(end - destination) : size;
    return used + strlcpy(destination + used, source, size - used);
}
#endif

#endif
