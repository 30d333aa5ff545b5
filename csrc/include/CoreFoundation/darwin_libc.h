/* darwin_libc.h: functions of Apple's C library that glibc lacks, and that code written for
 * Foundation takes for granted. */
#ifndef COREFOUNDATION_DARWIN_LIBC_H
#define COREFOUNDATION_DARWIN_LIBC_H

#include <objcrt/base.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* glibc has these, but declares them only for _GNU_SOURCE. */
#ifndef __USE_GNU
OBJCRT_EXPORT int asprintf(char **text, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
OBJCRT_EXPORT int vasprintf(char **text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
OBJCRT_EXPORT void *memmem(const void *whole, size_t size, const void *part, size_t part_size);
OBJCRT_EXPORT char *strcasestr(const char *whole, const char *part);
#endif

#ifdef __BLOCKS__
typedef int (^objcrt_comparison_block)(const void *a, const void *b);
#else
typedef struct objcrt_comparison_block_s *objcrt_comparison_block;
#endif

/* The sorts that have a result are stable. They give 0, or -1 and set errno. */
OBJCRT_EXPORT void qsort_b(void *base, size_t count, size_t size, objcrt_comparison_block compare);
OBJCRT_EXPORT int mergesort_b(void *base, size_t count, size_t size,
                              objcrt_comparison_block compare);
OBJCRT_EXPORT int heapsort_b(void *base, size_t count, size_t size,
                             objcrt_comparison_block compare);
OBJCRT_EXPORT void *bsearch_b(const void *key, const void *base, size_t count, size_t size,
                              objcrt_comparison_block compare);

OBJCRT_EXPORT const char *getprogname(void);
OBJCRT_EXPORT char *strnstr(const char *whole, const char *part, size_t limit);
OBJCRT_EXPORT void memset_pattern4(void *bytes, const void *pattern, size_t length);
OBJCRT_EXPORT void memset_pattern8(void *bytes, const void *pattern, size_t length);
OBJCRT_EXPORT void memset_pattern16(void *bytes, const void *pattern, size_t length);

/* The place of the highest set bit, counting from 1; zero if there is none. */
OBJCRT_EXPORT int fls(int value);
OBJCRT_EXPORT int flsl(long value);
OBJCRT_EXPORT int flsll(long long value);

#if !__GLIBC_PREREQ(2, 36)
#include <unistd.h>

static inline void arc4random_buf(void *bytes, size_t length)
{
    for (size_t done = 0; done < length; done += 256) {
        if (getentropy((char *)bytes + done, length - done < 256 ? length - done : 256) != 0)
            abort();
    }
}

static inline uint32_t arc4random(void)
{
    uint32_t value;
    arc4random_buf(&value, sizeof value);
    return value;
}

static inline uint32_t arc4random_uniform(uint32_t bound)
{
    uint32_t value = 0;
    while (bound > 1 && (value = arc4random()) < -bound % bound)
        continue;
    return bound > 1 ? value % bound : 0;
}
#endif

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
