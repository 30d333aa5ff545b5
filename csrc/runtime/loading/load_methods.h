/* load_methods.h: calling +load.
 *
 * All classes go before any category, and a superclass before its subclasses. When a +load opens
 * another image, that image's +load methods wait until the running one has returned. load_lock
 * guards the queues, and is held while they run. */
#ifndef RUNTIME_LOAD_METHODS_H
#define RUNTIME_LOAD_METHODS_H

#include "runtime/classes/class.h"

extern objcrt_lock load_lock;

/* These two need load_lock and runtime_lock, and a realized class. */
void load_schedule_class_locked(Class cls);
void load_schedule_category_locked(const struct objc_category *category, Class cls);

/* Needs load_lock alone. */
void load_call_scheduled_locked(void);

#endif
