/* scheduling.h: telling Foundation that a scheduler is in charge of the calling thread.
 *
 * Work that such a thread hands to a queue or a timer then goes to threads that it starts itself,
 * which the scheduler takes over too, and never to the shared pool. */
#ifndef OBJCRT_SCHEDULING_H
#define OBJCRT_SCHEDULING_H

#include <objcrt/base.h>

/* The hook gives the number of the calling thread's run, or zero if it is not scheduled. */
OBJCRT_EXPORT void objcrt_set_scheduled_run_hook(uint32_t (*hook)(void));

#endif
