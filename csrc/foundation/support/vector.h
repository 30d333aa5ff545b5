/* vector.h: a growable sequence, the storage of mutable strings, data and arrays.
 *
 * It keeps spare room at both ends, so changes near either take amortized constant time. A reader
 * shares the vector by counting a reference, and a shared vector never changes: a writer copies it
 * first. Null is the empty vector. */
#ifndef FOUNDATION_VECTOR_H
#define FOUNDATION_VECTOR_H

#include "support.h"

struct vector {
    uint32_t sharers; /* references beyond the first */
    uint32_t width;   /* bytes in an element */
    size_t start, count, capacity;
    _Alignas(16) char bytes[];
};

/* An immutable object of this many bytes keeps them in a vector, so that it is made from one with
 * no copy. For fewer, the second block would cost more than the copy. */
enum { SHARED_BYTES = 8192 };

static inline size_t vector_count(const struct vector *vector)
{
    return vector ? vector->count : 0;
}

/* Never null. */
static inline void *vector_elements(const struct vector *vector)
{
    static max_align_t nothing;
    return vector ? (char *)vector->bytes + vector->start * vector->width : (void *)&nothing;
}

static inline struct vector *vector_share(struct vector *vector)
{
    if (vector)
        __atomic_fetch_add(&vector->sharers, 1, __ATOMIC_RELAXED);
    return vector;
}

static inline bool vector_is_shared(const struct vector *vector)
{
    return vector && __atomic_load_n(&vector->sharers, __ATOMIC_ACQUIRE) != 0;
}

/* Gives up a reference. Returns true if it was the last, so that the caller must free the vector.
 */
static inline bool vector_leave(struct vector *vector)
{
    return vector && (!vector_is_shared(vector) ||
                      __atomic_fetch_sub(&vector->sharers, 1, __ATOMIC_ACQ_REL) == 0);
}

/* Gives up a reference to a vector of plain bytes, and sets it to null. */
void vector_drop(struct vector **vector);

void vector_replace_with_copy(struct vector **vector);

/* Makes a vector of plain bytes the caller's alone. */
static inline void vector_unshare(struct vector **vector)
{
    if (objcrt_unlikely(vector_is_shared(*vector)))
        vector_replace_with_copy(vector);
}

/* Leaves an unshared vector with room for just one more element. */
void vector_trim(struct vector **vector);

/* Replaces a range, which must be valid, of an unshared vector with `inserted` unset elements, and
 * returns the first of those. If it raises, nothing has changed. */
void *vector_splice(struct vector **vector, size_t width, NSRange range, size_t inserted);

static inline void *vector_extend(struct vector **vector, size_t width, size_t added)
{
    struct vector *old = *vector;
    if (!old || added > old->capacity - old->start - old->count)
        return vector_splice(vector, width, NSMakeRange(vector_count(old), 0), added);
    old->count += added;
    return old->bytes + (old->start + old->count - added) * width;
}

/* Makes room at the end for that many more. */
static inline void vector_reserve(struct vector **vector, size_t width, size_t added)
{
    if (added) {
        vector_extend(vector, width, added);
        (*vector)->count -= added;
    }
}

static inline void vector_append(struct vector **vector, size_t width, const void *elements,
                                 size_t count)
{
    if (count)
        memcpy(vector_extend(vector, width, count), elements, count * width);
}

#define VECTOR(name) OBJCRT_CLEANUP(vector_drop) struct vector *name = NULL

#endif
