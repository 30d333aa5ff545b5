/* buffers.c: the C library's reads and writes on the program's behalf. A struct is copied so too.
 */
#include "explorer/explorer.h"
#include "explorer/shadow.h"

#include <string.h>

/* Only the start of a longer buffer is watched, since a word's shadow is eight times its size. */
enum { MOST_WATCHED = 4096 };

static void note_buffer(const void *start, size_t size, enum access_kind kind, uintptr_t site)
{
    if (size)
        note_access(start, size < MOST_WATCHED ? size : MOST_WATCHED, kind, site);
}

static void *scheduled_memset(void *to, int byte, size_t size)
{
    note_buffer(to, size, WRITE, CALLER);
    return memset(to, byte, size);
}

static void *scheduled_memmove(void *to, const void *from, size_t size)
{
    note_buffer(from, size, READ, CALLER);
    note_buffer(to, size, WRITE, CALLER);
    return memmove(to, from, size);
}

static int scheduled_memcmp(const void *one, const void *other, size_t size)
{
    note_buffer(one, size, READ, CALLER);
    note_buffer(other, size, READ, CALLER);
    return memcmp(one, other, size);
}

static size_t scheduled_strlen(const char *text)
{
    note_buffer(text, strlen(text) + 1, READ, CALLER);
    return strlen(text);
}

static char *scheduled_strcpy(char *to, const char *from)
{
    note_buffer(from, strlen(from) + 1, READ, CALLER);
    note_buffer(to, strlen(from) + 1, WRITE, CALLER);
    return memcpy(to, from, strlen(from) + 1);
}

/* Newer compilers call these instead. */
#define EXPORT_AS(name, function)                                                                  \
    extern __typeof__(function) name __attribute__((alias(#function), visibility("default")))
EXPORT_AS(__tsan_memset, scheduled_memset);
EXPORT_AS(__tsan_memmove, scheduled_memmove);
EXPORT_AS(__tsan_memcpy, scheduled_memmove);

const struct stand_in buffer_stand_ins[] = {
    STAND_IN(memset),
    STAND_IN(memmove),
    {"memcpy", (void *)scheduled_memmove},
    STAND_IN(memcmp),
    STAND_IN(strlen),
    STAND_IN(strcpy),
    {0},
};
