/* crew.h: the threads of an explore(), which play their parts again in each run.
 *
 * It is the scheduler's client for Python. A thread's first steps are counted from the same place
 * in each run, so a schedule found with one crew replays with another. */
#ifndef PYOBJRT_CREW_H
#define PYOBJRT_CREW_H

#include "python/testing/testing.h"

enum { MAX_PLAYERS = 16, DEFAULT_TURN_STEPS = 1000 };

struct crew {
    PyObject ob_base;
    uint32_t size, host_number; /* the host is the thread that waits for a run */
    bool is_dismissed, keeps_log;
    PyObject *log; /* see Crew in _testing.pyi */
    struct turn *schedule;
    struct record *record;
    struct run run;
};

static inline struct crew *crew_of(const struct run *run)
{
    return (struct crew *)((char *)run - offsetof(struct crew, run));
}

/* points.c. */
extern const struct client python_client;
void sleep_without_gil(const objcrt_wait *wait);

/* stopping.c. Parks a thread for good, if it is caught running a user's compiled code. */
PyObject *stop_compiled_loop(PyObject *module, PyObject *thread_id);

#endif
