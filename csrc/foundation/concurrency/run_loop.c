/* run_loop.c: running a loop, from C and as NSRunLoop. */
#include "run_loop.h"

#include "queue.h"

OBJCRT_DECLARE_CLASS(NSPort);
OBJCRT_DECLARE_CLASS(NSMachPort);

/* Does all that is due now, but nothing that this schedules. Returns whether any of it came from
 * outside the loop, which is what Apple calls an input source. */
static bool make_pass(const struct run_frame *run)
{
    bool had_source = false;
    dispatch_time_t now = time_now();
    for (struct timer *timer; (timer = run_loop_take_due(run->loop, run->mode, now)) != NULL;) {
        if (timer->kind == TIMER_THREAD_PERFORM)
            had_source = timer->has_fired = true;
        call_in_pool(timer_fire, timer);
    }
    if (!run->serves_main_queue)
        return had_source;

    size_t backlog;
    {
        SCHEDULER_GUARD;
        backlog = main_queue_backlog_locked();
    }
    for (; backlog > 0; backlog--) {
        struct work *work;
        {
            SCHEDULER_GUARD;
            work = main_queue_take_locked();
        }
        if (work == NULL)
            break;
        had_source = true;
        call_in_pool(work_perform, work);
    }
    return had_source;
}

static bool is_empty_locked(const struct run_frame *run)
{
    return !run->serves_main_queue && run_loop_earliest_locked(run->loop, run->mode) == NULL;
}

static void sleep_locked(const struct run_frame *run, dispatch_time_t deadline)
{
    if (run->serves_main_queue && main_queue_backlog_locked() > 0)
        return;
    const struct timer *next = run_loop_earliest_locked(run->loop, run->mode);
    if (next != NULL && next->alarm.deadline < deadline)
        deadline = next->alarm.deadline;
    objcrt_wait wait = {.what = "run loop", .resource = run->loop, .may_throw = true};
    signal_wait_locked(run->signal, wait, deadline);
}

static void end_run(struct run_frame *run)
{
    SCHEDULER_GUARD;
    run->loop->run = run->outer;
}

static CFRunLoopRunResult run_until(CFRunLoopRef loop, mode_set mode, dispatch_time_t deadline,
                                    bool return_after_source, bool *was_empty)
{
    if (loop != CFRunLoopGetCurrent())
        objcrt_raise(NSInvalidArgumentException, "a run loop can be run only by its own thread");
    OBJCRT_CLEANUP(end_run) struct run_frame run = {.loop = loop, .outer = loop->run, .mode = mode};
    run.serves_main_queue =
        mode == DEFAULT_MODE && pthread_main_np() && !queue_is_current(dispatch_get_main_queue());
    run.signal = run.serves_main_queue ? &main_signal : &loop->signal;
    {
        SCHEDULER_GUARD;
        loop->run = &run;
        *was_empty = is_empty_locked(&run);
    }
    if (*was_empty)
        return kCFRunLoopRunFinished;
    for (;;) {
        if (make_pass(&run) && return_after_source)
            return kCFRunLoopRunHandledSource;
        SCHEDULER_GUARD;
        if (run.is_stopped)
            return kCFRunLoopRunStopped;
        if (time_now() >= deadline)
            return kCFRunLoopRunTimedOut;
        if (is_empty_locked(&run))
            return kCFRunLoopRunFinished;
        sleep_locked(&run, deadline);
    }
}

CFRunLoopRef CFRunLoopGetCurrent(void)
{
    return thread_run_loop(thread_current());
}

CFRunLoopRef CFRunLoopGetMain(void)
{
    return thread_run_loop(thread_main());
}

CFRunLoopRunResult CFRunLoopRunInMode(CFRunLoopMode mode, double seconds, bool return_after_source)
{
    bool was_empty;
    return run_until(CFRunLoopGetCurrent(), mode_named((id)mode), time_after(seconds),
                     return_after_source, &was_empty);
}

void CFRunLoopRun(void)
{
    bool was_empty;
    run_until(CFRunLoopGetCurrent(), DEFAULT_MODE, DISPATCH_TIME_FOREVER, false, &was_empty);
}

void CFRunLoopStop(CFRunLoopRef loop)
{
    expect_instance(loop, OBJCRT_CLASS(NSRunLoop), __func__);
    SCHEDULER_GUARD;
    if (loop->run != NULL)
        loop->run->is_stopped = true;
    run_loop_wake_locked(loop);
}

void dispatch_main(void)
{
    if (!pthread_main_np() || queue_is_current(dispatch_get_main_queue()))
        objcrt_fail(OBJCRT_FAULT_MISUSE, NULL, NULL,
                    "dispatch_main() must be called on the main thread, outside the main queue");
    for (;;)
        CFRunLoopRun();
}

/* NSRunLoop. */

