/* deadline_heap.h: a binary heap, ordered by deadline and then by arrival, from which any entry can
 * be removed. Entries lie in their owners, and the caller does the locking. All zeros is empty. */
#ifndef FOUNDATION_DEADLINE_HEAP_H
#define FOUNDATION_DEADLINE_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct heap_entry {
    uint64_t deadline;
    uint64_t arrival;
    size_t index;
};

struct deadline_heap {
    struct heap_entry **entries;
    size_t count, capacity;
};

static inline bool heap_entry_is_before(const struct heap_entry *first,
                                        const struct heap_entry *second)
{
    if (first->deadline != second->deadline)
        return first->deadline < second->deadline;
    return first->arrival < second->arrival;
}

/* Null if the heap is empty. */
static inline struct heap_entry *heap_first(const struct deadline_heap *heap)
{
    return heap->count != 0 ? heap->entries[0] : NULL;
}

/* The caller has set the entry's deadline and arrival. */
void heap_add(struct deadline_heap *heap, struct heap_entry *entry);
void heap_remove(struct deadline_heap *heap, struct heap_entry *entry);

#endif
