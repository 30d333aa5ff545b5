/* scheduler.h: running a few threads one at a time, in an order that a schedule chooses.
 *
 * The thread whose turn it is runs until a step ends or it must wait, and then says whose turn is
 * next. A step ends at certain probes, and only where the thread holds no internal lock. So no
 * thread ever waits for a stripe, and which stripes an object's address picks cannot matter.
 *
 * Only the thread whose turn it is touches a run, except for `turn`, which any may read and which
 * the thread that waits for the run may set to EVERYONE. */
#ifndef PYOBJRT_SCHEDULER_H
#define PYOBJRT_SCHEDULER_H

#include "python/testing/testing.h"

#include <objcrt/lock.h>
#include <objcrt/probes.h>

enum { MAX_THREADS = 16, MAX_LOCKS_HELD = 16 };

/* The values of `turn` that are not a thread's index. */
enum { NOBODY_YET = MAX_THREADS, ALL_FINISHED, EVERYONE };

struct player {
    struct run *run;
    uint32_t index, number; /* in the run, and in the runtime */
    uint32_t bell;          /* changes when its turn comes */
    bool is_finished, is_waiting, is_deadlocked;
    objcrt_wait wait;
    const uint32_t *logged_wait;              /* a wait that goes on is logged once */
    int64_t deadline_ns;                      /* of the wait; negative for none */
    const objcrt_lock *locks[MAX_LOCKS_HELD]; /* internal ones that it holds or is about to */
    size_t lock_count;
    bool owes_step; /* a step ended under a lock */
};

struct run {
    PyObject ob_base;
    uint32_t turn, host_bell;
    uint32_t size, host_number; /* the host is the thread that waits for the run */
    struct slice {
        uint32_t thread, steps;
    } * schedule;
    size_t schedule_length, next_slice;
    size_t steps_left, steps_taken; /* in this turn */
    PyObject *log;                  /* see Run in _testing.pyi */
    struct player players[MAX_THREADS];
};

extern __thread struct player *this_player;

/* Each of these may hand the turn on, and then returns when it has come back. */
void player_end_step(struct player *player, const objcrt_event *event);
void player_wait(struct player *player, const objcrt_wait *wait, objcrt_wait_hook really_wait);

/* Adds an entry to the log; the arguments after the format are as for Py_BuildValue. */
void player_log(struct player *player, const char *what, const char *format, ...);

/* points.c. Installs the listener and the wait hook; false if there is no room for a listener. */
bool points_start(void);
void points_stop(void);

#endif
