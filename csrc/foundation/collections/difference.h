/* difference.h: the changes that turn one array or ordered set into another. */
#ifndef FOUNDATION_DIFFERENCE_H
#define FOUNDATION_DIFFERENCE_H

#include "sequence.h"
#include <Foundation/NSOrderedCollectionDifference.h>

OBJCRT_DECLARE_CLASS(NSOrderedCollectionChange);
OBJCRT_DECLARE_CLASS(NSOrderedCollectionDifference);

struct change {
    Class isa;
    id object;
    NSCollectionChangeType type;
    NSUInteger index, associated;
    bool is_set;
};

struct difference {
    Class isa;
    id changes;
    bool is_set;
};

/* Both are autoreleased. */
id change_make(id object, NSCollectionChangeType type, NSUInteger index, NSUInteger associated);
id difference_make(const struct vector *changes);

/* An array: the removals from the last to the first, then the insertions from the first. */
id difference_changes(id self);

#endif
