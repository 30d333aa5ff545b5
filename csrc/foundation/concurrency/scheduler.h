/* scheduler.h: what queues, groups, threads and run loops share: one lock, signals and alarms.
 *
 * scheduler_lock guards all their changing state. No message is sent and nothing is released
 * under it.
 *
 * The child of a fork starts with no pending work. It gets a fresh lock and a new fork_generation,
 * and each structure that finds itself stamped with an older one forgets its contents. So nothing
 * is done twice, and nothing that another thread was changing at the fork is ever read. */
#ifndef FOUNDATION_SCHEDULER_H
#define FOUNDATION_SCHEDULER_H

#include "foundation/support/support.h"

#include <Block_private.h>
#include <dispatch/dispatch.h>
#include <objcrt/fault.h>

extern objcrt_lock scheduler_lock;
extern uint32_t fork_generation;

static inline void scheduler_unlock_at_exit(const bool *unused)
{
    objcrt_lock_release(&scheduler_lock);
}

/* Holds the lock until the enclosing block is left, by whatever way. */
#define SCHEDULER_GUARD                                                                            \
    __attribute__((unused)) OBJCRT_CLEANUP(scheduler_unlock_at_exit) bool scheduler_guard =        \
        (objcrt_lock_acquire(&scheduler_lock), true)

/* An instance that belongs to a thread or to the process. It stays out of the registry of
 * instances, so that it is not taken for a leak of whoever first asked for it. */
id create_unregistered(Class cls);

/* Time. A deadline is a dispatch_time_t. */

dispatch_time_t time_now(void);
dispatch_time_t time_after(double seconds);

/* date.c. The date is autoreleased; a nil one has already passed. */
dispatch_time_t time_of_date(id date);
id date_after(double seconds);

/* Waits once, for no longer than the deadline. Returns false at once if that has passed. */
bool wait_until(objcrt_wait wait, dispatch_time_t deadline);

/* A condition variable for scheduler_lock. All zeros is a valid one. */
struct signal {
    uint32_t sequence;
    uint32_t sleepers;
};

/* As wait_until, with the lock dropped meanwhile. It is held again even if the wait throws. */
bool signal_wait_locked(struct signal *signal, objcrt_wait wait, dispatch_time_t deadline);
void signal_wake_locked(struct signal *signal, int count);

/* Alarms: a heap ordered by deadline and then by arrival, whose entries live in their owners. */

struct alarm {
    dispatch_time_t deadline;
    uint64_t arrival;
    size_t index;
};

struct alarms {
    struct alarm **heap;
    size_t count, capacity;
};

bool alarm_is_before(const struct alarm *first, const struct alarm *second);
void alarms_add(struct alarms *alarms, struct alarm *alarm);
void alarms_remove(struct alarms *alarms, struct alarm *alarm);

/* callout.c: running users' code. */

#define BLOCK_FUNCTION(type, block) OBJCRT_CAST(type, ((struct Block_layout *)(block))->invoke)

/* Calls a block that takes nothing; it fits dispatch_function_t. */
void call_block(void *block);

/* Calls the function in a pool of its own. Exceptions pass. */
void call_in_pool(dispatch_function_t function, void *context);

/* The same, for the bottom of a thread's stack: an exception is reported as uncaught. */
void call_detached(dispatch_function_t function, void *context);

/* Throws what objcrt_try caught on another thread, if anything, and consumes it. */
void rethrow_caught(const objcrt_caught *caught);

/* Starts a detached thread; a stack size of zero is the system's. Returns an errno value. */
int start_thread(void *(*body)(void *), void *context, size_t stack_size);

#endif
