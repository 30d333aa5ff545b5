/* handshake.h: how a returned object skips the autorelease pool.
 *
 * A returned object is first only offered, in the thread's own pool_state. The caller claims it if
 * its next act is to retain it, which shows in the two return addresses. Any other use of the pool
 * must settle the offer first, so that objects enter the pool in order. */
#ifndef RUNTIME_HANDSHAKE_H
#define RUNTIME_HANDSHAKE_H

#include "runtime/memory/isa.h"

/* Bytes from the return address of a call to that of a claim right after it: a move and a direct
 * call on x86-64, and a marker and a branch on AArch64. */
enum { CLAIM_DISTANCE = 8 };

void autorelease_offer(void);

/* What arc.c leaves to the runtime. The object of an offer is neither nil nor tagged. */
EXPORT id objcrt_offer_slow(id object, const char *return_address);
EXPORT id objcrt_retain_and_offer_slow(id object, const char *return_address);
EXPORT id objcrt_claim_slow(id object, const char *return_address);

ALWAYS_INLINE id offer(id object, const char *return_address)
{
    if (is_nil_or_tagged(object))
        return object;
    if (unlikely(this_thread.pool.offered || !this_thread.started ||
                 objcrt_mode_is_on(OBJCRT_MODE_PROBES)))
        return objcrt_offer_slow(object, return_address);
    this_thread.pool.offered_to = return_address;
    return this_thread.pool.offered = object;
}

ALWAYS_INLINE void settle_offer(void)
{
    if (unlikely(this_thread.pool.offered))
        autorelease_offer();
}

#endif
