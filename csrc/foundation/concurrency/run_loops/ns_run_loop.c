/* ns_run_loop.c: NSRunLoop, which is also the CFRunLoopRef, and NSPort. */
#include "run_loop.h"

OBJCRT_DECLARE_CLASS(NSDate);
OBJCRT_DECLARE_CLASS(NSPort);
OBJCRT_DECLARE_CLASS(NSMachPort);

static BOOL loop_run_mode(CFRunLoopRef self, SEL cmd, id mode, id limit)
{
    bool was_empty;
    run_loop_run(self, mode_named(mode), time_of_date(limit), true, &was_empty);
    return !was_empty;
}

static void loop_accept_input(CFRunLoopRef self, SEL cmd, id mode, id limit)
{
    loop_run_mode(self, cmd, mode, limit);
}

/* As on Apple, CFRunLoopStop does not end this. */
static void run_despite_stops(CFRunLoopRef loop, dispatch_time_t deadline)
{
    bool was_empty;
    while (run_loop_run(loop, DEFAULT_MODE, deadline, false, &was_empty) == kCFRunLoopRunStopped &&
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

static id loop_limit_date(CFRunLoopRef self, SEL cmd, id mode)
{
    if (!loop_run_mode(self, cmd, mode, nil))
        return nil;
    CFAbsoluteTime next = CFRunLoopGetNextTimerFireDate(self, (CFRunLoopMode)mode);
    return next != 0
               ? SEND(id, OBJCRT_CLASS(NSDate), "dateWithTimeIntervalSinceReferenceDate:", next)
               : SEND(id, OBJCRT_CLASS(NSDate), "distantFuture");
}

static void loop_add_timer(CFRunLoopRef self, SEL cmd, id timer, id mode)
{
    run_loop_add(self, expect_timer(timer, sel_getName(cmd)), mode_named(mode));
}

static void loop_perform_in_modes(CFRunLoopRef self, SEL cmd, id modes, void *block)
{
    CFRunLoopPerformBlock(self, modes, block);
}

static void loop_perform_block(CFRunLoopRef self, SEL cmd, void *block)
{
    CFRunLoopPerformBlock(self, kCFRunLoopDefaultMode, block);
}

static void loop_remove_port(CFRunLoopRef self, SEL cmd, id port, id mode)
{
    mode_set modes = mode_named(mode);
    OBJCRT_ITEMS(timers, run_loop_find(self, TIMER_PORT, port));
    for (size_t i = 0; i < timers.count; i++)
        run_loop_remove(self, (struct timer *)timers.at[i], modes);
}

static void loop_add_port(CFRunLoopRef self, SEL cmd, id port, id mode)
{
    mode_set modes = mode_named(mode);
    expect_instance(port, OBJCRT_CLASS(NSPort), sel_getName(cmd));
    OBJCRT_OWNED id timer =
        (id)timer_new(TIMER_PORT, PHASE_TIMERS, action_with_selector(port, OBJCRT_SEL("self"), nil),
                      DISPATCH_TIME_FOREVER);
    run_loop_add(self, (struct timer *)timer, modes);
}

static CFRunLoopRef loop_get_cf(CFRunLoopRef self, SEL cmd)
{
    return self;
}

static void loop_dealloc(CFRunLoopRef self, SEL cmd)
{
    run_loop_close(self);
    while (self->heaps != NULL) {
        FREED struct timer_heap *heap = self->heaps;
        self->heaps = heap->next;
        free(heap->timers.entries);
    }
    free(self->by_target.buckets);
    free(self->by_key.buckets);
    instance_finish((id)self);
}

static id port_create(Class cls, SEL cmd)
{
    return objc_autorelease(objc_alloc_init(cls));
}

static void port_schedule(id self, SEL cmd, CFRunLoopRef loop, id mode)
{
    loop_add_port(expect_run_loop(loop, sel_getName(cmd)), cmd, self, mode);
}

static void port_unschedule(id self, SEL cmd, CFRunLoopRef loop, id mode)
{
    loop_remove_port(expect_run_loop(loop, sel_getName(cmd)), cmd, self, mode);
}

OBJCRT_DEFINE_CLASS(NSRunLoop, NSObject, sizeof(struct __CFRunLoop),
    (.methods = OBJCRT_METHODS(
         METHOD("run", "v@:", loop_run),
         METHOD("runUntilDate:", "v@:@", loop_run_until_date),
         METHOD("runMode:beforeDate:", "c@:@@", loop_run_mode),
         METHOD("acceptInputForMode:beforeDate:", "v@:@@", loop_accept_input),
         METHOD("limitDateForMode:", "@@:@", loop_limit_date),
         METHOD("currentMode", "@@:", run_loop_current_mode),
         METHOD("addTimer:forMode:", "v@:@@", loop_add_timer),
         METHOD("addPort:forMode:", "v@:@@", loop_add_port),
         METHOD("removePort:forMode:", "v@:@@", loop_remove_port),
         METHOD("performBlock:", "v@:@?<v@?>", loop_perform_block),
         METHOD("performInModes:block:", "v@:@@?<v@?>", loop_perform_in_modes),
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
    (.methods = OBJCRT_METHODS(
         METHOD("scheduleInRunLoop:forMode:", "v@:@@", port_schedule),
         METHOD("removeFromRunLoop:forMode:", "v@:@@", port_unschedule))),
    (.methods = OBJCRT_METHODS(
         METHOD("port", "@@:", port_create))));
OBJCRT_DEFINE_CLASS(NSMachPort, NSPort, sizeof(Class), (), ());
