/* plist.h: property lists, for the classes that store things in them. */
#ifndef FOUNDATION_PLIST_H
#define FOUNDATION_PLIST_H

#include "foundation/support/vector.h"
#include <Foundation/NSPropertyList.h>

OBJCRT_DECLARE_CLASS(NSDate);

/* Arrays and dictionaries within each other. */
enum { MAX_PLIST_DEPTH = 512 };

/* Objects may share members or bytes, so a small file can describe a huge graph. This is how many
 * bytes and members may be made from one of that length. */
static inline size_t plist_allowance(size_t length)
{
    return (1 << 20) + 16 * length;
}

enum plist_kind {
    PLIST_NONE,
    PLIST_STRING,
    PLIST_BOOLEAN,
    PLIST_INTEGER,
    PLIST_REAL,
    PLIST_DATE,
    PLIST_DATA,
    PLIST_ARRAY,
    PLIST_DICTIONARY,
    PLIST_REFERENCE, /* a keyed archive's index into its objects, which Apple calls a UID */
};

enum plist_kind plist_kind_of(id object);

/* Seconds from 1970 to 2001, where dates count from. */
#define PLIST_EPOCH 978307200

id plist_date_new(double since_2001);

id reference_new(uint32_t index);
uint32_t reference_index(id reference);

/* These give an autoreleased object, or nil and an error. `format` and `error` may be null. */
id plist_read(id data, NSPropertyListReadOptions options, NSPropertyListFormat *format, id *error);
id plist_write(id list, NSPropertyListFormat format, id *error);

/* A location is as in files.h. The list must be of that family. */
id plist_read_file(id location, objcrt_family family, id *error);

/* An autoreleased copy that is immutable and built in throughout; nil if this is no property list.
 */
id plist_frozen_copy(id list);

#endif
