/* workers.c: the pool of threads that runs queues' work, and the monitor thread that grows it.
 *
 * There are two lanes: the drains of serial queues, and all other work. Each runs as many pieces at
 * once as there are processors. While work waits, the monitor asks the kernel which of the lane's
 * workers are blocked, and those stop counting. A drain that has waited long gets a thread even if
 * none is blocked. Only one worker is being woken at a time; it wakes the next if work is left.
 * Threads that stay idle exit.
 *
 * The pool's lock guards everything here, the workers' own records included. */
#include "queue.h"

#include "foundation/support/chained_table.h"
#include <objcrt/platform.h>

enum {
    MANY_RUNNING = 64,  /* Apple's limit for global queues; past it, growth is slow */
    MOST_RUNNING = 512, /* for the lane that is not the serial queues' */
    /* A worker that was blocked is looked at again in one review of this many. */
    REVIEWS_PER_RECHECK = 16,
};

static const int64_t STALL_NS = NSEC_PER_MSEC;
static const int64_t LONG_STALL_NS = 20 * NSEC_PER_MSEC;
static const int64_t IDLE_NS = NSEC_PER_SEC;

struct lane {
    struct work_list ready;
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
    uint32_t is_woken;
    bool is_counted;
};

static objcrt_lock pool_lock = OBJCRT_LOCK_INIT(LEAF);

static struct pool {
    uint32_t generation;
    size_t width; /* zero until the pool is first used */
    struct lane drains, others;
    struct link *idle; /* newest first, so that the rest can time out */
    bool is_waking_one, has_monitor, monitor_is_watching;
    struct condition monitor_is_needed;
} pool;

static bool can_start_locked(const struct lane *lane)
{
    return lane->ready.count != 0 && lane->counted < pool.width &&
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
    if (pool.is_waking_one || (pool.drains.ready.count == 0 && pool.others.ready.count == 0))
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

static void add_to_lane(struct lane *lane, const struct work *work)
{
    if (objcrt_unlikely(scheduled_run())) {
        scheduled_workers_add(work, lane == &pool.drains);
        return;
    }
    CHANGING_POOL;
    if (objcrt_unlikely(pool.generation != fork_generation || pool.width == 0))
        pool = (struct pool){.generation = fork_generation, .width = processor_count()};
    work_copy(work_list_add_last(&lane->ready), work);
}

void workers_add(const struct work *work)
{
    add_to_lane(&pool.others, work);
}

void workers_add_drain(const struct work *work)
{
    add_to_lane(&pool.drains, work);
}

bool workers_are_busy(void)
{
    if (scheduled_workers_are_busy())
        return true;
    GUARD(&pool_lock);
    return pool.generation == fork_generation && pool.drains.ready.count + pool.drains.running +
                                                         pool.others.ready.count +
                                                         pool.others.running !=
                                                     0;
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
    dispatch_time_t deadline = dispatch_time(DISPATCH_TIME_NOW, IDLE_NS);
    while (!worker->is_woken && wait_unlocked(&pool_lock, wait, deadline))
        continue;
    if (worker->is_woken)
        pool.is_waking_one = false;
    else
        link_remove(&worker->link);
    return worker->is_woken;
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
    work_list_take(&lane->ready, work);
    __builtin_prefetch(work->context, 1); /* another thread wrote it */
    lane->taken++;
    lane->running++;
    set_counted_locked(lane, worker, true);
    link_insert(&lane->workers, &worker->link);
    return lane;
}

static void run_admitted(void *work)
{
    queue_run_admitted(work);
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
            ON_QUEUE(work.queue);
            work_run_detached(&work);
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
    if (taken != 0 || lane->ready.count == 0)
        lane->last_progress = now;
    if (lane->ready.count == 0 || taken > 2 * pool.width)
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
    pool.monitor_is_watching = pool.drains.ready.count != 0 || pool.others.ready.count != 0;
    return true;
}

static void *run_monitor(void *unused)
{
    while (monitor_once())
        continue;
    return NULL;
}
