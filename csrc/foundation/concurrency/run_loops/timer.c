/* timer.c: NSTimer. */
#include "run_loop.h"

#include "foundation/concurrency/holdings.h"
#include <objcrt/invocation.h>

OBJCRT_DECLARE_CLASS(NSDate);

/* Apple's least interval. */
static const double SHORTEST_INTERVAL = 0.0001;

struct timer *timer_new(timer_kind kind, loop_phase phase, struct action action,
                        dispatch_time_t deadline)
{
    struct timer *timer = (struct timer *)instance_new(OBJCRT_CLASS(NSTimer), 0);
    timer->kind = kind;
    timer->phase = phase;
    timer->action = action;
    timer->entry.deadline = deadline;
    timer->is_valid = true;
    return timer;
}

struct timer *timer_new_with_date(struct action action, CFAbsoluteTime date, double interval)
{
    struct timer *timer =
        timer_new(TIMER_PLAIN, PHASE_TIMERS, action, time_after(date - CFAbsoluteTimeGetCurrent()));
    timer->fire_date = date;
    timer->interval = interval > 0 ? interval : 0;
    return timer;
}

/* The action is used with the lock dropped, while any thread may invalidate the timer. */
static struct timer *use_action(struct timer *timer)
{
    GUARD(&run_loop_lock);
    if (!timer->is_valid)
        return NULL;
    timer->users++;
    return (struct timer *)_objc_rootRetain((id)timer);
}

static void finish_using(struct timer **used)
{
    struct timer *timer = *used;
    if (timer == NULL)
        return;
    bool is_last;
    {
        GUARD(&run_loop_lock);
        is_last = --timer->users == 0 && !timer->is_valid;
    }
    if (is_last)
        action_release(&timer->action);
    _objc_rootRelease((id)timer);
}

#define USING_ACTION(name, of) OBJCRT_CLEANUP(finish_using) struct timer *name = use_action(of)

struct action timer_copy_action(struct timer *timer)
{
    USING_ACTION(used, timer);
    return used != NULL ? action_copy(&used->action) : (struct action){0};
}

void timer_invalidate(struct timer *timer)
{
    USING_ACTION(used, timer);
    bool was_scheduled;
    {
        GUARD(&run_loop_lock);
        was_scheduled = run_loop_detach_locked(timer);
        timer->is_valid = false;
        condition_broadcast(&timer->ended);
    }
    if (was_scheduled)
        _objc_rootRelease((id)timer);
}

void timer_set_date(struct timer *timer, CFAbsoluteTime date)
{
    dispatch_time_t deadline = time_after(date - CFAbsoluteTimeGetCurrent());
    GUARD(&run_loop_lock);
    bool was_in_heap = timer->is_in_heap;
    run_loop_extract_locked(timer);
    timer->entry.deadline = deadline;
    timer->fire_date = date;
    if (was_in_heap)
        run_loop_insert_locked(timer);
}

/* Firing. */

static void end_if_single(struct timer **timer)
{
    if ((*timer)->interval == 0)
        timer_invalidate(*timer);
}

static void timer_fire_now(struct timer *self, SEL cmd)
{
    USING_ACTION(used, self);
    if (used == NULL)
        return;
    OBJCRT_CLEANUP(end_if_single) struct timer *timer = self;
    action_call(&timer->action, timer->kind == TIMER_PLAIN ? (id)timer : timer->action.argument);
}

/* A timer keeps to its original beat, and drops the beats that it has missed. */
static void reschedule(struct timer **fired)
{
    struct timer *timer = *fired;
    if (timer->interval > 0) {
        GUARD(&run_loop_lock);
        dispatch_time_t now = time_now(), last = timer->entry.deadline;
        if (timer->is_valid && !timer->is_in_heap && last <= now) {
            double period = timer->interval * NSEC_PER_SEC;
            uint64_t whole =
                period < (double)INT64_MAX ? (uint64_t)period + (period < 1) : INT64_MAX;
            uint64_t wait = whole - (now - last) % whole;
            timer->entry.deadline = dispatch_time(now, (int64_t)wait);
            timer->fire_date = CFAbsoluteTimeGetCurrent() + (double)wait / NSEC_PER_SEC;
        }
        run_loop_insert_locked(timer);
    }
    _objc_rootRelease((id)timer);
}

