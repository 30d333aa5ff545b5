/* lock.h: the runtime's locks. objcrt/lock.h gives their order.
 *
 * Taking a free lock is one compare-and-swap, and releasing it a plain store. So a release can miss
 * a waiter that arrives in the same instant; the waiter's sleep has a timeout for that.
 *
 * A function whose name ends in _locked needs its subject's lock held by the caller. */
#ifndef RUNTIME_LOCK_H
#define RUNTIME_LOCK_H

#include "runtime/threads/thread.h"
#include <objcrt/lock.h>

/* Guards classes, protocols, categories, images and the writing of caches. */
extern objcrt_lock runtime_lock;

extern const char *const lock_rank_names[];

enum { STRIPE_COUNT = 64, CACHE_LINE = 64 };

static inline size_t stripe_index(const void *address)
{
    return (((uintptr_t)address >> 4) ^ ((uintptr_t)address >> 9)) % STRIPE_COUNT;
}

/* Initializes an array of structures that start with a lock. */
#define STRIPES(rank)                                                                              \
    {                                                                                              \
        [0 ... STRIPE_COUNT - 1] = {.lock = OBJCRT_LOCK_INIT(rank) }                               \
    }

#ifdef OBJCRT_DEBUG
void lock_check_order(const objcrt_lock *lock);
#define lock_note_held(lock, change) (this_thread.locks_held[(lock)->rank] += (change))
#define lock_assert_held(lock) (lock_is_mine(lock) ? (void)0 : halt("%s needs a lock", __func__))
#else
#define lock_check_order(lock) ((void)0)
#define lock_note_held(lock, change) ((void)0)
#define lock_assert_held(lock) ((void)0)
#endif

void lock_acquire_slow(objcrt_lock *lock);
void lock_release_slow(objcrt_lock *lock);
void lock_release_and_wake(objcrt_lock *lock);

static inline bool lock_is_mine(const objcrt_lock *lock)
{
    return load_relaxed(&lock->owner) == thread_number();
}

ALWAYS_INLINE bool lock_try_as(objcrt_lock *lock, uint32_t number)
{
    uint32_t unowned = 0;
    if (!compare_and_swap(&lock->owner, &unowned, number))
        return false;
    lock_note_held(lock, 1);
    return true;
}

/* While one of these is on, every lock goes by the slow paths, which report it. */
enum { LOCKS_ARE_WATCHED = OBJCRT_MODE_PROBES | OBJCRT_MODE_THREAD_SANITIZER };

/* Takes a free lock without calling anything. It declines while locks are watched. */
ALWAYS_INLINE bool lock_try_fast(objcrt_lock *lock)
{
    uint32_t number = this_thread.number;
    return likely(number && !objcrt_mode_is_on(LOCKS_ARE_WATCHED) && lock_try_as(lock, number));
}

ALWAYS_INLINE void lock_acquire(objcrt_lock *lock)
{
    lock_check_order(lock);
    if (!lock_try_fast(lock))
        lock_acquire_slow(lock);
}

ALWAYS_INLINE void lock_release(objcrt_lock *lock)
{
    lock_note_held(lock, -1);
    if (unlikely(load_relaxed(&lock->waiters) | objcrt_mode_is_on(LOCKS_ARE_WATCHED)))
        lock_release_slow(lock);
    else
        store_release(&lock->owner, 0);
}

/* After lock_try_fast, for a caller that must not reach a listener. */
ALWAYS_INLINE void lock_release_unprobed(objcrt_lock *lock)
{
    lock_note_held(lock, -1);
    if (unlikely(load_relaxed(&lock->waiters)))
        lock_release_and_wake(lock);
    else
        store_release(&lock->owner, 0);
}

/* Two stripes of one rank, which may be the same. */
ALWAYS_INLINE void lock_acquire_two(objcrt_lock *one, objcrt_lock *other)
{
    lock_acquire(one < other ? one : other);
    if (one != other)
        lock_acquire(one < other ? other : one);
}

ALWAYS_INLINE void lock_release_two(objcrt_lock *one, objcrt_lock *other)
{
    lock_release(one);
    if (one != other)
        lock_release(other);
}

ALWAYS_INLINE objcrt_lock *lock_begin_hold(objcrt_lock *lock)
{
    lock_acquire(lock);
    return lock;
}

ALWAYS_INLINE void lock_end_hold(objcrt_lock **held)
{
    if (*held)
        lock_release(*held);
}

#define HOLDING(lock) objcrt_lock *held_lock OBJCRT_CLEANUP(lock_end_hold) = (lock)

/* Holds a lock to the end of the scope, even if something throws. */
#define HOLD(lock) HOLDING(lock_begin_hold(lock))

/* The same, for code that may be re-entered by the thread that holds the lock. */
#define HOLD_AGAIN(lock) HOLDING(lock_is_mine(lock) ? NULL : lock_begin_hold(lock))

/* In the child of a fork: forgets the waiters, and frees the lock if its owner is gone. */
void lock_recover_from_fork(objcrt_lock *lock);

#endif
