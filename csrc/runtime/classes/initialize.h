/* initialize.h: +initialize, sent once to each class, after its superclass's.
 *
 * A thread claims a class by putting its number in the metaclass's `initializer`. It may message
 * the class at once; other threads wait. Caches stay empty until the class is marked initialized,
 * which is what makes those threads notice. A class whose +initialize ran inside that of its
 * superclass is marked only when the superclass is. */
#ifndef RUNTIME_INITIALIZE_H
#define RUNTIME_INITIALIZE_H

#include "runtime/classes/class.h"

static inline bool class_is_initialized(Class cls)
{
    return likely(class_traits(cls) & OBJCRT_CLASS_INITIALIZED);
}

void class_initialize_slow(Class cls);

/* For a class or metaclass, realized or not. Call with no lock held. */
static inline void class_initialize(Class cls)
{
    if (!class_is_initialized(cls))
        class_initialize_slow(cls);
}

void initialize_recover_from_fork(void);

#endif
