/* folding.c: case, normalization, folding and transliteration. */
#include "folding.h"

#include "foundation/locale/locale.h"
#include "foundation/support/properties.h"
#include <CoreFoundation/CFString.h>
#include <unicode/stringoptions.h>
#include <unicode/ucasemap.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>
#include <unicode/utrans.h>

NSStringCompareOptions checked_options(id self, SEL cmd, NSStringCompareOptions options, id locale)
{
    enum { KNOWN = 0x7ff };
    if (options & ~KNOWN)
        raise_in(self, cmd, NSInvalidArgumentException, "unknown options %#lx", options & ~KNOWN);
    if (!locale || !(options & NSCaseInsensitiveSearch))
        return options;
    struct locale_name name = locale_name(locale);
    bool is_turkic = (!strncmp(name.text, "tr", 2) || !strncmp(name.text, "az", 2)) &&
                     (name.text[2] < 'a' || name.text[2] > 'z');
    return is_turkic ? options | FOLD_TURKIC : options;
}

bool is_combining_slowly(uint32_t code_point)
{
    bool is_later_jamo = code_point >= 0x1160 && code_point <= 0x11ff;
    bool is_halfwidth_voicing = code_point == 0xff9e || code_point == 0xff9f;
    return is_later_jamo || is_halfwidth_voicing ||
           U_MASK(ICU(u_charType)((UChar32)code_point)) & U_GC_M_MASK;
}

#define NORMALIZER(FORM) ICU_CHECKED("normalizing", ICU(unorm2_get##FORM##Instance)(&status))

static span normalized(struct utf16 *buffer, const UNormalizer2 *form, span text)
{
    if (!ICU_FILL(*buffer, text.length + text.length / 4,
                  ICU(unorm2_normalize)(form, text.units, text.length, out, capacity, &status)))
        icu_require(U_MEMORY_ALLOCATION_ERROR, "normalizing");
    return span_of_utf16(buffer);
}

/* Each of the forms of another width stands for one unit. */
static span narrowed(struct utf16 *buffer, span text)
{
    UChar *out = utf16_reserve(buffer, text.length), plain[4];
    for (size_t i = 0; i < text.length; i++) {
        out[i] = span_at(text, i);
        UErrorCode status = U_ZERO_ERROR;
        if (out[i] >= 0xff00 && out[i] <= 0xffef &&
            ICU(unorm2_getRawDecomposition)(NORMALIZER(NFKC), out[i], plain, 4, &status) == 1)
            out[i] = plain[0];
    }
    return span_of_utf16(buffer);
}

/* As on Apple's systems, only Latin, Greek and Cyrillic letters lose their marks. In later scripts
 * a mark makes another letter. */
static span without_marks(struct utf16 *buffer, span text)
{
    UChar *out = utf16_reserve(buffer, text.length);
    buffer->length = 0;
    uint32_t base = 0;
    for (size_t index = 0; index < text.length;) {
        size_t start = index;
        uint32_t code_point = span_next(text, &index);
        if (!is_combining(code_point))
            base = code_point;
        else if (base < 0x510)
            continue;
        while (start < index)
            out[buffer->length++] = span_at(text, start++);
    }
    return span_of_utf16(buffer);
}

static struct utf16 *unused_buffer(struct folding *scratch, span text)
{
    const struct utf16 *first = &scratch->buffers[0];
    return &scratch->buffers[text.units == first->small || text.units == first->allocated];
}

span span_fold(struct folding *scratch, span text, NSStringCompareOptions options)
{
    if (folds_ascii_simply(options) && span_is_ascii(text)) {
        if (!(options & NSCaseInsensitiveSearch))
            return text;
        UChar *out = utf16_reserve(&scratch->buffers[0], text.length);
        for (size_t i = 0; i < text.length; i++)
            out[i] = fold_ascii(span_at(text, i), options);
        return span_of_utf16(&scratch->buffers[0]);
    }
    if (options & NSWidthInsensitiveSearch || !text.is_wide)
        text = narrowed(&scratch->buffers[0], text);
    if (options & NSCaseInsensitiveSearch) {
        struct utf16 *buffer = unused_buffer(scratch, text);
        uint32_t rule = options & FOLD_TURKIC ? U_FOLD_CASE_EXCLUDE_SPECIAL_I : 0;
        ICU_FILL(*buffer, text.length,
                 ICU(u_strFoldCase)(out, capacity, text.units, text.length, rule, &status));
        text = span_of_utf16(buffer);
    }
    if (!(options & NSLiteralSearch) || options & NSDiacriticInsensitiveSearch)
        text = normalized(unused_buffer(scratch, text), NORMALIZER(NFD), text);
    if (options & NSDiacriticInsensitiveSearch)
        text = without_marks(unused_buffer(scratch, text), text);
    return text;
}

