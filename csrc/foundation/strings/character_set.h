/* character_set.h: the members of a character set, whatever its class.
 *
 * Members are kept as sorted bounds, which open and close ranges of code points by turns, with a
 * bitmap for ASCII. A mutable set shares its bounds with readers, and copies them to change them.
 */
#ifndef FOUNDATION_CHARACTER_SET_H
#define FOUNDATION_CHARACTER_SET_H

#include "text.h"

enum { CODE_POINT_LIMIT = 0x110000 };

/* A set as it was on opening. An immutable set must outlive this. */
struct members {
    uint64_t ascii[2];
    struct vector *bounds;
    bool owns_bounds;
    id subclassed; /* a user's own set, which is asked about each character */
};

/* Raises, in the name of `cmd`, if the object is no character set. */
void members_open(struct members *members, id set, id self, SEL cmd);

static inline void members_close(struct members *members)
{
    if (members->owns_bounds)
        vector_drop(&members->bounds);
}

#define MEMBERS(name, set)                                                                         \
    OBJCRT_CLEANUP(members_close) struct members name = {0};                                       \
    members_open(&name, (set), self, cmd)

bool members_have_slowly(const struct members *members, uint32_t code_point);

static inline bool members_have(const struct members *members, uint32_t code_point)
{
    if (code_point >= 0x80 || members->subclassed)
        return members_have_slowly(members, code_point);
    return members->ascii[code_point >> 6] >> (code_point & 63) & 1;
}

/* How many units at the start, or the end, are in the set, or are not. */
size_t span_leading(span text, const struct members *members, bool is_member);
size_t span_trailing(span text, const struct members *members, bool is_member);

/* Puts the code points from `start` up to `end` into unshared bounds, or takes them out. */
void bounds_assign(struct vector **bounds, uint32_t start, uint32_t end, bool is_member);

/* Adds the code points of one of ICU's sets, and closes that. */
struct USet;
void bounds_add_icu_set(struct vector **bounds, struct USet *set);

/* A set that shares these bounds. It is mutable if `cls` is a kind of NSMutableCharacterSet. */
id character_set_new(Class cls, struct vector *bounds);

/* An immutable set that is never freed, and is nobody's leak. */
id character_set_new_immortal(struct vector *bounds);

OBJCRT_DECLARE_CLASS(NSMutableCharacterSet);

#endif
