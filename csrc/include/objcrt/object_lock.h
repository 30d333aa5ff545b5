/* object_lock.h: taking and releasing a lock that lies in an object, with no call.
 *
 * These do as objcrt_object_lock_acquire and objcrt_object_lock_release, to which they leave every
 * case but the plain one: a free lock, no fork under way, and nothing that watches locks. */
#ifndef OBJCRT_OBJECT_LOCK_H
#define OBJCRT_OBJECT_LOCK_H

#include <objcrt/lock.h>
#include <objcrt/probes.h>

typedef struct {
    uint32_t count;  /* of the object locks that a thread holds; written by that thread alone */
    uint32_t thread; /* its number */
} objcrt_held_locks;

/* Null until the thread first takes one. */
OBJCRT_EXPORT __thread objcrt_held_locks *objcrt_held_object_locks
    __attribute__((tls_model("initial-exec")));

/* The number of the thread that is forking, or zero. */
OBJCRT_EXPORT uint32_t objcrt_fork_gate;

/* A debug build keeps note of every lock, in order to check their order. */
OBJCRT_INLINE bool objcrt_locks_are_watched(void)
{
#ifdef OBJCRT_DEBUG
    return true;
#else
    return objcrt_mode_is_on(OBJCRT_MODE_PROBES | OBJCRT_MODE_THREAD_SANITIZER);
#endif
}

/* Whether the lock was let go. If not, objcrt_object_lock_release must follow. */
OBJCRT_INLINE bool objcrt_object_lock_try_release(objcrt_lock *lock)
{
    if (objcrt_unlikely(__atomic_load_n(&lock->waiters, __ATOMIC_RELAXED) ||
                        objcrt_locks_are_watched()))
        return false;
    objcrt_held_locks *held = objcrt_held_object_locks;
    __atomic_store_n(&held->count, held->count - 1, __ATOMIC_RELEASE);
    __atomic_store_n(&lock->owner, 0, __ATOMIC_RELEASE);
    return true;
}

/* Whether the lock was taken. If not, nothing has changed. */
OBJCRT_INLINE bool objcrt_object_lock_try(objcrt_lock *lock)
{
    objcrt_held_locks *held = objcrt_held_object_locks;
    if (objcrt_unlikely(!held || objcrt_locks_are_watched()))
        return false;
    /* Taking the lock is the barrier between this store and the load of the gate. */
    uint32_t count = held->count, unowned = 0;
    __atomic_store_n(&held->count, count + 1, __ATOMIC_RELEASE);
    if (objcrt_likely(__atomic_compare_exchange_n(&lock->owner, &unowned, held->thread, false,
                                                  __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))) {
        if (objcrt_likely(!__atomic_load_n(&objcrt_fork_gate, __ATOMIC_ACQUIRE)))
            return true;
        /* A thread that has begun to wait meanwhile wakes by its timeout. */
        __atomic_store_n(&lock->owner, 0, __ATOMIC_RELEASE);
    }
    __atomic_store_n(&held->count, count, __ATOMIC_RELEASE);
    return false;
}

/* The same pair, around a few loads. Those leave the object whole, so a fork need not wait for
 * them. If the second gives false, objcrt_lock_release must follow. */

OBJCRT_INLINE bool objcrt_object_lock_try_to_read(objcrt_lock *lock)
{
    objcrt_held_locks *held = objcrt_held_object_locks;
    return objcrt_likely(held && !objcrt_locks_are_watched() &&
                         __atomic_compare_exchange_n(&lock->owner, &(uint32_t){0}, held->thread,
                                                     false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED));
}

OBJCRT_INLINE bool objcrt_object_lock_try_to_end_read(objcrt_lock *lock)
{
    if (objcrt_unlikely(__atomic_load_n(&lock->waiters, __ATOMIC_RELAXED)))
        return false;
    __atomic_store_n(&lock->owner, 0, __ATOMIC_RELEASE);
    return true;
}

#endif
