#include "fuzzer/waiting.h"

#include "explorer/explorer.h"
#include "fuzzer/execution.h"
#include "fuzzer/process.h"
#include <CoreFoundation/CFRunLoop.h>
#include <objcrt/foundation.h>
#include <objcrt/pending_work.h>

OBJCRT_DECLARE_CLASS(NSThread);

enum { MOST_CLOCK_JUMPS = 40, GROWTH = 6 };

/* The locks that this takes must not order the program's threads. */
bool work_is_pending(void)
{
    UNSCHEDULED;
    return objcrt_has_pending_work();
}

static void run_loop_for(void *context)
{
    double seconds = *(double *)context;
    if (CFRunLoopRunInMode(kCFRunLoopDefaultMode, seconds, false) == kCFRunLoopRunFinished)
        OBJCRT_SEND(void, OBJCRT_CLASS(NSThread), "sleepForTimeInterval:", seconds);
}

void let_time_pass(double seconds, bool (*goes_on)(void))
{
    const struct run *run = child_run();
    uint32_t last_jump = run->clock_jumps + MOST_CLOCK_JUMPS;
    double slice = SHORTEST_WAIT;
    while (seconds > 0 && run->clock_jumps < last_jump && (!goes_on || goes_on())) {
        slice = slice < seconds ? slice : seconds;
        if (desk->narrates)
            note("wait", (long)(slice * 1000 + 0.5), 0, "");
        attempt(run_loop_for, &slice);
        seconds -= slice;
        slice *= GROWTH;
    }
}

static bool some_thread_is_stuck(const struct run *run)
{
    for (const struct player *each = run->threads + 1; each < run->threads + run->thread_count;
         each++)
        if (!each->is_finished && each->is_waiting && !each->wait.is_idle && each->deadline_ns < 0)
            return true;
    return false;
}

static bool some_thread_has_a_deadline(void)
{
    return !child_is_quiet();
}

bool finish_pending_work(void)
{
    let_time_pass(LONGEST_WAIT, work_is_pending);
    if (!work_is_pending()) {
        /* A thread may still sleep until the time of a timer that was cancelled. */
        if (desk->narrates)
            note("idle", 0, 0, "");
        let_time_pass(LONGEST_WAIT, some_thread_has_a_deadline);
        if (desk->narrates)
            note("quiet", 0, 0, "");
        return !work_is_pending();
    }
    /* Once the main thread is idle for good, the explorer says whether this is a deadlock. */
    if (some_thread_is_stuck(child_run()))
        attempt(run_loop_for, &(double){1e20});
    return false;
}
