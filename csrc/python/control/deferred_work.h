/* deferred_work.h: the work that the runtime's notices leave for Python.
 *
 * Those notices never run Python code. The next thread to return from the runtime to Python does
 * the work. The list takes no lock, and adding to it needs no GIL. */
#ifndef PYOBJRT_CONTROL_DEFERRED_WORK_H
#define PYOBJRT_CONTROL_DEFERRED_WORK_H

#include "python/support/cpython.h"

extern struct work *deferred_work;

void defer_work(void (*function)(void *), void *argument);
void deferred_decref(void *object);
void deferred_work_run(void);

#endif
