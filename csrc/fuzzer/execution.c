#include "fuzzer/execution.h"

#include "explorer/explorer.h"
#include "fuzzer/callbacks.h"
#include "fuzzer/choosing.h"
#include "fuzzer/holdings.h"
#include "fuzzer/process.h"
#include "fuzzer/threads.h"
#include "fuzzer/variables.h"
#include "fuzzer/waiting.h"
#include <objcrt/fault.h>
#include <objcrt/foundation.h>
#include <objcrt/instances.h>
#include <stdarg.h>

OBJCRT_DECLARE_CLASS(NSException);
OBJCRT_DECLARE_CLASS(NSOperationQueue);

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
    execution.threw = exception && execution.ran_in_parallel && !desk->results_begun;
    if (exception && !desk->search_ms) {
        UNSCHEDULED;
        OBJCRT_UTF8(text, OBJCRT_SEND(id, exception, "description"));
        note("exception", desk->current_call, execution.threw, text.bytes);
    }
}

void attempt(void (*body)(void *), void *context)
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

/* Nobody can catch what a dealloc throws. A range exception there, as for removing an observer
 * twice, is the code's fault. Any other may be the late result of a bad input, or state a duty of
 * the caller's. */
static void let_go(void (*body)(void *), void *context)
{
    objcrt_caught caught;
    if (objcrt_try(body, context, &caught))
        return;
    id exception = caught.object;
    bool is_nsexception =
        exception && is_kind_of(object_getClass(exception), OBJCRT_CLASS(NSException));
    if (is_nsexception && !desk->is_rejected && !execution.ran_in_parallel) {
        UNSCHEDULED;
        OBJCRT_UTF8(name, OBJCRT_SEND(id, exception, "name"));
        OBJCRT_UTF8(reason, OBJCRT_SEND(id, exception, "reason"));
        if (strcmp(name.bytes, "NSRangeException") == 0) {
            char text[512];
            (void)snprintf(text, sizeof text, "A dealloc raises %s: %s", name.bytes, reason.bytes);
            note("fault", OBJCRT_FAULT_UNCAUGHT, 0, text);
            abort();
        }
    }
    execution_reject(exception ? exception : OBJCRT_STRING("a C++ exception"));
    process_end(STATUS_DONE); /* some variables may still be held */
}

static void drop_one(void *site)
{
    variable_drop_one(*(struct site *)site);
}

static void drop_all(void *even_those_that_must_outlive)
{
    variables_drop_all(*(bool *)even_those_that_must_outlive);
    objc_autoreleasePoolPop(pool);
}

/* Operations. */

/* The main thread must stay free meanwhile. Asking any queue for its count then orders the caller
 * after the operations that have finished, as waiting for them would. */
static void run_operation(struct call *call, struct site site)
{
    call_as_statement(call, site, 0, false);
    let_time_pass(LONGEST_WAIT, work_is_pending);
    if (work_is_pending()) /* it may still be running, so no call can follow */
        execution_reject(nil);
    OBJCRT_SEND(size_t, OBJCRT_SEND(id, OBJCRT_CLASS(NSOperationQueue), "mainQueue"),
                "operationCount");
}

static void perform(void *context)
{
    static const double waits[] = {0.01, 0.1, 1.5, 15, 150};
    struct operation *operation = context;
    struct site site = {.operation = operation};
    struct call *call = call_of(operation);
    if (call->action == DROP) {
        let_go(drop_one, &site);
    } else if (call->action == POP_POOL && !execution.depth) {
        if (desk->narrates)
            note("pool", 0, 0, "");
        let_go(objc_autoreleasePoolPop, pool);
        pool = objc_autoreleasePoolPush();
    } else if (call->action == WAIT && !execution.depth) {
        let_time_pass(waits[choice_below(site, sizeof waits / sizeof *waits)], NULL);
    } else if (call->is_awaited) {
        if (!execution.depth)
            run_operation(call, site);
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

/* The program. */

static void end_program(void *unused)
{
    execution.is_ending = true;
    if (desk->narrates)
        note("end", 0, 0, "");
    let_go(drop_all, &(bool){false});
    execution.has_work_left = !finish_pending_work();
    pool = objc_autoreleasePoolPush();
    let_go(drop_all, &(bool){true});
}

void execute(unsigned generation, unsigned order)
{
    struct program *program = &desk->program;
    execution = (struct execution){generation, .uses_shared_state = execution.uses_shared_state};
    desk->is_rejected = desk->results_begun = 0;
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
