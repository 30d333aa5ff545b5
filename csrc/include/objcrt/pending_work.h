/* pending_work.h: whether a program has finished what it started. */
#ifndef OBJCRT_PENDING_WORK_H
#define OBJCRT_PENDING_WORK_H

#include <objcrt/base.h>

/* True while a queue has work that is running or can run, an operation that a queue started has not
 * finished, an NSThread is running, or a dispatch_after, a one-shot timer source, or a perform or
 * one-shot timer in the main run loop's default mode has yet to fire. Repeating timers and
 * suspended queues do not count. Ask it on the main thread, outside the work that its loop runs. */
OBJCRT_EXPORT bool objcrt_has_pending_work(void);

/* Runs this thread's loop until that is false, or for so many seconds. Its observers see one run.
 */
OBJCRT_EXPORT void objcrt_wait_for_pending_work(double patience);

#endif
