/* semaphore.c: dispatch semaphores, which take no lock. */
#include "object.h"

OBJCRT_DECLARE_CLASS(OS_dispatch_semaphore);

/* A value below zero counts the threads that wait. A signal that finds one hands it a wakeup, and
 * touches the semaphore no more, so the waiter may free it. */
struct dispatch_semaphore_s {
    struct dispatch_object object;
    intptr_t value;
    uint32_t wakeups;
};

dispatch_semaphore_t dispatch_semaphore_create(intptr_t value)
{
    if (value < 0)
        return NULL;
    dispatch_semaphore_t semaphore =
        (dispatch_semaphore_t)instance_new(OBJCRT_CLASS(OS_dispatch_semaphore), 0);
    semaphore->value = MIN(value, INTPTR_MAX / 2); /* so that signals cannot overflow it */
    return semaphore;
}

OBJCRT_INLINE bool has_fast_path(dispatch_semaphore_t semaphore)
{
    return has_class(semaphore, OBJCRT_CLASS(OS_dispatch_semaphore)) &&
           !objcrt_has_thread_sanitizer();
}

/* Signalling. */

__attribute__((noinline)) static intptr_t hand_over(dispatch_semaphore_t semaphore)
{
    __atomic_fetch_add(&semaphore->wakeups, 1, __ATOMIC_RELEASE);
    objcrt_wake(&semaphore->wakeups, 1);
    return 1;
}

OBJCRT_INLINE intptr_t add_permit(dispatch_semaphore_t semaphore)
{
    return __atomic_fetch_add(&semaphore->value, 1, __ATOMIC_RELEASE) >= 0 ? 0
                                                                           : hand_over(semaphore);
}

__attribute__((noinline)) static intptr_t signal_with_checks(dispatch_semaphore_t semaphore)
{
    expect_instance(semaphore, OBJCRT_CLASS(OS_dispatch_semaphore), "dispatch_semaphore_signal");
    objcrt_happens_before(semaphore);
    return add_permit(semaphore);
}

intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore)
{
    return objcrt_likely(has_fast_path(semaphore)) ? add_permit(semaphore)
                                                   : signal_with_checks(semaphore);
}

/* Waiting. */

static bool take_wakeup(dispatch_semaphore_t semaphore, dispatch_time_t timeout, bool may_throw)
{
    objcrt_wait wait = {.what = "dispatch_semaphore_wait",
                        .resource = semaphore,
                        .word = &semaphore->wakeups,
                        .may_throw = may_throw};
    for (;;) {
        uint32_t seen = __atomic_load_n(&semaphore->wakeups, __ATOMIC_RELAXED);
        if (seen == 0 ? !wait_until(wait, timeout)
                      : __atomic_compare_exchange_n(&semaphore->wakeups, &seen, seen - 1, true,
                                                    __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
            return seen != 0;
    }
}

/* Returns false if it is too late for that: a signal has counted on this thread, which now has the
 * permit. */
static bool stop_waiting(dispatch_semaphore_t semaphore)
{
    intptr_t seen = __atomic_load_n(&semaphore->value, __ATOMIC_RELAXED);
    while (seen < 0)
        if (__atomic_compare_exchange_n(&semaphore->value, &seen, seen + 1, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            return true;
    return !take_wakeup(semaphore, DISPATCH_TIME_FOREVER, false);
}

static void give_up_if_interrupted(dispatch_semaphore_t *semaphore)
{
    if (*semaphore != NULL && !stop_waiting(*semaphore))
        add_permit(*semaphore);
}

__attribute__((noinline)) static intptr_t wait_for_permit(dispatch_semaphore_t semaphore,
                                                          dispatch_time_t timeout)
{
    OBJCRT_CLEANUP(give_up_if_interrupted) dispatch_semaphore_t interrupted = semaphore;
    bool has_permit = take_wakeup(semaphore, timeout, true);
    interrupted = NULL; /* NOLINT(clang-analyzer-deadcode.DeadStores): the cleanup reads it */
    return !has_permit && stop_waiting(semaphore);
}

OBJCRT_INLINE intptr_t take_permit(dispatch_semaphore_t semaphore, dispatch_time_t timeout)
{
    return __atomic_fetch_sub(&semaphore->value, 1, __ATOMIC_ACQUIRE) > 0
               ? 0
               : wait_for_permit(semaphore, timeout);
}

__attribute__((noinline)) static intptr_t wait_with_checks(dispatch_semaphore_t semaphore,
                                                           dispatch_time_t timeout)
{
    expect_instance(semaphore, OBJCRT_CLASS(OS_dispatch_semaphore), "dispatch_semaphore_wait");
    if (take_permit(semaphore, timeout) != 0)
        return 1;
    objcrt_happens_after(semaphore);
    return 0;
}

intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore, dispatch_time_t timeout)
{
    return objcrt_likely(has_fast_path(semaphore)) ? take_permit(semaphore, timeout)
                                                   : wait_with_checks(semaphore, timeout);
}

OBJCRT_DEFINE_CLASS(OS_dispatch_semaphore, OS_dispatch_object, sizeof(struct dispatch_semaphore_s), (), ());
