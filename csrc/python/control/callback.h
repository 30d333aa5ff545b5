/* callback.h: calls from native code into Python, for as long as there is an interpreter. */
#ifndef PYOBJRT_CONTROL_CALLBACK_H
#define PYOBJRT_CONTROL_CALLBACK_H

#include "python/control/thread.h"

struct callback {
    PyGILState_STATE gil;
    bool was_guarded;
    struct incident *incidents;
    PyObject *outer_error;
    bool is_open;
};

/* Up to 3.13, CPython ends a daemon thread that wants the GIL during the exit by unwinding it, and
 * a compiled @catch (...) would make that abort the process. So the thread stops here instead. */
void callback_abandon(void);

static inline void callback_end_scope(struct callback *callback)
{
    if (objcrt_unlikely(callback->is_open))
        callback_abandon();
}

#define CALLBACK(name)                                                                             \
    OBJCRT_CLEANUP(callback_end_scope) struct callback name;                                       \
    (name).is_open = false

/* Returns false if the interpreter is going or gone. */
bool callback_enter(struct callback *callback);

/* Reports the current exception, if any, as unraisable. */
void callback_leave(struct callback *callback);

/* Throws the current exception, if any. With no guard to catch it, this is callback_leave. */
void callback_leave_or_throw(struct callback *callback);

/* Throws the current exception whatever is above. */
_Noreturn void callback_throw(struct callback *callback);

/* Has the main thread run a function soon. It does not wait, and returns false if it cannot. */
bool callback_on_main_thread(int (*function)(void *));

extern bool python_is_exiting;

#endif
