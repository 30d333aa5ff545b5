#include "deadline_heap.h"

#include "foundation/support/support.h"

enum { SMALLEST_CAPACITY = 8 };

static void resize(struct deadline_heap *heap, size_t capacity)
{
    struct heap_entry **entries = objcrt_malloc(capacity * sizeof(struct heap_entry *));
    if (heap->count != 0)
        memcpy(entries, heap->entries, heap->count * sizeof(struct heap_entry *));
    free(heap->entries);
    heap->entries = entries;
    heap->capacity = capacity;
}

static void place(struct deadline_heap *heap, struct heap_entry *entry, size_t index)
{
    heap->entries[index] = entry;
    entry->index = index;
}

/* Moves the hole at `index` up or down to where the entry belongs, and puts it there. */
static void settle(struct deadline_heap *heap, struct heap_entry *entry, size_t index)
{
    struct heap_entry **at = heap->entries;
    for (; index > 0 && heap_entry_is_before(entry, at[(index - 1) / 2]); index = (index - 1) / 2)
        place(heap, at[(index - 1) / 2], index);
    for (size_t child; (child = 2 * index + 1) < heap->count; index = child) {
        if (child + 1 < heap->count && heap_entry_is_before(at[child + 1], at[child]))
            child++;
        if (!heap_entry_is_before(at[child], entry))
            break;
        place(heap, at[child], index);
    }
    place(heap, entry, index);
}

void heap_add(struct deadline_heap *heap, struct heap_entry *entry)
{
    if (heap->count == heap->capacity)
        resize(heap, heap->capacity == 0 ? SMALLEST_CAPACITY : heap->capacity * 2);
    settle(heap, entry, heap->count++);
}

void heap_remove(struct deadline_heap *heap, struct heap_entry *entry)
{
    struct heap_entry *last = heap->entries[--heap->count];
    if (last != entry)
        settle(heap, last, entry->index);
    if (heap->capacity > SMALLEST_CAPACITY && heap->count < heap->capacity / 4)
        resize(heap, heap->capacity / 2);
}
