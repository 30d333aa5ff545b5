/* search.c: comparing strings, and finding one in another in linear time. */
#include "text.h"

#include <wctype.h>

static const NSRange not_found = {NSIntegerMax, 0};

static unichar fold(unichar unit, NSStringCompareOptions options)
{
    if (!(options & NSCaseInsensitiveSearch))
        return unit;
    if (unit < 0x80)
        return unit >= 'A' && unit <= 'Z' ? unit + ('a' - 'A') : unit;
    return (unichar)towlower_l(towupper_l(unit, text_locale()), text_locale());
}

/* The unit that a search meets at this step. */
static unichar unit_met(span text, size_t step, NSStringCompareOptions options)
{
    return fold(span_at(text, options & NSBackwardsSearch ? text.length - 1 - step : step),
                options);
}

/* Knuth-Morris-Pratt: borders[i] is how much of a match survives a mismatch after i + 1 units. */
static size_t advance(span part, const uint32_t *borders, size_t matched, unichar unit,
                      NSStringCompareOptions options)
{
    while (matched && unit != unit_met(part, matched, options))
        matched = borders[matched - 1];
    return matched + (unit == unit_met(part, matched, options));
}

NSRange span_find(span text, span part, NSStringCompareOptions options, NSRange range)
{
    if (part.length == 0 || part.length > range.length)
        return not_found;
    uint32_t few[64];
    FREED uint32_t *many = part.length > 64 ? allocate(part.length, sizeof *many) : NULL;
    uint32_t *borders = many ? many : few;
    borders[0] = 0;
    for (size_t i = 1; i < part.length; i++)
        borders[i] =
            (uint32_t)advance(part, borders, borders[i - 1], unit_met(part, i, options), options);

    span searched = span_part(text, range.location, range.length);
    size_t steps = options & NSAnchoredSearch ? part.length : searched.length, matched = 0;
    for (size_t step = 0; step < steps; step++) {
        matched = advance(part, borders, matched, unit_met(searched, step, options), options);
        if (matched == part.length) {
            size_t offset =
                options & NSBackwardsSearch ? range.length - 1 - step : step + 1 - matched;
            return NSMakeRange(range.location + offset, matched);
        }
    }
    return not_found;
}

size_t span_substitute(span text, span part, span replacement, NSStringCompareOptions options,
                       NSRange range, struct run **out)
{
    bool is_backwards = options & NSBackwardsSearch;
    RUN(places);
    for (NSRange rest = range, found; (found = span_find(text, part, options, rest)).length;) {
        NSRange end = NSMakeRange(is_backwards ? 0 : run_count(places), 0);
        *(size_t *)run_splice(&places, sizeof(size_t), end, 1) = found.location;
        if (options & NSAnchoredSearch)
            break;
        rest = is_backwards ? NSMakeRange(rest.location, found.location - rest.location)
                            : NSMakeRange(NSMaxRange(found), NSMaxRange(rest) - NSMaxRange(found));
    }
    require_length(run_count(places) * replacement.length);
    size_t done = range.location;
    for (size_t i = 0; i < run_count(places); i++) {
        size_t place = ((size_t *)run_elements(places))[i];
        text_add(out, span_part(text, done, place - done));
        text_add(out, replacement);
        done = place + part.length;
    }
    text_add(out, span_part(text, done, NSMaxRange(range) - done));
    return run_count(places);
}

static bool is_digit_at(span text, size_t index)
{
    return index < text.length && span_at(text, index) >= '0' && span_at(text, index) <= '9';
}

/* The digits at *index, which moves past them, without their leading zeros. */
static span read_digits(span text, size_t *index)
{
    while (is_digit_at(text, *index) && span_at(text, *index) == '0')
        ++*index;
    size_t start = *index;
    while (is_digit_at(text, *index))
        ++*index;
    return span_part(text, start, *index - start);
}

