/* perform.c: sending a message later, or on another thread. */
#include "run_loop.h"

OBJCRT_DEFINE_STRING(NSDestinationInvalidException, "NSDestinationInvalidException");

static void schedule(id target, SEL selector, id argument, double delay, mode_set modes)
{
    OBJCRT_OWNED id timer = (id)timer_new(
        TIMER_DELAYED_PERFORM, action_with_selector(target, selector, argument), time_after(delay));
    if (modes != 0)
        run_loop_add(CFRunLoopGetCurrent(), (struct timer *)timer, modes);
}

static void perform_after(id self, SEL cmd, SEL selector, id argument, double delay)
{
    schedule(self, selector, argument, delay, DEFAULT_MODE);
}

static void perform_after_in_modes(id self, SEL cmd, SEL selector, id argument, double delay,
                                   id names)
{
    OBJCRT_ITEMS(items, names);
    mode_set modes = 0;
    for (size_t i = 0; i < items.count; i++)
        modes |= mode_named(items.at[i]);
    schedule(self, selector, argument, delay, modes);
}

/* Only this thread can reach its delayed performs, so their actions are read with no lock. */
static void cancel_matching(Class cls, SEL cmd, id target, SEL selector, id argument)
{
    OBJCRT_ITEMS(timers, run_loop_find(CFRunLoopGetCurrent(), TIMER_DELAYED_PERFORM, target));
    for (size_t i = 0; i < timers.count; i++) {
        struct timer *timer = (struct timer *)timers.at[i];
        OBJCRT_OWNED id held = objc_retain(timer->action.argument); /* -isEqual: may cancel it */
        if (timer->action.selector == selector && objcrt_equal(held, argument))
            timer_invalidate(timer);
    }
}

static void cancel_all(Class cls, SEL cmd, id target)
{
    OBJCRT_ITEMS(timers, run_loop_find(CFRunLoopGetCurrent(), TIMER_DELAYED_PERFORM, target));
    for (size_t i = 0; i < timers.count; i++)
        timer_invalidate((struct timer *)timers.at[i]);
}

/* Returns false if the perform was dropped. */
static bool wait_for(struct timer *timer, id thread)
{
    objcrt_wait wait = {.what = "waitUntilDone:", .resource = thread, .may_throw = true};
    SCHEDULER_GUARD;
    while (timer->is_valid)
        signal_wait_locked(&timer->ended, wait, DISPATCH_TIME_FOREVER);
    return timer->has_fired;
}

static void perform_on_thread(id self, SEL cmd, SEL selector, id thread, id argument, BOOL wait)
{
    expect_instance(thread, OBJCRT_CLASS(NSThread), sel_getName(cmd));
    OBJCRT_OWNED id owned = (id)timer_new(
        TIMER_THREAD_PERFORM, action_with_selector(self, selector, argument), time_now());
    struct timer *timer = (struct timer *)owned;
    if (wait && thread == thread_current()) {
        action_call(&timer->action, argument);
        return;
    }
    run_loop_add(thread_run_loop(thread), timer, DEFAULT_MODE);
    if (wait && !wait_for(timer, thread))
        objcrt_raise(NSDestinationInvalidException,
                     "*** -[%s %s]: target thread exited while waiting for the perform",
                     object_getClassName(self), sel_getName(cmd));
}

static void perform_on_main(id self, SEL cmd, SEL selector, id argument, BOOL wait)
{
    perform_on_thread(self, cmd, selector, thread_main(), argument, wait);
}

static void perform_in_background(id self, SEL cmd, SEL selector, id argument)
{
    thread_detach(self, selector, argument);
}

OBJCRT_DEFINE_CATEGORY(NSObject, NSDelayedPerforming,
    .methods = OBJCRT_METHODS(
        METHOD("performSelector:withObject:afterDelay:", "v@::@d", perform_after),
        METHOD("performSelector:withObject:afterDelay:inModes:", "v@::@d@", perform_after_in_modes)),
    .class_methods = OBJCRT_METHODS(
        METHOD("cancelPreviousPerformRequestsWithTarget:", "v@:@", cancel_all, .borrows = ARG(2)),
        METHOD("cancelPreviousPerformRequestsWithTarget:selector:object:", "v@:@:@", cancel_matching, .borrows = ARG(2) | ARG(3) | ARG(4))));

OBJCRT_DEFINE_CATEGORY(NSObject, NSThreadPerformAdditions,
    .methods = OBJCRT_METHODS(
        METHOD("performSelector:onThread:withObject:waitUntilDone:", "v@::@@c", perform_on_thread),
        METHOD("performSelectorOnMainThread:withObject:waitUntilDone:", "v@::@c", perform_on_main),
        METHOD("performSelectorInBackground:withObject:", "v@::@", perform_in_background)));
