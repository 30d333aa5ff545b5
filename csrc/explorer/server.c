/* server.c: takes commands, and forks a child for each schedule. */
#include "explorer/explorer.h"

#include "scheduler/search.h"
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#if __GLIBC_PREREQ(2, 34)
#include <sys/single_threaded.h>
#endif

/* A run may take this many times as long as the first, and a few seconds more. */
enum { SLOWDOWN_ALLOWED = 20, SECONDS_ALLOWED = 3, PROGRESS_RUNS = 256 };

struct shared *shared;

static double time_limit;
static bool is_child;
static sigset_t child_signal, programs_mask;

static bool ends_within(pid_t child, double seconds, int *status)
{
    for (double deadline = seconds_now() + seconds; seconds > 0;
         seconds = deadline - seconds_now()) {
        struct timespec left = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
        if (sigtimedwait(&child_signal, NULL, &left) == SIGCHLD &&
            waitpid(child, status, WNOHANG) == child)
            return true;
    }
    return waitpid(child, status, WNOHANG) == child;
}

/* On a busy machine a child gets only part of each second, and is charged only for that. One that
 * gets none is waiting for something outside the run. */
static bool ends_in_time(pid_t child, int *status)
{
    static const double LEAST_WORK = 0.005;
    double used = 0;
    for (double spent = 0; spent < time_limit;) {
        if (ends_within(child, 1, status))
            return true;
        clockid_t clock;
        struct timespec now = {0};
        if (clock_getcpuclockid(child, &clock) == 0)
            clock_gettime(clock, &now);
        double work = (double)nanoseconds(&now) / 1e9 - used;
        used += work;
        spent += work < LEAST_WORK ? 1 : work;
    }
    return false;
}

/* With one thread there is nothing for the fork handlers to do, and they dirty many pages. */
static pid_t fork_alone(void)
{
#if __GLIBC_PREREQ(2, 34)
    if (__libc_single_threaded)
        return _Fork();
#endif
    return fork();
}

/* Returns in the child too. Standard output is a file, which then holds what this run printed. */
static int run_once(const struct plan *plan)
{
    shared->has_news = false;
    shared->ending = NULL;
    if (lseek(STDOUT_FILENO, 0, SEEK_END) > 0 && ftruncate(STDOUT_FILENO, 0) == 0)
        lseek(STDOUT_FILENO, 0, SEEK_SET);
    pid_t child = fork_alone();
    if (child < 0) {
        perror("pyobjrt: fork");
        _exit(EXIT_FAILURE);
    }
    if (child == 0) {
        is_child = true;
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_SETMASK, &programs_mask, NULL);
        child_begin(plan);
        return 0;
    }
    int status = 0;
    if (!ends_in_time(child, &status)) {
        kill(child, SIGXCPU); /* so that it says where it is */
        if (!ends_within(child, 1, &status)) {
            kill(child, SIGKILL);
            waitpid(child, &status, 0);
        }
        shared->ending = "timeout";
    }
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

static void tell_run(int status)
{
    const struct record *record = &shared->record;
    tell("ran");
    tell("%s", shared->ending ? shared->ending : "");
    tell("%d", status);
    for (uint32_t i = 0; i <= record->turn_count; i++) {
        struct turn turn = i < record->turn_count ? record->turns[i] : record_last_turn(record);
        tell("%u:%u", turn.thread, turn.length.steps);
    }
    tell_end();
}

static void tell_coverage(const char *event, unsigned runs, const struct search *search)
{
    tell("%s", event);
    tell("%u", runs);
    tell("%d", search_preemptions_covered(search));
    tell_end();
}

/* A program fails if it exits otherwise than it did at first, or, given `expects_zero`, if not so.
 */
static void search(unsigned long seed, unsigned most_runs, double seconds, bool expects_zero)
{
    struct search *search = search_new(seed, DEFAULT_TURN_STEPS);
    double start = seconds_now();
    shared->tells_turns = false;
    int first_status = 0;
    unsigned runs = 0;
    struct plan plan;
    const char *ending = "exhausted";
    while (search_next(search, &plan)) {
        if (runs == most_runs || (runs && seconds_now() - start > seconds)) {
            ending = "sampled";
            break;
        }
        uint32_t sites = shared->contended_sites.count;
        int status = run_once(&plan);
        if (is_child)
            return;
        if (runs++ == 0) {
            first_status = expects_zero ? 0 : status;
            time_limit = (seconds_now() - start) * SLOWDOWN_ALLOWED + SECONDS_ALLOWED;
        }
        bool has_failed = shared->ending || status < 0 || status != first_status;
        if (has_failed || shared->has_news || runs == 1)
            tell_run(status);
        search_learn(search, &shared->record);
        if (has_failed) {
            ending = "stopped";
            break;
        }
        if (shared->contended_sites.count != sites)
            search_restart(search);
        if (runs % PROGRESS_RUNS == 0)
            tell_coverage("progress", runs, search);
    }
    tell_coverage(ending, runs, search);
    search_free(search);
}

static void replay(FILE *commands, bool tells_turns, unsigned count)
{
    static struct turn turns[MAX_TURNS + 1];
    for (unsigned i = 0; i < count; i++)
        if (i > MAX_TURNS ||
            fscanf(commands, "%u %u", &turns[i].thread, &turns[i].length.steps) != 2)
            _exit(EXIT_FAILURE);
    shared->tells_turns = tells_turns;
    int status = run_once(&(struct plan){.turns = turns, .turn_count = count});
    if (!is_child)
        tell_run(status);
}

/* Only one thread runs at a time, and waking one on another processor is several times as slow. */
static void keep_to_one_processor(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
}

__attribute__((constructor)) static void serve(void)
{
    const char *setting = getenv("PYOBJRT_EXPLORE");
    if (!setting || sscanf(setting, "%d %lf", &channel, &time_limit) != 2)
        return;
    unsetenv("PYOBJRT_EXPLORE");
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    FILE *commands = fdopen(channel, "r");
    if (shared == MAP_FAILED || !commands)
        _exit(EXIT_FAILURE);
    child_prepare();
    keep_to_one_processor();
    mallopt(M_ARENA_MAX, 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    sigaddset(&child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_signal, &programs_mask);

    while (!is_child) {
        char command[8];
        unsigned long first;
        unsigned count;
        double seconds;
        if (fscanf(commands, "%7s %lu %u %lf", command, &first, &count, &seconds) != 4)
            _exit(EXIT_SUCCESS);
        if (strcmp(command, "replay") == 0)
            replay(commands, first, count);
        else
            search(first, count, seconds, strcmp(command, "test") == 0);
    }
}