static id string_folded(id self, SEL cmd, NSStringCompareOptions options, id locale)
{
    TEXT(text, self);
    FOLDING(scratch);
    text = span_fold(&scratch, text, checked_options(self, cmd, options, locale) | NSLiteralSearch);
    if (options & NSDiacriticInsensitiveSearch && !span_is_ascii(text))
        text = normalized(unused_buffer(&scratch, text), NORMALIZER(NFC), text);
    return string_from_span(text);
}

#define DEFINE_NORMAL_FORM(function, FORM)                                                         \
    static id function(id self, SEL cmd)                                                           \
    {                                                                                              \
        TEXT(text, self);                                                                          \
        UTF16_BUFFER(buffer);                                                                      \
        return string_from_span(text.is_wide ? normalized(&buffer, NORMALIZER(FORM), text)         \
                                             : text);                                              \
    }
DEFINE_NORMAL_FORM(string_nfd, NFD)
DEFINE_NORMAL_FORM(string_nfc, NFC)
DEFINE_NORMAL_FORM(string_nfkd, NFKD)
DEFINE_NORMAL_FORM(string_nfkc, NFKC)

/* Case. */

static void recase_ascii(char *letters, size_t length, bool is_upper)
{
    enum { BLOCK = 32 }; /* a fixed size, which compilers turn into vector code */
    uint8_t first = is_upper ? 'a' : 'A';
    size_t done = 0;
    for (; done + BLOCK <= length; done += BLOCK) {
        for (size_t i = 0; i < BLOCK; i++)
            letters[done + i] ^= (uint8_t)(letters[done + i] - first) < 26 ? 0x20 : 0;
    }
    for (; done < length; done++)
        letters[done] ^= (uint8_t)(letters[done] - first) < 26 ? 0x20 : 0;
}

static inline __typeof__(&u_strToUpper) case_mapping(bool is_upper)
{
    return is_upper ? ICU(u_strToUpper) : ICU(u_strToLower);
}

/* Most units have one counterpart, whatever is around them. ICU is asked about each of those once.
 * Returns false at the first that is not so simple. */
static bool recase_simply(const UChar *units, size_t length, bool is_upper, UChar *out)
{
    enum { UNKNOWN = 0, NOT_SIMPLE = 0xffff, CAPITAL_SIGMA = 0x3a3 };
    static UChar counterparts[2][0x10000];
    for (size_t i = 0; i < length; i++) {
        UChar *known = &counterparts[is_upper][units[i]];
        UChar unit = __atomic_load_n(known, __ATOMIC_RELAXED);
        if (objcrt_unlikely(unit == UNKNOWN)) {
            UErrorCode status = U_ZERO_ERROR;
            UChar mapped[4];
            bool is_simple = case_mapping(is_upper)(mapped, 4, &units[i], 1, "", &status) == 1 &&
                             !is_surrogate(units[i]) && units[i] != CAPITAL_SIGMA;
            unit = is_simple ? mapped[0] : NOT_SIMPLE;
            __atomic_store_n(known, unit, __ATOMIC_RELAXED);
        }
        if (objcrt_unlikely(unit == NOT_SIMPLE))
            return false;
        out[i] = unit;
    }
    return true;
}

static id recased(id self, SEL cmd, id locale, bool is_upper)
{
    TEXT(text, self);
    if (!locale) {
        /* Text too long to be tagged is written straight into its string. */
        unichar small[16];
        void *out = small;
        OBJCRT_OWNED id string =
            text.length > 16 ? string_new_unfilled(text.length, text.is_wide, &out) : nil;
        if (!text.is_wide)
            recase_ascii(memcpy(out, text.units, text.length), text.length, is_upper);
        if (!text.is_wide || recase_simply(text.units, text.length, is_upper, out))
            return string ? objc_autorelease(take(&string))
                          : string_from_span((span){small, text.length, text.is_wide});
    }
    UTF16_BUFFER(result);
    struct locale_name name = locale_name(locale);
    UTF16(units, text);
    ICU_FILL(result, text.length,
             case_mapping(is_upper)(out, capacity, units.at, units.length, name.text, &status));
    return string_from_span(span_of_utf16(&result));
}

