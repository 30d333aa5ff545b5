/* posix_threads.c: stand-ins for starting, joining and yielding to threads, and for running once.
 */
#include "scheduler/takeover.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <objcrt/thread_sanitizer.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static pthread_key_t exit_key;

/* The destructors of other keys run users' code, so this one puts itself off to the last round. */
static void on_thread_exit(void *rounds_left)
{
    struct player *self = this_scheduled_thread;
    if ((uintptr_t)rounds_left > 1) {
        pthread_setspecific(exit_key, (void *)((uintptr_t)rounds_left - 1));
    } else if (self) {
        objcrt_happens_before(&self->is_finished);
        thread_finish(self);
    }
}

static void make_exit_key(void)
{
    pthread_key_create(&exit_key, on_thread_exit);
}

void finish_at_thread_exit(struct player *self)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_exit_key);
    pthread_setspecific(exit_key, (void *)PTHREAD_DESTRUCTOR_ITERATIONS);
}

bool signal_thread(pid_t thread, int number)
{
    return syscall(SYS_tgkill, getpid(), thread, number) == 0;
}

struct start {
    struct player *thread;
    void *(*body)(void *);
    void *argument;
};

static void *run_thread(void *context)
{
    struct start start = *(struct start *)context;
    thread_begin(start.thread);
    free(context);
    objcrt_happens_after(start.thread);
    finish_at_thread_exit(start.thread);
    return start.body(start.argument);
}

static int scheduled_pthread_create(pthread_t *handle, const pthread_attr_t *attributes,
                                    void *(*body)(void *), void *argument)
{
    struct player *self = scheduled_thread();
    if (self)
        pass_choice(self, "starting a thread", CALLER);
    struct player *child =
        self && run_turn(self->run) != EVERYONE ? run_add_thread(self->run) : NULL;
    if (!child)
        return pthread_create(handle, attributes, body, argument);

    int state = PTHREAD_CREATE_JOINABLE;
    if (attributes)
        pthread_attr_getdetachstate(attributes, &state);
    objcrt_happens_before(child);
    struct start *start = malloc(sizeof *start);
    if (start)
        *start = (struct start){child, body, argument};
    int error = start ? pthread_create(handle, attributes, run_thread, start) : EAGAIN;
    if (error) {
        free(start);
        child->is_finished = true;
    } else {
        child->handle = *handle;
        child->is_joinable = state == PTHREAD_CREATE_JOINABLE;
    }
    return error;
}

static struct player *joinable_thread(struct player *self, pthread_t handle)
{
    for (uint32_t i = 0; self && i < self->run->thread_count; i++)
        if (self->run->threads[i].is_joinable &&
            pthread_equal(self->run->threads[i].handle, handle))
            return &self->run->threads[i];
    return NULL;
}

static int scheduled_pthread_join(pthread_t handle, void **result)
{
    struct player *self = scheduled_thread(), *other = joinable_thread(self, handle);
    if (!other || other == self)
        return pthread_join(handle, result);
    while (scheduled_thread() && !other->is_finished)
        thread_wait(self, &(objcrt_wait){.what = "pthread_join",
                                         .resource = other,
                                         .word = &other->is_finished,
                                         .timeout_ns = -1});
    other->is_joinable = false;
    objcrt_happens_after(&other->is_finished);
    return pthread_join(handle, result);
}

static int scheduled_pthread_detach(pthread_t handle)
{
    struct player *other = joinable_thread(scheduled_thread(), handle);
    if (other)
        other->is_joinable = false;
    return pthread_detach(handle);
}

/* The target wakes early, and acts on the request if its wait is a cancellation point. */
static int scheduled_pthread_cancel(pthread_t handle)
{
    struct player *self = scheduled_thread();
    for (uint32_t i = 0; self && i < self->run->thread_count; i++) {
        struct player *other = &self->run->threads[i];
        if (other->is_waiting && !other->waits_for_zero && pthread_equal(other->handle, handle))
            other->deadline_ns = self->run->now_ns;
    }
    return pthread_cancel(handle);
}

/* C++'s futures and atomic waits call the kernel themselves. */
static long scheduled_syscall(long number, uint32_t *word, long operation, long value,
                              const struct timespec *limit, long fifth, long sixth)
{
    struct player *self = scheduled_thread();
    int command = (int)operation & FUTEX_CMD_MASK;
    if (!self || number != SYS_futex || (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET))
        return syscall(number, word, operation, value, limit, fifth, sixth);
    clockid_t clock = operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    int64_t left =
        limit && command == FUTEX_WAIT ? nanoseconds(limit) : time_left_ns(self->run, clock, limit);
    int64_t start = self->run->now_ns;
    if (*word == (uint32_t)value && left != 0)
        thread_wait(self,
                    &(objcrt_wait){"a futex", word, word, (uint32_t)value, .timeout_ns = left});
    if (*word != (uint32_t)value || left < 0 || self->run->now_ns - start < left)
        return 0;
    errno = ETIMEDOUT;
    return -1;
}

static int scheduled_sched_yield(void)
{
    struct player *self = scheduled_thread();
    if (!self)
        return sched_yield();
    thread_yield(self, CALLER);
    return 0;
}

/* The libraries would wait in the kernel while the word has its in-progress bit. */
static void wait_for_first_run(uint32_t *word, uint32_t in_progress, const char *what)
{
    struct player *self;
    for (uint32_t seen; (self = scheduled_thread()) &&
                        (seen = __atomic_load_n(word, __ATOMIC_ACQUIRE)) & in_progress;)
        thread_wait(self, &(objcrt_wait){what, word, word, seen, .timeout_ns = -1});
}

static int scheduled_pthread_once(pthread_once_t *once, void (*routine)(void))
{
    enum { IN_PROGRESS = 1, DONE = 2 };
    wait_for_first_run((uint32_t *)once, IN_PROGRESS, "pthread_once");
    bool is_first = __atomic_load_n(once, __ATOMIC_RELAXED) != DONE;
    int error = pthread_once(once, routine);
    (is_first ? objcrt_happens_before : objcrt_happens_after)(once);
    return error;
}

int __cxa_guard_acquire(uint64_t *guard);
void __cxa_guard_release(uint64_t *guard);

static int scheduled___cxa_guard_acquire(uint64_t *guard)
{
    wait_for_first_run((uint32_t *)guard, 1 << 8, "a static variable's initializer");
    objcrt_happens_after(guard);
    return __cxa_guard_acquire(guard);
}

static void scheduled___cxa_guard_release(uint64_t *guard)
{
    objcrt_happens_before(guard);
    __cxa_guard_release(guard);
}

const struct stand_in thread_stand_ins[] = {
    STAND_IN(pthread_create),
    STAND_IN(pthread_join),
    STAND_IN(pthread_detach),
    STAND_IN(pthread_cancel),
    STAND_IN(syscall),
    STAND_IN(sched_yield),
    STAND_IN(pthread_once),
    STAND_IN(__cxa_guard_acquire),
    STAND_IN(__cxa_guard_release),
    {0},
};
