/* vector.h: growable arrays. All zeros is an empty one. Callers do the locking. */
#ifndef RUNTIME_VECTOR_H
#define RUNTIME_VECTOR_H

#include "runtime/support/basics.h"

#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define vector_push(vector, ...)                                                                   \
    do {                                                                                           \
        __auto_type pushed_to = (vector);                                                          \
        size_t item_size = sizeof(__typeof__(*pushed_to->items));                                  \
        if (pushed_to->count == pushed_to->capacity) {                                             \
            pushed_to->capacity = pushed_to->capacity ? pushed_to->capacity * 2 : 2;               \
            pushed_to->items = checked_realloc(pushed_to->items, pushed_to->capacity * item_size); \
        }                                                                                          \
        pushed_to->items[pushed_to->count] = (__VA_ARGS__);                                        \
        pushed_to->count++;                                                                        \
    } while (0)

#define vector_clear(vector) (free((vector)->items), memset(vector, 0, sizeof *(vector)))

typedef VECTOR(void *) pointer_vector;

static inline void pointer_vector_clear(pointer_vector *vector)
{
    vector_clear(vector);
}

/* Hands the items over as the copy...List functions do: null-terminated, or null if none. */
static inline void *pointer_vector_finish(pointer_vector *vector, unsigned *count)
{
    if (count)
        *count = (unsigned)vector->count;
    if (vector->count)
        vector_push(vector, NULL);
    return vector->items;
}

#endif
