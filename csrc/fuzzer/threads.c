#include "fuzzer/threads.h"

#include "fuzzer/choosing.h"
#include "fuzzer/execution.h"
#include "fuzzer/holdings.h"
#include "fuzzer/process.h"
#include "fuzzer/values.h"
#include "fuzzer/waiting.h"
#include <dispatch/dispatch.h>
#include <objc/objc-internal.h>

struct lane {
    struct operation *operation;
    struct statement statement;
    struct invocation invocation;
    bool is_prepared;
    struct lane *next; /* on the same thread */
};

static unsigned threads_running;

static void prepare_lane(void *context)
{
    struct lane *lane = context;
    struct call *call = call_of(lane->operation);
    struct site site = {.operation = lane->operation};
    say_ownership(&lane->statement, call);
    lane->is_prepared = call->action < ANSWER && call->is_operation && !call->is_awaited &&
                        invocation_prepare(&lane->invocation, &lane->statement, call, site) &&
                        !lane->operation->only_prepares;
}

static void perform_lane(void *lane)
{
    objc_release(invocation_perform(&((struct lane *)lane)->invocation));
}

static void run_thread(void *first)
{
    for (struct lane *lane = first; lane; lane = lane->next)
        attempt(perform_lane, lane);
    threads_running--;
}

static bool threads_are_running(void)
{
    return threads_running;
}

static void run_threads(struct lane **lanes, size_t count)
{
    dispatch_group_t group = dispatch_group_create();
    threads_running = (unsigned)count;
    execution.ran_in_parallel = count > 1;
    desk->was_idle = false;
    for (size_t i = 0; desk->narrates && i < count; i++)
        note("thread", (long)i, (long)count, statement_text(&lanes[i]->statement));
    for (size_t i = 0; i < count; i++)
        dispatch_group_async_f(group, dispatch_get_global_queue(0, 0), lanes[i], run_thread);
    let_time_pass(LONGEST_WAIT, threads_are_running); /* they may need the main queue */
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
    dispatch_release(group);
}

/* They still run off the main thread, so that nothing else differs. */
static void run_in_order(struct lane **lanes, size_t count, unsigned order)
{
    struct lane *first = NULL;
    for (; count; order /= count--) {
        struct lane *lane = lanes[order % count];
        lanes[order % count] = lanes[count - 1];
        lane->next = first;
        first = lane;
    }
    run_threads(&first, 1);
}

static void notice_sharing(struct lane *const *lanes, size_t count)
{
    size_t passing = 0;
    for (size_t i = 0; i < count; i++) {
        passing += lanes[i]->statement.temporary_count > 1;
        for (size_t j = 0; j < i; j++)
            if (hold_any_in_common(lanes[i]->statement.receiver, lanes[j]->statement.receiver))
                execution.meeting = objcrt_hash_word(lanes[i]->operation->call + 1U) +
                                    objcrt_hash_word(lanes[j]->operation->call + 1U);
    }
    /* Each may pass what is harmless by itself, and close a cycle with the other. */
    execution.may_own_leak |= passing > 1;
}

size_t run_in_parallel(struct operation *operations, size_t left, unsigned order)
{
    struct lane lanes[MOST_PARALLEL], *prepared[MOST_PARALLEL];
    size_t taken = 0, count = 0;
    while (taken < left && taken < MOST_PARALLEL && operations[taken].place == IN_PARALLEL) {
        struct lane *lane = &lanes[taken];
        lane->operation = &operations[taken++];
        lane->is_prepared = false;
        lane->next = NULL;
        statement_begin(&lane->statement, 0, false);
        attempt(prepare_lane, lane);
        if (lane->is_prepared)
            prepared[count++] = lane;
    }
    notice_sharing(prepared, count);
    if (count && !desk->is_rejected && order)
        run_in_order(prepared, count, order - 1);
    else if (count && !desk->is_rejected)
        run_threads(prepared, count);
    for (size_t i = 0; i < taken; i++)
        statement_end(&lanes[i].statement);
    return taken;
}
