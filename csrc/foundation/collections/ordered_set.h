/* ordered_set.h: the ordered sets that have storage. */
#ifndef FOUNDATION_ORDERED_SET_H
#define FOUNDATION_ORDERED_SET_H

#include "sequence.h"
#include "table_classes.h"

OBJCRT_DECLARE_CLASS(__NSOrderedSetI);
OBJCRT_DECLARE_CLASS(__NSOrderedSetM);

/* Appends the members of one of those, in order. */
void ordered_set_list(id self, struct vector **list);

/* An object that shows an ordered set as an array or as a set, changes included. */
struct facade {
    Class isa;
    id ordered_set;
};

OBJCRT_DECLARE_CLASS(__NSOrderedSetArrayProxy);
OBJCRT_DECLARE_CLASS(__NSOrderedSetSetProxy);

#endif
