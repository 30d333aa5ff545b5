/* semaphore.c: dispatch semaphores, which take no lock. */
#include "queue.h"

/* The permits are in the low half, which waiters sleep on, and the number of waiters in the high
 * half. So a signal touches the semaphore once, and the waiter that it wakes may free it. */
struct dispatch_semaphore_s {
    Class isa;
    uint64_t state;
};

static const uint64_t ONE_WAITER = (uint64_t)1 << 32;

static uint64_t *state_of(dispatch_semaphore_t semaphore, const char *caller)
{
    expect_instance(semaphore, OBJCRT_CLASS(OS_dispatch_semaphore), caller);
    return &semaphore->state;
}

dispatch_semaphore_t dispatch_semaphore_create(intptr_t value)
{
    if (value < 0)
        return NULL;
    dispatch_semaphore_t semaphore =
        (dispatch_semaphore_t)instance_new(OBJCRT_CLASS(OS_dispatch_semaphore), 0);
    semaphore->state = value < INT32_MAX ? (uint64_t)value : INT32_MAX;
    return semaphore;
}

static bool take_permit(uint64_t *state)
{
    uint64_t seen = __atomic_load_n(state, __ATOMIC_RELAXED);
    while ((uint32_t)seen > 0)
        if (__atomic_compare_exchange_n(state, &seen, seen - 1, true, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED))
            return true;
    return false;
}

static void stop_waiting(uint64_t **state)
{
    __atomic_fetch_sub(*state, ONE_WAITER, __ATOMIC_RELAXED);
}

intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore, dispatch_time_t timeout)
{
    if (take_permit(state_of(semaphore, __func__)))
        return 0;
    OBJCRT_CLEANUP(stop_waiting) uint64_t *state = &semaphore->state;
    __atomic_fetch_add(state, ONE_WAITER, __ATOMIC_RELAXED);
    objcrt_wait wait = {
        .what = __func__, .resource = semaphore, .word = (uint32_t *)state, .may_throw = true};
    while (!take_permit(state))
        if (!wait_until(wait, timeout))
            return 1;
    return 0;
}

intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore)
{
    uint64_t *state = state_of(semaphore, __func__);
    uint64_t before = __atomic_fetch_add(state, 1, __ATOMIC_RELEASE);
    if (before < ONE_WAITER)
        return 0;
    objcrt_wake((uint32_t *)state, 1);
    return 1;
}

OBJCRT_DEFINE_CLASS(OS_dispatch_semaphore, OS_dispatch_object, sizeof(struct dispatch_semaphore_s), (), ());