static BOOL loop_run_mode(CFRunLoopRef self, SEL cmd, id mode, id limit)
{
    bool was_empty;
    run_until(self, mode_named(mode), time_of_date(limit), true, &was_empty);
    return !was_empty;
}

/* As on Apple, CFRunLoopStop does not end this. */
static void run_despite_stops(CFRunLoopRef loop, dispatch_time_t deadline)
{
    bool was_empty;
    while (run_until(loop, DEFAULT_MODE, deadline, false, &was_empty) == kCFRunLoopRunStopped &&
           time_now() < deadline)
        continue;
}

static void loop_run_until_date(CFRunLoopRef self, SEL cmd, id limit)
{
    run_despite_stops(self, time_of_date(limit));
}

static void loop_run(CFRunLoopRef self, SEL cmd)
{
    run_despite_stops(self, DISPATCH_TIME_FOREVER);
}

static id loop_current_mode(CFRunLoopRef self, SEL cmd)
{
    mode_set mode;
    {
        SCHEDULER_GUARD;
        mode = self->run != NULL ? self->run->mode : 0;
    }
    return mode != 0 ? mode_name(mode) : nil;
}

static void loop_add_timer(CFRunLoopRef self, SEL cmd, id timer, id mode)
{
    run_loop_add(self, expect_instance(timer, OBJCRT_CLASS(NSTimer), sel_getName(cmd)),
                 mode_named(mode));
}

static void loop_perform_block(CFRunLoopRef self, SEL cmd, void *block)
{
    OBJCRT_OWNED id timer =
        (id)timer_new(TIMER_THREAD_PERFORM, action_with_block(block), time_now());
    run_loop_add(self, (struct timer *)timer, DEFAULT_MODE);
}

static void loop_remove_port(CFRunLoopRef self, SEL cmd, id port, id mode)
{
    mode_set modes = mode_named(mode);
    OBJCRT_ITEMS(timers, run_loop_find(self, TIMER_PORT, port));
    for (size_t i = 0; i < timers.count; i++)
        if (((struct timer *)timers.at[i])->modes == modes)
            timer_invalidate((struct timer *)timers.at[i]);
}

static void loop_add_port(CFRunLoopRef self, SEL cmd, id port, id mode)
{
    mode_set modes = mode_named(mode);
    expect_instance(port, OBJCRT_CLASS(NSPort), sel_getName(cmd));
    OBJCRT_OWNED id timer = (id)timer_new(
        TIMER_PORT, action_with_selector(port, OBJCRT_SEL("self"), nil), DISPATCH_TIME_FOREVER);
    run_loop_add(self, (struct timer *)timer, modes);
}

static CFRunLoopRef loop_get_cf(CFRunLoopRef self, SEL cmd)
{
    return self;
}

static void loop_dealloc(CFRunLoopRef self, SEL cmd)
{
    run_loop_close(self);
    while (self->agendas != NULL) {
        FREED struct agenda *agenda = self->agendas;
        self->agendas = agenda->next;
        free(agenda->timers.heap);
    }
    free(self->by_target.buckets);
    instance_finish((id)self);
}

static id port_create(Class cls, SEL cmd)
{
    return objc_autorelease(objc_alloc_init(cls));
}

OBJCRT_DEFINE_CLASS(NSRunLoop, NSObject, sizeof(struct __CFRunLoop),
    (.methods = OBJCRT_METHODS(
         METHOD("run", "v@:", loop_run),
         METHOD("runUntilDate:", "v@:@", loop_run_until_date),
         METHOD("runMode:beforeDate:", "c@:@@", loop_run_mode),
         METHOD("currentMode", "@@:", loop_current_mode),
         METHOD("addTimer:forMode:", "v@:@@", loop_add_timer),
         METHOD("addPort:forMode:", "v@:@@", loop_add_port),
         METHOD("removePort:forMode:", "v@:@@", loop_remove_port),
         METHOD("performBlock:", "v@:@?<v@?>", loop_perform_block),
         METHOD("getCFRunLoop", "^{__CFRunLoop=}@:", loop_get_cf, .leaf = true),
         METHOD("dealloc", "v@:", loop_dealloc)),
     .properties = OBJCRT_PROPERTIES({"currentMode", "T@\"NSString\",R,C"})),
    (.methods = OBJCRT_METHODS(
         METHOD("currentRunLoop", "@@:", CFRunLoopGetCurrent),
         METHOD("mainRunLoop", "@@:", CFRunLoopGetMain)),
     .properties = OBJCRT_PROPERTIES(
         {"currentRunLoop", "T@\"NSRunLoop\",R,&"},
         {"mainRunLoop", "T@\"NSRunLoop\",R,&"})));

OBJCRT_DEFINE_CLASS(NSPort, NSObject, sizeof(Class),
    (),
    (.methods = OBJCRT_METHODS(
         METHOD("port", "@@:", port_create))));
OBJCRT_DEFINE_CLASS(NSMachPort, NSPort, sizeof(Class), (), ());
