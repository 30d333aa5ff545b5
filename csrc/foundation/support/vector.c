#include "vector.h"

enum { SMALLEST_BYTES = 64 };

void vector_drop(struct vector **vector)
{
    if (vector_leave(*vector))
        free(*vector);
    *vector = NULL;
}

void vector_unshare(struct vector **vector)
{
    if (!vector_is_shared(*vector))
        return;
    struct vector *copy = NULL;
    vector_append(&copy, (*vector)->width, vector_elements(*vector), (*vector)->count);
    vector_drop(vector);
    *vector = copy;
}

/* A vector that has only grown at its end, as most do, gets all its spare room there. */
static struct vector *vector_new(size_t width, size_t count, bool room_in_front)
{
    size_t capacity = MIN(MAX(count * 2, SMALLEST_BYTES / width), (size_t)MAX_LENGTH);
    struct vector *vector = malloc(sizeof *vector + capacity * width);
    if (!vector)
        objcrt_raise(NSMallocException, "out of memory for %zu elements", count);
    *vector = (struct vector){0, (uint32_t)width, room_in_front ? (capacity - count) / 2 : 0, count,
                              capacity};
    return vector;
}

void *vector_splice(struct vector **vector, size_t width, NSRange range, size_t inserted)
{
    struct vector *old = *vector;
    size_t before = range.location, after = vector_count(old) - NSMaxRange(range);
    require_length(inserted);
    size_t count = before + inserted + after;
    require_length(count);

    char *first = vector_elements(old), *tail = first + NSMaxRange(range) * width;
    bool moves_front = before < after;
    bool is_sparse = old && old->capacity * width > 4096 && count < old->capacity / 8;
    if (old && !is_sparse) {
        size_t end = old->start + old->count;
        if (moves_front && count <= end) {
            old->start = end - count;
            old->count = count;
            memmove(vector_elements(old), first, before * width);
            return (char *)vector_elements(old) + before * width;
        }
        if (!moves_front && old->start + count <= old->capacity) {
            old->count = count;
            memmove(first + (before + inserted) * width, tail, after * width);
            return first + before * width;
        }
    }
    *vector = vector_new(width, count, moves_front || (old && old->start));
    char *moved = vector_elements(*vector);
    memcpy(moved, first, before * width);
    memcpy(moved + (before + inserted) * width, tail, after * width);
    free(old);
    return moved + before * width;
}
