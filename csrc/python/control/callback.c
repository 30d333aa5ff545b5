#include "python/control/callback.h"

#include "python/control/deferred_work.h"
#include "python/control/guard.h"
#include "python/control/thread.h"
#include "python/support/compat.h"
#include "python/support/module_parts.h"

#include <objc/objc-exception.h>
#include <objc/objc-internal.h>

/* Native code may catch and drop any number of exceptions in one call. */
enum { MAX_REMEMBERED_EXCEPTIONS = 16 };

bool python_is_exiting;
static pthread_t exiting_thread;
static unsigned entering; /* threads between the test of python_is_exiting and the GIL */

static bool begin_entering(void)
{
    __atomic_add_fetch(&entering, 1, __ATOMIC_SEQ_CST);
    if (!__atomic_load_n(&python_is_exiting, __ATOMIC_SEQ_CST) ||
        (pthread_equal(exiting_thread, pthread_self()) && PyGILState_GetThisThreadState()))
        return true;
    __atomic_sub_fetch(&entering, 1, __ATOMIC_RELEASE);
    return false;
}

static void end_entering(void)
{
    __atomic_sub_fetch(&entering, 1, __ATOMIC_RELEASE);
}

bool callback_enter(struct callback *callback)
{
    if (!begin_entering())
        return false;
    callback->gil = PyGILState_Ensure();
    end_entering();
    callback->is_open = true;
    callback->was_guarded = this_thread.guarded;
    callback->incidents = this_thread.incidents;
    callback->outer_error = PyErr_GetRaisedException();
    this_thread.guarded = false;
    this_thread.incidents = NULL;
    this_thread.depth++;
    if (objcrt_unlikely(load_relaxed(&deferred_work)))
        deferred_work_run();
    return true;
}

bool callback_on_main_thread(int (*function)(void *))
{
    if (!begin_entering())
        return false;
    bool is_scheduled = Py_AddPendingCall(function, NULL) == 0;
    end_entering();
    return is_scheduled;
}

void callback_leave(struct callback *callback)
{
    if (PyErr_Occurred())
        PyErr_WriteUnraisable(NULL);
    if (callback->outer_error)
        PyErr_SetRaisedException(callback->outer_error);
    this_thread.depth--;
    this_thread.guarded = callback->was_guarded;
    this_thread.incidents = callback->incidents;
    callback->is_open = false;
    PyGILState_Release(callback->gil);
}

void callback_abandon(void)
{
    while (__atomic_load_n(&python_is_exiting, __ATOMIC_SEQ_CST))
        pause();
}

static void forget_oldest_exception(struct incident *incident)
{
    for (int count = 1; incident->next; incident = incident->next, count++) {
        struct incident *oldest = incident->next;
        if (count >= MAX_REMEMBERED_EXCEPTIONS && oldest->error) {
            incident->next = oldest->next;
            guard_release(oldest->object);
            Py_DECREF(oldest->error);
            free(oldest);
            return;
        }
    }
}

void callback_throw(struct callback *callback)
{
    PyObject *error = PyErr_GetRaisedException();
    id object = control_upcalls.object_to_throw(error);
    struct incident *incident = callback->was_guarded ? malloc(sizeof *incident) : NULL;
    if (incident) {
        *incident =
            (struct incident){.next = callback->incidents, .object = object, .error = error};
        callback->incidents = incident;
        forget_oldest_exception(incident);
    } else {
        Py_DECREF(error);
        objc_autorelease(object);
    }
    callback_leave(callback);
    objc_exception_throw(object);
    __builtin_unreachable();
}

void callback_leave_or_throw(struct callback *callback)
{
    if (objcrt_unlikely(PyErr_Occurred()) && callback->was_guarded)
        callback_throw(callback);
    callback_leave(callback);
}

/* From here on, only this thread's callbacks run. The others return zero. */
static PyObject *at_exit(PyObject *self, PyObject *unused)
{
    deferred_work_run();
    exiting_thread = pthread_self();
    __atomic_store_n(&python_is_exiting, true, __ATOMIC_SEQ_CST);
    PyThreadState *released = PyEval_SaveThread();
    while (__atomic_load_n(&entering, __ATOMIC_SEQ_CST))
        usleep(100);
    PyEval_RestoreThread(released);
    Py_RETURN_NONE;
}

static void after_fork_in_child(void)
{
    entering = 0;
}

int callback_init(PyObject *module)
{
    static PyMethodDef definition = {"close_to_callbacks", at_exit, METH_NOARGS, NULL};
    pthread_atfork(NULL, NULL, after_fork_in_child);
    PyObject *atexit = PyImport_ImportModule("atexit");
    if (!atexit)
        return -1;
    PyObject *done =
        PyObject_CallMethod(atexit, "register", "N", PyCFunction_New(&definition, NULL));
    Py_DECREF(atexit);
    Py_XDECREF(done);
    return done ? 0 : -1;
}
