/* dispatch/semaphore.h: counting semaphores.
 *
 * A wait returns zero, or non-zero if it timed out. A signal returns non-zero if a thread was
 * waiting. */
#ifndef OBJCRT_DISPATCH_SEMAPHORE_H
#define OBJCRT_DISPATCH_SEMAPHORE_H

#include <dispatch/time.h>

DISPATCH_DECL(dispatch_semaphore);

OBJCRT_EXPORT DISPATCH_RETURNS_RETAINED dispatch_semaphore_t
dispatch_semaphore_create(intptr_t value);
OBJCRT_EXPORT intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore,
                                               dispatch_time_t timeout);
OBJCRT_EXPORT intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore);

#endif
