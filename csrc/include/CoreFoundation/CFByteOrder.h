/* CFByteOrder.h: swapping bytes, under Core Foundation's names. */
#ifndef COREFOUNDATION_CFBYTEORDER_H
#define COREFOUNDATION_CFBYTEORDER_H

#include <libkern/OSByteOrder.h>

typedef long CFByteOrder;
enum { CFByteOrderUnknown, CFByteOrderLittleEndian, CFByteOrderBigEndian };
#define CFByteOrderGetCurrent() ((CFByteOrder)CFByteOrderLittleEndian)

typedef struct {
    uint32_t v;
} CFSwappedFloat32;

typedef struct {
    uint64_t v;
} CFSwappedFloat64;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define CF_DEFINE_SWAPS(bits)                                                                      \
    OS_DEFINE_SWAP(CFSwapInt##bits, uint##bits##_t, __builtin_bswap##bits)                         \
    OS_DEFINE_SWAPS(CFSwapInt##bits, , uint##bits##_t, __builtin_bswap##bits)

/* A real number to and from a structure that holds its bits. */
#define CF_DEFINE_REAL_SWAPS(from_host, to_host, real, swapped, swap)                              \
    static inline swapped from_host(real value)                                                    \
    {                                                                                              \
        swapped bits;                                                                              \
        __builtin_memcpy(&bits, &value, sizeof bits);                                              \
        bits.v = swap(bits.v);                                                                     \
        return bits;                                                                               \
    }                                                                                              \
    static inline real to_host(swapped bits)                                                       \
    {                                                                                              \
        real value;                                                                                \
        bits.v = swap(bits.v);                                                                     \
        __builtin_memcpy(&value, &bits, sizeof bits);                                              \
        return value;                                                                              \
    }

#define CF_DEFINE_CONVERSIONS(name, real, bits)                                                    \
    CF_DEFINE_REAL_SWAPS(CFConvert##name##HostToSwapped, CFConvert##name##SwappedToHost, real,     \
                         CFSwappedFloat##bits, __builtin_bswap##bits)
/* NOLINTEND(bugprone-macro-parentheses) */

CF_DEFINE_SWAPS(16)
CF_DEFINE_SWAPS(32)
CF_DEFINE_SWAPS(64)
CF_DEFINE_CONVERSIONS(Float32, float, 32)
CF_DEFINE_CONVERSIONS(Float, float, 32)
CF_DEFINE_CONVERSIONS(Float64, double, 64)
CF_DEFINE_CONVERSIONS(Double, double, 64)

#endif
