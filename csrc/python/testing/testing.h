/* testing.h: the native half of pyobjrt.testing. */
#ifndef PYOBJRT_TESTING_H
#define PYOBJRT_TESTING_H

#include "python/support/cpython.h"

#include "scheduler/run.h" /* for scheduler_pauses */

/* Lets a probe listener build plain Python values, under whatever locks its thread holds. Taking
 * the GIL there cannot deadlock, because a thread that waits for one of those locks gives it up.
 * No collection starts meanwhile, so no Python code runs. */
struct intrusion {
    PyGILState_STATE gil;
    bool was_collecting;
    PyObject *outer_error;
};

/* Returns false if the interpreter is going or gone. */
bool intrusion_begin(struct intrusion *intrusion);

/* Drops the current exception, if any: a listener has nobody to tell. */
void intrusion_end(struct intrusion *intrusion);

/* The file and line of this thread's innermost Python frame outside the package, or None twice; and
 * the return address of its innermost native frame that is not ours, which may be Python's own. */
PyObject *current_location(void);

int history_init(PyObject *module);
int comparing_init(PyObject *module);
int scan_init(PyObject *module);
int scheduler_init(PyObject *module);

#endif
