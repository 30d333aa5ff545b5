/* NSByteOrder.h: swapping bytes, under Foundation's names. */
#ifndef FOUNDATION_NSBYTEORDER_H
#define FOUNDATION_NSBYTEORDER_H

#include <CoreFoundation/CFByteOrder.h>

enum { NS_UnknownByteOrder, NS_LittleEndian, NS_BigEndian };
#define NSHostByteOrder() ((long)NS_LittleEndian)

typedef CFSwappedFloat32 NSSwappedFloat;
typedef CFSwappedFloat64 NSSwappedDouble;

#define NS_DEFINE_SWAPS(name, type, bits)                                                          \
    OS_DEFINE_SWAP(NSSwap##name, type, __builtin_bswap##bits)                                      \
    OS_DEFINE_SWAP(NSSwapBig##name##ToHost, type, __builtin_bswap##bits)                           \
    OS_DEFINE_SWAP(NSSwapHost##name##ToBig, type, __builtin_bswap##bits)                           \
    OS_DEFINE_SWAP(NSSwapLittle##name##ToHost, type, )                                             \
    OS_DEFINE_SWAP(NSSwapHost##name##ToLittle, type, )

#define NS_DEFINE_REAL_SWAPS(name, real, bits)                                                     \
    CF_DEFINE_REAL_SWAPS(NSSwapHost##name##ToBig, NSSwapBig##name##ToHost, real, NSSwapped##name,  \
                         __builtin_bswap##bits)                                                    \
    CF_DEFINE_REAL_SWAPS(NSSwapHost##name##ToLittle, NSSwapLittle##name##ToHost, real,             \
                         NSSwapped##name, )                                                        \
    CF_DEFINE_REAL_SWAPS(NSConvertHost##name##ToSwapped, NSConvertSwapped##name##ToHost, real,     \
                         NSSwapped##name, )

NS_DEFINE_SWAPS(Short, unsigned short, 16)
NS_DEFINE_SWAPS(Int, unsigned int, 32)
NS_DEFINE_SWAPS(Long, unsigned long, 64)
NS_DEFINE_SWAPS(LongLong, unsigned long long, 64)
NS_DEFINE_REAL_SWAPS(Float, float, 32)
NS_DEFINE_REAL_SWAPS(Double, double, 64)

#endif
