#include "scheduler.h"

#include <fcntl.h>
#include <objcrt/platform.h>
#include <objcrt/scheduling.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double REFERENCE_DATE_SINCE_1970 = 978307200.0;

uint32_t fork_generation;

static void start_afresh_in_child(void)
{
    fork_generation++;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, start_afresh_in_child);
}

/* Time. */

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * (int64_t)NSEC_PER_SEC + now.tv_nsec;
}

dispatch_time_t time_now(void)
{
    return (dispatch_time_t)read_clock(CLOCK_MONOTONIC);
}

CFAbsoluteTime CFAbsoluteTimeGetCurrent(void)
{
    int64_t reference = (int64_t)REFERENCE_DATE_SINCE_1970 * (int64_t)NSEC_PER_SEC;
    return (double)(read_clock(CLOCK_REALTIME) - reference) / NSEC_PER_SEC;
}

/* Zero would mean "now", so the earliest time is one. */
static dispatch_time_t clamp_time(__int128 time)
{
    if (time > INT64_MAX)
        return DISPATCH_TIME_FOREVER;
    return time < 1 ? 1 : (dispatch_time_t)time;
}

dispatch_time_t dispatch_time(dispatch_time_t when, int64_t delta)
{
    if (when > INT64_MAX)
        return DISPATCH_TIME_FOREVER;
    return clamp_time((__int128)(when == DISPATCH_TIME_NOW ? time_now() : when) + delta);
}

dispatch_time_t dispatch_walltime(const struct timespec *when, int64_t delta)
{
    __int128 wait = delta;
    if (when != NULL)
        wait += (__int128)when->tv_sec * NSEC_PER_SEC + when->tv_nsec - read_clock(CLOCK_REALTIME);
    return clamp_time(wait + time_now());
}

dispatch_time_t time_after(double seconds)
{
    double nanoseconds = seconds * NSEC_PER_SEC;
    if (nanoseconds >= (double)INT64_MAX)
        return DISPATCH_TIME_FOREVER;
    return dispatch_time(DISPATCH_TIME_NOW, nanoseconds > 0 ? (int64_t)nanoseconds : 0);
}

dispatch_time_t time_of_date(id date)
{
    if (date == nil)
        return time_now();
    double seconds = SEND(double, date, "timeIntervalSinceReferenceDate");
    return time_after(seconds - CFAbsoluteTimeGetCurrent());
}

/* Spinning. Two threads that answer each other quickly lose far more time in sleeping and waking
 * than in work. A spin that fails is all waste, so each failure multiplies the number of waits that
 * go without one. */

enum {
    SPIN_NS = 40 * 1000, /* enough for the other thread to wake, even in a virtual machine */
    LOOK_EVERY_NS = 300, /* which leaves the word's cache line to its writer */
    MOST_SKIPS = 2048,
};

static _Thread_local struct {
    int skips_left, skips_after_failure;
} spinning;

void skip_next_spin(void)
{
    spinning.skips_left += spinning.skips_left == 0;
}

/* Returns whether the word has changed. */
static bool spin(const objcrt_wait *wait)
{
    if (spinning.skips_left != 0) {
        spinning.skips_left--;
        return false;
    }
    if ((uint64_t)wait->timeout_ns <= SPIN_NS || scheduled_run())
        return false;
    for (dispatch_time_t now = time_now(), end = now + SPIN_NS; now < end;) {
        for (dispatch_time_t look = now + LOOK_EVERY_NS; (now = time_now()) < look;)
            objcrt_spin_pause();
        if (__atomic_load_n(wait->word, __ATOMIC_RELAXED) != wait->value) {
            spinning.skips_after_failure /= 2;
            return true;
        }
    }
    spinning.skips_left = spinning.skips_after_failure =
        MIN(4 * spinning.skips_after_failure + 1, MOST_SKIPS);
    return false;
}

bool wait_until(objcrt_wait wait, dispatch_time_t deadline)
{
    wait.will_be_woken = true;
    wait.timeout_ns = -1;
    if (deadline <= INT64_MAX) {
        wait.timeout_ns = (int64_t)deadline - (int64_t)time_now();
        if (wait.timeout_ns <= 0)
            return false;
    }
    if (!spin(&wait))
        objcrt_wait_once(&wait);
    return true;
}

/* Threads. */

int pthread_main_np(void)
{
    static _Thread_local uint32_t checked_generation = UINT32_MAX;
    static _Thread_local bool is_main;
    if (checked_generation != fork_generation) {
        checked_generation = fork_generation;
        is_main = objcrt_thread_id() == getpid();
    }
    return is_main;
}

int start_thread(void *(*body)(void *), void *context, size_t stack_size)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (stack_size != 0)
        pthread_attr_setstacksize(&attributes, stack_size);
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, body, context);
    pthread_attr_destroy(&attributes);
    return error;
}

static uint32_t (*scheduled_run_hook)(void);

void objcrt_set_scheduled_run_hook(uint32_t (*hook)(void))
{
    processor_count(); /* before a scheduler confines its threads to one */
    __atomic_store_n(&scheduled_run_hook, hook, __ATOMIC_RELAXED);
}

uint32_t scheduled_run(void)
{
    uint32_t (*hook)(void) = __atomic_load_n(&scheduled_run_hook, __ATOMIC_RELAXED);
    return hook ? hook() : 0;
}

/* With no /proc every thread counts as blocked, so that no work can starve. */
bool thread_is_runnable(long thread_id)
{
    char text[64];
    snprintf(text, sizeof text, "/proc/self/task/%ld/stat", thread_id);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    const char *end_of_name = strrchr(text, ')'); /* "1234 (name) R 1 ..." */
    return end_of_name != NULL && strncmp(end_of_name, ") R", 3) == 0;
}

size_t processor_count(void)
{
    static size_t known;
    size_t count = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (count == 0) {
        cpu_set_t cpus;
        count = sched_getaffinity(0, sizeof(cpus), &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 0;
        count = count < 2 ? 2 : count;
        __atomic_store_n(&known, count, __ATOMIC_RELAXED);
    }
    return count;
}
