/* handshake.h: how a returned object skips the autorelease pool.
 *
 * A returned object is first only offered, in the thread's own pool_state. The caller claims it if
 * its next act is to retain it, which shows in the two return addresses. Any other use of the pool
 * must settle the offer first, so that objects enter the pool in order. */
#ifndef RUNTIME_HANDSHAKE_H
#define RUNTIME_HANDSHAKE_H

#include "runtime/threads/thread.h"

void autorelease_offer(void);

ALWAYS_INLINE void settle_offer(void)
{
    if (unlikely(this_thread.pool.offered))
        autorelease_offer();
}

#endif
