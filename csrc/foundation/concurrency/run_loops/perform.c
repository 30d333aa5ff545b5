/* perform.c: sending a message later, or on another thread. */
#include "run_loop.h"

#include "foundation/concurrency/thread.h"
#include <objcrt/contract.h>

OBJCRT_DEFINE_STRING(NSDestinationInvalidException, "NSDestinationInvalidException");

/* Keys. A perform is cancelled by any argument that equals its own, which may have changed in the
 * meantime. So it is filed by its argument's address or hash only if that can be relied on. */

enum { MAY_CHANGE = 1, MOST_MEMBERS_CHECKED = 64 };

static bool equals_only_itself(id object)
{
    SEL is_equal = OBJCRT_SEL("isEqual:");
    return object == nil || class_getMethodImplementation(object_getClass(object), is_equal) ==
                                objcrt_built_in_imp(OBJCRT_CLASS(NSObject), is_equal);
}

static bool never_changes(id object, size_t *budget);

static bool members_never_change(id collection, size_t *budget)
{
    size_t count = SEND(NSUInteger, collection, "count");
    if (count > *budget)
        return false;
    *budget -= count;
    OBJCRT_ITEMS(members, collection);
    for (size_t i = 0; i < members.count; i++)
        if (!equals_only_itself(members.at[i]) && !never_changes(members.at[i], budget))
            return false;
    return true;
}

static bool never_changes(id object, size_t *budget)
{
    objcrt_family family = objcrt_family_of(object);
    if (family == OBJCRT_FAMILY_NONE || !objcrt_is_built_in(object))
        return false;
    switch (family) {
    case OBJCRT_FAMILY_NUMBER:
    case OBJCRT_FAMILY_VALUE:
        return true;
    case OBJCRT_FAMILY_STRING:
        return !is_instance_of(object, OBJCRT_CLASS(NSMutableString));
    case OBJCRT_FAMILY_DATA:
        return !is_instance_of(object, OBJCRT_CLASS(NSMutableData));
    case OBJCRT_FAMILY_ARRAY:
        return !is_instance_of(object, OBJCRT_CLASS(NSMutableArray)) &&
               members_never_change(object, budget);
    case OBJCRT_FAMILY_DICTIONARY:
        return !is_instance_of(object, OBJCRT_CLASS(NSMutableDictionary)) &&
               members_never_change(object, budget) &&
               members_never_change(SEND(id, object, "allValues"), budget);
    default:
        return false;
    }
}

static uint64_t key_of(SEL selector, uint64_t argument_key)
{
    return hash_mix((uintptr_t)selector, argument_key);
}

static uint64_t argument_key(id argument)
{
    size_t budget = MOST_MEMBERS_CHECKED;
    if (equals_only_itself(argument))
        return (uintptr_t)argument;
    return never_changes(argument, &budget) ? objcrt_hash(argument) : MAY_CHANGE;
}

/* Performs that can be cancelled. */

static void schedule(CFRunLoopRef loop, timer_kind kind, dispatch_time_t deadline, mode_set modes,
                     struct action message)
{
    uint64_t key = key_of(message.selector, argument_key(message.argument));
    OBJCRT_OWNED id timer = (id)timer_new(
        kind, kind == TIMER_ORDERED_PERFORM ? PHASE_NEXT_PASS : PHASE_TIMERS,
        action_with_selector(message.target, message.selector, message.argument), deadline);
    ((struct timer *)timer)->key = key;
    run_loop_add(loop, (struct timer *)timer, modes);
}

static void cancel_matching(CFRunLoopRef loop, timer_kind kind, struct action message)
{
    bool is_value = objcrt_family_of(message.argument) != OBJCRT_FAMILY_NONE;
    const uint64_t keys[] = {MAY_CHANGE, is_value && !equals_only_itself(message.argument)
                                             ? objcrt_hash(message.argument)
                                             : (uintptr_t)message.argument};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        OBJCRT_ITEMS(timers, run_loop_find_by_key(loop, kind, message.target,
                                                  key_of(message.selector, keys[i])));
        for (size_t j = 0; j < timers.count; j++) {
            struct timer *timer = (struct timer *)timers.at[j];
            OBJCRT_CLEANUP(action_release) struct action action = timer_copy_action(timer);
            if (action.selector == message.selector &&
                objcrt_equal(action.argument, message.argument))
                timer_invalidate(timer);
        }
    }
}

static void cancel_all(CFRunLoopRef loop, timer_kind kind, id target)
{
    OBJCRT_ITEMS(timers, run_loop_find(loop, kind, target));
    for (size_t i = 0; i < timers.count; i++)
        timer_invalidate((struct timer *)timers.at[i]);
}

/* A scheduler's clock moves only when nothing can run, which a method that polls with no delay
 * would prevent. So there, once many have been asked for in a short time, each takes a little. */
static dispatch_time_t deadline_after(double delay)
{
    enum { MOST_AT_ONCE = 100 };
    static const double SPAN = 0.1, LEAST_DELAY = 0.001;
    static _Thread_local dispatch_time_t end_of_span;
    static _Thread_local unsigned count;
    if (delay >= LEAST_DELAY || !scheduled_run() || CFRunLoopGetCurrent()->run == NULL)
        return time_after(delay);
    if (time_now() >= end_of_span) {
        end_of_span = time_after(SPAN);
        count = 0;
    }
    return time_after(++count > MOST_AT_ONCE ? LEAST_DELAY : delay);
}

