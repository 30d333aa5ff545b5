/* comparison.c: the order of strings. */
#include "folding.h"
#include "foundation/locale/locale.h"

#include <unicode/ucol.h>

static NSComparisonResult order(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static NSComparisonResult compare_units(span a, span b)
{
    size_t same = span_common_prefix(a, b);
    return same < a.length && same < b.length ? order(span_at(a, same), span_at(b, same))
                                              : order(a.length, b.length);
}

static bool is_digit_at(span text, size_t index)
{
    return index < text.length && span_at(text, index) >= '0' && span_at(text, index) <= '9';
}

/* The digits at *index, which moves past them, without their leading zeros. */
static span read_digits(span text, size_t *index)
{
    span_accept_many(text, index, "0");
    size_t start = *index;
    while (is_digit_at(text, *index))
        ++*index;
    return span_part(text, start, *index - start);
}

static NSComparisonResult compare_numerically(span a, span b)
{
    size_t i = 0, j = 0;
    NSComparisonResult result = NSOrderedSame;
    while (!result && i < a.length && j < b.length) {
        if (is_digit_at(a, i) && is_digit_at(b, j)) {
            span x = read_digits(a, &i), y = read_digits(b, &j);
            result = x.length != y.length ? order(x.length, y.length) : compare_units(x, y);
        } else {
            result = order(span_at(a, i++), span_at(b, j++));
        }
    }
    return result ? result : order(a.length - i, b.length - j);
}

static __attribute__((noinline)) NSComparisonResult compare_folded(span a, span b,
                                                                   NSStringCompareOptions options)
{
    FOLDING(first);
    FOLDING(second);
    a = span_fold(&first, a, options);
    b = span_fold(&second, b, options);
    return options & NSNumericSearch ? compare_numerically(a, b) : compare_units(a, b);
}

/* Text is folded only from where it first differs in something other than ASCII. */
static NSComparisonResult span_compare(span a, span b, NSStringCompareOptions options)
{
    if (options == NSNumericSearch && !a.is_wide && !b.is_wide)
        return compare_numerically(a, b);
    if (options & NSNumericSearch || !folds_ascii_simply(options))
        return compare_folded(a, b, options);
    size_t index = span_common_prefix(a, b), shorter = MIN(a.length, b.length);
    for (; index < shorter; index++) {
        unichar x = fold_ascii(span_at(a, index), options);
        unichar y = fold_ascii(span_at(b, index), options);
        if ((x | y) >= 0x80)
            break;
        if (x != y)
            return order(x, y);
    }
    span longer = a.length > b.length ? a : b;
    if (index == shorter && (index == longer.length || span_at(longer, index) < 0x80))
        return order(a.length, b.length);
    while (index > 0 && span_at(a, index - 1) >= 0x80)
        index--;
    index -= index > 0; /* the letter that marks may belong to */
    return compare_folded(span_from(a, index), span_from(b, index), options);
}

static NSComparisonResult collate(span a, span b, NSStringCompareOptions options, id locale)
{
    LEASE(collator, locale_lease_collator(locale));
    bool ignores_case = options & NSCaseInsensitiveSearch;
    bool ignores_marks = options & NSDiacriticInsensitiveSearch;
    UErrorCode status = U_ZERO_ERROR;
    __typeof__(&ucol_setAttribute) set = ICU(ucol_setAttribute);
    set(collator, UCOL_STRENGTH,
        ignores_marks  ? UCOL_PRIMARY
        : ignores_case ? UCOL_SECONDARY
                       : UCOL_TERTIARY,
        &status);
    set(collator, UCOL_CASE_LEVEL, ignores_marks && !ignores_case ? UCOL_ON : UCOL_OFF, &status);
    set(collator, UCOL_NUMERIC_COLLATION, options & NSNumericSearch ? UCOL_ON : UCOL_OFF, &status);
    FOLDING(first);
    FOLDING(second);
    bool folds_width = options & NSWidthInsensitiveSearch;
    UTF16(x, folds_width ? span_fold(&first, a, NSWidthInsensitiveSearch) : a);
    UTF16(y, folds_width ? span_fold(&second, b, NSWidthInsensitiveSearch) : b);
    return (NSComparisonResult)ICU(ucol_strcoll)(collator, x.at, x.length, y.at, y.length);
}

/* A null range is the whole string. Nil comes before every string. */
static NSComparisonResult compare(id self, SEL cmd, id other, NSStringCompareOptions options,
                                  const NSRange *range, id locale)
{
    TEXT(a, self);
    if (range) {
        require_range(self, cmd, *range, a.length);
        a = span_part(a, range->location, range->length);
    }
    if (!other)
        return NSOrderedDescending;
    TEXT(b, other);
    options = options ? checked_options(self, cmd, options, nil) : 0;
    NSComparisonResult result =
        locale ? collate(a, b, options, locale) : span_compare(a, b, options);
    if (result || !(options & NSForcedOrderingSearch))
        return result;
    result = locale ? collate(a, b, 0, locale) : NSOrderedSame;
    return result ? result : compare_units(a, b);
}

NSComparisonResult strings_compare(id a, id b)
{
    TEXT_FOR(first, a, nil, NULL);
    TEXT_FOR(second, b, nil, NULL);
    return first.is_wide || second.is_wide ? span_compare(first, second, 0)
                                           : compare_units(first, second);
}

static NSComparisonResult string_compare(id self, SEL cmd, id other)
{
    return string_is_plain(self) && string_is_plain(other)
               ? strings_compare(self, other)
               : compare(self, cmd, other, 0, NULL, nil);
}

static NSComparisonResult string_compare_options(id self, SEL cmd, id other,
                                                 NSStringCompareOptions options)
{
    return compare(self, cmd, other, options, NULL, nil);
}

static NSComparisonResult string_compare_range(id self, SEL cmd, id other,
                                               NSStringCompareOptions options, NSRange range)
{
    return compare(self, cmd, other, options, &range, nil);
}

/* Old code passes a dictionary of defaults, which stands for the current locale. */
static NSComparisonResult string_compare_locale(id self, SEL cmd, id other,
                                                NSStringCompareOptions options, NSRange range,
                                                id locale)
{
    if (locale && !is_instance_of(locale, OBJCRT_CLASS(NSLocale)))
        locale = locale_current();
    return compare(self, cmd, other, options, &range, locale);
}

static NSComparisonResult string_compare_caseless(id self, SEL cmd, id other)
{
    return compare(self, cmd, other, NSCaseInsensitiveSearch, NULL, nil);
}

static NSComparisonResult string_localized_compare(id self, SEL cmd, id other)
{
    return compare(self, cmd, other, 0, NULL, locale_current());
}

static NSComparisonResult string_localized_caseless(id self, SEL cmd, id other)
{
    return compare(self, cmd, other, NSCaseInsensitiveSearch, NULL, locale_current());
}

static NSComparisonResult string_localized_standard(id self, SEL cmd, id other)
{
    return compare(self, cmd, other,
                   NSCaseInsensitiveSearch | NSNumericSearch | NSWidthInsensitiveSearch |
                       NSForcedOrderingSearch,
                   NULL, locale_current());
}

static id string_common_prefix(id self, SEL cmd, id other, NSStringCompareOptions options)
{
    TEXT(a, self);
    TEXT(b, other ? other : OBJCRT_STRING(""));
    options = checked_options(self, cmd, options, nil) & ~NSNumericSearch;
    size_t i = 0, j = 0;
    while (i < a.length && j < b.length) {
        size_t next_i = span_sequence_end(a, i, options), next_j = span_sequence_end(b, j, options);
        if (span_compare(span_part(a, i, next_i - i), span_part(b, j, next_j - j), options))
            break;
        i = next_i;
        j = next_j;
    }
    return string_from_span(span_part(a, 0, i));
}

OBJCRT_DEFINE_CATEGORY(NSString, NSStringComparison,
    .methods = OBJCRT_METHODS(
        METHOD("compare:", "q@:@", string_compare),
        METHOD("compare:options:", "q@:@Q", string_compare_options),
        METHOD("compare:options:range:", "q@:@Q" RANGE_TYPE, string_compare_range),
        METHOD("compare:options:range:locale:", "q@:@Q" RANGE_TYPE "@", string_compare_locale),
        METHOD("caseInsensitiveCompare:", "q@:@", string_compare_caseless),
        METHOD("localizedCompare:", "q@:@", string_localized_compare),
        METHOD("localizedCaseInsensitiveCompare:", "q@:@", string_localized_caseless),
        METHOD("localizedStandardCompare:", "q@:@", string_localized_standard),
        METHOD("commonPrefixWithString:options:", "@@:@Q", string_common_prefix)));
