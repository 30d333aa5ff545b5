/* cf_timer.c: CFRunLoopTimer, which is NSTimer. */
#include "run_loop.h"

static CFRunLoopTimerRef create(struct action action, CFAbsoluteTime date, CFTimeInterval interval,
                                CFIndex order)
{
    struct timer *timer = timer_new_with_date(action, date, interval);
    timer->order = order;
    return (CFRunLoopTimerRef)timer;
}

CFRunLoopTimerRef CFRunLoopTimerCreate(CFAllocatorRef allocator, CFAbsoluteTime date,
                                       CFTimeInterval interval, CFOptionFlags flags, CFIndex order,
                                       CFRunLoopTimerCallBack function,
                                       CFRunLoopTimerContext *context)
{
    id callback = callback_new(OBJCRT_CAST(void (*)(void), function), context, sizeof *context);
    return create((struct action){callback, OBJCRT_SEL("timerFired:"), nil}, date, interval, order);
}

CFRunLoopTimerRef CFRunLoopTimerCreateWithHandler(CFAllocatorRef allocator, CFAbsoluteTime date,
                                                  CFTimeInterval interval, CFOptionFlags flags,
                                                  CFIndex order, CFRunLoopTimerHandler block)
{
    return create(action_with_block(block), date, interval, order);
}

CFAbsoluteTime CFRunLoopTimerGetNextFireDate(CFRunLoopTimerRef timer)
{
    const struct timer *checked = expect_timer(timer, __func__);
    GUARD(&run_loop_lock);
    return checked->fire_date;
}

void CFRunLoopTimerSetNextFireDate(CFRunLoopTimerRef timer, CFAbsoluteTime date)
{
    timer_set_date(expect_timer(timer, __func__), date);
}

CFTimeInterval CFRunLoopTimerGetInterval(CFRunLoopTimerRef timer)
{
    return expect_timer(timer, __func__)->interval;
}

Boolean CFRunLoopTimerDoesRepeat(CFRunLoopTimerRef timer)
{
    return expect_timer(timer, __func__)->interval > 0;
}

CFIndex CFRunLoopTimerGetOrder(CFRunLoopTimerRef timer)
{
    return expect_timer(timer, __func__)->order;
}

void CFRunLoopTimerInvalidate(CFRunLoopTimerRef timer)
{
    timer_invalidate(expect_timer(timer, __func__));
}

Boolean CFRunLoopTimerIsValid(CFRunLoopTimerRef timer)
{
    const struct timer *checked = expect_timer(timer, __func__);
    GUARD(&run_loop_lock);
    return checked->is_valid;
}

void CFRunLoopTimerGetContext(CFRunLoopTimerRef timer, CFRunLoopTimerContext *context)
{
    OBJCRT_CLEANUP(action_release)
    struct action action = timer_copy_action(expect_timer(timer, __func__));
    callback_get_context(action.target, context, sizeof *context);
}

CFTimeInterval CFRunLoopTimerGetTolerance(CFRunLoopTimerRef timer)
{
    const struct timer *checked = expect_timer(timer, __func__);
    GUARD(&run_loop_lock);
    return checked->tolerance;
}

/* As on Apple, a repeating timer's is at most half its interval. */
void CFRunLoopTimerSetTolerance(CFRunLoopTimerRef timer, CFTimeInterval tolerance)
{
    struct timer *checked = expect_timer(timer, __func__);
    tolerance = tolerance > 0 ? tolerance : 0;
    GUARD(&run_loop_lock);
    checked->tolerance = checked->interval > 0 ? MIN(tolerance, checked->interval / 2) : tolerance;
}

void CFRunLoopAddTimer(CFRunLoopRef loop, CFRunLoopTimerRef timer, CFRunLoopMode mode)
{
    run_loop_add(expect_run_loop(loop, __func__), expect_timer(timer, __func__),
                 mode_named((id)mode));
}

void CFRunLoopRemoveTimer(CFRunLoopRef loop, CFRunLoopTimerRef timer, CFRunLoopMode mode)
{
    run_loop_remove(expect_run_loop(loop, __func__), expect_timer(timer, __func__),
                    mode_named((id)mode));
}

Boolean CFRunLoopContainsTimer(CFRunLoopRef loop, CFRunLoopTimerRef timer, CFRunLoopMode mode)
{
    const struct timer *checked = expect_timer(timer, __func__);
    mode_set modes = mode_named((id)mode);
    GUARD(&run_loop_lock);
    return checked->loop == loop && checked->modes & with_common_locked(loop, modes);
}
