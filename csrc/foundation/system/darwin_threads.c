/* darwin_threads.c: the thread calls that Darwin has and glibc lacks. */
#include <errno.h>
#include <pthread/darwin.h>
#include <sched.h>
#include <stdio.h>

/* glibc has no call that gives another thread's number, but Linux defines a thread's CPU clock as
 * the complement of that number, above three bits that give the kind of clock. */
int pthread_threadid_np(pthread_t thread, uint64_t *number)
{
    clockid_t clock;
    int failure = number ? pthread_getcpuclockid(thread ? thread : pthread_self(), &clock) : EINVAL;
    if (!failure)
        *number = (uint32_t)~clock >> 3;
    return failure;
}

mach_port_t pthread_mach_thread_np(pthread_t thread)
{
    uint64_t number = MACH_PORT_NULL;
    pthread_threadid_np(thread, &number);
    return (mach_port_t)number;
}

struct stack {
    void *lowest;
    size_t size;
};

static struct stack read_stack(pthread_t thread)
{
    struct stack stack = {0};
    pthread_attr_t attributes;
    if (pthread_getattr_np(thread, &attributes) == 0) {
        pthread_attr_getstack(&attributes, &stack.lowest, &stack.size);
        pthread_attr_destroy(&attributes);
    }
    return stack;
}

/* Code asks on every call how much stack is left, and for the main thread glibc reads /proc. */
static struct stack stack_of(pthread_t thread)
{
    static _Thread_local struct stack own;
    if (!pthread_equal(thread, pthread_self()))
        return read_stack(thread);
    return own.lowest ? own : (own = read_stack(thread));
}

void *pthread_get_stackaddr_np(pthread_t thread)
{
    struct stack stack = stack_of(thread);
    return stack.lowest ? (char *)stack.lowest + stack.size : NULL;
}

size_t pthread_get_stacksize_np(pthread_t thread)
{
    return stack_of(thread).size;
}

int pthread_cond_timedwait_relative_np(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                       const struct timespec *delay)
{
    enum { NANOSECONDS = 1000000000 };
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += delay->tv_nsec;
    if (__builtin_add_overflow(deadline.tv_sec + deadline.tv_nsec / NANOSECONDS, delay->tv_sec,
                               &deadline.tv_sec))
        return pthread_cond_wait(condition, mutex);
    deadline.tv_nsec %= NANOSECONDS;
    return pthread_cond_timedwait(condition, mutex, &deadline);
}

void pthread_yield_np(void)
{
    sched_yield();
}

int objcrt_name_this_thread(const char *name)
{
    char shortened[16];
    snprintf(shortened, sizeof shortened, "%s", name);
    return pthread_setname_np(pthread_self(), shortened);
}
