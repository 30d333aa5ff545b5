/* scheduler.c: the shared lock, and the threads, time and signals that go with it. */
#include "scheduler.h"

#include <objcrt/platform.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

objcrt_lock scheduler_lock = OBJCRT_LOCK_INIT(FOUNDATION);
uint32_t fork_generation;

static void start_afresh_in_child(void)
{
    scheduler_lock = (objcrt_lock)OBJCRT_LOCK_INIT(FOUNDATION);
    fork_generation++;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, start_afresh_in_child);
}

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

id create_unregistered(Class cls)
{
    SEND(id, cls, "self"); /* realizes and initializes it */
    return objc_constructInstance(cls, allocate(1, class_getInstanceSize(cls)));
}

dispatch_time_t time_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NSEC_PER_SEC + (uint64_t)now.tv_nsec;
}

dispatch_time_t dispatch_time(dispatch_time_t when, int64_t delta)
{
    if (when > INT64_MAX)
        return DISPATCH_TIME_FOREVER;
    int64_t sum;
    if (__builtin_add_overflow(when == DISPATCH_TIME_NOW ? time_now() : when, delta, &sum))
        return DISPATCH_TIME_FOREVER;
    return sum < 1 ? 1 : (dispatch_time_t)sum;
}

dispatch_time_t time_after(double seconds)
{
    double nanoseconds = seconds * NSEC_PER_SEC;
    if (nanoseconds >= (double)INT64_MAX)
        return DISPATCH_TIME_FOREVER;
    return dispatch_time(DISPATCH_TIME_NOW, nanoseconds > 0 ? (int64_t)nanoseconds : 0);
}

bool wait_until(objcrt_wait wait, dispatch_time_t deadline)
{
    wait.timeout_ns = -1;
    if (deadline <= INT64_MAX) {
        wait.timeout_ns = (int64_t)deadline - (int64_t)time_now();
        if (wait.timeout_ns <= 0)
            return false;
    }
    objcrt_wait_once(&wait);
    return true;
}

static void stop_sleeping(struct signal **signal)
{
    objcrt_lock_acquire(&scheduler_lock);
    (*signal)->sleepers--;
}

bool signal_wait_locked(struct signal *signal, objcrt_wait wait, dispatch_time_t deadline)
{
    OBJCRT_CLEANUP(stop_sleeping) struct signal *sleeping_on = signal;
    sleeping_on->sleepers++;
    wait.word = &signal->sequence;
    wait.value = signal->sequence;
    objcrt_lock_release(&scheduler_lock);
    return wait_until(wait, deadline);
}

void signal_wake_locked(struct signal *signal, int count)
{
    if (signal->sleepers == 0)
        return;
    __atomic_fetch_add(&signal->sequence, 1, __ATOMIC_RELAXED);
    objcrt_wake(&signal->sequence, count);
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
