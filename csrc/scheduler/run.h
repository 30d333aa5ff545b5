/* run.h: running threads one at a time, in an order that a schedule or a policy chooses.
 *
 * The thread whose turn it is runs until it passes a point or must wait, and then says whose turn
 * is next. It never stops at a point while it holds an internal lock, so which stripe an address
 * picks cannot matter. Threads that a scheduled thread starts are scheduled too, and see the run's
 * own clock, which jumps to the next deadline when no thread can go on.
 *
 * Only the thread whose turn it is touches a run, except for `turn`, which any may read and which
 * run_let_go sets. The bridge's explore() and the explorer of whole programs are its two clients.
 */
#ifndef SCHEDULER_RUN_H
#define SCHEDULER_RUN_H

#include <objcrt/lock.h>
#include <objcrt/probes.h>
#include <pthread.h>

enum { MAX_THREADS = 256, MAX_LOCKS_HELD = 16, MAX_TURNS = 1 << 16, MAX_DECISIONS = 1 << 14 };

/* The values of `turn` that are not a thread's index. */
enum { NOBODY_YET = MAX_THREADS, ALL_FINISHED, EVERYONE };

/* How far a thread has come: so many steps, and then so many of the finer points between two. */
struct position {
    uint32_t steps, points;
};

/* A thread runs until it reaches the position, waits or finishes. */
struct turn {
    uint32_t thread;
    struct position length;
};

struct thread_set {
    uint64_t words[MAX_THREADS / 64];
};

static inline bool thread_set_has(const struct thread_set *set, uint32_t index)
{
    return set->words[index / 64] >> index % 64 & 1;
}

/* A place where more than one thread could have gone on. */
struct decision {
    uint32_t turns_before, chosen;
    struct turn so_far;
    bool would_preempt;
    uintptr_t site;
    uint64_t state; /* equal for equivalent histories; zero if unknown */
    struct thread_set runnable;
};

/* What happened. It holds no pointers, and is whole at every moment, so it outlives a crash. */
struct record {
    uint32_t turn_count, decision_count;
    bool is_truncated; /* decisions are missing */
    struct turn current;
    struct turn turns[MAX_TURNS];
    struct decision decisions[MAX_DECISIONS];
};

/* A schedule to follow, and how to choose once it is used up; see policy.h. */
struct plan {
    const struct turn *turns;
    uint32_t turn_count;
    enum { ROUND_ROBIN, RANDOM_WALK, PRIORITIES } policy;
    uint64_t seed;
    uint32_t switch_odds;       /* a random walk switches at one choice in this many */
    uint32_t demotions[3];      /* the choices, counted from 1, at which a thread goes last */
    uintptr_t delayed_sites[2]; /* and the places at which every thread does */
};

struct point {
    uintptr_t site; /* the place in the program */
    bool is_step, is_choice;
    const objcrt_event *event; /* what is about to happen: one of these two is set */
    const char *what;
};

/* A scheduled thread. */
struct player {
    struct run *run;
    uint32_t index, number; /* in the run, and in the runtime */
    long id;                /* in the kernel */
    pthread_t handle;
    uint32_t bell; /* changes when its turn comes */
    uint32_t is_finished;
    bool is_waiting, waits_for_zero, is_deadlocked, is_joinable;
    objcrt_wait wait;
    int64_t deadline_ns; /* of the wait; negative for none */
    const void *condition;
    uint32_t place_in_line; /* among those that wait for the condition; zero once signalled */
    const objcrt_lock *locks[MAX_LOCKS_HELD]; /* internal ones that it holds or is about to */
    size_t lock_count;
    bool owes_step;   /* a step ended under a lock */
    uint64_t history; /* counts its points and waits */
    int64_t priority;
};

/* Each is called on the thread concerned, in its turn. Those marked optional may be null. */
struct client {
    uint32_t default_turn_steps; /* bounded, so that a polling loop lets others run */
    bool every_point_is_a_step;
    void (*sleep)(const objcrt_wait *wait);
    void (*on_event)(struct player *self, const objcrt_event *event); /* under no internal lock */
    void (*will_stop)(struct player *self, const struct point *point);
    void (*will_wait)(struct player *self);
    void (*will_finish)(struct player *self);
    /* No thread can go on, nor has a deadline. It gives one to wake, or ends the process. */
    struct player *(*when_stuck)(struct run *run);
    /* The wait of a thread that is deadlocked, or that was let go, will never end. */
    void (*give_up)(struct player *self, const objcrt_wait *wait);
    bool (*is_over)(struct run *run);         /* asked before the clock jumps */
    bool (*holds_own_lock)(void);             /* optional */
    uint64_t (*state)(const struct run *run); /* optional */
    /* Optional. They give up and take back a lock that the next thread would wake only to wait for.
     */
    void *(*before_switch)(void);
    void (*after_switch)(void *);
};

struct run {
    const struct client *client;
    struct plan plan;
    struct record *record;
    uint32_t turn, end_bell, number;
    uint32_t thread_count, next_turn, choices, clock_jumps, waiters_so_far;
    struct position limit, taken; /* of the schedule's current turn */
    bool is_past_schedule, has_too_many_threads;
    bool waits_in_real_time; /* threads outside the run may be what ends a wait */
    uint32_t real_waiters;   /* the same, but only for the waits of the first so many threads */
    int64_t now_ns, wall_clock_offset_ns, lowest_priority;
    uint64_t random;
    struct player threads[MAX_THREADS];
};

extern __thread struct player *this_scheduled_thread;

/* While this is above zero, the scheduler leaves this thread running. */
extern __thread int scheduler_pauses;

static inline uint32_t run_turn(const struct run *run)
{
    return __atomic_load_n(&run->turn, __ATOMIC_ACQUIRE);
}

/* The calling thread, if the scheduler is in charge of it now. */
static inline struct player *scheduled_thread(void)
{
    return scheduler_pauses ? NULL : this_scheduled_thread;
}

/* Leaves the threads' bells alone, so a run can be prepared again while its threads await a turn.
 */
void run_prepare(struct run *run, const struct client *client, const struct plan *plan,
                 struct record *record);

/* For the thread whose turn it is. The run goes on with its clock and its unfinished threads, under
 * a plan that has no turns, and with an empty record. */
void run_change_plan(struct run *run, const struct plan *plan);

/* Gives null if there are too many. The thread then calls thread_begin. */
struct player *run_add_thread(struct run *run);
void run_start(struct run *run);

/* From here on the threads run freely. Returns whose turn it was. */
uint32_t run_let_go(struct run *run);

bool thread_can_run(const struct player *thread);
bool thread_holds_internal_lock(struct player *self);

/* Each of these may hand the turn on, and then returns when it has come back. */
void thread_begin(struct player *self);
void thread_pass(struct player *self, struct point point);
void thread_yield(struct player *self, uintptr_t site);
void thread_finish(struct player *self);

/* It may return early, as objcrt_wait_once may. */
void thread_wait(struct player *self, const objcrt_wait *wait);

/* A point before a lock is taken. The thread gets no turn while the word is not zero. */
void thread_pass_when_free(struct player *self, const objcrt_wait *wait, uintptr_t site);

/* The schedule that replays a record is its turns and then this one. */
struct turn record_last_turn(const struct record *record);

#endif
