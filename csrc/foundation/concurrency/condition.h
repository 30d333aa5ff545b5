/* condition.h: a condition variable, for locks that are held with GUARD.
 *
 * It is one word. Its low bit says that a thread may be asleep, and a broadcast counts it up, which
 * clears that bit. So only the first of several broadcasts makes a system call. All zeros is a
 * valid one. */
#ifndef FOUNDATION_CONDITION_H
#define FOUNDATION_CONDITION_H

#include "scheduler.h"

#include <limits.h>

struct condition {
    uint32_t word;
};

/* Gives a wait that any broadcast from now on will end. */
static inline objcrt_wait condition_prepare(struct condition *condition, objcrt_wait wait)
{
    wait.word = &condition->word;
    wait.value = __atomic_or_fetch(&condition->word, 1, __ATOMIC_RELAXED);
    return wait;
}

/* The first half of a broadcast. Returns null, or a word on which to wake all, which is safe even
 * if the condition has since been freed. */
static inline const uint32_t *condition_advance(struct condition *condition)
{
    uint32_t seen = __atomic_load_n(&condition->word, __ATOMIC_RELAXED);
    return seen & 1 && __atomic_compare_exchange_n(&condition->word, &seen, seen + 1, false,
                                                   __ATOMIC_RELAXED, __ATOMIC_RELAXED)
               ? &condition->word
               : NULL;
}

static inline void wake_all(const uint32_t *word)
{
    if (word != NULL)
        objcrt_wake(word, INT_MAX);
}

/* Call it once the change has been made, under a lock that the waiter holds to look for it. */
static inline void condition_broadcast(struct condition *condition)
{
    wake_all(condition_advance(condition));
}

static inline void relock_after_wait(objcrt_lock **lock)
{
    guard_enter(*lock);
}

/* As wait_until, with the lock dropped meanwhile. It is held again even if the wait throws. */
static inline bool wait_unlocked(objcrt_lock *lock, objcrt_wait wait, dispatch_time_t deadline)
{
    OBJCRT_CLEANUP(relock_after_wait) objcrt_lock *dropped = lock;
    objcrt_object_lock_release(dropped);
    return wait_until(wait, deadline);
}

static inline bool condition_wait_locked(struct condition *condition, objcrt_lock *lock,
                                         objcrt_wait wait, dispatch_time_t deadline)
{
    return wait_unlocked(lock, condition_prepare(condition, wait), deadline);
}

#endif
