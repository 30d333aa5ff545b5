/* scheduler.h: the only way in which Foundation reads a clock, waits or starts a thread.
 *
 * Whatever takes these few functions over, with objcrt_wake, controls all of its concurrency.
 *
 * The child of a fork starts with no pending work. It gets a new fork_generation, and each
 * structure that finds itself stamped with an older one forgets its contents. */
#ifndef FOUNDATION_SCHEDULER_H
#define FOUNDATION_SCHEDULER_H

#include "foundation/support/support.h"

#include <CoreFoundation/CFBase.h> /* CFAbsoluteTimeGetCurrent, the wall clock */
#include <dispatch/dispatch.h>

extern uint32_t fork_generation;

/* Time. A deadline is a dispatch_time_t; one that has passed may come out as the present. */

dispatch_time_t time_now(void);
dispatch_time_t time_after(double seconds);
dispatch_time_t time_of_date(id date); /* a nil one has passed */

/* Waits once, for no longer than the deadline. Returns false at once if that has passed. */
bool wait_until(objcrt_wait wait, dispatch_time_t deadline);

/* A wait first spins for a moment, if that has paid off on this thread. This makes the next one
 * sleep at once. */
void skip_next_spin(void);

/* Threads. */

/* Starts a detached thread; a stack size of zero is the system's. Returns an errno value. */
int start_thread(void *(*body)(void *), void *context, size_t stack_size);

/* The number of the scheduler's run that this thread is in, or zero; see objcrt/scheduling.h. */
uint32_t scheduled_run(void);

/* Whether the thread with this objcrt_thread_id is running, or waits only for a processor. */
bool thread_is_runnable(long thread_id);

/* How many threads can run at once; at least two. */
size_t processor_count(void);

#endif
