/* bridging.h: what Core Foundation's functions share. Each works on the class that its type is
 * bridged to, so any subclass of that will do. */
#ifndef FOUNDATION_BRIDGING_H
#define FOUNDATION_BRIDGING_H

#include "foundation/collections/column.h"
#include <CoreFoundation/CFDictionary.h>

/* As on Apple, null is a fault. */
id required_object(CFTypeRef object, const char *function);
#define OBJECT(reference) required_object((reference), __func__)

/* A type's ID is the address of the class that it is bridged to. */
#define DEFINE_TYPE_ID(function, Class)                                                            \
    CFTypeID function(void)                                                                        \
    {                                                                                              \
        return (CFTypeID)OBJCRT_CLASS(Class);                                                      \
    }

static inline NSRange range_from_cf(CFRange range)
{
    return NSMakeRange((NSUInteger)range.location, (NSUInteger)range.length);
}

const void *retain_callback(CFAllocatorRef allocator, const void *value);
const void *copy_callback(CFAllocatorRef allocator, const void *value);
void release_callback(CFAllocatorRef allocator, const void *value);

/* The start of the callbacks for objects. */
#define OBJECT_CALLBACKS(retain) 0, retain, release_callback, CFCopyDescription

struct column column_with_cf_callbacks(CFDictionaryKeyCallBacks callbacks, bool is_hashed);

/* For a pointer to the callbacks of an array or of a dictionary's values. It may be null. */
#define UNHASHED_COLUMN(given)                                                                     \
    column_with_cf_callbacks(                                                                      \
        (given) ? (CFDictionaryKeyCallBacks){0, (given)->retain, (given)->release,                 \
                                             (given)->copyDescription, (given)->equal, NULL}       \
                : (CFDictionaryKeyCallBacks){0},                                                   \
        false)

/* Whether it is a column that Foundation's own collections have. */
static inline bool column_is_plain(const struct column *column)
{
    return column->holding == HELD_STRONGLY && !column->by_address && !column->callbacks &&
           !column->copies;
}

/* The -descriptionWithLocale:indent: of a collection whose members may not be objects. */
id describe_opaque_collection(id self);

#endif
