/* shared.h: the one instance that a class such as NSProcessInfo hands to everyone. */
#ifndef FOUNDATION_SHARED_H
#define FOUNDATION_SHARED_H

#include "support.h"

/* Stores a new object in an empty slot, and returns what is there. The loser of a race is freed. */
static inline id share_once(id *slot, id made)
{
    id first = nil;
    if (__atomic_compare_exchange_n(slot, &first, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return made;
    objc_release(made);
    return first;
}

/* The object that `making` gave, with its reference, when this line first ran. */
#define SINGLETON(making)                                                                          \
    (__extension__({                                                                               \
        static id singleton;                                                                       \
        id known = __atomic_load_n(&singleton, __ATOMIC_ACQUIRE);                                  \
        known ? known : share_once(&singleton, (making));                                          \
    }))

/* Gives the object in a static variable, which is made by alloc and init at first, and kept. */
static inline id shared_instance(id *variable, Class cls)
{
    id instance = __atomic_load_n(variable, __ATOMIC_ACQUIRE);
    return instance ? instance : share_once(variable, objc_alloc_init(cls));
}

#endif
