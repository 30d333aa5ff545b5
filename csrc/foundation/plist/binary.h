/* binary.h: the layout of a binary property list.
 *
 * After the magic come the objects, then a table of their offsets, then the trailer. An object
 * starts with a marker, whose low half is a count or a size. Collections hold the numbers of their
 * members in that table. All integers are big-endian. */
#ifndef FOUNDATION_PLIST_BINARY_H
#define FOUNDATION_PLIST_BINARY_H

#include "formats.h"

enum marker {
    MARKER_FALSE = 0x08,
    MARKER_TRUE = 0x09,
    MARKER_INTEGER = 0x10, /* these three take 2 to the power of the low half, in bytes */
    MARKER_REAL = 0x20,
    MARKER_DATE = 0x30,
    MARKER_DATA = 0x40,
    MARKER_ASCII = 0x50,
    MARKER_UTF16 = 0x60,
    MARKER_REFERENCE = 0x80, /* it takes one more byte than the low half says */
    MARKER_ARRAY = 0xa0,
    MARKER_DICTIONARY = 0xd0, /* all the keys, then all the values */
    COUNT_FOLLOWS = 0x0f,     /* as an integer object */
};

struct trailer {
    uint8_t unused[6], offset_size, number_size;
    uint64_t object_count, top_object, table_offset;
};

#endif
