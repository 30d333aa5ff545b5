/* shared.h: the one instance that a class such as NSProcessInfo hands to everyone. */
#ifndef FOUNDATION_SHARED_H
#define FOUNDATION_SHARED_H

#include "support.h"

/* Gives the object in a static variable, which is made by alloc and init at first, and kept. */
static inline id shared_instance(id *variable, Class cls)
{
    id instance = __atomic_load_n(variable, __ATOMIC_ACQUIRE);
    if (instance)
        return instance;
    OBJCRT_OWNED id made = objc_alloc_init(cls);
    return __atomic_compare_exchange_n(variable, &instance, made, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE)
               ? take(&made)
               : instance;
}

#endif
