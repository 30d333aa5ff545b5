#include "fuzzer/verdict.h"

#include "explorer/explorer.h"
#include "fuzzer/coverage.h"
#include "fuzzer/execution.h"
#include "fuzzer/holdings.h"
#include "fuzzer/process.h"
#include "fuzzer/survivors.h"
#include "fuzzer/waiting.h"
#include "scheduler/policy.h"
#include <ctype.h>
#include <dispatch/dispatch.h>
#include <objc/runtime.h>
#include <objcrt/fault.h>
#include <objcrt/foundation.h>
#include <objcrt/heap.h>
#include <objcrt/instances.h>
#include <objcrt/table.h>
#include <stdio.h>

enum { FIRST_GENERATION = 2, ORDERS = 6 /* of MOST_PARALLEL calls */ };

static void on_event(const objcrt_event *event)
{
    if (child_run()->thread_count > 1)
        desk->has_threads = true;
    /* What is attached to a constant that the caller passed lasts as long as that does. */
    if (event->kind == OBJCRT_EVENT_ASSOCIATE && !objcrt_instance_is_live(event->object) &&
        !object_isClass((id)event->object))
        execution.uses_shared_state = true;
}

static void on_unwatched_thread(void)
{
    process_end(STATUS_NEEDS_WATCHING);
}

static void on_fault(const objcrt_fault *fault)
{
    if (fault->kind == OBJCRT_FAULT_UNCAUGHT) {
        execution_reject((id)fault->object);
        return;
    }
    if (fault->kind == OBJCRT_FAULT_OUT_OF_MEMORY)
        process_end(STATUS_TOO_COSTLY);
    if (fault->selector == OBJCRT_SEL("observeValueForKeyPath:ofObject:change:context:") &&
        was_argument(fault->object)) {
        execution_reject(nil);
        process_end(STATUS_DONE);
    }
    if (fault->kind == OBJCRT_FAULT_ZOMBIE)
        note_dangling_ivars(fault->object);
    note("fault", fault->kind, 0, fault->message);
    abort();
}

static bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static bool mentions_any(const char *code, const char *names)
{
    for (size_t length; (length = strcspn(names, " ")); names += length + (names[length] == ' '))
        for (const char *at = code; (at = memmem(at, strlen(at), names, length)); at++)
            if ((at == code || !is_name_character(at[-1])) && !is_name_character(at[length]))
                return true;
    return false;
}

/* An assertion about a parameter of the method that was called is its way to refuse an input. */
static void scheduled___assert_fail(const char *condition, const char *file, unsigned line,
                                    const char *function)
{
    const struct call *call = &catalog.calls[desk->current_call];
    if (strstr(function, call->selector_name) && mentions_any(condition, call->parameter_names)) {
        execution_reject(nil);
        process_end(STATUS_DONE);
    }
    (void)fprintf(stderr, "Assertion failed: %s\n", condition);
    abort();
}

/* A semaphore that starts at one serves as a lock. */
static objcrt_table binary_semaphores;

static dispatch_semaphore_t scheduled_dispatch_semaphore_create(long value)
{
    dispatch_semaphore_t semaphore = dispatch_semaphore_create(value);
    if (semaphore && !desk->search_ms)
        objcrt_map_set(&binary_semaphores, semaphore, value == 1 ? semaphore : NULL);
    return semaphore;
}

static void on_deadlock(void)
{
    if (desk->search_ms)
        return;
    if (desk->was_idle && work_is_pending())
        note("waits for own work", 0, 0, "");
    const struct run *run = child_run();
    for (const struct player *each = run->threads; each < run->threads + run->thread_count; each++)
        if (!each->is_finished && objcrt_map_get(&binary_semaphores, each->wait.resource))
            note("waits for lock", each->index, 0, "");
}

void verdict_prepare(void)
{
    static const struct stand_in stand_ins[] = {
        STAND_IN(__assert_fail), STAND_IN(dispatch_semaphore_create), {0}};
    rebind_imports(stand_ins);
    child_will_deadlock = on_deadlock;
    child_will_end = coverage_keep_lines;
    objcrt_set_fault_hook(on_fault);
}

void verdict_begin(void)
{
    if (!desk->search_ms)
        objcrt_add_listener(on_event);
    else if (!desk->is_watched)
        child_stop_watching(on_unwatched_thread);
    bool narrates = desk->narrates;
    desk->narrates = false;
    finish_pending_work();
    desk->narrates = narrates;
}

static struct plan plan_for(uint64_t seed)
{
    struct plan plan = {.seed = seed};
    uint64_t dice = random_next(&seed);
    if (plan.seed)
        plan.policy = dice % 3 ? RANDOM_WALK : PRIORITIES;
    plan.switch_odds = 2U << (dice >> 8) % 4;
    for (size_t i = 0; i < 2; i++)
        plan.demotions[i] = 1 + random_next(&seed) % (4U << (dice >> 16) % 4);
    return plan;
}

static void run_in_generation(unsigned generation, unsigned order)
{
    struct plan plan = plan_for(desk->program.schedule);
    static bool is_first = true; /* and then what is going on is the work of +load */
    if (!child_start_over(&plan) && desk->search_ms && !is_first)
        process_end(STATUS_DONE);
    is_first = false;
    survivors_begin_run();
    desk->has_threads = false;
    execute(generation, order);
    if (is_unwatched)
        child_expect_no_threads();
    survivors_end_run();
}

void run_program(unsigned order)
{
    run_in_generation(FIRST_GENERATION, order);
}

/* Searching. */

bool throws_only_in_parallel(void)
{
    if (!execution.threw)
        return false;
    for (unsigned order = 1; order <= ORDERS; order++) {
        run_program(order);
        if (desk->is_rejected)
            return false;
    }
    return true;
}

/* Replaying. */

static void tell_leak(const char *text, uint64_t cause, void *count)
{
    note("leak", (long)(cause >> 1), 0, text);
    ++*(unsigned *)count;
}

static unsigned count_leaks(objcrt_judgement judgement, unsigned generation)
{
    UNSCHEDULED;
    unsigned count = 0;
    objcrt_find_leaks(&(objcrt_leak_search){judgement, generation, Nil}, tell_leak, &count);
    return count;
}

void verdict_of_replay(void)
{
    /* The explorer tells of each race once. A search is to skip those that it has met, but not
     * this. */
    if (shared->races.count)
        memset(&shared->races, 0, sizeof shared->races);
    objcrt_record_origins();
    run_program(desk->order);
    desk->narrates = false;
    if (desk->ignores_survivors || !may_have_leaked() ||
        count_leaks(OBJCRT_JUDGE_FIRST_RUN, FIRST_GENERATION))
        return;
    /* A pool or a cache with a bound stops growing in the end. */
    for (unsigned i = 0; i < desk->repeats && may_have_leaked(); i++)
        run_in_generation(FIRST_GENERATION + 1 + i % 2, 0);
    for (unsigned i = 0; i < 2 && may_have_leaked(); i++)
        run_in_generation(FIRST_GENERATION + 3 + i, 0);
    if (may_have_leaked() && !execution.uses_shared_state)
        count_leaks(OBJCRT_JUDGE_TWO_RUNS, FIRST_GENERATION + 3);
}
