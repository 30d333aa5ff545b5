#include "runtime/threads/reservation.h"

#include "runtime/platform/platform.h"
#include "runtime/threads/lock.h"
#include "runtime/threads/object_lock.h"

static enum { UNASKED, POSSIBLE, IMPOSSIBLE } support;

static bool are_possible(void)
{
    if (load_acquire(&support) == UNASKED)
        __atomic_store_n(&support, platform_can_fence_all_threads() ? POSSIBLE : IMPOSSIBLE,
                         __ATOMIC_SEQ_CST);
    return __atomic_load_n(&support, __ATOMIC_SEQ_CST) == POSSIBLE;
}

bool reservation_make(objcrt_lock *lock)
{
    /* Locks of other ranks, such as a queue's, exist to pass from thread to thread. */
    if (lock->rank != OBJCRT_RANK_USER || objcrt_locks_are_watched() || !are_possible() ||
        load_relaxed(&lock->waiters))
        return false;
    store_release(&lock->owner, this_thread.number | OBJCRT_LOCK_RESERVED);
    return true;
}

void reservations_synchronize(void)
{
    if (__atomic_load_n(&support, __ATOMIC_SEQ_CST) == POSSIBLE)
        platform_fence_all_threads();
}

bool reservation_take(objcrt_lock *lock, uint32_t reserved)
{
    uint32_t number = thread_number();
    if (!compare_and_swap(&lock->owner, &reserved, number))
        return false;
    if (reserved == (number | OBJCRT_LOCK_RESERVED))
        return true;
    reservations_synchronize();
    if (!object_lock_is_entered(lock))
        return true;
    store_release(&lock->owner, reserved);
    platform_wake(&lock->owner, 1);
    return false;
}
