#include "fuzzer/search.h"

#include "explorer/explorer.h"
#include "fuzzer/catalog.h"
#include "fuzzer/coverage.h"
#include "fuzzer/execution.h"
#include "fuzzer/mutation.h"
#include "fuzzer/process.h"
#include "fuzzer/survivors.h"
#include "fuzzer/tallies.h"
#include "fuzzer/verdict.h"
#include "fuzzer/words.h"

/* One program in so many has its comparisons recorded, and then some of them tried. */
enum { COMPARING_ODDS = 40, MOST_TRIED = 12, SCHEDULES_TRIED = 12 };

/* They follow the desk in its file, since a replay empties the explorer's own set. */
static struct number_set *known_races(void)
{
    return (struct number_set *)(desk + 1);
}

static void end_if_race(void)
{
    if (shared->has_news) {
        *known_races() = shared->races;
        process_end(STATUS_SUSPECT);
    }
}

static void try_program(void)
{
    struct program *program = &desk->program;
    for (size_t i = 0; i < program->count; i++) {
        struct operation *operation = &program->operations[i];
        operation->call %= catalog.call_count;
        if (operation->place == IN_PARALLEL && !desk->uses_threads)
            operation->place = ON_MAIN;
    }
    coverage_forget();
    run_program(0);
    comparisons.are_recorded = false;
    for (size_t i = program->count; i-- > 0;)
        if (program->operations[i].is_undecided) /* it was never reached */
            program_remove(program, i);
        else
            operation_tidy(&program->operations[i]);
    bool is_novel = coverage_learn();
    end_if_race();
    if (throws_only_in_parallel() || leaves_unusual_survivors(is_novel))
        process_end(STATUS_SUSPECT);
    end_if_race();
    if (leaves_activity())
        process_end(STATUS_DONE);
}

/* Coverage does not tell schedules apart, so calls that newly meet on an object get many. */
static void try_with_schedules(void)
{
    try_program();
    if (!execution.meeting || !tally_is_due(execution.meeting, UINT32_MAX))
        return;
    for (size_t i = 0; i < SCHEDULES_TRIED; i++) {
        desk->program.schedule = random_below(UINT64_MAX);
        try_program();
    }
}

static void try_comparisons(void)
{
    static struct program base;
    comparisons.count = 0;
    comparisons.are_recorded = true;
    try_program();
    program_copy(&base, &desk->program);
    for (size_t i = 0; i < MOST_TRIED && i < 2 * comparisons.count; i++) {
        program_copy(&desk->program, &base);
        mutate_by_comparison(&desk->program);
        try_program();
    }
}

void search(void)
{
    random_seed(desk->seed);
    if (known_races()->count || shared->races.count)
        shared->races = *known_races();
    coverage_begin();
    uint64_t count = desk->program.count;
    desk->program.count = 0;
    coverage_learn(); /* what +load and constructors ran */
    desk->program.count = count;
    if (desk->resumes)
        try_program();
    for (double end = seconds_now() + desk->search_ms / 1e3; seconds_now() < end;) {
        uint32_t seed = commons->next_seed;
        if (seed < commons->seed_count) {
            commons->next_seed = seed + 1;
            program_copy(&desk->program, &commons->seeds[seed]);
            try_program();
            continue;
        }
        const struct program *base = one_in(16) ? NULL : corpus_pick();
        desk->program.count = 0;
        if (base)
            program_copy(&desk->program, base);
        if (base && one_in(COMPARING_ODDS)) {
            try_comparisons();
        } else {
            mutate(&desk->program);
            try_with_schedules();
        }
    }
    desk->current_call = UINT32_MAX;
}
