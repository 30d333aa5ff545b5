/* guard.h: calls from Python into native code, and the hooks for faults and waits. */
#ifndef PYOBJRT_CONTROL_GUARD_H
#define PYOBJRT_CONTROL_GUARD_H

#include "python/control/deferred_work.h"
#include "python/control/thread.h"
#include "python/support/compat.h"

#include <objcrt/fault.h>
#include <objcrt/host.h>

/* Whatever may throw, report a fault, autorelease or run a method goes through one of these. They
 * catch what is thrown, raise the faults that were reported, and drain loose objects if this is the
 * outermost call. So a body retains any object that it hands back. */

/* Gives up the GIL meanwhile: for a body that may reach a user's code. It must not touch Python. */
int guard_call(void (*body)(void *), void *context);

/* Keeps the GIL, which any wait inside the runtime still gives up. */
int guard_call_leaf(void (*body)(void *), void *context);

/* Releases an object (or nil), as a proxy does when it goes. It keeps the current exception, and
 * reports new ones as unraisable. */
void guard_release(id object);

/* A guard_call that treats exceptions in that way. */
void guard_clean_up(void (*body)(void *), void *context);

int guard_raise(objcrt_caught *caught);

/* Runs the body; false means that a Python exception is set. Follow it with guard_finish. */
static inline bool guard_run(void (*body)(void *), void *context, bool leaf)
{
    objcrt_caught caught;
    bool was_guarded = this_thread.guarded;
    this_thread.guarded = true;
    this_thread.depth++;
    PyThreadState *released = leaf ? NULL : PyEval_SaveThread();
    bool returned = objcrt_try(body, context, &caught);
    if (!leaf)
        PyEval_RestoreThread(released);
    this_thread.depth--;
    this_thread.guarded = was_guarded;
    return objcrt_likely(returned) || guard_raise(&caught) == 0;
}

PyObject *guard_settle(PyObject *result);

/* Ends a call whose result, which may be null, no longer depends on autoreleased objects. */
static inline PyObject *guard_finish(PyObject *result)
{
    if (objcrt_unlikely(this_thread.incidents || load_relaxed(&deferred_work) ||
                        (!this_thread.depth && objcrt_pool_has_loose())))
        return guard_settle(result);
    return result;
}

/* Calls a function of one pointer, such as objc_retain or objc_autoreleasePoolPop. */
#define guard_apply(function, argument)                                                            \
    guard_call(OBJCRT_CAST(void (*)(void *), function), (void *)(argument))

#endif
