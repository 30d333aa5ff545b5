/* thread.h: NSThread objects, and what each thread has one of. */
#ifndef FOUNDATION_THREAD_H
#define FOUNDATION_THREAD_H

#include "scheduler.h"

#include <CoreFoundation/CFRunLoop.h>

OBJCRT_DECLARE_CLASS(NSThread);
OBJCRT_DECLARE_CLASS(NSNotificationQueue);

id thread_current(void);
id thread_main(void);
void thread_detach(id target, SEL selector, id argument);

/* Made on demand, and kept as long as the thread's object. */
CFRunLoopRef thread_run_loop(id thread);
id thread_notification_queue(id thread);

#endif
