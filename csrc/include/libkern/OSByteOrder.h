/* OSByteOrder.h: swapping bytes. Both supported CPUs are little-endian. */
#ifndef OBJCRT_OSBYTEORDER_H
#define OBJCRT_OSBYTEORDER_H

#include <stdint.h>

enum { OSUnknownByteOrder, OSLittleEndian, OSBigEndian };
#define OSHostByteOrder() OSLittleEndian

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define OS_DEFINE_SWAP(name, type, swap)                                                           \
    static inline type name(type value)                                                            \
    {                                                                                              \
        return (type)swap(value);                                                                  \
    }

/* The four conversions of one type, such as CFSwapInt32BigToHost from `CFSwapInt32` and nothing. */
#define OS_DEFINE_SWAPS(prefix, suffix, type, swap)                                                \
    OS_DEFINE_SWAP(prefix##BigToHost##suffix, type, swap)                                          \
    OS_DEFINE_SWAP(prefix##HostToBig##suffix, type, swap)                                          \
    OS_DEFINE_SWAP(prefix##LittleToHost##suffix, type, )                                           \
    OS_DEFINE_SWAP(prefix##HostToLittle##suffix, type, )

#define OS_DEFINE_ACCESS(name, type, swap)                                                         \
    static inline type OSRead##name(const void *base, uintptr_t offset)                            \
    {                                                                                              \
        type value;                                                                                \
        __builtin_memcpy(&value, (const char *)base + offset, sizeof value);                       \
        return swap(value);                                                                        \
    }                                                                                              \
    static inline void OSWrite##name(void *base, uintptr_t offset, type value)                     \
    {                                                                                              \
        value = swap(value);                                                                       \
        __builtin_memcpy((char *)base + offset, &value, sizeof value);                             \
    }

#define OS_DEFINE_WIDTH(bits)                                                                      \
    OS_DEFINE_SWAP(OSSwapInt##bits, uint##bits##_t, __builtin_bswap##bits)                         \
    OS_DEFINE_SWAPS(OSSwap, Int##bits, uint##bits##_t, __builtin_bswap##bits)                      \
    OS_DEFINE_ACCESS(BigInt##bits, uint##bits##_t, __builtin_bswap##bits)                          \
    OS_DEFINE_ACCESS(LittleInt##bits, uint##bits##_t, )
/* NOLINTEND(bugprone-macro-parentheses) */

OS_DEFINE_WIDTH(16)
OS_DEFINE_WIDTH(32)
OS_DEFINE_WIDTH(64)

#endif
