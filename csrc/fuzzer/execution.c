#include "fuzzer/execution.h"

#include "explorer/explorer.h"
#include "fuzzer/callbacks.h"
#include "fuzzer/holdings.h"
#include "fuzzer/process.h"
#include "fuzzer/variables.h"
#include "fuzzer/waiting.h"
#include <dispatch/dispatch.h>
#include <objcrt/fault.h>
#include <objcrt/foundation.h>
#include <objcrt/instances.h>
#include <stdarg.h>

struct execution execution;

static void *pool;
static bool body_has_run[MOST_OPERATIONS];

bool is_from_this_run(id object)
{
    return objcrt_instance_is_live(object) &&
           objcrt_instance_generation(object) == execution.generation;
}

void say_statement(unsigned variable, const char *format, ...)
{
    if (!desk->narrates)
        return;
    char *text;
    va_list values;
    va_start(values, format);
    if (vasprintf(&text, format, values) < 0)
        process_end(STATUS_TOO_COSTLY);
    va_end(values);
    note("statement", variable, (long)execution.scope.callback, text);
    free(text);
}

void execution_reject(id exception)
{
    if (desk->is_rejected)
        return;
    desk->is_rejected = true;
    execution.threw = exception && execution.ran_in_parallel;
    if (exception && !desk->search_ms) {
        UNSCHEDULED;
        OBJCRT_UTF8(text, OBJCRT_SEND(id, exception, "description"));
        note("exception", desk->current_call, execution.threw, text.bytes);
    }
}

static void attempt(void (*body)(void *), void *context)
{
    objcrt_caught caught;
    if (!objcrt_try(body, context, &caught)) {
        execution_reject(caught.object ? caught.object : OBJCRT_STRING("a C++ exception"));
        objc_release(caught.object);
    }
}

void execution_will_call(void)
{
    if (!desk->search_ms && !execution.depth)
        desk->was_idle = !work_is_pending();
}

/* Operations. */

static void perform(void *context)
{
    static const double waits[] = {0.01, 0.1, 1.5, 15, 150};
    struct operation *operation = context;
    struct site site = {.operation = operation};
    struct call *call = &catalog.calls[operation->call];
    if (call->action == DROP) {
        variable_drop_one(site);
    } else if (call->action == POP_POOL && !execution.depth) {
        if (desk->narrates)
            note("pool", 0, 0, "");
        objc_autoreleasePoolPop(pool);
        pool = objc_autoreleasePoolPush();
    } else if (call->action == WAIT && !execution.depth) {
        let_time_pass(waits[choice_below(site, sizeof waits / sizeof *waits)], NULL);
    } else if (call->action < ANSWER && call->is_operation) {
        bool gives_object = call->result->form != FORM_NOTHING;
        call_as_statement(call, site, 0,
                          gives_object && choice_below(within(site, MOST_ARGUMENTS), 4));
    }
}

bool execution_may_call_back(void)
{
    struct player *self = scheduled_thread();
    return self && self->index == 0 && !execution.depth && !execution.is_ending &&
           !desk->is_rejected;
}

struct scope execution_enter_callback(uint64_t callback, const struct call *answer)
{
    struct scope outer = execution.scope;
    execution.scope = (struct scope){callback, answer};
    execution.depth++;
    if (!desk->search_ms)
        note("calls out", current_stack().frames[0], 0, "");
    if (desk->narrates)
        note("first call", (long)callback, call_index(answer), "");
    return outer;
}

void execution_leave_callback(struct scope outer)
{
    execution.depth--;
    note("calls out", 0, 0, "");
    execution.scope = outer;
}

void execution_run_body(struct operation *operation)
{
    struct program *program = &desk->program;
    size_t index = (size_t)(operation - program->operations);
    if (operation->place == IN_CALLBACK || body_has_run[index])
        return;
    body_has_run[index] = true;
    while (++index < program->count && program->operations[index].place == IN_CALLBACK &&
           !desk->is_rejected)
        attempt(perform, &program->operations[index]);
}

/* Threads. */

struct lane {
    struct operation *operation;
    struct statement statement;
    struct invocation invocation;
    bool is_prepared;
};

