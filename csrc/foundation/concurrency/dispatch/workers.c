/* workers.c: the pool of threads that runs queues' work, and the monitor thread that grows it.
 *
 * There are two lanes: the drains of serial queues, and all other work. Each runs as many pieces at
 * once as there are processors. While work waits, the monitor asks the kernel which of the lane's
 * workers are blocked, and those stop counting. A drain that has waited long gets a thread even if
 * none is blocked. Only one worker is being woken at a time; it wakes the next if work is left.
 * Threads that stay idle exit.
 *
 * Work arrives in a lane's inbox, which has a lock of its own, so that a thread which submits much
 * does not fight the workers for theirs. They take all of it at once. Only the thread that finds
 * the inbox empty has to look for a worker; from then on a worker or the monitor knows of it.
 *
 * The pool's lock guards all else here, the workers' own records included. */
#include "queue.h"

#include "foundation/support/chained_table.h"
#include <objcrt/platform.h>

enum {
    MANY_RUNNING = 64,  /* Apple's limit for global queues; past it, growth is slow */
    MOST_RUNNING = 512, /* for the lane that is not the serial queues' */
    /* A worker that was blocked is looked at again in one review of this many. */
    REVIEWS_PER_RECHECK = 16,
    /* A worker that has run this many pieces without a rest is being fed a stream. It sleeps and
     * does not spin, since it gets through a backlog at much less cost than through a trickle. */
    STREAM_LENGTH = 4,
};

static const int64_t STALL_NS = NSEC_PER_MSEC;
static const int64_t LONG_STALL_NS = 20 * NSEC_PER_MSEC;
static const int64_t IDLE_NS = NSEC_PER_SEC;

struct inbox {
    _Alignas(128) objcrt_lock lock; /* processors fetch cache lines in pairs */
    uint32_t generation;
    bool has_work; /* atomic to read */
    struct work_list list;
};

struct lane {
    struct inbox *inbox;
    struct work_list ready;  /* older than what is in the inbox */
    struct link *workers;    /* those that are running its work */
    size_t running, counted; /* how many those are, and how many are not known to be blocked */
    size_t taken;            /* since the last review */
    size_t reviews;
    dispatch_time_t next_review, last_progress;
};

/* Lives on its thread's stack. */
struct worker {
    struct link link; /* in its lane, or among the idle */
    long thread_id;
    size_t work_done_at_rest;
    uint32_t is_woken;
    bool is_counted;
};

static objcrt_lock pool_lock = OBJCRT_LOCK_INIT(LEAF);

static struct inbox drains_inbox = {.lock = OBJCRT_LOCK_INIT(LEAF)},
                    others_inbox = {.lock = OBJCRT_LOCK_INIT(LEAF)};

static struct pool {
    uint32_t generation;
    size_t width; /* zero until the pool is first used */
    struct lane drains, others;
    struct link *idle; /* newest first, so that the rest can time out */
    bool is_waking_one, has_monitor, monitor_is_watching;
    struct condition monitor_is_needed;
} pool;

static bool is_waiting_in(struct inbox *inbox)
{
    return __atomic_load_n(&inbox->generation, __ATOMIC_ACQUIRE) == fork_generation &&
           __atomic_load_n(&inbox->has_work, __ATOMIC_ACQUIRE);
}

static bool has_work_locked(const struct lane *lane)
{
    return lane->ready.count != 0 || is_waiting_in(lane->inbox);
}

static bool pool_has_work_locked(void)
{
    return has_work_locked(&pool.others) || has_work_locked(&pool.drains);
}

static bool can_start_locked(const struct lane *lane)
{
    return has_work_locked(lane) && lane->counted < pool.width &&
           (lane == &pool.drains || lane->running < MOST_RUNNING);
}

static struct lane *lane_to_serve_locked(void)
{
    if (can_start_locked(&pool.drains))
        return &pool.drains;
    return can_start_locked(&pool.others) ? &pool.others : NULL;
}

static void *run_worker(void *unused);
static void *run_monitor(void *unused);

static void call_monitor_locked(void)
{
    if (pool.has_monitor)
        condition_broadcast(&pool.monitor_is_needed);
    else
        pool.has_monitor = start_thread(run_monitor, NULL, 0) == 0;
    pool.monitor_is_watching = pool.has_monitor;
}

