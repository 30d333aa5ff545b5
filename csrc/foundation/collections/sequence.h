/* sequence.h: what arrays and ordered sets share. Both are read through -count and -objectAtIndex:.
 */
#ifndef FOUNDATION_SEQUENCE_H
#define FOUNDATION_SEQUENCE_H

#include "list.h"

#define COMPARATOR_TYPE "@?<q@?@@>"

static inline NSUInteger count_of(id collection)
{
    return SEND(NSUInteger, collection, "count");
}

/* The member at an index, with a reference for the caller; nil if there are not that many. */
id sequence_copy_member(id sequence, size_t index);

/* Replaces a range of a mutable one, in linear time if it is built in. */
void sequence_replace(id self, SEL cmd, NSRange range, const id *objects, size_t count);

/* Removes the members in a range that match. Every test is made before anything is removed. */
void sequence_remove_matches(id self, SEL cmd, NSRange range, bool (*matches)(id wanted, id member),
                             id wanted);
bool set_has_member(id set, id member);

BOOL sequence_is_equal(id self, SEL cmd, id other);

typedef NSInteger comparison(id a, id b, void *context);
NSInteger compare_by_block(id a, id b, void *block);
NSInteger compare_by_selector(id a, id b, void *selector);

/* A stable sort, of pointers of any kind. */
void sort_pointers(id *pointers, size_t count, comparison *compare, void *context);

/* The members of any collection as a sorted array. */
id array_new_sorted_by_function(id self, SEL cmd, comparison *compare, void *context);

/* Sorts a range of a mutable one, or all of it for a location of NSNotFound. It raises if a
 * comparison changes the collection. */
void sequence_sort(id self, SEL cmd, NSRange range, comparison *compare, void *context);

#define WHOLE_SEQUENCE NSMakeRange(NSNotFound, 0)

#endif
