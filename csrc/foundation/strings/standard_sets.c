/* standard_sets.c: the character sets that have names. Each is made once, when it is asked for. */
#include "character_set.h"
#include "foundation/support/shared.h"
#include "foundation/unicode/icu.h"

#include <unicode/uchar.h>
#include <unicode/uset.h>

/* Each adds its members to bounds. Those of white space and of URLs do not need ICU. */

static void add_ranges(struct vector **bounds, const uint16_t *first_and_last)
{
    for (; *first_and_last; first_and_last += 2)
        bounds_assign(bounds, first_and_last[0], first_and_last[1] + 1, true);
}

/* Apple's has the zero width space, beside the tab and category Zs. */
static void add_blanks(struct vector **bounds)
{
    add_ranges(bounds,
               (const uint16_t[]){'\t', '\t', ' ', ' ', 0xa0, 0xa0, 0x1680, 0x1680, 0x2000, 0x200b,
                                  0x202f, 0x202f, 0x205f, 0x205f, 0x3000, 0x3000, 0});
}

static void add_newlines(struct vector **bounds)
{
    add_ranges(bounds, (const uint16_t[]){'\n', '\r', 0x85, 0x85, 0x2028, 0x2029, 0});
}

static void add_url_characters(struct vector **bounds, const char *marks)
{
    add_ranges(bounds, (const uint16_t[]){'!', '!', '$', '$', '&', '.', '0', '9', ';', ';', '=',
                                          '=', 'A', 'Z', '_', '_', 'a', 'z', '~', '~', 0});
    for (; *marks; marks++)
        bounds_assign(bounds, *marks, *marks + 1, true);
}

void bounds_add_icu_set(struct vector **bounds, USet *set)
{
    for (int32_t i = 0, count = ICU(uset_getItemCount)(set); i < count; i++) {
        UChar32 first, last;
        UErrorCode status = U_ZERO_ERROR;
        if (ICU(uset_getItem)(set, i, &first, &last, NULL, 0, &status) == 0)
            bounds_assign(bounds, first, last + 1, true);
    }
    ICU(uset_close)(set);
}

/* Takes the code points that have a value of a property, which may be a mask of categories. */
static void add_having(struct vector **bounds, UProperty property, int32_t value)
{
    UErrorCode status = U_ZERO_ERROR;
    USet *set = ICU(uset_openEmpty)();
    ICU(uset_applyIntPropertyValue)(set, property, value, &status);
    bounds_add_icu_set(bounds, set);
    icu_require(status, "reading Unicode's properties");
}

#define CATEGORIES(mask) add_having(bounds, UCHAR_GENERAL_CATEGORY_MASK, mask)

/* clang-format off */
#define STANDARD_SETS(X) \
    X(whitespaceCharacterSet, add_blanks(bounds)) \
    X(newlineCharacterSet, add_newlines(bounds)) \
    X(whitespaceAndNewlineCharacterSet, add_blanks(bounds); add_newlines(bounds)) \
    X(controlCharacterSet, CATEGORIES(U_GC_CC_MASK | U_GC_CF_MASK)) \
    X(decimalDigitCharacterSet, CATEGORIES(U_GC_ND_MASK)) \
    X(letterCharacterSet, CATEGORIES(U_GC_L_MASK | U_GC_M_MASK)) \
    X(lowercaseLetterCharacterSet, CATEGORIES(U_GC_LL_MASK)) \
    X(uppercaseLetterCharacterSet, CATEGORIES(U_GC_LU_MASK | U_GC_LT_MASK)) \
    X(capitalizedLetterCharacterSet, CATEGORIES(U_GC_LT_MASK)) \
    X(nonBaseCharacterSet, CATEGORIES(U_GC_M_MASK)) \
    X(alphanumericCharacterSet, CATEGORIES(U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) \
    X(punctuationCharacterSet, CATEGORIES(U_GC_P_MASK)) \
    X(symbolCharacterSet, CATEGORIES(U_GC_S_MASK)) \
    X(illegalCharacterSet, CATEGORIES(U_GC_CN_MASK)) \
    X(decomposableCharacterSet, add_having(bounds, UCHAR_DECOMPOSITION_TYPE, U_DT_CANONICAL)) \
    X(URLUserAllowedCharacterSet, add_url_characters(bounds, "")) \
    X(URLPasswordAllowedCharacterSet, add_url_characters(bounds, "")) \
    X(URLHostAllowedCharacterSet, add_url_characters(bounds, ":[]")) \
    X(URLPathAllowedCharacterSet, add_url_characters(bounds, ":@/")) \
    X(URLQueryAllowedCharacterSet, add_url_characters(bounds, ":@/?")) \
    X(URLFragmentAllowedCharacterSet, add_url_characters(bounds, ":@/?"))
/* clang-format on */

static id standard_set(Class cls, id *shared, void (*add)(struct vector **bounds))
{
    id set = __atomic_load_n(shared, __ATOMIC_ACQUIRE);
    if (!set) {
        VECTOR(bounds);
        add(&bounds);
        set = share_once(shared, character_set_new_immortal(bounds));
    }
    bool is_mutable = objcrt_class_descends_from(cls, OBJCRT_CLASS(NSMutableCharacterSet));
    return is_mutable ? objc_autorelease(SEND(id, set, "mutableCopyWithZone:", NULL)) : set;
}

#define DEFINE_STANDARD_SET(name, adding)                                                          \
    static void add_##name(struct vector **bounds)                                                 \
    {                                                                                              \
        adding;                                                                                    \
    }                                                                                              \
    static id name(Class cls, SEL cmd)                                                             \
    {                                                                                              \
        static id shared;                                                                          \
        return standard_set(cls, &shared, add_##name);                                             \
    }
STANDARD_SETS(DEFINE_STANDARD_SET)

#define STANDARD_SET_METHOD(name, adding) METHOD(#name, "@@:", name),
#define STANDARD_SET_PROPERTY(name, adding) COPY_PROPERTY(#name, NSCharacterSet),

OBJCRT_DEFINE_CATEGORY(NSCharacterSet, NSStandardCharacterSets,
    .class_methods = OBJCRT_METHODS(STANDARD_SETS(STANDARD_SET_METHOD)),
    .class_properties = OBJCRT_PROPERTIES(STANDARD_SETS(STANDARD_SET_PROPERTY)));
