#include "vector.h"

enum { SMALLEST_BYTES = 64, LONG_BYTES = 4096 };

void vector_drop(struct vector **vector)
{
    if (vector_leave(*vector))
        free(*vector);
    *vector = NULL;
}

void vector_replace_with_copy(struct vector **vector)
{
    struct vector *copy = NULL;
    vector_append(&copy, (*vector)->width, vector_elements(*vector), (*vector)->count);
    vector_drop(vector);
    *vector = copy;
}

/* Most long vectors are made in one piece, and only a terminator is ever added. */
static size_t capacity_for(size_t width, size_t count, bool has_grown)
{
    size_t spare = has_grown || count * width < LONG_BYTES ? count : 4;
    return MIN(MAX(count + spare, SMALLEST_BYTES / width), (size_t)MAX_LENGTH);
}

/* If it raises, the old one is as it was. */
static struct vector *reallocate(struct vector *old, size_t width, size_t capacity)
{
    struct vector *vector = realloc(old, sizeof *vector + capacity * width);
    if (!vector)
        objcrt_raise(NSMallocException, "out of memory for %zu elements", capacity);
    vector->capacity = capacity;
    return vector;
}

/* A vector that has only grown at its end, as most do, gets all its spare room there. */
static struct vector *vector_new(size_t width, size_t count, size_t capacity, bool room_in_front)
{
    struct vector *vector = reallocate(NULL, width, capacity);
    *vector = (struct vector){0, (uint32_t)width, room_in_front ? (capacity - count) / 2 : 0, count,
                              capacity};
    return vector;
}

void vector_trim(struct vector **vector)
{
    struct vector *old = *vector;
    *vector = reallocate(old, old->width, old->start + old->count + 1);
}

void *vector_splice(struct vector **vector, size_t width, NSRange range, size_t inserted)
{
    struct vector *old = *vector;
    size_t before = range.location, after = vector_count(old) - NSMaxRange(range);
    require_length(inserted);
    size_t count = before + inserted + after;
    require_length(count);
    if (!old) {
        *vector = vector_new(width, count, capacity_for(width, count, false), false);
        return (*vector)->bytes;
    }

    char *first = vector_elements(old), *tail = first + NSMaxRange(range) * width;
    bool moves_front = before < after;
    bool is_sparse = old->capacity * width > LONG_BYTES && count < old->capacity / 8;
    if (!is_sparse) {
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
    size_t capacity = capacity_for(width, count, before + after > 0);
    if (!is_sparse && !old->start && !after && old->width == width) {
        /* This may need no copy, and touches no fresh page. */
        *vector = reallocate(old, width, capacity);
        (*vector)->count = count;
        return (*vector)->bytes + before * width;
    }
    *vector = vector_new(width, count, capacity, moves_front || old->start);
    char *moved = vector_elements(*vector);
    memcpy(moved, first, before * width);
    memcpy(moved + (before + inserted) * width, tail, after * width);
    free(old);
    return moved + before * width;
}
