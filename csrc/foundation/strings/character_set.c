/* character_set.c: NSCharacterSet: a test, a range or a list of members, or the opposite. */
#include "text.h"

#include <wctype.h>

struct membership {
    bool (*test)(uint32_t code_point);
    NSRange range;
    size_t count;
    const uint32_t *members; /* sorted; they follow the object */
    bool is_inverted;
};

struct character_set {
    Class isa;
    struct membership membership;
};

OBJCRT_DECLARE_CLASS(__NSCFCharacterSet);

static const struct membership *membership_of(id set)
{
    return &((const struct character_set *)set)->membership;
}

static int compare_code_points(const void *a, const void *b)
{
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

static id set_with(struct membership membership)
{
    size_t size = membership.count * sizeof(uint32_t);
    struct character_set *set = (void *)instance_new(OBJCRT_CLASS(__NSCFCharacterSet), size);
    set->membership = membership;
    set->membership.members = (const uint32_t *)(set + 1);
    if (size) {
        memcpy(set + 1, membership.members, size);
        qsort(set + 1, membership.count, sizeof(uint32_t), compare_code_points);
    }
    return objc_autorelease((id)set);
}

static BOOL set_has_long(id self, SEL cmd, uint32_t code_point)
{
    const struct membership *set = membership_of(self);
    bool is_listed =
        set->count && code_point <= 0x10ffff &&
        bsearch(&code_point, set->members, set->count, sizeof code_point, compare_code_points);
    bool is_member = is_listed || NSLocationInRange(code_point, set->range) ||
                     (set->test && set->test(code_point));
    return (BOOL)(is_member != set->is_inverted);
}

static BOOL set_has(id self, SEL cmd, unichar unit)
{
    return set_has_long(self, cmd, unit);
}

bool character_set_has(id set, uint32_t code_point)
{
    if (code_point > 0xffff)
        return SEND(BOOL, set, "longCharacterIsMember:", code_point);
    return SEND(BOOL, set, "characterIsMember:", (unichar)code_point);
}

static id set_inverted(id self, SEL cmd)
{
    struct membership membership = *membership_of(self);
    membership.is_inverted = !membership.is_inverted;
    return set_with(membership);
}

static id set_with_range(id self, SEL cmd, NSRange range)
{
    require_range(self, cmd, range, 0x110000);
    return set_with((struct membership){.range = range});
}

static id set_with_characters(id self, SEL cmd, id characters)
{
    TEXT(text, characters);
    FREED uint32_t *members = allocate(text.length, sizeof *members);
    size_t count = 0;
    for (size_t index = 0; index < text.length;)
        members[count++] = span_next(text, &index);
    return set_with((struct membership){.count = count, .members = members});
}

/* A tab, or in Unicode's category Zs. */
static bool is_blank(uint32_t c)
{
    return c == '\t' || c == ' ' || c == 0xa0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200a) ||
           c == 0x202f || c == 0x205f || c == 0x3000;
}

static bool is_newline(uint32_t c)
{
    return (c >= '\n' && c <= '\r') || c == 0x85 || c == 0x2028 || c == 0x2029;
}

#define STANDARD_SETS(X)                                                                           \
    X(whitespaceCharacterSet, is_blank(c))                                                         \
    X(newlineCharacterSet, is_newline(c))                                                          \
    X(whitespaceAndNewlineCharacterSet, is_blank(c) || is_newline(c))                              \
    X(decimalDigitCharacterSet, iswdigit_l(c, text_locale()))                                      \
    X(letterCharacterSet, iswalpha_l(c, text_locale()))                                            \
    X(lowercaseLetterCharacterSet, iswlower_l(c, text_locale()))                                   \
    X(uppercaseLetterCharacterSet, iswupper_l(c, text_locale()))                                   \
    X(alphanumericCharacterSet, iswalnum_l(c, text_locale()))

#define DEFINE_STANDARD_SET(name, condition)                                                       \
    static bool test_##name(uint32_t c)                                                            \
    {                                                                                              \
        return condition;                                                                          \
    }                                                                                              \
    static id name(id cls, SEL cmd)                                                                \
    {                                                                                              \
        return set_with((struct membership){.test = test_##name});                                 \
    }
STANDARD_SETS(DEFINE_STANDARD_SET)

#define STANDARD_SET_METHOD(name, condition) METHOD(#name, "@@:", name),
#define STANDARD_SET_PROPERTY(name, condition) COPY_PROPERTY(#name, NSCharacterSet),

static BOOL set_is_equal(id self, SEL cmd, id other)
{
    if (object_getClass(other) != OBJCRT_CLASS(__NSCFCharacterSet))
        return (BOOL)(self == other);
    const struct membership *a = membership_of(self), *b = membership_of(other);
    if (a->test && a->test == b->test)
        return (BOOL)(a->is_inverted == b->is_inverted);
    for (uint32_t code_point = 0; code_point <= 0x10ffff; code_point++) {
        if (set_has_long(self, cmd, code_point) != set_has_long(other, cmd, code_point))
            return NO;
    }
    return YES;
}

static NSUInteger set_hash(id self, SEL cmd)
{
    NSUInteger hash = 0;
    for (uint32_t code_point = 0; code_point < 0x80; code_point++)
        hash = hash_mix(hash, set_has_long(self, cmd, code_point) != NO);
    return hash;
}

DEFINE_CLUSTER_ALLOC(set_alloc, NSCharacterSet, __NSCFCharacterSet)

OBJCRT_DEFINE_CLASS(NSCharacterSet, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("characterIsMember:", "c@:S", abstract_method),
         METHOD("longCharacterIsMember:", "c@:I", abstract_method),
         METHOD("invertedSet", "@@:", abstract_method),
         COPY_METHOD(method_retained_self)),
     .properties = OBJCRT_PROPERTIES(COPY_PROPERTY("invertedSet", NSCharacterSet)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         STANDARD_SETS(STANDARD_SET_METHOD) ALLOC_METHOD(set_alloc),
         METHOD("characterSetWithCharactersInString:", "@@:@", set_with_characters),
         METHOD("characterSetWithRange:", "@@:" RANGE_TYPE, set_with_range)),
     .properties = OBJCRT_PROPERTIES(STANDARD_SETS(STANDARD_SET_PROPERTY))));

OBJCRT_DEFINE_CLASS(__NSCFCharacterSet, NSCharacterSet, sizeof(struct character_set),
    (.methods = OBJCRT_METHODS(
         METHOD("characterIsMember:", "c@:S", set_has),
         METHOD("longCharacterIsMember:", "c@:I", set_has_long, .leaf = true),
         METHOD("invertedSet", "@@:", set_inverted),
         METHOD("isEqual:", "c@:@", set_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", set_hash))),
    ());
