/* coding_rows.h: the categories by which built-in classes adopt NSSecureCoding. */
#ifndef FOUNDATION_CODING_ROWS_H
#define FOUNDATION_CODING_ROWS_H

#include "archive.h"

/* clang-format off */
#define DEFINE_CODING(Class, encode, decode, ...) \
    OBJCRT_DEFINE_CATEGORY(Class, NSCoding, \
        .methods = OBJCRT_METHODS( \
            METHOD("encodeWithCoder:", "v@:@", encode), \
            METHOD("initWithCoder:", "@@:@", decode) __VA_OPT__(,) __VA_ARGS__), \
        .class_methods = OBJCRT_METHODS(SECURE_CODING_METHOD), \
        .protocols = OBJCRT_PROTOCOLS(SECURE_CODING_PROTOCOL))

/* Every class of a cluster is archived as the public one. */
#define DEFINE_CLASS_FOR_CODER(Name) \
    static Class class_for_coder_##Name(id self, SEL cmd) { return OBJCRT_CLASS(Name); } \
    OBJCRT_DEFINE_CATEGORY(Name, NSClassForCoder, \
        .methods = OBJCRT_METHODS(METHOD("classForCoder", "#@:", class_for_coder_##Name, .leaf = true)))
/* clang-format on */

/* Numbers by key, or in order if the coder has no keys. */

static inline void coder_put_integer(id coder, id key, int64_t value)
{
    if (coder_is_keyed(coder, nil, NULL))
        SEND(void, coder, "encodeInt64:forKey:", value, key);
    else
        SEND(void, coder, "encodeValueOfObjCType:at:", (const char *)"q", &value);
}

static inline int64_t coder_get_integer(id coder, id key)
{
    int64_t value = 0;
    if (coder_is_keyed(coder, nil, NULL))
        return SEND(int64_t, coder, "decodeInt64ForKey:", key);
    SEND(void, coder, "decodeValueOfObjCType:at:size:", (const char *)"q", &value, sizeof value);
    return value;
}

static inline void coder_put_flag(id coder, id key, BOOL value)
{
    if (coder_is_keyed(coder, nil, NULL))
        SEND(void, coder, "encodeBool:forKey:", value, key);
    else
        coder_put_integer(coder, key, value);
}

static inline BOOL coder_get_flag(id coder, id key)
{
    return coder_is_keyed(coder, nil, NULL) ? SEND(BOOL, coder, "decodeBoolForKey:", key)
                                            : (BOOL)(coder_get_integer(coder, key) != 0);
}

static inline bool coder_has_failed(id coder)
{
    return SEND(id, coder, "error") != nil;
}

/* A class whose keys are not Apple's puts its version first, and checks it before it reads more. */

#define VERSION_KEY OBJCRT_STRING("pyobjrt.version")

static inline void coder_put_version(id coder, int version)
{
    coder_put_integer(coder, VERSION_KEY, version);
}

static inline bool coder_has_version(id coder, Class cls, int version)
{
    int64_t found = coder_get_integer(coder, VERSION_KEY);
    if (found == 0)
        coder_fail(coder, "this %s was not archived by pyobjrt, which cannot read Apple's form",
                   class_getName(cls));
    else if (found != version)
        coder_fail(coder, "this %s was archived in version %ld, and only %d can be read",
                   class_getName(cls), found, version);
    return found == version;
}

#endif
