/* array.h: the concrete arrays. */
#ifndef FOUNDATION_ARRAY_H
#define FOUNDATION_ARRAY_H

#include "sequence.h"

OBJCRT_DECLARE_CLASS(__NSArrayI);
OBJCRT_DECLARE_CLASS(__NSSingleObjectArrayI);
OBJCRT_DECLARE_CLASS(__NSArray0);
OBJCRT_DECLARE_CLASS(__NSArrayM);
OBJCRT_DECLARE_CLASS(__NSPlaceholderArray);

struct array {
    Class isa;
    size_t count;
    id *objects; /* they follow the object */
};

struct mutable_array {
    Class isa;
    objcrt_lock lock;
    unsigned long mutations;
    struct vector *list;
};

static inline void array_note_mutation_locked(struct mutable_array *array)
{
    __atomic_store_n(&array->mutations, array->mutations + 1, __ATOMIC_RELAXED);
}

static inline bool is_exactly(id object, Class cls)
{
    return real_class(object) == cls;
}

/* Whether it is a struct array. */
static inline bool is_fixed_array(id object)
{
    Class cls = real_class(object);
    return cls == OBJCRT_CLASS(__NSArrayI) || cls == OBJCRT_CLASS(__NSSingleObjectArrayI);
}

/* Copies members of a built-in array, with no references. Returns how many; for another, none. */
size_t array_peek(id array, size_t start, id *members, size_t capacity);

/* Replaces a range of a __NSArrayM, all at once. */
void mutable_array_replace(id self, SEL cmd, NSRange range, const id *objects, size_t count);

#endif
