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

typedef void array_visitor(id block, id member, NSUInteger index, BOOL *stop);
typedef BOOL array_test(id block, id member, NSUInteger index, BOOL *stop);

#define COMPARATOR_TYPE "@?<q@?@@>"

NSInteger compare_by_block(id a, id b, void *block);

/* The sorted members of an array. Equal ones keep their order. */
id array_new_sorted_by_selector(id self, SEL cmd, SEL selector);
id array_new_sorted_by_block(id self, SEL cmd, id block);
id array_new_sorted_by_function(id self, SEL cmd, NSInteger (*compare)(id, id, void *),
                                void *context);

/* Puts those in the watched array, unless a comparison has changed it. It uses up `sorted`. */
void mutable_array_finish_sort(const struct watch *watch, SEL cmd, id sorted);

#endif
