/* run_loop.c: running a loop. Each pass has the steps, in the order, that Apple documents. */
#include "run_loop.h"

#include "foundation/concurrency/dispatch/queue.h"
#include "foundation/concurrency/thread.h"
#include <objcrt/pending_work.h>
#include <objcrt/scheduling.h>

static const double LOOKING_INTERVAL = 0.001; /* seconds */

static mode_set modes_of_locked(const struct run_frame *run)
{
    return with_common_locked(run->loop, run->mode);
}

static struct timer *earliest_locked(const struct run_frame *run, loop_phase phase)
{
    return run_loop_earliest_locked(run->loop, modes_of_locked(run), phase);
}

static bool is_empty_locked(const struct run_frame *run)
{
    for (loop_phase phase = PHASE_PERFORMS; phase <= PHASE_IDLE; phase++)
        if (earliest_locked(run, phase) != NULL)
            return false;
    return !run->serves_main_queue && !run_loop_has_source_locked(run->loop, modes_of_locked(run));
}

/* Fires what is due, but nothing that this schedules. Returns whether any of it came from outside
 * the loop, which is what Apple calls an input source. */
static bool fire_due(const struct run_frame *run, loop_phase phase)
{
    bool had_source = false;
    dispatch_time_t now = phase == PHASE_TIMERS ? time_now() : 0;
    for (uint64_t arrivals = UINT64_MAX;;) {
        struct timer *timer;
        {
            GUARD(&run_loop_lock);
            if (arrivals == UINT64_MAX && phase == PHASE_PERFORMS)
                run_loop_promote_locked(run->loop, modes_of_locked(run), PHASE_NEXT_PASS);
            if (arrivals == UINT64_MAX)
                arrivals = run->loop->arrivals;
            timer = earliest_locked(run, phase);
            if (timer == NULL || timer->entry.deadline > now || timer->entry.arrival >= arrivals)
                return had_source;
            run_loop_extract_locked(timer);
            _objc_rootRetain((id)timer);
            timer->has_fired = true;
        }
        had_source |= timer->kind == TIMER_THREAD_PERFORM;
        call_in_pool(timer_fire, timer);
    }
}

/* Runs the work that is on the main queue now. Returns whether there was any. */
static bool serve_main_queue(const struct run_frame *run)
{
    size_t backlog = run->serves_main_queue ? objcrt_main_queue_backlog() : 0;
    for (size_t i = 0; i < backlog; i++)
        call_in_pool(main_queue_run_one, NULL);
    return backlog != 0;
}

static bool has_work_locked(const struct run_frame *run)
{
    return earliest_locked(run, PHASE_PERFORMS) != NULL ||
           earliest_locked(run, PHASE_NEXT_PASS) != NULL ||
           (run->serves_main_queue && objcrt_main_queue_backlog() != 0);
}

static bool has_work(const struct run_frame *run)
{
    GUARD(&run_loop_lock);
    return has_work_locked(run);
}

static void end_sleep(struct run_frame **run)
{
    (*run)->is_asleep = false;
}

/* Returns false if nothing but the deadline ended it. */
static bool sleep_until_needed(struct run_frame *run, dispatch_time_t deadline)
{
    GUARD(&run_loop_lock);
    OBJCRT_CLEANUP(end_sleep) struct run_frame *sleeper = run;
    for (sleeper->is_asleep = true;;) {
        /* Before looking, since the main queue gets its work under a lock of its own. */
        objcrt_wait wait = condition_prepare(run->wakeup, (objcrt_wait){.what = "run loop",
                                                                        .resource = run->loop,
                                                                        .may_throw = true,
                                                                        .is_idle = true});
        if (run->is_stopped || run->is_woken || has_work_locked(run) || is_empty_locked(run) ||
            run_loop_promote_locked(run->loop, modes_of_locked(run), PHASE_IDLE))
            return true;
        const struct timer *next = earliest_locked(run, PHASE_TIMERS);
        wait.is_open_ended = deadline > INT64_MAX;
        bool is_for_timer = next != NULL && next->entry.deadline <= deadline;
        if (!wait_unlocked(&run_loop_lock, wait, is_for_timer ? next->entry.deadline : deadline))
            return is_for_timer;
    }
}

/* Nothing wakes the loop when work ends elsewhere, so it looks now and then, unseen by observers.
 */
static void sleep_while_work_is_pending(struct run_frame *run, dispatch_time_t deadline)
{
    while (objcrt_has_pending_work() && time_now() < deadline &&
           !sleep_until_needed(run, MIN(deadline, time_after(LOOKING_INTERVAL))))
        continue;
}

