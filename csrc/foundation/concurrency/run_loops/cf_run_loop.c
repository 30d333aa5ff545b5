/* cf_run_loop.c: the functions of CFRunLoop.h for loops themselves. */
#include "run_loop.h"

#include "foundation/collections/list.h"
#include "foundation/concurrency/thread.h"
#include "foundation/core_foundation/bridging.h"

DEFINE_TYPE_ID(CFRunLoopGetTypeID, NSRunLoop)
DEFINE_TYPE_ID(CFRunLoopTimerGetTypeID, NSTimer)
DEFINE_TYPE_ID(CFRunLoopObserverGetTypeID, __NSCFRunLoopObserver)
DEFINE_TYPE_ID(CFRunLoopSourceGetTypeID, __NSCFRunLoopSource)

CFRunLoopRef CFRunLoopGetCurrent(void)
{
    return thread_run_loop(thread_current());
}

CFRunLoopRef CFRunLoopGetMain(void)
{
    return thread_run_loop(thread_main());
}

CFRunLoopRunResult CFRunLoopRunInMode(CFRunLoopMode mode, CFTimeInterval seconds,
                                      Boolean returns_after_source)
{
    bool was_empty;
    return run_loop_run(CFRunLoopGetCurrent(), mode_named((id)mode), time_after(seconds),
                        returns_after_source, &was_empty);
}

void CFRunLoopRun(void)
{
    bool was_empty;
    run_loop_run(CFRunLoopGetCurrent(), DEFAULT_MODE, DISPATCH_TIME_FOREVER, false, &was_empty);
}

static void wake(CFRunLoopRef loop, bool stops)
{
    GUARD(&run_loop_lock);
    if (loop->run == NULL)
        return;
    loop->run->is_woken = true;
    loop->run->is_stopped |= stops;
    run_loop_wake_locked(loop);
}

void CFRunLoopStop(CFRunLoopRef loop)
{
    wake(expect_run_loop(loop, __func__), true);
}

void CFRunLoopWakeUp(CFRunLoopRef loop)
{
    wake(expect_run_loop(loop, __func__), false);
}

Boolean CFRunLoopIsWaiting(CFRunLoopRef loop)
{
    expect_run_loop(loop, __func__);
    GUARD(&run_loop_lock);
    return loop->run != NULL && loop->run->is_asleep;
}

CFRunLoopMode CFRunLoopCopyCurrentMode(CFRunLoopRef loop)
{
    return (CFRunLoopMode)objc_retain(run_loop_current_mode(expect_run_loop(loop, __func__)));
}

CFArrayRef CFRunLoopCopyAllModes(CFRunLoopRef loop)
{
    expect_run_loop(loop, __func__);
    mode_set modes;
    {
        GUARD(&run_loop_lock);
        modes = (loop->known_modes | loop->common_modes | DEFAULT_MODE) & ~(mode_set)COMMON_MODES;
    }
    LIST(names);
    for (; modes != 0; modes &= modes - 1)
        list_add(&names, mode_name(modes & -modes));
    return (CFArrayRef)objc_retain(array_from_list(names));
}

void CFRunLoopAddCommonMode(CFRunLoopRef loop, CFRunLoopMode mode)
{
    expect_run_loop(loop, __func__);
    mode_set added = mode_named((id)mode);
    GUARD(&run_loop_lock);
    loop->common_modes |= added & ~(mode_set)COMMON_MODES;
    run_loop_wake_locked(loop);
}

CFAbsoluteTime CFRunLoopGetNextTimerFireDate(CFRunLoopRef loop, CFRunLoopMode mode)
{
    expect_run_loop(loop, __func__);
    mode_set modes = mode_named((id)mode);
    GUARD(&run_loop_lock);
    const struct timer *next =
        run_loop_earliest_locked(loop, with_common_locked(loop, modes), PHASE_TIMERS);
    if (next == NULL || next->kind == TIMER_PORT)
        return 0;
    if (next->kind == TIMER_PLAIN)
        return next->fire_date;
    return CFAbsoluteTimeGetCurrent() +
           ((double)next->entry.deadline - (double)time_now()) / NSEC_PER_SEC;
}

void CFRunLoopPerformBlock(CFRunLoopRef loop, CFTypeRef mode, dispatch_block_t block)
{
    expect_run_loop(loop, __func__);
    mode_set modes =
        is_in_family((id)mode, OBJCRT_FAMILY_STRING) ? mode_named((id)mode) : modes_named((id)mode);
    OBJCRT_OWNED id timer =
        (id)timer_new(TIMER_THREAD_PERFORM, PHASE_PERFORMS, action_with_block(block), 0);
    run_loop_add(loop, (struct timer *)timer, modes);
}
