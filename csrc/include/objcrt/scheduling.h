/* scheduling.h: telling Foundation that a scheduler is in charge of the calling thread.
 *
 * Work that such a thread hands to a queue or a timer then goes to threads that it starts itself,
 * which the scheduler takes over too, and never to the shared pool. */
#ifndef OBJCRT_SCHEDULING_H
#define OBJCRT_SCHEDULING_H

#include <objc/objc.h>
#include <objcrt/base.h>

/* The hook gives the number of the calling thread's run, or zero if it is not scheduled. */
OBJCRT_EXPORT void objcrt_set_scheduled_run_hook(uint32_t (*hook)(void));

/* The dispatch queues that the calling thread is on. The result is good while it stays on them. */
OBJCRT_EXPORT const void *objcrt_current_queues(void);

/* Whether no other thread can run on `queue` until the thread has left those. */
OBJCRT_EXPORT bool objcrt_queues_keep_out(const void *queues, const void *queue);

/* How many blocks wait for the main thread to run them. */
OBJCRT_EXPORT size_t objcrt_main_queue_backlog(void);

/* The names that the program has given, or nil. These send nothing and retain nothing, so they add
 * no step to a schedule. A nil queue stands for the current one. */
OBJCRT_EXPORT id objcrt_current_thread_name(void);
OBJCRT_EXPORT id objcrt_operation_queue_name(id queue);

#endif
