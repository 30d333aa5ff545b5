#include "python/control/guard.h"

#include "python/control/callback.h"
#include "python/control/deferred_work.h"
#include "python/control/thread.h"
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/support/module_parts.h"

#include <objc/objc-internal.h>
#include <objc/objc-tagged.h>
#include <objcrt/direct.h>
#include <objcrt/fault.h>
#include <objcrt/host.h>
#include <objcrt/lock.h>
#include <objcrt/platform.h>

/* Room for the native frames between two checks, and for reporting the error. */
enum { STACK_RESERVE = 160 * 1024 };

__thread struct thread this_thread;
struct control_upcalls control_upcalls;

int stack_overflow(void)
{
    if (!this_thread.stack_room) {
        size_t left = objcrt_stack_left();
        size_t reserve = Py_MIN(left / 2, (size_t)STACK_RESERVE);
        this_thread.stack_room = ~((uintptr_t)__builtin_frame_address(0) - (left - reserve));
        return 0;
    }
    PyErr_SetString(PyExc_RecursionError, "sends are nested too deeply for this thread's stack");
    return -1;
}

int guard_raise(objcrt_caught *caught)
{
    struct incident *incident = this_thread.incidents;
    while (incident && !(incident->error && incident->object == caught->object))
        incident = incident->next;

    /* These incidents are for the end of this call, not of those that build the exception. */
    struct incident *incidents = this_thread.incidents;
    this_thread.incidents = NULL;
    if (caught->other)
        PyErr_Format(ObjCError, "native code threw a C++ exception of type %s", caught->other);
    else if (incident)
        PyErr_SetRaisedException(Py_NewRef(incident->error));
    else
        control_upcalls.raise_thrown(caught->object);
    guard_release(caught->object);
    this_thread.incidents = incidents;
    return -1;
}

/* The list is newest first, so the fault that is left raised is the first one. */
static PyObject *raise_incidents(PyObject *result)
{
    struct incident *next = this_thread.incidents;
    this_thread.incidents = NULL;
    while (next) {
        struct incident incident = *next;
        free(next);
        next = incident.next;
        if (incident.message) {
            Py_CLEAR(result);
            PyErr_Clear();
            error_set_fault(incident.kind, incident.object, incident.message);
            free(incident.message);
        } else {
            guard_release(incident.object);
            Py_DECREF(incident.error);
        }
    }
    return result;
}

static void drain(void *unused)
{
    objcrt_pool_drain_loose();
}

PyObject *guard_settle(PyObject *result)
{
    for (;;) {
        result = raise_incidents(result);
        if (load_relaxed(&deferred_work))
            deferred_work_run();
        if (this_thread.depth || !objcrt_pool_has_loose())
            return result;
        PyObject *error = PyErr_GetRaisedException();
        if (!guard_run(drain, NULL, false))
            PyErr_WriteUnraisable(NULL);
        PyErr_SetRaisedException(error);
    }
}

static int call(void (*body)(void *), void *context, bool leaf)
{
    PyObject *result = guard_finish(guard_run(body, context, leaf) ? Py_NewRef(Py_None) : NULL);
    Py_XDECREF(result);
    return result ? 0 : -1;
}

int guard_call(void (*body)(void *), void *context)
{
    return call(body, context, false);
}

int guard_call_leaf(void (*body)(void *), void *context)
{
    return call(body, context, true);
}

void guard_release(id object)
{
    if (_objc_isTaggedPointerOrNil(object))
        return;
    this_thread.depth++;
    bool released = objcrt_release_if_quiet(object) || objcrt_direct_is_immortal(object);
    this_thread.depth--;
    if (released) {
        if (objcrt_unlikely(load_relaxed(&deferred_work)))
            deferred_work_run();
        return;
    }
    guard_clean_up(OBJCRT_CAST(void (*)(void *), objc_release), object);
}

void guard_clean_up(void (*body)(void *), void *context)
{
    PyObject *error = PyErr_GetRaisedException();
    struct incident *incidents = this_thread.incidents;
    this_thread.incidents = NULL;
    if (guard_call(body, context) < 0)
        PyErr_WriteUnraisable(NULL);
    this_thread.incidents = incidents;
    PyErr_SetRaisedException(error);
}

static void report_unraisable(void *argument)
{
    struct incident *incident = argument;
    error_set_fault(incident->kind, incident->object, incident->message);
    PyErr_WriteUnraisable(NULL);
    free(incident->message);
    free(incident);
}

static void on_fault(const objcrt_fault *fault)
{
    if (!fault->recoverable) {
        CALLBACK(callback);
        if (!callback_enter(&callback))
            return;
        if (fault->kind == OBJCRT_FAULT_UNRECOGNIZED_SELECTOR && fault->object)
            control_upcalls.raise_unrecognized(object_getClass((id)fault->object), fault->selector,
                                               fault->message);
        else
            error_set_fault(fault->kind, fault->object, fault->message);
        callback_throw(&callback);
    }
    if (fault->kind == OBJCRT_FAULT_UNCAUGHT && fault->object) {
        CALLBACK(callback);
        if (callback_enter(&callback)) {
            control_upcalls.raise_thrown((id)fault->object);
            callback_leave(&callback);
        }
        return;
    }
    if (this_thread.guarded && this_thread.incidents && this_thread.incidents->message)
        return; /* only the first is raised */

    struct incident *incident = malloc(sizeof *incident);
    char *message = strdup(fault->message);
    if (!incident || !message)
        Py_FatalError(fault->message);
    *incident =
        (struct incident){this_thread.incidents, fault->kind, message, (id)fault->object, NULL};
    if (this_thread.guarded)
        this_thread.incidents = incident;
    else
        defer_work(report_unraisable, incident);
}

static void on_wait(const objcrt_wait *wait)
{
    control_upcalls.before_wait();
    PyThreadState *released =
        Py_IsInitialized() && python_is_attached() ? PyEval_SaveThread() : NULL;
    objcrt_wait_sleep(wait);
    if (released)
        PyEval_RestoreThread(released);

    /* Signals are looked at only when the wait goes on, so a quick hand-over needs no GIL. */
    CALLBACK(callback);
    if (wait->may_throw && this_thread.guarded && objcrt_thread_id() == getpid() &&
        (!wait->word || load_relaxed(wait->word) == wait->value) && callback_enter(&callback)) {
        PyErr_CheckSignals();
        callback_leave_or_throw(&callback);
    }
}

int guard_init(PyObject *module)
{
    objcrt_set_fault_hook(on_fault);
    objcrt_set_wait_hook(on_wait);
    return 0;
}