static bool is_cased(uint32_t c)
{
    return c < 0x80 ? (c | 0x20) - 'a' < 26 : ICU(u_hasBinaryProperty)((UChar32)c, UCHAR_CASED);
}

/* A word goes on through apostrophes and marks, but not through other punctuation or digits. */
static bool continues_word(uint32_t c)
{
    enum { MARKS = U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK | U_GC_LM_MASK };
    return is_cased(c) || c == '\'' || c == 0x2019 ||
           (c >= 0x80 && U_MASK(ICU(u_charType)((UChar32)c)) & MARKS);
}

static void close_case_map(UCaseMap **map)
{
    if (*map)
        ICU(ucasemap_close)(*map);
}

static id string_capitalized_in(id self, SEL cmd, id locale)
{
    TEXT(text, self);
    VECTOR(result);
    OBJCRT_CLEANUP(close_case_map) UCaseMap *map = NULL;
    if (locale || text.is_wide) {
        struct locale_name name = locale_name(locale);
        map = ICU_CHECKED("changing case",
                          ICU(ucasemap_open)(name.text, U_TITLECASE_WHOLE_STRING, &status));
    }
    for (size_t start = 0, end = 0; start < text.length; start = end) {
        bool is_word = is_cased(span_next(text, &end));
        for (size_t next = end; next < text.length; end = next) {
            uint32_t code_point = span_next(text, &next);
            if (is_word ? !continues_word(code_point) : is_cased(code_point))
                break;
        }
        span piece = span_part(text, start, end - start);
        if (is_word && map) {
            UTF16(word, piece);
            UTF16_BUFFER(title);
            ICU_FILL(title, word.length,
                     ICU(ucasemap_toTitle)(map, out, capacity, word.at, word.length, &status));
            text_add(&result, span_of_utf16(&title));
            continue;
        }
        text_add(&result, piece);
        if (is_word) {
            recase_ascii((char *)vector_elements(result) + start, piece.length, false);
            recase_ascii((char *)vector_elements(result) + start, 1, true);
        }
    }
    return string_from_vector(result);
}

static id string_uppercase_in(id self, SEL cmd, id locale)
{
    return recased(self, cmd, locale, true);
}

static id string_lowercase_in(id self, SEL cmd, id locale)
{
    return recased(self, cmd, locale, false);
}

#define DEFINE_CASE(name)                                                                          \
    static id string_##name(id self, SEL cmd)                                                      \
    {                                                                                              \
        return string_##name##_in(self, cmd, nil);                                                 \
    }                                                                                              \
    static id string_localized_##name(id self, SEL cmd)                                            \
    {                                                                                              \
        return string_##name##_in(self, cmd, locale_current());                                    \
    }
DEFINE_CASE(uppercase)
DEFINE_CASE(lowercase)
DEFINE_CASE(capitalized)

/* Transliteration. A constant is ICU's name, which users may pass too. */

