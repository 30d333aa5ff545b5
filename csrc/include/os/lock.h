/* lock.h: os_unfair_lock, a one-word lock that knows its owner.
 *
 * Locking it twice on one thread, or unlocking it on another, is a fatal error. */
#ifndef OBJCRT_OS_LOCK_H
#define OBJCRT_OS_LOCK_H

#include <objcrt/base.h>

typedef struct os_unfair_lock_s {
    uint32_t _os_unfair_lock_opaque;
} os_unfair_lock, *os_unfair_lock_t;

#ifdef __cplusplus
#define OS_UNFAIR_LOCK_INIT (os_unfair_lock())
#else
#define OS_UNFAIR_LOCK_INIT ((os_unfair_lock){0})
#endif

OBJCRT_EXPORT void os_unfair_lock_lock(os_unfair_lock_t lock);
OBJCRT_EXPORT bool os_unfair_lock_trylock(os_unfair_lock_t lock);
OBJCRT_EXPORT void os_unfair_lock_unlock(os_unfair_lock_t lock);
OBJCRT_EXPORT void os_unfair_lock_assert_owner(const os_unfair_lock *lock);
OBJCRT_EXPORT void os_unfair_lock_assert_not_owner(const os_unfair_lock *lock);

#endif