void timer_fire(void *context)
{
    OBJCRT_CLEANUP(reschedule) struct timer *timer = context;
    timer_fire_now(timer, NULL);
}

/* Making timers. */

static double at_least_shortest(double interval)
{
    return interval > SHORTEST_INTERVAL ? interval : SHORTEST_INTERVAL;
}

static CFAbsoluteTime seconds_of(id date)
{
    return SEND(double, date, "timeIntervalSinceReferenceDate");
}

static id timer_new_at(CFAbsoluteTime date, double interval, BOOL repeats, struct action action)
{
    return (id)timer_new_with_date(action, date, repeats ? at_least_shortest(interval) : 0);
}

/* A scheduler's clock stands still while any thread can run, but in real time other threads may
 * well take longer than the shortest interval. Such a timer is due at once only now and then, or a
 * loop that polls with one would stop the clock. */
static double first_delay(double interval)
{
    static _Thread_local dispatch_time_t next_chance;
    if (interval > SHORTEST_INTERVAL || !scheduled_run() || time_now() < next_chance)
        return at_least_shortest(interval);
    next_chance = time_after(10 * SHORTEST_INTERVAL);
    return 0;
}

static id timer_after(double interval, BOOL repeats, struct action action)
{
    CFAbsoluteTime date = CFAbsoluteTimeGetCurrent() + at_least_shortest(interval);
    struct timer *timer = (struct timer *)timer_new_at(date, interval, repeats, action);
    /* A date is too coarse to keep timers that were made one after another in that order. */
    timer->entry.deadline = time_after(first_delay(interval));
    return objc_autorelease((id)timer);
}

static struct action action_with_user_info(id target, SEL selector, id user_info)
{
    struct action action = action_with_selector(target, selector, SOME_OBJECT);
    action.argument = objc_retain(user_info);
    return action;
}

static id timer_init_with_target(id self, SEL cmd, id date, double interval, id target,
                                 SEL selector, id user_info, BOOL repeats)
{
    CONSUME_SELF;
    CFAbsoluteTime seconds = seconds_of(date);
    return timer_new_at(seconds, interval, repeats,
                        action_with_user_info(target, selector, user_info));
}

static id timer_init_with_block(id self, SEL cmd, id date, double interval, BOOL repeats,
                                void *block)
{
    CONSUME_SELF;
    CFAbsoluteTime seconds = seconds_of(date);
    return timer_new_at(seconds, interval, repeats, action_with_block(block));
}

static id timer_with_target(Class cls, SEL cmd, double interval, id target, SEL selector,
                            id user_info, BOOL repeats)
{
    return timer_after(interval, repeats, action_with_user_info(target, selector, user_info));
}

static id timer_with_block(Class cls, SEL cmd, double interval, BOOL repeats, void *block)
{
    return timer_after(interval, repeats, action_with_block(block));
}

static id timer_with_invocation(Class cls, SEL cmd, double interval, id invocation, BOOL repeats)
{
    expect_instance(invocation, OBJCRT_CLASS(NSInvocation), sel_getName(cmd));
    SEND(void, invocation, "retainArguments");
    return timer_with_target(cls, cmd, interval, invocation, OBJCRT_SEL("invoke"), nil, repeats);
}

static id scheduled(id timer)
{
    run_loop_add(CFRunLoopGetCurrent(), (struct timer *)timer, DEFAULT_MODE);
    return timer;
}

static id timer_scheduled_with_target(Class cls, SEL cmd, double interval, id target, SEL selector,
                                      id user_info, BOOL repeats)
{
    return scheduled(timer_with_target(cls, cmd, interval, target, selector, user_info, repeats));
}

