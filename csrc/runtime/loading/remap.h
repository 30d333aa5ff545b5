/* remap.h: classes that are not at the address where their image has them. Guarded by runtime_lock.
 *
 * A class that fills a future class moves into the future's memory. One whose weakly linked
 * superclass is missing maps to Nil. A stub, or a class that Swift moved, maps to what Swift made.
 */
#ifndef RUNTIME_REMAP_H
#define RUNTIME_REMAP_H

#include "runtime/classes/class.h"

Class class_remap_locked(Class cls);
Class class_remap(Class cls);
void class_add_remap_locked(const void *from, Class to);
bool any_class_is_remapped(void);

/* If the class's name was reserved, moves the class there. Gives where it now is. */
Class class_fill_future_locked(Class cls);

/* An image links each metaclass to its class, in the class_ro field that a metaclass has no use
 * for, since nothing else leads from one to the other before they are realized. */
static inline void link_unrealized_metaclass(Class cls)
{
    class_ro(cls->isa)->strong_layout = (const uint8_t *)cls;
}

static inline Class unrealized_instance_class(Class metaclass)
{
    return (Class)load_relaxed(&class_ro(metaclass)->strong_layout);
}

/* For any class or metaclass. Gives Nil for an unrealized metaclass that no image lists. */
static inline Class class_instance_side_if_known(Class cls)
{
    if (!class_is_meta(cls))
        return cls;
    return class_is_realized(cls) ? class_instance_side(cls) : unrealized_instance_class(cls);
}

#endif
