/* OSAtomic.h: OSSpinLock, and the atomic operations that older code uses.
 *
 * The lock sleeps instead of spinning, and any thread may unlock it. Every operation is a full
 * barrier, so the Barrier forms are the same as the plain ones. */
#ifndef OBJCRT_OSATOMIC_H
#define OBJCRT_OSATOMIC_H

#include <objcrt/base.h>

typedef int32_t OSSpinLock;

#define OS_SPINLOCK_INIT 0

OBJCRT_EXPORT void OSSpinLockLock(volatile OSSpinLock *lock);
OBJCRT_EXPORT bool OSSpinLockTry(volatile OSSpinLock *lock);
OBJCRT_EXPORT void OSSpinLockUnlock(volatile OSSpinLock *lock);

#define OSMemoryBarrier() __sync_synchronize()

/* NOLINTBEGIN(bugprone-macro-parentheses, readability-non-const-parameter) */
#define OSATOMIC_SWAP(suffix, type)                                                                \
    static inline bool OSAtomicCompareAndSwap##suffix(type expected, type desired,                 \
                                                      type volatile *value)                        \
    {                                                                                              \
        return __sync_bool_compare_and_swap(value, expected, desired);                             \
    }

#define OSATOMIC_COUNTER(suffix, type)                                                             \
    OSATOMIC_SWAP(suffix, type)                                                                    \
    static inline type OSAtomicAdd##suffix(type amount, volatile type *value)                      \
    {                                                                                              \
        return __sync_add_and_fetch(value, amount);                                                \
    }                                                                                              \
    static inline type OSAtomicIncrement##suffix(volatile type *value)                             \
    {                                                                                              \
        return OSAtomicAdd##suffix(1, value);                                                      \
    }                                                                                              \
    static inline type OSAtomicDecrement##suffix(volatile type *value)                             \
    {                                                                                              \
        return OSAtomicAdd##suffix(-1, value);                                                     \
    }

#define OSATOMIC_BITWISE(name, operation)                                                          \
    static inline int32_t OSAtomic##name(uint32_t mask, volatile uint32_t *value)                  \
    {                                                                                              \
        return (int32_t)__sync_##operation(value, mask);                                           \
    }

/* Bits are numbered from the high end of each byte. */
#define OSATOMIC_BIT(name, operation, invert)                                                      \
    static inline bool OSAtomicTestAnd##name(uint32_t bit, volatile void *bits)                    \
    {                                                                                              \
        uint8_t mask = (uint8_t)(0x80 >> bit % 8);                                                 \
        return __sync_##operation((volatile uint8_t *)bits + bit / 8, (uint8_t)invert mask) &      \
               mask;                                                                               \
    }

#define OSATOMIC_FAMILY(barrier)                                                                   \
    OSATOMIC_COUNTER(32##barrier, int32_t)                                                         \
    OSATOMIC_COUNTER(64##barrier, int64_t)                                                         \
    OSATOMIC_SWAP(Int##barrier, int)                                                               \
    OSATOMIC_SWAP(Long##barrier, long)                                                             \
    OSATOMIC_SWAP(Ptr##barrier, void *)                                                            \
    OSATOMIC_BIT(Set##barrier, fetch_and_or, )                                                     \
    OSATOMIC_BIT(Clear##barrier, fetch_and_and, ~)                                                 \
    OSATOMIC_BITWISE(Or32##barrier, or_and_fetch)                                                  \
    OSATOMIC_BITWISE(And32##barrier, and_and_fetch)                                                \
    OSATOMIC_BITWISE(Xor32##barrier, xor_and_fetch)                                                \
    OSATOMIC_BITWISE(Or32Orig##barrier, fetch_and_or)                                              \
    OSATOMIC_BITWISE(And32Orig##barrier, fetch_and_and)                                            \
    OSATOMIC_BITWISE(Xor32Orig##barrier, fetch_and_xor)

OSATOMIC_FAMILY()
OSATOMIC_FAMILY(Barrier)
/* NOLINTEND(bugprone-macro-parentheses, readability-non-const-parameter) */

/* A stack of structures, each of which has a pointer at `offset` for the queue's use. */
typedef volatile struct {
    void *opaque1;
    OSSpinLock opaque2;
} OSQueueHead;

#define OS_ATOMIC_QUEUE_INIT                                                                       \
    {                                                                                              \
        NULL, 0                                                                                    \
    }

OBJCRT_EXPORT void OSAtomicEnqueue(OSQueueHead *queue, void *element, size_t offset);
OBJCRT_EXPORT void *OSAtomicDequeue(OSQueueHead *queue, size_t offset);

#endif
