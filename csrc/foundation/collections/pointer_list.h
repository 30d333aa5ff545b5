/* pointer_list.h: a sequence of pointers in one column, behind NSPointerArray, CFArray and
 * CFBinaryHeap.
 *
 * Every function takes the list's lock itself, and acquires and relinquishes with it dropped. A
 * weak pointer lies in a cell of its own, so that the sequence can move freely. Nulls at the end
 * take no memory. All zeros is an empty list of strong objects. */
#ifndef FOUNDATION_POINTER_LIST_H
#define FOUNDATION_POINTER_LIST_H

#include "column.h"
#include "sequence.h"

/* The whole of an instance. */
struct pointer_list {
    Class isa;
    objcrt_lock lock;
    unsigned long mutations;
    struct vector *places; /* pointers, or the addresses of weak cells */
    size_t count;
    struct column column;
};

#define POINTER_LIST(object) ((struct pointer_list *)(object))

size_t pointer_list_count(id self, SEL cmd);

/* As cell_copy gives it. It raises for a bad index. */
id pointer_list_copy(id self, SEL cmd, size_t index);

/* Null `pointers` stands for that many nulls. A location of NSNotFound stands for the end. */
void pointer_list_replace(id self, SEL cmd, NSRange range, const id *pointers, size_t count);

void pointer_list_exchange(id self, SEL cmd, size_t first, size_t second);

/* For a list that is not weak. It raises if a comparison changes the list. */
void pointer_list_sort(id self, SEL cmd, NSRange range, comparison *compare, void *context);

void pointer_list_compact(id self, SEL cmd);
void pointer_list_dealloc(id self, SEL cmd);
NSUInteger pointer_list_fast_enumerate(id self, SEL cmd, NSFastEnumerationState *state, id *buffer,
                                       NSUInteger capacity);
void pointer_list_visit(id self, objcrt_reference_visitor visit, void *context);

OBJCRT_DECLARE_CLASS(NSPointerArray);
OBJCRT_DECLARE_CLASS(__NSCFArray);
OBJCRT_DECLARE_CLASS(__NSCFBinaryHeap);

static inline bool is_pointer_list(id object)
{
    return is_instance_of(object, OBJCRT_CLASS(NSPointerArray)) ||
           is_instance_of(object, OBJCRT_CLASS(__NSCFArray)) ||
           is_instance_of(object, OBJCRT_CLASS(__NSCFBinaryHeap));
}

#endif