#define DEFINE_TRANSFORM(Name, text) DEFINE_TRANSFORM_NAMES(Name, Name, text)
#define DEFINE_TRANSFORM_NAMES(Name, CFName, text)                                                 \
    OBJCRT_DEFINE_STRING(NSStringTransform##Name, text);                                           \
    const CFStringRef kCFStringTransform##CFName =                                                 \
        (CFStringRef) & (struct objcrt_constant_string)OBJCRT_STRING_INIT(text)

DEFINE_TRANSFORM_NAMES(LatinToKatakana, LatinKatakana, "Latin-Katakana");
DEFINE_TRANSFORM_NAMES(LatinToHiragana, LatinHiragana, "Latin-Hiragana");
DEFINE_TRANSFORM_NAMES(LatinToHangul, LatinHangul, "Latin-Hangul");
DEFINE_TRANSFORM_NAMES(LatinToArabic, LatinArabic, "Latin-Arabic");
DEFINE_TRANSFORM_NAMES(LatinToHebrew, LatinHebrew, "Latin-Hebrew");
DEFINE_TRANSFORM_NAMES(LatinToThai, LatinThai, "Latin-Thai");
DEFINE_TRANSFORM_NAMES(LatinToCyrillic, LatinCyrillic, "Latin-Cyrillic");
DEFINE_TRANSFORM_NAMES(LatinToGreek, LatinGreek, "Latin-Greek");
DEFINE_TRANSFORM(ToLatin, "Any-Latin");
DEFINE_TRANSFORM_NAMES(MandarinToLatin, MandarinLatin, "Han-Latin");
DEFINE_TRANSFORM_NAMES(HiraganaToKatakana, HiraganaKatakana, "Hiragana-Katakana");
DEFINE_TRANSFORM_NAMES(FullwidthToHalfwidth, FullwidthHalfwidth, "Fullwidth-Halfwidth");
DEFINE_TRANSFORM(ToXMLHex, "[^[:ASCII:]] Any-Hex/XML");
DEFINE_TRANSFORM(ToUnicodeName, "[^[:ASCII:]] Any-Name");
DEFINE_TRANSFORM(StripCombiningMarks, "NFD; [:M:] Remove; NFC");
DEFINE_TRANSFORM(StripDiacritics, "NFD; [:Mn:] Remove; NFC");

static void close_transliterator(UTransliterator **transliterator)
{
    if (*transliterator)
        ICU(utrans_close)(*transliterator);
}

static int32_t transliterate(const UTransliterator *transliterator, span text, UChar *out,
                             int32_t capacity, UErrorCode *status)
{
    int32_t length = (int32_t)text.length, limit = length;
    span_copy(text, out, true);
    ICU(utrans_transUChars)(transliterator, out, &length, capacity, 0, &limit, status);
    return length;
}

static id string_transformed(id self, SEL cmd, id transform, BOOL is_reversed)
{
    TEXT(text, self);
    UTF16_OF(name, transform);
    UErrorCode opened = U_ZERO_ERROR;
    OBJCRT_CLEANUP(close_transliterator)
    UTransliterator *transliterator =
        ICU(utrans_openU)(name.at, name.length, is_reversed ? UTRANS_REVERSE : UTRANS_FORWARD, NULL,
                          0, NULL, &opened);
    if (U_FAILURE(opened))
        return nil;
    return ICU_LONG_STRING(text.length * 2,
                           transliterate(transliterator, text, out, capacity, &status));
}

static BOOL mutable_transform(id self, SEL cmd, id transform, BOOL is_reversed, NSRange range,
                              NSRange *updated)
{
    id result = string_transformed(SEND(id, self, "substringWithRange:", range), cmd, transform,
                                   is_reversed);
    if (!result)
        return NO;
    SEND(void, self, "replaceCharactersInRange:withString:", range, result);
    if (updated)
        *updated = NSMakeRange(range.location, SEND(NSUInteger, result, "length"));
    return YES;
}

/* clang-format off */
#define GETTERS(X) \
    X(uppercaseString, OBJECT(NSString), string_uppercase) \
    X(lowercaseString, OBJECT(NSString), string_lowercase) \
    X(capitalizedString, OBJECT(NSString), string_capitalized) \
    X(localizedUppercaseString, OBJECT(NSString), string_localized_uppercase) \
    X(localizedLowercaseString, OBJECT(NSString), string_localized_lowercase) \
    X(localizedCapitalizedString, OBJECT(NSString), string_localized_capitalized) \
    X(decomposedStringWithCanonicalMapping, OBJECT(NSString), string_nfd) \
    X(precomposedStringWithCanonicalMapping, OBJECT(NSString), string_nfc) \
    X(decomposedStringWithCompatibilityMapping, OBJECT(NSString), string_nfkd) \
    X(precomposedStringWithCompatibilityMapping, OBJECT(NSString), string_nfkc)
/* clang-format on */

OBJCRT_DEFINE_CATEGORY(NSString, NSStringFolding,
    .methods = OBJCRT_METHODS(
        GETTERS(GETTER_METHOD)
        METHOD("uppercaseStringWithLocale:", "@@:@", string_uppercase_in),
        METHOD("lowercaseStringWithLocale:", "@@:@", string_lowercase_in),
        METHOD("capitalizedStringWithLocale:", "@@:@", string_capitalized_in),
        METHOD("stringByFoldingWithOptions:locale:", "@@:Q@", string_folded),
        METHOD("stringByApplyingTransform:reverse:", "@@:@c", string_transformed)),
    .properties = OBJCRT_PROPERTIES(GETTERS(GETTER_PROPERTY)));

OBJCRT_DEFINE_CATEGORY(NSMutableString, NSMutableStringTransforms,
    .methods = OBJCRT_METHODS(
        METHOD("applyTransform:reverse:range:updatedRange:", "c@:@c" RANGE_TYPE "^" RANGE_TYPE, mutable_transform, .out = ARG(5))));
