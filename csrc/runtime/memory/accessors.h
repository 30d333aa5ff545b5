/* accessors.h: the locks behind atomic properties, striped by the ivar's address.
 *
 * A setter releases the old value after unlocking, since its dealloc may use another property. */
#ifndef RUNTIME_ACCESSORS_H
#define RUNTIME_ACCESSORS_H

#include "runtime/threads/lock.h"

struct property_stripe {
    objcrt_lock lock;
} __attribute__((aligned(CACHE_LINE)));

extern struct property_stripe property_stripes[STRIPE_COUNT];

void accessors_recover_from_fork(void);

#endif
