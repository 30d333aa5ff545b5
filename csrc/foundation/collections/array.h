/* array.h: the concrete arrays, and sorting. */
#ifndef FOUNDATION_ARRAY_H
#define FOUNDATION_ARRAY_H

#include "list.h"

OBJCRT_DECLARE_CLASS(__NSArrayI);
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
    struct run *list;
};

static inline bool is_exactly(id object, Class cls)
{
    return object_getClass(object) == cls;
}

/* The member at an index, with a reference for the caller; nil if the array is not that long. */
id array_copy_member(id array, size_t index);

/* Replaces a range of a __NSArrayM, all at once. */
void mutable_array_replace(id self, SEL cmd, NSRange range, const id *objects, size_t count);

#define COMPARATOR_TYPE "@?<q@?@@>"

NSInteger compare_by_block(id a, id b, void *block);

/* The sorted members of an array. Equal ones keep their order. */
id array_new_sorted_by_selector(id self, SEL cmd, SEL selector);
id array_new_sorted_by_block(id self, SEL cmd, id block);
id array_new_sorted_by_function(id self, SEL cmd, NSInteger (*compare)(id, id, void *),
                                void *context);

#endif
