/* clock.c: the clock thread, and dispatch_after. */
#include "clock.h"

#include "foundation/concurrency/pending_work.h"

static const int64_t IDLE_NS = NSEC_PER_SEC; /* after which the thread exits */

objcrt_lock clock_lock = OBJCRT_LOCK_INIT(FOUNDATION);

static struct clock {
    uint32_t generation;
    struct deadline_heap timers;
    uint64_t arrivals;
    bool has_thread;
    uint32_t thread_run; /* the scheduled_run that its thread belongs to */
    struct condition has_earlier_timer;
} the_clock;

static void fire_timers_due_by(dispatch_time_t limit)
{
    for (;;) {
        OBJCRT_OWNED id finished = nil;
        GUARD(&clock_lock);
        struct clock_timer *timer = (struct clock_timer *)heap_first(&the_clock.timers);
        if (timer == NULL || timer->entry.deadline > limit)
            return;
        heap_remove(&the_clock.timers, &timer->entry);
        bool repeats = timer->repeats;
        finished = timer->fire_locked(timer); /* NOLINT(clang-analyzer-deadcode.DeadStores) */
        if (!repeats)
            pending_work_end();
    }
}

static void fire_due_timers(void *unused)
{
    fire_timers_due_by(time_now());
}

/* Returns false if the thread is to exit. */
static bool wait_for_timer(uint32_t run)
{
    objcrt_wait wait = {.what = "the dispatch clock", .resource = &the_clock, .is_idle = true};
    GUARD(&clock_lock);
    for (dispatch_time_t exit_time = dispatch_time(DISPATCH_TIME_NOW, run ? 0 : IDLE_NS);;) {
        if (the_clock.thread_run != run)
            return false;
        const struct heap_entry *first = heap_first(&the_clock.timers);
        if (!condition_wait_locked(&the_clock.has_earlier_timer, &clock_lock, wait,
                                   first != NULL ? first->deadline : exit_time))
            return the_clock.has_thread = first != NULL || the_clock.timers.count != 0;
    }
}

static void *run_clock(void *run)
{
    while (wait_for_timer((uint32_t)(uintptr_t)run))
        call_detached(fire_due_timers, NULL);
    return NULL;
}

static void insert_locked(struct clock_timer *timer)
{
    if (the_clock.generation != fork_generation)
        the_clock = (struct clock){.generation = fork_generation};
    if (!timer->repeats)
        pending_work_begin();
    timer->entry.arrival = the_clock.arrivals++;
    heap_add(&the_clock.timers, &timer->entry);
}

void clock_add_locked(struct clock_timer *timer)
{
    insert_locked(timer);
    uint32_t run = scheduled_run();
    bool needs_thread = !the_clock.has_thread || (run && run != the_clock.thread_run);
    if (needs_thread) {
        the_clock.thread_run = run;
        the_clock.has_thread = start_thread(run_clock, (void *)(uintptr_t)run, 0) == 0;
    }
    if (needs_thread || timer->entry.index == 0)
        condition_broadcast(&the_clock.has_earlier_timer);
}

void clock_remove_locked(struct clock_timer *timer)
{
    heap_remove(&the_clock.timers, &timer->entry);
    if (!timer->repeats)
        pending_work_end();
}

/* dispatch_after. */

struct delayed_work {
    struct clock_timer timer;
    struct work work; /* with a reference to its queue */
};

static id submit_delayed_locked(struct clock_timer *timer)
{
    struct work work = ((struct delayed_work *)timer)->work;
    free(timer);
    queue_submit(&work);
    return (id)work.queue;
}

void dispatch_after_f(dispatch_time_t when, dispatch_queue_t queue, void *context,
                      dispatch_function_t function)
{
    if (when == DISPATCH_TIME_FOREVER)
        return;
    struct work work = work_make(queue, context, function, "dispatch_after");
    struct delayed_work *delayed = objcrt_malloc(sizeof *delayed);
    dispatch_time_t now = time_now();
    when = when == DISPATCH_TIME_NOW ? now : when;
    *delayed = (struct delayed_work){{{.deadline = when}, submit_delayed_locked, false}, work};
    objc_retain((id)queue);
    {
        GUARD(&clock_lock);
        (when > now ? clock_add_locked : insert_locked)(&delayed->timer);
    }
    /* Work that is already due is on its queue when this returns, behind any that was due first. */
    if (when <= now)
        fire_timers_due_by(when);
}

void dispatch_after(dispatch_time_t when, dispatch_queue_t queue, dispatch_block_t block)
{
    dispatch_after_f(when, queue, block, NULL);
}