/* Sees to it that waiting work is served. Returns a word to wake once the lock is free, or null. */
OBJCRT_INLINE const uint32_t *find_worker_locked(void)
{
    if (pool.is_waking_one || !pool_has_work_locked())
        return NULL;
    if (lane_to_serve_locked() != NULL) {
        if (pool.idle != NULL) {
            struct worker *worker = OWNER_OF(pool.idle, struct worker, link);
            link_remove(&worker->link);
            pool.is_waking_one = true;
            __atomic_store_n(&worker->is_woken, true, __ATOMIC_RELAXED);
            return &worker->is_woken;
        }
        pool.is_waking_one = start_thread(run_worker, NULL, 0) == 0;
    }
    if (!pool.is_waking_one && !pool.monitor_is_watching)
        call_monitor_locked();
    return NULL;
}

OBJCRT_INLINE void unlock_and_find_worker(objcrt_lock **lock)
{
    const uint32_t *word = find_worker_locked();
    guard_leave(lock);
    if (word != NULL)
        objcrt_wake(word, 1);
}

#define CHANGING_POOL                                                                              \
    OBJCRT_CLEANUP(unlock_and_find_worker) objcrt_lock *guard = guard_enter(&pool_lock)

__attribute__((noinline)) static void announce_work(void)
{
    CHANGING_POOL;
    if (objcrt_unlikely(pool.generation != fork_generation || pool.width == 0))
        pool = (struct pool){.generation = fork_generation,
                             .width = processor_count(),
                             .drains.inbox = &drains_inbox,
                             .others.inbox = &others_inbox};
}

/* Returns whether the inbox was empty. */
OBJCRT_INLINE bool add_to_inbox(struct inbox *inbox, const struct work *work)
{
    GUARD(&inbox->lock);
    if (objcrt_unlikely(inbox->generation != fork_generation)) {
        inbox->list = (struct work_list){0};
        __atomic_store_n(&inbox->has_work, false, __ATOMIC_RELAXED);
        __atomic_store_n(&inbox->generation, fork_generation, __ATOMIC_RELEASE);
    }
    work_copy(work_list_add_last(&inbox->list), work);
    __atomic_store_n(&inbox->has_work, true, __ATOMIC_RELEASE);
    return inbox->list.count == 1;
}

OBJCRT_INLINE void add(struct inbox *inbox, const struct work *work)
{
    if (objcrt_unlikely(scheduled_run()))
        scheduled_workers_add(work, inbox == &drains_inbox);
    else if (add_to_inbox(inbox, work))
        announce_work();
}

void workers_add(const struct work *work)
{
    add(&others_inbox, work);
}

void workers_add_drain(const struct work *work)
{
    add(&drains_inbox, work);
}

bool workers_are_busy(void)
{
    if (scheduled_workers_are_busy())
        return true;
    GUARD(&pool_lock);
    size_t taken_in = pool.drains.ready.count + pool.drains.running + pool.others.ready.count +
                      pool.others.running;
    return (pool.generation == fork_generation && taken_in != 0) || is_waiting_in(&drains_inbox) ||
           is_waiting_in(&others_inbox);
}

/* Workers. */

static void set_counted_locked(struct lane *lane, struct worker *worker, bool is_counted)
{
    lane->counted += (size_t)is_counted - (size_t)worker->is_counted;
    worker->is_counted = is_counted;
}

/* Returns false if the worker was not needed in time. */
static bool rest_locked(struct worker *worker)
{
    find_worker_locked(); /* no work can start, so this at most calls the monitor */
    __atomic_store_n(&worker->is_woken, false, __ATOMIC_RELAXED);
    link_insert(&pool.idle, &worker->link);
    objcrt_wait wait = {
        .what = "work for an idle dispatch thread", .resource = &pool, .word = &worker->is_woken};
    if (work_done - worker->work_done_at_rest >= STREAM_LENGTH)
        skip_next_spin();
    worker->work_done_at_rest = work_done;
    dispatch_time_t deadline = dispatch_time(DISPATCH_TIME_NOW, IDLE_NS);
    while (!worker->is_woken && wait_unlocked(&pool_lock, wait, deadline))
        continue;
    if (worker->is_woken)
        pool.is_waking_one = false;
    else
        link_remove(&worker->link);
    return worker->is_woken;
}

/* For a lane that has work. */
OBJCRT_INLINE const struct work *next_work_locked(struct lane *lane)
{
    if (lane->ready.count == 0) {
        GUARD(&lane->inbox->lock);
        struct work_list spare = lane->ready;
        lane->ready = lane->inbox->list;
        lane->inbox->list = spare;
        __atomic_store_n(&lane->inbox->has_work, false, __ATOMIC_RELAXED);
    }
    return work_list_first(&lane->ready);
}

OBJCRT_INLINE void take_next_locked(struct lane *lane, struct work *work)
{
    next_work_locked(lane);
    work_list_take(&lane->ready, work);
    work_list_prefetch(&lane->ready);
    lane->taken++;
}