static NSComparisonResult order(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static NSComparisonResult compare_units(span a, span b)
{
    for (size_t i = 0; i < a.length && i < b.length; i++) {
        if (span_at(a, i) != span_at(b, i))
            return order(span_at(a, i), span_at(b, i));
    }
    return order(a.length, b.length);
}

static NSComparisonResult span_compare(span a, span b, NSStringCompareOptions options)
{
    size_t i = 0, j = 0;
    NSComparisonResult result = NSOrderedSame;
    while (!result && i < a.length && j < b.length) {
        if (options & NSNumericSearch && is_digit_at(a, i) && is_digit_at(b, j)) {
            span x = read_digits(a, &i), y = read_digits(b, &j);
            result = x.length != y.length ? order(x.length, y.length) : compare_units(x, y);
        } else {
            result = order(fold(span_at(a, i++), options), fold(span_at(b, j++), options));
        }
    }
    return result ? result : order(a.length - i, b.length - j);
}

void require_search_options(id self, SEL cmd, NSStringCompareOptions options)
{
    NSStringCompareOptions known = NSCaseInsensitiveSearch | NSLiteralSearch | NSBackwardsSearch |
                                   NSAnchoredSearch | NSNumericSearch;
    if (options & ~known)
        raise_in(self, cmd, NSInvalidArgumentException, "unknown options %#lx", options & ~known);
}

static NSRange whole(id string)
{
    return NSMakeRange(0, SEND(NSUInteger, string, "length"));
}

static NSComparisonResult string_compare_range(id self, SEL cmd, id other,
                                               NSStringCompareOptions options, NSRange range)
{
    TEXT(a, self);
    TEXT(b, other);
    require_search_options(self, cmd, options);
    require_range(self, cmd, range, a.length);
    return span_compare(span_part(a, range.location, range.length), b, options);
}

static NSComparisonResult string_compare_options(id self, SEL cmd, id other,
                                                 NSStringCompareOptions options)
{
    return string_compare_range(self, cmd, other, options, whole(self));
}

static NSComparisonResult string_compare(id self, SEL cmd, id other)
{
    return string_compare_options(self, cmd, other, 0);
}

static NSComparisonResult string_compare_caseless(id self, SEL cmd, id other)
{
    return string_compare_options(self, cmd, other, NSCaseInsensitiveSearch);
}

static NSRange string_find_in_range(id self, SEL cmd, id part, NSStringCompareOptions options,
                                    NSRange range)
{
    TEXT(text, self);
    TEXT(sought, part);
    require_search_options(self, cmd, options);
    require_range(self, cmd, range, text.length);
    return span_find(text, sought, options, range);
}

static NSRange string_find_options(id self, SEL cmd, id part, NSStringCompareOptions options)
{
    return string_find_in_range(self, cmd, part, options, whole(self));
}

static NSRange string_find(id self, SEL cmd, id part)
{
    return string_find_options(self, cmd, part, 0);
}

static BOOL string_contains(id self, SEL cmd, id part)
{
    return (BOOL)(string_find(self, cmd, part).length != 0);
}

static BOOL string_has_prefix(id self, SEL cmd, id part)
{
    return (BOOL)(string_find_options(self, cmd, part, NSAnchoredSearch).length != 0);
}

static BOOL string_has_suffix(id self, SEL cmd, id part)
{
    NSRange found = string_find_options(self, cmd, part, NSAnchoredSearch | NSBackwardsSearch);
    return (BOOL)(found.length != 0);
}

static NSRange string_find_character_in_range(id self, SEL cmd, id set,
                                              NSStringCompareOptions options, NSRange range)
{
    TEXT(text, self);
    require_family(self, cmd, set, OBJCRT_FAMILY_CHARACTER_SET);
    require_search_options(self, cmd, options);
    require_range(self, cmd, range, text.length);
    span searched = span_part(text, range.location, range.length);
    for (size_t step = 0; step < searched.length;) {
        size_t start = step;
        if (options & NSBackwardsSearch) {
            start = searched.length - 1 - step;
            start -= start && span_next(searched, &(size_t){start - 1}) > 0xffff;
        }
        size_t end = start;
        if (character_set_has(set, span_next(searched, &end)))
            return NSMakeRange(range.location + start, end - start);
        step = options & NSAnchoredSearch ? searched.length : step + end - start;
    }
    return not_found;
}

static NSRange string_find_character_options(id self, SEL cmd, id set,
                                             NSStringCompareOptions options)
{
    return string_find_character_in_range(self, cmd, set, options, whole(self));
}

static NSRange string_find_character(id self, SEL cmd, id set)
{
    return string_find_character_options(self, cmd, set, 0);
}

static id string_substituting_in_range(id self, SEL cmd, id part, id replacement,
                                       NSStringCompareOptions options, NSRange range)
{
    TEXT(text, self);
    TEXT(old, part);
    TEXT(new, replacement);
    require_search_options(self, cmd, options);
    require_range(self, cmd, range, text.length);
    RUN(result);
    text_add(&result, span_part(text, 0, range.location));
    span_substitute(text, old, new, options, range, &result);
    text_add(&result, span_from(text, NSMaxRange(range)));
    return string_from_run(result);
}

static id string_substituting(id self, SEL cmd, id part, id replacement)
{
    return string_substituting_in_range(self, cmd, part, replacement, 0, whole(self));
}

OBJCRT_DEFINE_CATEGORY(NSString, NSStringSearching,
    .methods = OBJCRT_METHODS(
        METHOD("compare:", "q@:@", string_compare),
        METHOD("compare:options:", "q@:@Q", string_compare_options),
        METHOD("compare:options:range:", "q@:@Q" RANGE_TYPE, string_compare_range),
        METHOD("caseInsensitiveCompare:", "q@:@", string_compare_caseless),
        METHOD("hasPrefix:", "c@:@", string_has_prefix),
        METHOD("hasSuffix:", "c@:@", string_has_suffix),
        METHOD("containsString:", "c@:@", string_contains),
        METHOD("rangeOfString:", RANGE_TYPE "@:@", string_find),
        METHOD("rangeOfString:options:", RANGE_TYPE "@:@Q", string_find_options),
        METHOD("rangeOfString:options:range:", RANGE_TYPE "@:@Q" RANGE_TYPE, string_find_in_range),
        METHOD("rangeOfCharacterFromSet:", RANGE_TYPE "@:@", string_find_character),
        METHOD("rangeOfCharacterFromSet:options:", RANGE_TYPE "@:@Q", string_find_character_options),
        METHOD("rangeOfCharacterFromSet:options:range:", RANGE_TYPE "@:@Q" RANGE_TYPE, string_find_character_in_range),
        METHOD("stringByReplacingOccurrencesOfString:withString:", "@@:@@", string_substituting),
        METHOD("stringByReplacingOccurrencesOfString:withString:options:range:", "@@:@@Q" RANGE_TYPE, string_substituting_in_range)));
