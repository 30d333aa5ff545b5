/* checked_memory.c: allocation that halts when it fails. */
#include "runtime/support/basics.h"

static void *checked(void *block, size_t size)
{
    if (block == NULL)
        halt("out of memory allocating %zu bytes", size);
    return block;
}

void *checked_malloc(size_t size)
{
    return checked(malloc(size), size);
}

void *checked_calloc(size_t size)
{
    return checked(calloc(1, size), size);
}

void *checked_realloc(void *block, size_t size)
{
    return checked(realloc(block, size), size);
}

void *checked_copy(const void *bytes, size_t size)
{
    return memcpy(checked_malloc(size), bytes, size);
}

char *checked_strdup(const char *text)
{
    return checked_copy(text, strlen(text) + 1);
}
