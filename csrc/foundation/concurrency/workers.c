/* workers.c: the pool of threads that runs queues' work, and the clock thread that tends it.
 *
 * The pool starts one worker per CPU as soon as there is work for it. It grows beyond that only
 * when the clock thread sees ready work that nobody takes, which means that all workers are
 * blocked. The clock thread also releases dispatch_after's work. Threads that stay idle exit. */
#include "queue.h"

#include <sched.h>

enum {
    MANY_WORKERS = 64, /* Apple's limit for global queues; past it, growth is slow */
    MOST_WORKERS = 512,
};

static const int64_t STALL_NS = NSEC_PER_MSEC;
static const int64_t LONG_STALL_NS = 20 * NSEC_PER_MSEC;
static const int64_t IDLE_NS = NSEC_PER_SEC;

static struct pool {
    uint32_t generation;
    struct work_list ready;
    size_t ready_count;
    size_t workers, idle;           /* a worker is idle from its creation until it takes work */
    dispatch_time_t stall_deadline; /* zero while nothing is stuck, and whenever work is taken */
    struct alarms delayed;
    bool has_clock, clock_is_watching;
    struct signal work_signal, clock_signal;
} pool;

size_t workers_parallelism(void)
{
    static size_t known;
    size_t count = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (count == 0) {
        cpu_set_t cpus;
        count = sched_getaffinity(0, sizeof(cpus), &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 0;
        count = count < 2 ? 2 : count;
        __atomic_store_n(&known, count, __ATOMIC_RELAXED);
    }
    return count;
}

static void refresh_locked(void)
{
    if (pool.generation != fork_generation)
        pool = (struct pool){.generation = fork_generation};
}

/* Returns null when the worker should exit. */
static struct work *wait_for_work_locked(void)
{
    if (pool.ready.first == NULL) {
        objcrt_wait wait = {.what = "work for an idle dispatch thread", .resource = &pool};
        dispatch_time_t deadline = dispatch_time(DISPATCH_TIME_NOW, IDLE_NS);
        while (pool.ready.first == NULL && signal_wait_locked(&pool.work_signal, wait, deadline))
            continue;
    }
    pool.idle--;
    struct work *work = work_list_take(&pool.ready);
    if (work == NULL) {
        pool.workers--;
        return NULL;
    }
    pool.ready_count--;
    pool.stall_deadline = 0;
    return work;
}

static void *run_worker(void *unused)
{
    uint32_t generation = fork_generation;
    for (bool is_new = true; generation == fork_generation; is_new = false) {
        struct work *work;
        {
            SCHEDULER_GUARD;
            pool.idle += !is_new;
            work = wait_for_work_locked();
        }
        if (work == NULL)
            break;
        call_detached(work_perform, work);
    }
    return NULL;
}

static bool add_worker_locked(void)
{
    if (pool.workers == MOST_WORKERS || start_thread(run_worker, NULL, 0) != 0)
        return false;
    pool.workers++;
    pool.idle++;
    return true;
}

/* Does what is due, and returns when to look again. */
static dispatch_time_t tick_locked(void)
{
    dispatch_time_t now = time_now();
    while (pool.delayed.count > 0 && pool.delayed.heap[0]->deadline <= now) {
        struct work *work = (struct work *)pool.delayed.heap[0];
        alarms_remove(&pool.delayed, &work->alarm);
        work_submit_locked(work);
    }
    dispatch_time_t next =
        pool.delayed.count > 0 ? pool.delayed.heap[0]->deadline : DISPATCH_TIME_FOREVER;

    pool.clock_is_watching = pool.ready_count > pool.idle;
    if (!pool.clock_is_watching)
        return next;
    bool has_stalled = pool.stall_deadline != 0 && pool.stall_deadline <= now;
    if (has_stalled && pool.idle == 0)
        add_worker_locked();
    if (has_stalled || pool.stall_deadline == 0)
        pool.stall_deadline =
            dispatch_time(now, pool.workers < MANY_WORKERS ? STALL_NS : LONG_STALL_NS);
    return next < pool.stall_deadline ? next : pool.stall_deadline;
}

static void *run_clock(void *unused)
{
    SCHEDULER_GUARD;
    objcrt_wait wait = {.what = "the dispatch clock", .resource = &pool};
    dispatch_time_t exit_time = dispatch_time(DISPATCH_TIME_NOW, IDLE_NS);
    for (;;) {
        dispatch_time_t next = tick_locked();
        if (next != DISPATCH_TIME_FOREVER)
            exit_time = dispatch_time(DISPATCH_TIME_NOW, IDLE_NS);
        else if (exit_time <= time_now())
            break;
        signal_wait_locked(&pool.clock_signal, wait, next < exit_time ? next : exit_time);
    }
    pool.has_clock = false;
    return NULL;
}

static void wake_clock_locked(void)
{
    if (pool.has_clock)
        signal_wake_locked(&pool.clock_signal, 1);
    else
        pool.has_clock = start_thread(run_clock, NULL, 0) == 0;
}

void workers_add_locked(struct work *work)
{
    refresh_locked();
    work_list_append(&pool.ready, work);
    if (++pool.ready_count <= pool.idle)
        signal_wake_locked(&pool.work_signal, 1);
    else if (!(pool.workers < workers_parallelism() && add_worker_locked()) &&
             !pool.clock_is_watching)
        wake_clock_locked();
}

void workers_add_later_locked(struct work *work)
{
    refresh_locked();
    alarms_add(&pool.delayed, &work->alarm);
    if (work->alarm.index == 0)
        wake_clock_locked();
}
