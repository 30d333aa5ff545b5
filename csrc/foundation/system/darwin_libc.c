/* darwin_libc.c: functions of Darwin's C library that glibc lacks. */
#include "foundation/support/support.h"
#include <Block_private.h>
#include <CoreFoundation/darwin_libc.h>
#include <errno.h>
#include <libkern/OSAtomic.h>

static int ask_block(objcrt_comparison_block block, const void *a, const void *b)
{
    return OBJCRT_CAST(int (*)(void *, const void *, const void *),
                       ((struct Block_layout *)block)->invoke)(block, a, b);
}

static int compare_by_block(const void *a, const void *b, void *block)
{
    return ask_block(block, a, b);
}

void qsort_b(void *base, size_t count, size_t size, objcrt_comparison_block compare)
{
    if (count > 1)
        qsort_r(base, count, size, compare_by_block, compare);
}

int heapsort_b(void *base, size_t count, size_t size, objcrt_comparison_block compare)
{
    return mergesort_b(base, count, size, compare);
}

/* Compares pointers to elements, so that equal ones can keep their order. */
static int compare_places(const void *a, const void *b, void *block)
{
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    int order = ask_block(block, first, second);
    return order ? order : (first > second) - (first < second);
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it does not know that FREED frees. */
int mergesort_b(void *base, size_t count, size_t size, objcrt_comparison_block compare)
{
    if (size == 0) {
        errno = EINVAL;
        return -1;
    }
    if (count < 2)
        return 0;
    FREED char *copy = calloc(count, size);
    FREED char **places = calloc(count, sizeof *places);
    if (!copy || !places)
        return -1;
    memcpy(copy, base, count * size);
    for (size_t i = 0; i < count; i++)
        places[i] = copy + i * size;
    qsort_r(places, count, sizeof *places, compare_places, compare);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)base + i * size, places[i], size);
    return 0;
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */

struct search {
    const void *key;
    objcrt_comparison_block compare;
};

static int compare_with_key(const void *context, const void *element)
{
    const struct search *search = context;
    return ask_block(search->compare, search->key, element);
}

void *bsearch_b(const void *key, const void *base, size_t count, size_t size,
                objcrt_comparison_block compare)
{
    return count ? bsearch(&(struct search){key, compare}, base, count, size, compare_with_key)
                 : NULL;
}

const char *getprogname(void)
{
    return program_invocation_short_name;
}

char *strnstr(const char *whole, const char *part, size_t limit)
{
    return memmem(whole, strnlen(whole, limit), part, strlen(part));
}

static void repeat_pattern(char *bytes, const void *pattern, size_t size, size_t length)
{
    for (size_t done = 0; done < length; done += size)
        memcpy(bytes + done, pattern, MIN(size, length - done));
}

void memset_pattern4(void *bytes, const void *pattern, size_t length)
{
    repeat_pattern(bytes, pattern, 4, length);
}

void memset_pattern8(void *bytes, const void *pattern, size_t length)
{
    repeat_pattern(bytes, pattern, 8, length);
}

void memset_pattern16(void *bytes, const void *pattern, size_t length)
{
    repeat_pattern(bytes, pattern, 16, length);
}

int flsll(long long value)
{
    return value ? 64 - __builtin_clzll((unsigned long long)value) : 0;
}

int flsl(long value)
{
    return flsll(value);
}

int fls(int value)
{
    return flsll((unsigned)value);
}

void OSAtomicEnqueue(OSQueueHead *queue, void *element, size_t offset)
{
    OSSpinLockLock(&queue->opaque2);
    *(void **)((char *)element + offset) = queue->opaque1;
    queue->opaque1 = element;
    OSSpinLockUnlock(&queue->opaque2);
}

void *OSAtomicDequeue(OSQueueHead *queue, size_t offset)
{
    OSSpinLockLock(&queue->opaque2);
    char *element = queue->opaque1;
    if (element)
        queue->opaque1 = *(void **)(element + offset);
    OSSpinLockUnlock(&queue->opaque2);
    return element;
}
