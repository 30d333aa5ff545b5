/* timer.c: NSTimer. */
#include "foundation/support/holdings.h"
#include "run_loop.h"

/* Apple's least interval. */
static const double SHORTEST_INTERVAL = 0.0001;

struct timer *timer_new(timer_kind kind, struct action action, dispatch_time_t deadline)
{
    struct timer *timer = (struct timer *)instance_new(OBJCRT_CLASS(NSTimer), 0);
    timer->kind = kind;
    timer->action = action;
    timer->alarm.deadline = deadline;
    timer->is_valid = true;
    return timer;
}

/* The action is used with the lock dropped, while any thread may invalidate the timer. */
static struct timer *use_action(struct timer *timer)
{
    SCHEDULER_GUARD;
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
        SCHEDULER_GUARD;
        is_last = --timer->users == 0 && !timer->is_valid;
    }
    if (is_last)
        action_release(&timer->action);
    _objc_rootRelease((id)timer);
}

#define USING_ACTION(name, of) OBJCRT_CLEANUP(finish_using) struct timer *name = use_action(of)

void timer_invalidate(struct timer *timer)
{
    USING_ACTION(used, timer);
    bool was_scheduled;
    {
        SCHEDULER_GUARD;
        was_scheduled = timer->loop != NULL;
        run_loop_extract_locked(timer);
        timer->loop = NULL;
        timer->is_valid = false;
        signal_wake_locked(&timer->ended, 1);
    }
    if (was_scheduled)
        _objc_rootRelease((id)timer);
}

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
    {
        SCHEDULER_GUARD;
        dispatch_time_t now = time_now(), last = timer->alarm.deadline;
        if (timer->loop != NULL && timer->interval > 0 && last <= now) {
            double period = timer->interval * NSEC_PER_SEC;
            uint64_t whole = period < (double)INT64_MAX ? (uint64_t)period : INT64_MAX;
            timer->alarm.deadline = dispatch_time(now, (int64_t)(whole - (now - last) % whole));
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

static id timer_with_action(struct action action, double interval, BOOL repeats)
{
    interval = interval > SHORTEST_INTERVAL ? interval : SHORTEST_INTERVAL;
    struct timer *timer = timer_new(TIMER_PLAIN, action, time_after(interval));
    timer->interval = repeats ? interval : 0;
    return objc_autorelease((id)timer);
}

static id timer_with_target(Class cls, SEL cmd, double interval, id target, SEL selector,
                            id user_info, BOOL repeats)
{
    struct action action = action_with_selector(target, selector, SOME_OBJECT);
    action.argument = objc_retain(user_info);
    return timer_with_action(action, interval, repeats);
}

static id timer_with_block(Class cls, SEL cmd, double interval, BOOL repeats, void *block)
{
    return timer_with_action(action_with_block(block), interval, repeats);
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

static BOOL timer_is_valid(struct timer *self, SEL cmd)
{
    SCHEDULER_GUARD;
    return self->is_valid;
}

static double timer_interval(struct timer *self, SEL cmd)
{
    return self->interval;
}

static id timer_user_info(struct timer *self, SEL cmd)
{
    USING_ACTION(used, self);
    return used != NULL ? objc_retainAutorelease(used->action.argument) : nil;
}

static id timer_fire_date(struct timer *self, SEL cmd)
{
    dispatch_time_t deadline;
    {
        SCHEDULER_GUARD;
        deadline = self->alarm.deadline;
    }
    return date_after(((double)deadline - (double)time_now()) / NSEC_PER_SEC);
}

static void timer_set_fire_date(struct timer *self, SEL cmd, id date)
{
    dispatch_time_t deadline = time_of_date(date);
    SCHEDULER_GUARD;
    bool was_in_heap = self->is_in_heap;
    run_loop_extract_locked(self);
    self->alarm.deadline = deadline;
    if (was_in_heap)
        run_loop_insert_locked(self);
}

bool timer_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(NSTimer)))
        return false;
    const struct timer *timer = (struct timer *)object;
    SCHEDULER_GUARD;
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
         METHOD("fire", "v@:", timer_fire_now),
         METHOD("invalidate", "v@:", timer_invalidate),
         METHOD("isValid", "c@:", timer_is_valid),
         METHOD("timeInterval", "d@:", timer_interval, .leaf = true),
         METHOD("userInfo", "@@:", timer_user_info),
         METHOD("fireDate", "@@:", timer_fire_date),
         METHOD("setFireDate:", "v@:@", timer_set_fire_date),
         METHOD("dealloc", "v@:", timer_dealloc)),
     .properties = OBJCRT_PROPERTIES(
         {"valid", "Tc,R,GisValid"},
         {"timeInterval", "Td,R"},
         {"userInfo", "T@,R,&"},
         {"fireDate", "T@\"NSDate\",C"})),
    (.methods = OBJCRT_METHODS(
         METHOD("timerWithTimeInterval:target:selector:userInfo:repeats:", "@@:d@:@c", timer_with_target),
         METHOD("scheduledTimerWithTimeInterval:target:selector:userInfo:repeats:", "@@:d@:@c", timer_scheduled_with_target),
         METHOD("timerWithTimeInterval:repeats:block:", "@@:dc@?<v@?@>", timer_with_block),
         METHOD("scheduledTimerWithTimeInterval:repeats:block:", "@@:dc@?<v@?@>", timer_scheduled_with_block))));