/* Returns whether it handled an input source. */
static bool make_pass(struct run_frame *run, dispatch_time_t deadline, bool may_sleep,
                      bool returns_after_source)
{
    run_loop_notify(run->loop, run->mode, kCFRunLoopBeforeTimers);
    run_loop_notify(run->loop, run->mode, kCFRunLoopBeforeSources);
    bool had_source = fire_due(run, PHASE_PERFORMS);
    had_source |= run_loop_perform_sources(run->loop, run->mode, returns_after_source);
    if (may_sleep && !had_source && !has_work(run)) {
        run_loop_notify(run->loop, run->mode, kCFRunLoopBeforeWaiting);
        if (run->ends_with_pending_work)
            sleep_while_work_is_pending(run, deadline);
        else
            sleep_until_needed(run, deadline);
        run_loop_notify(run->loop, run->mode, kCFRunLoopAfterWaiting);
    }
    had_source |= serve_main_queue(run); /* as on Apple, before a timer that is due at once */
    fire_due(run, PHASE_TIMERS);
    return had_source;
}

static CFRunLoopRunResult make_passes(struct run_frame *run, dispatch_time_t deadline,
                                      bool returns_after_source)
{
    for (bool may_sleep = time_now() < deadline;;) {
        if (make_pass(run, deadline, may_sleep, returns_after_source) && returns_after_source)
            return kCFRunLoopRunHandledSource;
        if (run->ends_with_pending_work && !objcrt_has_pending_work())
            return kCFRunLoopRunFinished;
        GUARD(&run_loop_lock);
        run->is_woken = false;
        if (run->is_stopped)
            return kCFRunLoopRunStopped;
        if (time_now() >= deadline)
            return kCFRunLoopRunTimedOut;
        if (is_empty_locked(run))
            return kCFRunLoopRunFinished;
    }
}

static void end_run(struct run_frame *run)
{
    GUARD(&run_loop_lock);
    run->loop->run = run->outer;
}

static CFRunLoopRunResult run_frame(struct run_frame start, dispatch_time_t deadline,
                                    bool returns_after_source, bool *was_empty)
{
    CFRunLoopRef loop = start.loop;
    if (loop != CFRunLoopGetCurrent())
        objcrt_raise(NSInvalidArgumentException, "a run loop can be run only by its own thread");
    require_stack("running a run loop");
    mode_set mode = start.mode = start.mode == COMMON_MODES ? DEFAULT_MODE : start.mode;
    start.outer = loop->run;
    OBJCRT_CLEANUP(end_run) struct run_frame run = start;
    {
        GUARD(&run_loop_lock);
        run.serves_main_queue = modes_of_locked(&run) & COMMON_MODES && pthread_main_np() &&
                                !queue_is_current(&main_queue);
        run.wakeup = run.serves_main_queue ? &main_queue_has_work : &loop->wakeup;
        loop->run = &run;
        *was_empty = is_empty_locked(&run);
    }
    if (*was_empty)
        return kCFRunLoopRunFinished;
    run_loop_notify(loop, mode, kCFRunLoopEntry);
    CFRunLoopRunResult result = make_passes(&run, deadline, returns_after_source);
    run_loop_notify(loop, mode, kCFRunLoopExit);
    return result;
}

CFRunLoopRunResult run_loop_run(CFRunLoopRef loop, mode_set mode, dispatch_time_t deadline,
                                bool returns_after_source, bool *was_empty)
{
    return run_frame((struct run_frame){.loop = loop, .mode = mode}, deadline, returns_after_source,
                     was_empty);
}

void objcrt_wait_for_pending_work(double patience)
{
    struct run_frame start = {
        .loop = CFRunLoopGetCurrent(), .mode = DEFAULT_MODE, .ends_with_pending_work = true};
    for (dispatch_time_t deadline = time_after(patience);
         objcrt_has_pending_work() && time_now() < deadline;) {
        bool was_empty;
        run_frame(start, deadline, false, &was_empty);
        if (was_empty)
            SEND(void, OBJCRT_CLASS(NSThread), "sleepForTimeInterval:", LOOKING_INTERVAL);
    }
}

id run_loop_current_mode(CFRunLoopRef loop)
{
    mode_set mode;
    {
        GUARD(&run_loop_lock);
        mode = loop->run != NULL ? loop->run->mode : 0;
    }
    return mode != 0 ? mode_name(mode) : nil;
}

void dispatch_main(void)
{
    if (!pthread_main_np() || queue_is_current(&main_queue))
        objcrt_fail(OBJCRT_FAULT_MISUSE, NULL, NULL,
                    "dispatch_main() must be called on the main thread, outside the main queue");
    for (;;)
        CFRunLoopRun();
}
