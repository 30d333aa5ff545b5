/* list.h: walking the compiler's lists of methods, ivars and properties. Null is an empty list. */
#ifndef RUNTIME_LIST_H
#define RUNTIME_LIST_H

#include "runtime/support/basics.h"
#include <objcrt/layouts.h>

/* In entry_size: a method list's selectors are unique, and it is sorted by their addresses. */
enum { LIST_PREPARED = 3 };

static inline size_t list_count(const struct objcrt_list *list)
{
    return list ? list->count : 0;
}

static inline size_t list_entry_size(const struct objcrt_list *list)
{
    return list->entry_size & ~OBJCRT_LIST_FLAGS;
}

static inline size_t list_size(const struct objcrt_list *list)
{
    return sizeof *list + list->count * list_entry_size(list);
}

static inline bool list_contains(const struct objcrt_list *list, const void *address)
{
    return list && (uintptr_t)address - (uintptr_t)list < list_size(list);
}

/* Null past the end. */
static inline void *list_entry(const struct objcrt_list *list, size_t index)
{
    return list && index < list->count ? (char *)(list + 1) + index * list_entry_size(list) : NULL;
}

static inline void *list_next(const struct objcrt_list *list, const void *entry)
{
    char *next = (char *)entry + list_entry_size(list);
    return next < (char *)list + list_size(list) ? next : NULL;
}

#define FOR_EACH_ENTRY(type, entry, list)                                                          \
    for (type *entry = list_entry(list, 0); entry; entry = list_next(list, entry))

/* A zeroed list in one malloc block, with `extra` bytes after its entries. */
static inline struct objcrt_list *list_allocate(size_t count, size_t entry_size, size_t extra)
{
    struct objcrt_list *list = checked_calloc(sizeof *list + count * entry_size + extra);
    *list = (struct objcrt_list){(uint32_t)entry_size, (uint32_t)count};
    return list;
}

/* Adds an entry to a list that is null or came from here. Its room doubles, and then it may move.
 */
static inline struct objcrt_list *list_append(struct objcrt_list *list, const void *entry,
                                              size_t entry_size)
{
    size_t count = list_count(list);
    if ((count & (count - 1)) == 0)
        list = checked_realloc(list, sizeof *list + (count ? 2 * count : 1) * entry_size);
    *list = (struct objcrt_list){(uint32_t)entry_size, (uint32_t)count + 1};
    memcpy(list_entry(list, count), entry, entry_size);
    return list;
}

/* Copies a string to *space, and moves *space past it. */
static inline const char *list_copy_text(char **space, const char *text)
{
    const char *copy = *space;
    *space = stpcpy(*space, text) + 1;
    return copy;
}

#endif
