/* unregistered.h: instances that belong to a thread or to the process. */
#ifndef FOUNDATION_UNREGISTERED_H
#define FOUNDATION_UNREGISTERED_H

#include "foundation/support/support.h"

/* It stays out of the registry of instances, so that it is not taken for a leak of whoever first
 * asked for it. */
static inline id create_unregistered(Class cls)
{
    SEND(id, cls, "self"); /* realizes and initializes it */
    return objc_constructInstance(cls, allocate(1, class_getInstanceSize(cls)));
}

#endif
