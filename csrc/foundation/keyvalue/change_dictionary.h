/* change_dictionary.h: the dictionary that an observer is given. */
#ifndef FOUNDATION_CHANGE_DICTIONARY_H
#define FOUNDATION_CHANGE_DICTIONARY_H

#include <Foundation/NSKeyValueObserving.h>

/* Objects that are nil are left out. */
struct change_details {
    NSKeyValueChange kind;
    id old, new, indexes;
    bool is_prior;
};

id change_dictionary_new(const struct change_details *details);

#endif
