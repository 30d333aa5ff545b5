/* control.h: how control passes between Python and native code.
 *
 * Python enters native code through a guard, which is a catch frame, and native code enters Python
 * through a callback. Nothing is thrown unless a guard is nearer than any of CPython's frames.
 *
 * The runtime's notices never run Python code. They leave chores, which the next thread to return
 * from the runtime to Python does. */
#ifndef PYOBJRT_CONTROL_H
#define PYOBJRT_CONTROL_H

#include "python/compat.h"

#include <objcrt/fault.h>
#include <objcrt/host.h>

/* What native code has left for the guard above it. */
struct incident {
    struct incident *next;
    objcrt_fault_kind kind;
    char *message;   /* of a fault that had a safe way out; otherwise null */
    id object;       /* the fault's; or the retained object that was thrown in place of `error` */
    PyObject *error; /* a Python exception on its way through native frames */
};

struct thread {
    bool guarded;          /* a guard is above, with no Python frame in between */
    bool in_chores;        /* chores do not nest, so a chain of objects is freed in a loop */
    bool wants_real_class; /* see super.c */
    unsigned depth;        /* sends and callbacks in progress */
    uintptr_t stack_room;  /* the complement of the lowest safe stack address; zero until known */
    struct incident *incidents;
    struct activation *activation;
    struct pool *pool;
};

extern __thread struct thread this_thread __attribute__((tls_model("initial-exec")));

/* Guards. */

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

extern struct chore *chores;

PyObject *guard_settle(PyObject *result);

/* Ends a call whose result, which may be null, no longer depends on autoreleased objects. */
static inline PyObject *guard_finish(PyObject *result)
{
    if (objcrt_unlikely(this_thread.incidents || load_relaxed(&chores) ||
                        (!this_thread.depth && objcrt_pool_has_loose())))
        return guard_settle(result);
    return result;
}

/* Calls a function of one pointer, such as objc_retain or objc_autoreleasePoolPop. */
#define guard_apply(function, argument)                                                            \
    guard_call(OBJCRT_CAST(void (*)(void *), function), (void *)(argument))

int stack_overflow(void);

/* Raises RecursionError if little of the C stack is left. */
static inline int stack_check(void)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return objcrt_likely(~here < this_thread.stack_room) ? 0 : stack_overflow();
}

/* Callbacks, on any thread, with or without the GIL. */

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

/* Chores. Adding one needs no GIL. */

void chore_add(void (*function)(void *), void *argument);
void chore_decref(void *object);
void chores_run(void);

/* Errors. */

void error_set_fault(objcrt_fault_kind kind, const void *object, const char *message);
void error_set_thrown(id exception);
PyObject *error_unrecognized(Class cls, SEL selector, const char *message);
PyObject *error_no_method(Class cls, const char *selector, id receiver); /* which may be nil */
PyObject *error_zombie(const void *address, const char *format, ...);

/* An object to throw in place of a Python exception; the caller owns it. */
id error_as_object(PyObject *error);

/* Calls a function of pyobjrt.<module>, with arguments as for Py_BuildValue of a tuple. */
PyObject *helper_call(const char *module, const char *function, const char *format, ...);

int errors_init(PyObject *module);
int guard_init(PyObject *module);
int callback_init(PyObject *module);
int contexts_init(PyObject *module);

#endif