/* Leaves the lane that the worker was in, if any, and gives its next; null if it is to exit. */
static struct lane *take_work(struct worker *worker, struct lane *lane, struct work *work)
{
    CHANGING_POOL;
    if (lane == NULL) {
        pool.is_waking_one = false;
    } else {
        set_counted_locked(lane, worker, false);
        lane->running--;
        link_remove(&worker->link);
    }
    while ((lane = lane_to_serve_locked()) == NULL)
        if (!rest_locked(worker))
            return NULL;
    take_next_locked(lane, work);
    lane->running++;
    set_counted_locked(lane, worker, true);
    link_insert(&lane->workers, &worker->link);
    return lane;
}

static void run_admitted(void *work)
{
    queue_run_admitted(work);
}

/* Takes the next work if it is of that group and for a global queue, and this worker may go on. */
static bool take_more_of(dispatch_group_t group, const struct worker *worker, struct work *work)
{
    CHANGING_POOL;
    struct lane *lane = &pool.others;
    if (!worker->is_counted || lane->counted > pool.width || !has_work_locked(lane))
        return false;
    const struct work *next = next_work_locked(lane);
    if (next->group != group || !next->queue->is_global)
        return false;
    take_next_locked(lane, work);
    return true;
}

/* A group cannot empty while one of its pieces runs, so a run of them leaves it all together. That
 * leaves its cache line to the thread that is adding members. */
static void run_on_global_queue(const struct worker *worker, struct work *work)
{
    dispatch_group_t group = work->group;
    uint32_t generation = fork_generation;
    size_t done = 0;
    do {
        ON_QUEUE(work->queue);
        work->group = NULL;
        work_run_detached(work);
        done++;
    } while (group != NULL && generation == fork_generation && take_more_of(group, worker, work));
    if (group != NULL)
        group_leave_several(group, done);
}

static void *run_worker(void *unused)
{
    struct worker worker = {.thread_id = objcrt_thread_id()};
    struct work work;
    uint32_t generation = fork_generation;
    for (struct lane *lane = NULL;
         generation == fork_generation && (lane = take_work(&worker, lane, &work)) != NULL;) {
        if (lane == &pool.drains) {
            call_detached(work.function, work.context);
        } else if (work.queue->is_global) {
            run_on_global_queue(&worker, &work);
        } else {
            call_detached(run_admitted, &work);
        }
    }
    return NULL;
}

/* The monitor. */

static void review_locked(struct lane *lane, dispatch_time_t now)
{
    if (now < lane->next_review)
        return;
    bool is_crowded = lane == &pool.others && lane->running >= MANY_RUNNING;
    lane->next_review = dispatch_time(now, is_crowded ? LONG_STALL_NS : STALL_NS);
    size_t taken = lane->taken;
    lane->taken = 0;
    if (taken != 0 || !has_work_locked(lane))
        lane->last_progress = now;
    if (!has_work_locked(lane) || taken > 2 * pool.width)
        return;

    bool is_overdue =
        lane == &pool.drains && now >= dispatch_time(lane->last_progress, LONG_STALL_NS);
    size_t turn = lane->reviews++;
    for (struct link *link = lane->workers; link != NULL; link = link->next) {
        struct worker *worker = OWNER_OF(link, struct worker, link);
        if (is_overdue)
            set_counted_locked(lane, worker, false);
        else if (worker->is_counted ||
                 ((size_t)worker->thread_id + turn) % REVIEWS_PER_RECHECK == 0)
            set_counted_locked(lane, worker, thread_is_runnable(worker->thread_id));
    }
}

/* Waits, and reviews the lanes. Returns false if the monitor is to exit. */
static bool monitor_once(void)
{
    CHANGING_POOL;
    objcrt_wait wait = {.what = "the dispatch monitor", .resource = &pool};
    dispatch_time_t deadline = dispatch_time(DISPATCH_TIME_NOW, IDLE_NS);
    while (!pool.monitor_is_watching &&
           condition_wait_locked(&pool.monitor_is_needed, &pool_lock, wait, deadline))
        continue;
    if (!pool.monitor_is_watching)
        return pool.has_monitor = false;

    condition_wait_locked(&pool.monitor_is_needed, &pool_lock, wait,
                          dispatch_time(DISPATCH_TIME_NOW, STALL_NS));
    dispatch_time_t now = time_now();
    review_locked(&pool.drains, now);
    review_locked(&pool.others, now);
    pool.monitor_is_watching = pool_has_work_locked();
    return true;
}

static void *run_monitor(void *unused)
{
    while (monitor_once())
        continue;
    return NULL;
}
