/* semaphore.c: dispatch semaphores, which take no lock. */
#include "object.h"

OBJCRT_DECLARE_CLASS(OS_dispatch_semaphore);

/* The permits are in the low half, which waiters sleep on, and the number of waiters in the high
 * half. So a signal touches the semaphore once, and the waiter that it wakes may free it. */
struct dispatch_semaphore_s {
    struct dispatch_object object;
    uint64_t state;
};

static const uint64_t ONE_WAITER = (uint64_t)1 << 32;

OBJCRT_INLINE uint64_t *state_of(dispatch_semaphore_t semaphore, const char *caller)
{
    expect_dispatch(semaphore, OBJCRT_CLASS(OS_dispatch_semaphore), caller);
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

OBJCRT_INLINE bool take_permit(uint64_t *state)
{
    uint64_t seen = __atomic_load_n(state, __ATOMIC_RELAXED);
    while ((uint32_t)seen > 0) {
        if (__atomic_compare_exchange_n(state, &seen, seen - 1, true, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED)) {
            objcrt_happens_after(state);
            return true;
        }
    }
    return false;
}

static void stop_waiting(uint64_t **state)
{
    __atomic_fetch_sub(*state, ONE_WAITER, __ATOMIC_RELAXED);
}

__attribute__((noinline)) static bool wait_for_permit(dispatch_semaphore_t semaphore,
                                                      dispatch_time_t timeout)
{
    OBJCRT_CLEANUP(stop_waiting) uint64_t *state = &semaphore->state;
    __atomic_fetch_add(state, ONE_WAITER, __ATOMIC_RELAXED);
    objcrt_wait wait = {.what = "dispatch_semaphore_wait",
                        .resource = semaphore,
                        .word = (uint32_t *)state,
                        .may_throw = true};
    while (!take_permit(state))
        if (!wait_until(wait, timeout))
            return false;
    return true;
}

intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore, dispatch_time_t timeout)
{
    return !take_permit(state_of(semaphore, __func__)) && !wait_for_permit(semaphore, timeout);
}

intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore)
{
    uint64_t *state = state_of(semaphore, __func__);
    objcrt_happens_before(state);
    uint64_t before = __atomic_fetch_add(state, 1, __ATOMIC_RELEASE);
    if (before < ONE_WAITER)
        return 0;
    objcrt_wake((uint32_t *)state, 1);
    return 1;
}

OBJCRT_DEFINE_CLASS(OS_dispatch_semaphore, OS_dispatch_object, sizeof(struct dispatch_semaphore_s), (), ());
