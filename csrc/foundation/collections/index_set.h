/* index_set.h: NSIndexSet, for the classes that take one. */
#ifndef FOUNDATION_INDEX_SET_H
#define FOUNDATION_INDEX_SET_H

#include "foundation/support/vector.h"

/* Appends an index set's ranges to a vector of NSRange. It raises, in the name of `cmd`, for
 * another object or for an index at or past `limit`. */
void index_set_list(struct vector **ranges, id indexes, NSUInteger limit, id self, SEL cmd);

#define RANGES_OF(name, indexes, limit)                                                            \
    VECTOR(name);                                                                                  \
    index_set_list(&name, (indexes), (limit), self, cmd)

static inline NSRange range_in_vector(const struct vector *ranges, size_t position)
{
    return ((const NSRange *)vector_elements(ranges))[position];
}

/* Adds to an index set of either class, which must still be the caller's alone. */
void index_set_add(id indexes, NSRange range);

#endif
