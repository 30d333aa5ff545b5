/* MacTypes.h: the older scalar types that Core Foundation brings with it. */
#ifndef OBJCRT_MACTYPES_H
#define OBJCRT_MACTYPES_H

#include <stdint.h>

typedef int16_t OSErr;
typedef uint32_t FourCharCode, OSType, OptionBits;
typedef int8_t SignedByte;
typedef uint8_t *BytePtr;
typedef unsigned long ByteCount, ItemCount;
typedef uint8_t UTF8Char;
typedef uint16_t UniChar, UTF16Char;
typedef uint32_t UTF32Char, UnicodeScalarValue;

enum { noErr = 0 };

#endif
