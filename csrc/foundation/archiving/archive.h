/* archive.h: the format of keyed archives, and what the archiver and the unarchiver share.
 *
 * An archive is a property list with a flat array, $objects, whose first member stands for nil.
 * Strings, numbers and data lie there as themselves. Any other object is a record: a dictionary of
 * what it encoded, in which objects are references into that array, as is its $class. $top is the
 * record of what was encoded outside any object.
 *
 * A coder is used under @synchronized on itself, and users' methods run under that. One that was
 * merely allocated is like one that has been sent -init. */
#ifndef FOUNDATION_ARCHIVE_H
#define FOUNDATION_ARCHIVE_H

#include "foundation/plist/plist.h"
#include "foundation/support/fields.h"
#include "foundation/values/coder.h"

OBJCRT_DECLARE_CLASS(NSKeyedArchiver);
OBJCRT_DECLARE_CLASS(NSKeyedUnarchiver);
OBJCRT_EXPORT NSString *const NSKeyedArchiveRootObjectKey;

enum { ARCHIVE_VERSION = 100000 };

#define NULL_MARK OBJCRT_STRING("$null")

/* The class of the record that holds a C array. */
#define C_ARRAY_CLASS_NAME OBJCRT_STRING("_NSKeyedCoderOldStyleArray")

/* The record that is being written or read. */
struct frame {
    id record;
    unsigned unkeyed; /* how many values without keys have been passed */
};

/* Makes another record the current one, to the end of the scope. */
struct frame_change {
    struct frame *current, outer;
};

static inline void frame_restore(const struct frame_change *change)
{
    *change->current = change->outer;
}

#define ENTER_RECORD(frame_pointer, new_record)                                                    \
    OBJCRT_CLEANUP(frame_restore)                                                                  \
    struct frame_change change = {(frame_pointer), *(frame_pointer)};                              \
    *change.current = (struct frame)                                                               \
    {                                                                                              \
        (new_record), 0                                                                            \
    }

/* Keys that start with $ are the format's, so a user's gets another. It raises for a non-string. */
id archive_key(id key, id self, SEL cmd);
id archive_next_unkeyed(struct frame *frame);

/* Maps from one class name to another, in a variable that starts as nil. A nil name removes. */
id renaming_get(id const *map, id name);
void renaming_set(id *map, id name, id new_name, id self, SEL cmd);

/* The object in a weak slot, autoreleased, if it has that method; or nil. */
id delegate_for(id *slot, SEL selector);

/* Built-in classes put property lists and lists of references straight into their records. With a
 * coder of another class, these four do nothing, and give false or nil. */
bool archiver_put_inline(id coder, id key, id list);
bool archiver_put_members(id coder, id key, const id *objects, size_t count);
id unarchiver_get_inline(id coder, id key);
id unarchiver_get_members(id coder, id key);

#endif