static id timer_scheduled_with_block(Class cls, SEL cmd, double interval, BOOL repeats, void *block)
{
    return scheduled(timer_with_block(cls, cmd, interval, repeats, block));
}

static id timer_scheduled_with_invocation(Class cls, SEL cmd, double interval, id invocation,
                                          BOOL repeats)
{
    return scheduled(timer_with_invocation(cls, cmd, interval, invocation, repeats));
}

/* Properties. */

static id timer_user_info(struct timer *self, SEL cmd)
{
    USING_ACTION(used, self);
    return used != NULL ? objc_retainAutorelease(used->action.argument) : nil;
}

static id timer_fire_date(CFRunLoopTimerRef self, SEL cmd)
{
    return SEND(id, OBJCRT_CLASS(NSDate),
                "dateWithTimeIntervalSinceReferenceDate:", CFRunLoopTimerGetNextFireDate(self));
}

static void timer_set_fire_date(struct timer *self, SEL cmd, id date)
{
    timer_set_date(self, seconds_of(date));
}

static void timer_set_tolerance(CFRunLoopTimerRef self, SEL cmd, double tolerance)
{
    CFRunLoopTimerSetTolerance(self, tolerance);
}

bool timer_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(NSTimer)))
        return false;
    const struct timer *timer = (struct timer *)object;
    GUARD(&run_loop_lock);
    if (timer->is_valid) {
        visit_one(timer->action.target, timer->action.selector != NULL ? "target" : "block", visit,
                  context);
        visit_one(timer->action.argument, "userInfo", visit, context);
    }
    return true;
}

static void timer_dealloc(struct timer *self, SEL cmd)
{
    action_release(&self->action);
    instance_finish((id)self);
}

OBJCRT_DEFINE_CLASS(NSTimer, NSObject, sizeof(struct timer),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithFireDate:interval:target:selector:userInfo:repeats:", "@@:@d@:@c", timer_init_with_target),
         METHOD("initWithFireDate:interval:repeats:block:", "@@:@dc@?<v@?@>", timer_init_with_block),
         METHOD("fire", "v@:", timer_fire_now),
         METHOD("invalidate", "v@:", timer_invalidate),
         METHOD("isValid", "c@:", CFRunLoopTimerIsValid),
         METHOD("timeInterval", "d@:", CFRunLoopTimerGetInterval),
         METHOD("userInfo", "@@:", timer_user_info),
         METHOD("fireDate", "@@:", timer_fire_date),
         METHOD("setFireDate:", "v@:@", timer_set_fire_date),
         METHOD("tolerance", "d@:", CFRunLoopTimerGetTolerance),
         METHOD("setTolerance:", "v@:d", timer_set_tolerance),
         METHOD("dealloc", "v@:", timer_dealloc)),
     .properties = OBJCRT_PROPERTIES(
         {"valid", "Tc,R,GisValid"},
         {"timeInterval", "Td,R"},
         {"tolerance", "Td"},
         {"userInfo", "T@,R,&"},
         {"fireDate", "T@\"NSDate\",C"})),
    (.methods = OBJCRT_METHODS(
         METHOD("timerWithTimeInterval:target:selector:userInfo:repeats:", "@@:d@:@c", timer_with_target),
         METHOD("scheduledTimerWithTimeInterval:target:selector:userInfo:repeats:", "@@:d@:@c", timer_scheduled_with_target),
         METHOD("timerWithTimeInterval:invocation:repeats:", "@@:d@c", timer_with_invocation),
         METHOD("scheduledTimerWithTimeInterval:invocation:repeats:", "@@:d@c", timer_scheduled_with_invocation),
         METHOD("timerWithTimeInterval:repeats:block:", "@@:dc@?<v@?@>", timer_with_block),
         METHOD("scheduledTimerWithTimeInterval:repeats:block:", "@@:dc@?<v@?@>", timer_scheduled_with_block))));