static void perform_after(id self, SEL cmd, SEL selector, id argument, double delay)
{
    schedule(CFRunLoopGetCurrent(), TIMER_DELAYED_PERFORM, deadline_after(delay), DEFAULT_MODE,
             (struct action){self, selector, argument});
}

static void perform_after_in_modes(id self, SEL cmd, SEL selector, id argument, double delay,
                                   id modes)
{
    schedule(CFRunLoopGetCurrent(), TIMER_DELAYED_PERFORM, deadline_after(delay),
             modes_named(modes), (struct action){self, selector, argument});
}

static void cancel_delayed(Class cls, SEL cmd, id target, SEL selector, id argument)
{
    cancel_matching(CFRunLoopGetCurrent(), TIMER_DELAYED_PERFORM,
                    (struct action){target, selector, argument});
}

static void cancel_all_delayed(Class cls, SEL cmd, id target)
{
    cancel_all(CFRunLoopGetCurrent(), TIMER_DELAYED_PERFORM, target);
}

static void perform_in_order(CFRunLoopRef self, SEL cmd, SEL selector, id target, id argument,
                             NSUInteger order, id modes)
{
    schedule(self, TIMER_ORDERED_PERFORM, order, modes_named(modes),
             (struct action){target, selector, argument});
}

static void cancel_ordered(CFRunLoopRef self, SEL cmd, SEL selector, id target, id argument)
{
    cancel_matching(self, TIMER_ORDERED_PERFORM, (struct action){target, selector, argument});
}

static void cancel_all_ordered(CFRunLoopRef self, SEL cmd, id target)
{
    cancel_all(self, TIMER_ORDERED_PERFORM, target);
}

/* Performs on other threads. */

/* Returns false if the perform was dropped. */
static bool wait_for(struct timer *timer, id thread)
{
    objcrt_wait wait = {.what = "waitUntilDone:", .resource = thread, .may_throw = true};
    GUARD(&run_loop_lock);
    while (timer->is_valid)
        condition_wait_locked(&timer->ended, &run_loop_lock, wait, DISPATCH_TIME_FOREVER);
    return timer->has_fired;
}

static void perform_in_modes(id self, SEL cmd, SEL selector, id thread, id argument, BOOL wait,
                             mode_set modes)
{
    expect_instance(thread, OBJCRT_CLASS(NSThread), sel_getName(cmd));
    OBJCRT_OWNED id owned = (id)timer_new(TIMER_THREAD_PERFORM, PHASE_PERFORMS,
                                          action_with_selector(self, selector, argument), 0);
    struct timer *timer = (struct timer *)owned;
    if (modes == 0)
        return;
    if (wait && thread == thread_current()) {
        action_call(&timer->action, argument);
        return;
    }
    run_loop_add(thread_run_loop(thread), timer, modes);
    if (wait && !wait_for(timer, thread))
        objcrt_raise(NSDestinationInvalidException,
                     "*** -[%s %s]: target thread exited while waiting for the perform",
                     object_getClassName(self), sel_getName(cmd));
}

static void perform_on_thread(id self, SEL cmd, SEL selector, id thread, id argument, BOOL wait)
{
    perform_in_modes(self, cmd, selector, thread, argument, wait, COMMON_MODES);
}

static void perform_on_thread_in_modes(id self, SEL cmd, SEL selector, id thread, id argument,
                                       BOOL wait, id modes)
{
    perform_in_modes(self, cmd, selector, thread, argument, wait,
                     modes != nil ? modes_named(modes) : 0);
}

static void perform_on_main(id self, SEL cmd, SEL selector, id argument, BOOL wait)
{
    perform_on_thread(self, cmd, selector, thread_main(), argument, wait);
}

static void perform_on_main_in_modes(id self, SEL cmd, SEL selector, id argument, BOOL wait,
                                     id modes)
{
    perform_on_thread_in_modes(self, cmd, selector, thread_main(), argument, wait, modes);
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
        METHOD("cancelPreviousPerformRequestsWithTarget:", "v@:@", cancel_all_delayed, .borrows = ARG(2)),
        METHOD("cancelPreviousPerformRequestsWithTarget:selector:object:", "v@:@:@", cancel_delayed, .borrows = ARG(2) | ARG(3) | ARG(4))));

OBJCRT_DEFINE_CATEGORY(NSRunLoop, NSOrderedPerform,
    .methods = OBJCRT_METHODS(
        METHOD("performSelector:target:argument:order:modes:", "v@::@@Q@", perform_in_order),
        METHOD("cancelPerformSelector:target:argument:", "v@::@@", cancel_ordered, .borrows = ARG(2) | ARG(3) | ARG(4)),
        METHOD("cancelPerformSelectorsWithTarget:", "v@:@", cancel_all_ordered, .borrows = ARG(2))));

OBJCRT_DEFINE_CATEGORY(NSObject, NSThreadPerformAdditions,
    .methods = OBJCRT_METHODS(
        METHOD("performSelector:onThread:withObject:waitUntilDone:", "v@::@@c", perform_on_thread),
        METHOD("performSelector:onThread:withObject:waitUntilDone:modes:", "v@::@@c@", perform_on_thread_in_modes),
        METHOD("performSelectorOnMainThread:withObject:waitUntilDone:", "v@::@c", perform_on_main),
        METHOD("performSelectorOnMainThread:withObject:waitUntilDone:modes:", "v@::@c@", perform_on_main_in_modes),
        METHOD("performSelectorInBackground:withObject:", "v@::@", perform_in_background)));
