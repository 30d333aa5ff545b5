/* object_lock.h: taking and releasing a lock that lies in an object, with no call.
 *
 * These do as objcrt_object_lock_acquire and objcrt_object_lock_release, to which they leave every
 * case but the plain one: a lock that is free or is reserved for this thread, no fork under way,
 * and nothing that watches locks. The runtime's threads/reservation.h explains reservations. */
#ifndef OBJCRT_OBJECT_LOCK_H
#define OBJCRT_OBJECT_LOCK_H

#include <objcrt/lock.h>
#include <objcrt/probes.h>

#define OBJCRT_LOCK_RESERVED 0x80000000U

/* Written by its thread alone. */
typedef struct {
    uint32_t count;         /* of the object locks that the thread owns */
    uint32_t thread;        /* its number */
    objcrt_lock *entered;   /* one more that it holds, by a reservation; or null */
    uint32_t releases_left; /* before it next tries to reserve one */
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
    objcrt_held_locks *held = objcrt_held_object_locks;
    if (objcrt_likely(held->entered == lock)) {
        __atomic_store_n(&held->entered, NULL, __ATOMIC_RELEASE);
        return true;
    }
    if (objcrt_unlikely(!held->releases_left || __atomic_load_n(&lock->waiters, __ATOMIC_RELAXED) ||
                        objcrt_locks_are_watched()))
        return false;
    held->releases_left--;
    __atomic_store_n(&held->count, held->count - 1, __ATOMIC_RELEASE);
    __atomic_store_n(&lock->owner, 0, __ATOMIC_RELEASE);
    return true;
}

OBJCRT_INLINE bool objcrt_object_lock_try_reserved(objcrt_lock *lock, objcrt_held_locks *held,
                                                   uint32_t reserved)
{
    if (objcrt_unlikely(held->entered))
        return false;
    __atomic_store_n(&held->entered, lock, __ATOMIC_RELAXED);
    __atomic_signal_fence(__ATOMIC_SEQ_CST); /* whoever needs a real one asks the kernel for it */
    if (objcrt_likely(__atomic_load_n(&lock->owner, __ATOMIC_ACQUIRE) == reserved &&
                      !__atomic_load_n(&objcrt_fork_gate, __ATOMIC_RELAXED)))
        return true;
    __atomic_store_n(&held->entered, NULL, __ATOMIC_RELEASE);
    return false;
}

/* Whether the lock was taken. If not, nothing has changed. */
OBJCRT_INLINE bool objcrt_object_lock_try(objcrt_lock *lock)
{
    objcrt_held_locks *held = objcrt_held_object_locks;
    if (objcrt_unlikely(!held || objcrt_locks_are_watched()))
        return false;
    uint32_t reserved = held->thread | OBJCRT_LOCK_RESERVED;
    if (objcrt_likely(__atomic_load_n(&lock->owner, __ATOMIC_RELAXED) == reserved))
        return objcrt_object_lock_try_reserved(lock, held, reserved);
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

#endif
