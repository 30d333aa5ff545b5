#include "python/control/deferred_work.h"

#include "python/control/callback.h"
#include "python/control/thread.h"
#include "python/support/compat.h"

struct work {
    struct work *next;
    void (*function)(void *);
    void *argument;
};

struct work *deferred_work;
static bool is_run_scheduled;

static int run_when_scheduled(void *unused)
{
    store_relaxed(&is_run_scheduled, false);
    deferred_work_run();
    return 0;
}

void defer_work(void (*function)(void *), void *argument)
{
    struct work *work = malloc(sizeof *work);
    if (!work)
        return;
    *work = (struct work){load_relaxed(&deferred_work), function, argument};
    while (!__atomic_compare_exchange_n(&deferred_work, &work->next, work, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
    }

    /* A thread that is not on its way back to Python asks the main thread to look in. */
    if (!this_thread.depth && !__atomic_exchange_n(&is_run_scheduled, true, __ATOMIC_RELAXED) &&
        !callback_on_main_thread(run_when_scheduled))
        store_relaxed(&is_run_scheduled, false);
}

void deferred_decref(void *object)
{
    Py_DECREF((PyObject *)object);
}

void deferred_work_run(void)
{
    if (this_thread.in_deferred_work)
        return;
    this_thread.in_deferred_work = true;
    PyObject *error = PyErr_GetRaisedException();
    struct incident *incidents = this_thread.incidents;
    this_thread.incidents = NULL;
    for (struct work *next; (next = __atomic_exchange_n(&deferred_work, NULL, __ATOMIC_ACQUIRE));) {
        while (next) {
            struct work work = *next;
            free(next);
            next = work.next;
            work.function(work.argument);
        }
    }
    this_thread.incidents = incidents;
    PyErr_SetRaisedException(error);
    this_thread.in_deferred_work = false;
}
