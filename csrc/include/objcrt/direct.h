/* direct.h: the everyday uses of built-in strings, numbers and collections, with no message.
 *
 * Nothing here throws or runs a user's code, so a host may call it under its own lock and with no
 * catch frame. A function that cannot keep that promise returns false and has done nothing, and the
 * caller sends the message. So it is for a subclass, a swizzled or observed class, a member with a
 * retain or -isEqual: of its own, a collection that is locked or full, and while probes are on.
 *
 * An object that is given out comes with a reference for the caller. */
#ifndef OBJCRT_DIRECT_H
#define OBJCRT_DIRECT_H

#include <objcrt/foundation.h>

/* Whether it is a number, or an immutable string, that the functions of foundation.h read without
 * throwing. */
OBJCRT_EXPORT bool objcrt_direct_is_scalar(id object);

/* Returns zero unless it is a built-in number. For 'd' its value is then in *real, and for 'q', 'Q'
 * or 'B' in *integer. */
OBJCRT_EXPORT char objcrt_direct_number(id object, long long *integer, double *real);

/* Whether it is a constant string, a Boolean, NSNull or the like, which counts no references. */
OBJCRT_EXPORT bool objcrt_direct_is_immortal(id object);

/* A tagged number or string, or nil if the value has no such form. */
OBJCRT_EXPORT id objcrt_direct_integer(long long value);
OBJCRT_EXPORT id objcrt_direct_string(const char *ascii, size_t length);

OBJCRT_EXPORT bool objcrt_direct_count(id collection, size_t *count);

/* Gives the count too. A negative index counts from the end, and one out of range gives nil. */
OBJCRT_EXPORT bool objcrt_direct_member(id array, intptr_t index, id *member, size_t *count);
OBJCRT_EXPORT bool objcrt_direct_append(id array, id object);

/* An object, or if that is nil, the string that has this text. */
typedef struct {
    id object;
    const char *ascii;
    size_t length;
} objcrt_key;

/* In a dictionary or set. `value` may be null. */
OBJCRT_EXPORT bool objcrt_direct_find(id table, const objcrt_key *key, bool *is_found, id *value);

/* Gives the value that was replaced, or nil. A key that is new must be an object. */
OBJCRT_EXPORT bool objcrt_direct_store(id dictionary, const objcrt_key *key, id value,
                                       id *replaced);

/* A walk through a dictionary or set. */
typedef struct {
    size_t position;
    unsigned long mutations;
} objcrt_cursor;

OBJCRT_EXPORT bool objcrt_direct_begin(id table, objcrt_cursor *cursor);

/* The key is nil at the end. `value` may be null. */
OBJCRT_EXPORT bool objcrt_direct_next(id table, objcrt_cursor *cursor, id *key, id *value);

/* For when that has declined. It may run a custom retain, and raises if the table has changed. */
OBJCRT_EXPORT void objcrt_cursor_next(id table, objcrt_cursor *cursor, id *key, id *value);

#endif