static unsigned lanes_running;

static void prepare_lane(void *context)
{
    struct lane *lane = context;
    struct call *call = &catalog.calls[lane->operation->call];
    say_ownership(&lane->statement, call);
    lane->is_prepared = call->action < ANSWER && call->is_operation &&
                        invocation_prepare(&lane->invocation, &lane->statement, call,
                                           (struct site){.operation = lane->operation}) &&
                        !lane->operation->only_prepares;
}

static void perform_lane(void *lane)
{
    objc_release(invocation_perform(&((struct lane *)lane)->invocation));
}

static void run_lane(void *lane)
{
    attempt(perform_lane, lane);
    lanes_running--;
}

static bool lanes_are_running(void)
{
    return lanes_running;
}

static void run_lanes(struct lane **lanes, size_t count)
{
    dispatch_group_t group = dispatch_group_create();
    lanes_running = (unsigned)count;
    execution.ran_in_parallel = true;
    desk->was_idle = false;
    for (size_t i = 0; i < count; i++)
        if (desk->narrates)
            note("thread", (long)i, (long)count, statement_text(&lanes[i]->statement));
    for (size_t i = 0; i < count; i++)
        dispatch_group_async_f(group, dispatch_get_global_queue(0, 0), lanes[i], run_lane);
    let_time_pass(LONGEST_WAIT, lanes_are_running); /* they may need the main queue */
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
    dispatch_release(group);
}

/* Returns how many operations it took. */
static size_t run_in_parallel(struct operation *operations, size_t left, unsigned order)
{
    struct lane lanes[MOST_PARALLEL], *prepared[MOST_PARALLEL];
    size_t taken = 0, count = 0, passing = 0;
    for (; taken < left && taken < MOST_PARALLEL && operations[taken].place == IN_PARALLEL;
         taken++) {
        struct lane *lane = &lanes[taken];
        lane->operation = &operations[taken];
        lane->is_prepared = false;
        statement_begin(&lane->statement, 0, false);
        attempt(prepare_lane, lane);
        if (lane->is_prepared)
            prepared[count++] = lane;
        passing += lane->is_prepared && lane->statement.temporary_count > 1;
    }
    /* Each may pass what is harmless by itself, and close a cycle with the other. */
    execution.may_own_leak |= passing > 1;
    if (order) {
        for (order--; count && !desk->is_rejected; order /= count--) {
            struct lane *lane = prepared[order % count];
            prepared[order % count] = prepared[count - 1];
            attempt(perform_lane, lane);
        }
    } else if (count && !desk->is_rejected) {
        run_lanes(prepared, count);
    }
    for (size_t i = 0; i < taken; i++)
        statement_end(&lanes[i].statement);
    return taken;
}

/* The program. */

static void end_program(void *unused)
{
    execution.is_ending = true;
    if (desk->narrates)
        note("end", 0, 0, "");
    variables_drop_all(false);
    objc_autoreleasePoolPop(pool);
    execution.has_work_left = !finish_pending_work();
    pool = objc_autoreleasePoolPush();
    variables_drop_all(true);
    objc_autoreleasePoolPop(pool);
}

void execute(unsigned generation, unsigned order)
{
    struct program *program = &desk->program;
    execution = (struct execution){generation, .uses_shared_state = execution.uses_shared_state};
    desk->is_rejected = false;
    desk->programs_run++;
    memset(body_has_run, 0, sizeof body_has_run);
    callbacks_forget();
    holdings_forget();
    objcrt_set_generation(generation);
    pool = objc_autoreleasePoolPush();

    bool has_had_threads = false;
    for (size_t i = 0; i < program->count && !desk->is_rejected;) {
        struct operation *operation = &program->operations[i];
        if (operation->place == IN_PARALLEL && !has_had_threads) {
            has_had_threads = true;
            i += run_in_parallel(operation, program->count - i, order);
            continue;
        }
        if (operation->place != IN_CALLBACK)
            attempt(perform, operation);
        i++;
    }
    objcrt_caught caught;
    if (!objcrt_try(end_program, NULL, &caught)) {
        execution_reject(caught.object);
        process_end(STATUS_DONE); /* some variables are still held */
    }
}
