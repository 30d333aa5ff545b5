/* range_list.h: a set of indexes, as ranges that are in order and do not touch.
 *
 * The ranges lie in short chunks, none of them empty, so that a change anywhere moves little. The
 * caller does the locking, and keeps ranges below NSNotFound. All zeros is the empty list. */
#ifndef FOUNDATION_RANGE_LIST_H
#define FOUNDATION_RANGE_LIST_H

#include "foundation/support/vector.h"

struct range_list {
    struct vector *chunks; /* each a vector of NSRange */
    size_t range_count;
    NSUInteger index_count;
};

/* The range that has the index, or else the nearest on that side. For none, its length is zero. */
NSRange range_list_at_or_after(const struct range_list *list, NSUInteger index);
NSRange range_list_at_or_before(const struct range_list *list, NSUInteger index);

void range_list_add(struct range_list *list, NSRange range);
void range_list_remove(struct range_list *list, NSRange range);
void range_list_clear(struct range_list *list);

/* Appends to a vector of NSRange the parts of the list from `low` up to, but not including, `high`.
 */
void range_list_flatten(const struct range_list *list, NSUInteger low, NSUInteger high,
                        struct vector **ranges);

#endif
