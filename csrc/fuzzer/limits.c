/* limits.c: a huge count among the arguments is the fuzzer's fault, so its cost is no finding. */
#include "fuzzer/process.h"

#include "scheduler/takeover.h"
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>

enum {
    TICK_US = 20 * 1000,
    /* A process's first programs load libraries and realize classes, and a replay repeats. */
    TICKS_ALLOWED = 2,
    TICKS_ALLOWED_AT_FIRST = 25,
    STACK_SIZE = 1 << 20, /* as on iOS, so that endless recursion ends soon */
    LARGEST_BLOCK = 1 << 24,
    MOST_RESIDENT_KB = 1 << 20,
};

static void on_tick(int number)
{
    static uint64_t last_program;
    static unsigned ticks, ticks_in_all;
    ticks = desk->programs_run == last_program ? ticks + 1 : 1;
    last_program = desk->programs_run;
    bool is_warm = desk->search_ms && ++ticks_in_all > TICKS_ALLOWED;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if (ticks > (is_warm ? TICKS_ALLOWED : TICKS_ALLOWED_AT_FIRST) ||
        usage.ru_maxrss > MOST_RESIDENT_KB)
        process_end(STATUS_TOO_COSTLY);
}

static size_t checked(size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > LARGEST_BLOCK)
        process_end(STATUS_TOO_COSTLY);
    return total;
}

static void *scheduled_malloc(size_t size)
{
    return malloc(checked(1, size));
}

static void *scheduled_calloc(size_t count, size_t size)
{
    return calloc(1, checked(count, size));
}

static void *scheduled_realloc(void *block, size_t size)
{
    return realloc(block, checked(1, size));
}

void limits_prepare(void)
{
    static const struct stand_in stand_ins[] = {
        STAND_IN(malloc), STAND_IN(calloc), STAND_IN(realloc), {0}};
    rebind_imports(stand_ins);
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = stack.rlim_cur < STACK_SIZE ? stack.rlim_cur : STACK_SIZE;
    setrlimit(RLIMIT_STACK, &stack);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART}, NULL);
}

void limits_begin(void)
{
    setitimer(ITIMER_PROF, &(struct itimerval){{0, TICK_US}, {0, TICK_US}}, NULL);
}
