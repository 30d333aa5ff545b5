/* chores.c: the work that the runtime's notices leave for Python. */
#include "python/control/control.h"

struct chore {
    struct chore *next;
    void (*function)(void *);
    void *argument;
};

struct chore *chores;
static bool chores_are_scheduled;

static int run_scheduled_chores(void *unused)
{
    store_relaxed(&chores_are_scheduled, false);
    chores_run();
    return 0;
}

void chore_add(void (*function)(void *), void *argument)
{
    struct chore *chore = malloc(sizeof *chore);
    if (!chore)
        return;
    *chore = (struct chore){load_relaxed(&chores), function, argument};
    while (!__atomic_compare_exchange_n(&chores, &chore->next, chore, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
    }

    /* A thread that is not on its way back to Python asks the main thread to look in. */
    if (!this_thread.depth && !__atomic_exchange_n(&chores_are_scheduled, true, __ATOMIC_RELAXED) &&
        !callback_on_main_thread(run_scheduled_chores))
        store_relaxed(&chores_are_scheduled, false);
}

void chore_decref(void *object)
{
    Py_DECREF((PyObject *)object);
}

void chores_run(void)
{
    if (this_thread.in_chores)
        return;
    this_thread.in_chores = true;
    PyObject *error = PyErr_GetRaisedException();
    struct incident *incidents = this_thread.incidents;
    this_thread.incidents = NULL;
    for (struct chore *next; (next = __atomic_exchange_n(&chores, NULL, __ATOMIC_ACQUIRE));) {
        while (next) {
            struct chore chore = *next;
            free(next);
            next = chore.next;
            chore.function(chore.argument);
        }
    }
    this_thread.incidents = incidents;
    PyErr_SetRaisedException(error);
    this_thread.in_chores = false;
}
