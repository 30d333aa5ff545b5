/* search.c: finding one string in another, in linear time.
 *
 * ASCII is searched by the C library. Other text is read one sequence at a time, a letter with its
 * marks; each is folded and fed to Knuth-Morris-Pratt, and a match must cover whole sequences. */
#include "character_set.h"
#include "folding.h"
#include "foundation/locale/locale.h"
#include "foundation/regex/regular_expression.h"

enum {
    FOLDING_OPTIONS =
        NSCaseInsensitiveSearch | NSDiacriticInsensitiveSearch | NSWidthInsensitiveSearch,
    SHORT_PART = 64,
    HOPELESS_UNITS = 128,
    NOT_A_START = UINT32_MAX,
};

size_t span_sequence_end(span text, size_t index, NSStringCompareOptions options)
{
    if (options & NSLiteralSearch && !(options & FOLDING_OPTIONS))
        return index + 1;
    span_next(text, &index);
    if (options & NSLiteralSearch && !(options & NSDiacriticInsensitiveSearch))
        return index;
    for (size_t next = index; next < text.length && is_combining(span_next(text, &next));)
        index = next;
    return index;
}

static size_t sequence_start(span text, size_t end, NSStringCompareOptions options)
{
    if (options & NSLiteralSearch && !(options & FOLDING_OPTIONS))
        return end - 1;
    bool takes_marks = !(options & NSLiteralSearch) || options & NSDiacriticInsensitiveSearch;
    while (is_combining(span_previous(text, &end)) && takes_marks && end > 0)
        continue;
    return end;
}

/* A part, prepared to be looked for many times. */
struct finder {
    span part, folded;
    NSStringCompareOptions options;
    uint32_t *borders; /* how much of a match survives a mismatch; null until it is needed */
    uint32_t *starts;  /* a ring: for each recent unit, the step at which its sequence began */
    uint32_t *allocated;
    uint32_t few[2 * SHORT_PART];
    unichar
        hopeless[HOPELESS_UNITS]; /* letters that have been seen to begin no match, by low bits */
    struct folding part_scratch, scratch;
};

static void finder_close(struct finder *finder)
{
    if (!finder->borders)
        return;
    free(finder->allocated);
    folding_close(&finder->part_scratch);
    folding_close(&finder->scratch);
}

#define FINDER(name, sought, how)                                                                  \
    OBJCRT_CLEANUP(finder_close) struct finder name;                                               \
    name.part = (sought), name.options = (how), name.borders = NULL

/* The unit that a search meets at this step. */
static inline unichar unit_met(span text, size_t step, NSStringCompareOptions options)
{
    return span_at(text, options & NSBackwardsSearch ? text.length - 1 - step : step);
}

static inline size_t advance(const struct finder *finder, size_t matched, unichar unit)
{
    if (matched == finder->folded.length)
        matched = finder->borders[matched - 1];
    while (matched && unit != unit_met(finder->folded, matched, finder->options))
        matched = finder->borders[matched - 1];
    return matched + (unit == unit_met(finder->folded, matched, finder->options));
}

static void finder_prepare(struct finder *finder)
{
    finder->allocated = NULL;
    for (int i = 0; i < 2; i++)
        finder->part_scratch.buffers[i].allocated = finder->scratch.buffers[i].allocated = NULL;
    finder->borders = finder->few;
    memset(finder->hopeless, 0, sizeof finder->hopeless);
    finder->folded = span_fold(&finder->part_scratch, finder->part, finder->options);
    size_t length = finder->folded.length;
    if (length > SHORT_PART)
        finder->borders = finder->allocated = allocate(2 * length, sizeof(uint32_t));
    finder->starts = finder->borders + length;
    finder->borders[0] = 0;
    for (size_t i = 1; i < length; i++)
        finder->borders[i] = (uint32_t)advance(finder, finder->borders[i - 1],
                                               unit_met(finder->folded, i, finder->options));
}

/* No option changes a unified ideograph. */
static inline bool is_hopeless(const struct finder *finder, unichar unit, unichar first)
{
    return (unit >= 0x4e00 && unit <= 0x9fff && unit != first) ||
           finder->hopeless[unit % HOPELESS_UNITS] == unit;
}

/* Moves past what surely cannot begin a match. If that is ASCII, so is what it folds to. */
static size_t skip_hopeless(const struct finder *finder, span text, size_t step)
{
    NSStringCompareOptions options = finder->options;
    if (options & (NSAnchoredSearch | NSBackwardsSearch) || !folds_ascii_simply(options))
        return step;
    unichar first = span_at(finder->folded, 0);
    unichar limit = options & NSLiteralSearch && !(options & FOLDING_OPTIONS) ? 0xffff : 0x7f;
    size_t start = step;
    for (; step < text.length; step++) {
        unichar unit = span_at(text, step);
        if (unit <= limit ? fold_ascii(unit, options) == first : !is_hopeless(finder, unit, first))
            break;
    }
    /* Marks may follow, which belong to the last letter passed. */
    return step - (step > start && step < text.length && span_at(text, step) >= 0x300);
}

static NSRange find_by_sequences(struct finder *finder, span text)
{
    if (!finder->borders)
        finder_prepare(finder);
    NSStringCompareOptions options = finder->options;
    bool is_backwards = options & NSBackwardsSearch;
    size_t length = finder->folded.length, matched = 0, oldest = 0, fed = 0;
    for (size_t step = 0; length && step < text.length;) {
        if (!matched && (step = skip_hopeless(finder, text, step)) == text.length)
            break;
        size_t start = is_backwards ? sequence_start(text, text.length - step, options) : step;
        size_t end = is_backwards ? text.length - step : span_sequence_end(text, step, options);
        unichar unit = fold_ascii(span_at(text, start), options);
        span folded =
            end - start == 1 && unit < 0x80 && folds_ascii_simply(options)
                ? (span){&unit, 1, true}
                : span_fold(&finder->scratch, span_part(text, start, end - start), options);
        if (end - start == 1 && unit >= 0x80 && folded.length && !is_surrogate(unit) &&
            span_at(folded, 0) != span_at(finder->folded, 0) && !is_combining(unit))
            finder->hopeless[unit % HOPELESS_UNITS] = unit;
        for (size_t i = 0; i < folded.length; i++, fed++) {
            matched = advance(finder, matched, unit_met(folded, i, options));
            finder->starts[oldest] = i ? NOT_A_START : (uint32_t)step;
            oldest = oldest + 1 == length ? 0 : oldest + 1;
        }
        step += end - start;
        if (options & NSAnchoredSearch && matched < fed)
            break;
        if (matched == length && finder->starts[oldest] != NOT_A_START) {
            size_t first = finder->starts[oldest];
            return NSMakeRange(is_backwards ? text.length - step : first, step - first);
        }
    }
    return NOT_FOUND_RANGE;
}

static NSRange find(struct finder *finder, span whole, NSRange range)
{
    span text = span_part(whole, range.location, range.length), part = finder->part;
    NSRange found;
    if (text.is_wide || part.is_wide || part.length == 0 ||
        finder->options & (NSCaseInsensitiveSearch | NSBackwardsSearch | NSAnchoredSearch)) {
        found = find_by_sequences(finder, text);
    } else {
        const char *at = memmem(text.units, text.length, part.units, part.length);
        found = NSMakeRange(at ? at - (const char *)text.units : 0, at ? part.length : 0);
    }
    return found.length ? NSMakeRange(range.location + found.location, found.length)
                        : NOT_FOUND_RANGE;
}

NSRange span_find(span text, span part, NSStringCompareOptions options, NSRange range)
{
    FINDER(finder, part, options);
    return find(&finder, text, range);
}

void span_find_all(span text, span part, NSStringCompareOptions options, NSRange range,
                   struct vector **ranges)
{
    FINDER(finder, part, options);
    for (NSRange found; (found = find(&finder, text, range)).length;) {
        if (options & NSBackwardsSearch) {
            *(NSRange *)vector_splice(ranges, sizeof found, NSMakeRange(0, 0), 1) = found;
            range.length = found.location - range.location;
        } else {
            *(NSRange *)vector_extend(ranges, sizeof found, 1) = found;
            range = NSMakeRange(NSMaxRange(found), NSMaxRange(range) - NSMaxRange(found));
        }
        if (options & NSAnchoredSearch)
            break;
    }
}

static id expression_for(id pattern, NSStringCompareOptions options)
{
    NSUInteger flags = options & NSCaseInsensitiveSearch ? NSRegularExpressionCaseInsensitive : 0;
    return SEND(id, OBJCRT_CLASS(NSRegularExpression),
                "regularExpressionWithPattern:options:error:", pattern, flags, NULL);
}

/* As on Apple's systems, anchors and look-around see past the range. */
static NSMatchingOptions matching_options(NSStringCompareOptions options)
{
    return NSMatchingWithTransparentBounds | NSMatchingWithoutAnchoringBounds |
           (options & NSAnchoredSearch ? NSMatchingAnchored : 0);
}

size_t span_substitute(id self, SEL cmd, span text, id part, id replacement,
                       NSStringCompareOptions options, NSRange range, struct vector **out)
{
    TEXT(old, part);
    TEXT(new, replacement);
    options = checked_options(self, cmd, options, nil);
    require_range(self, cmd, range, text.length);
    VECTOR(ranges);
    if (options & NSRegularExpressionSearch) {
        id expression = expression_for(part, options);
        if (expression)
            return regex_substitute(expression, cmd, text, new, matching_options(options), range,
                                    out);
    } else {
        span_find_all(text, old, options, range, &ranges);
    }
    require_length(vector_count(ranges) * new.length);
    size_t done = range.location;
    for (size_t i = 0; i < vector_count(ranges); i++) {
        NSRange found = ((NSRange *)vector_elements(ranges))[i];
        text_add(out, span_part(text, done, found.location - done));
        text_add(out, new);
        done = NSMaxRange(found);
    }
    text_add(out, span_part(text, done, NSMaxRange(range) - done));
    return vector_count(ranges);
}

/* A null range is the whole string. */
static NSRange search(id self, SEL cmd, id part, NSStringCompareOptions options,
                      const NSRange *within, id locale)
{
    TEXT(text, self);
    TEXT(sought, part);
    options = checked_options(self, cmd, options, locale);
    NSRange range = within ? *within : NSMakeRange(0, text.length);
    require_range(self, cmd, range, text.length);
    if (!(options & NSRegularExpressionSearch))
        return span_find(text, sought, options, range);
    id expression = expression_for(part, options);
    return expression ? regex_find(expression, cmd, text, matching_options(options), range)
                      : NOT_FOUND_RANGE;
}

static NSRange string_find_in_locale(id self, SEL cmd, id part, NSStringCompareOptions options,
                                     NSRange range, id locale)
{
    return search(self, cmd, part, options, &range, locale);
}

static NSRange string_find_in_range(id self, SEL cmd, id part, NSStringCompareOptions options,
                                    NSRange range)
{
    return search(self, cmd, part, options, &range, nil);
}

static NSRange string_find_options(id self, SEL cmd, id part, NSStringCompareOptions options)
{
    return search(self, cmd, part, options, NULL, nil);
}

static NSRange string_find(id self, SEL cmd, id part)
{
    return search(self, cmd, part, 0, NULL, nil);
}

static NSRange string_find_standard(id self, SEL cmd, id part)
{
    return search(self, cmd, part, NSCaseInsensitiveSearch | NSDiacriticInsensitiveSearch, NULL,
                  locale_current());
}

static BOOL string_contains(id self, SEL cmd, id part)
{
    return string_find(self, cmd, part).length != 0;
}

static BOOL string_contains_standard(id self, SEL cmd, id part)
{
    return string_find_standard(self, cmd, part).length != 0;
}

static BOOL string_contains_caseless(id self, SEL cmd, id part)
{
    return search(self, cmd, part, NSCaseInsensitiveSearch, NULL, locale_current()).length != 0;
}

/* These two compare unit by unit, as Apple's do. */
static BOOL has_affix(id self, SEL cmd, id part, bool is_suffix)
{
    TEXT(text, self);
    TEXT(affix, part);
    return affix.length && affix.length <= text.length &&
           span_equal(affix,
                      span_part(text, is_suffix ? text.length - affix.length : 0, affix.length));
}

static BOOL string_has_prefix(id self, SEL cmd, id part)
{
    return has_affix(self, cmd, part, false);
}

static BOOL string_has_suffix(id self, SEL cmd, id part)
{
    return has_affix(self, cmd, part, true);
}

static NSRange string_find_character_in_range(id self, SEL cmd, id set,
                                              NSStringCompareOptions options, NSRange range)
{
    TEXT(whole, self);
    MEMBERS(members, set);
    checked_options(self, cmd, options, nil);
    require_range(self, cmd, range, whole.length);
    span text = span_part(whole, range.location, range.length);
    bool is_backwards = options & NSBackwardsSearch;
    size_t passed = options & NSAnchoredSearch ? 0
                    : is_backwards             ? span_trailing(text, &members, false)
                                               : span_leading(text, &members, false);
    if (passed == text.length)
        return NOT_FOUND_RANGE;
    size_t start = is_backwards ? text.length - passed : passed, end = start;
    uint32_t code_point = is_backwards ? span_previous(text, &start) : span_next(text, &end);
    return members_have(&members, code_point) ? NSMakeRange(range.location + start, end - start)
                                              : NOT_FOUND_RANGE;
}

static NSRange string_find_character_options(id self, SEL cmd, id set,
                                             NSStringCompareOptions options)
{
    return string_find_character_in_range(self, cmd, set, options, whole_range(self));
}

static NSRange string_find_character(id self, SEL cmd, id set)
{
    return string_find_character_options(self, cmd, set, 0);
}

static id string_substituting_in_range(id self, SEL cmd, id part, id replacement,
                                       NSStringCompareOptions options, NSRange range)
{
    TEXT(text, self);
    require_range(self, cmd, range, text.length);
    VECTOR(result);
    text_add(&result, span_part(text, 0, range.location));
    span_substitute(self, cmd, text, part, replacement, options, range, &result);
    text_add(&result, span_from(text, NSMaxRange(range)));
    return objc_autorelease(string_new_taking(&result));
}

static id string_substituting(id self, SEL cmd, id part, id replacement)
{
    return string_substituting_in_range(self, cmd, part, replacement, 0, whole_range(self));
}

OBJCRT_DEFINE_CATEGORY(NSString, NSStringSearching,
    .methods = OBJCRT_METHODS(
        METHOD("hasPrefix:", "c@:@", string_has_prefix),
        METHOD("hasSuffix:", "c@:@", string_has_suffix),
        METHOD("containsString:", "c@:@", string_contains),
        METHOD("localizedCaseInsensitiveContainsString:", "c@:@", string_contains_caseless),
        METHOD("localizedStandardContainsString:", "c@:@", string_contains_standard),
        METHOD("localizedStandardRangeOfString:", RANGE_TYPE "@:@", string_find_standard),
        METHOD("rangeOfString:", RANGE_TYPE "@:@", string_find),
        METHOD("rangeOfString:options:", RANGE_TYPE "@:@Q", string_find_options),
        METHOD("rangeOfString:options:range:", RANGE_TYPE "@:@Q" RANGE_TYPE, string_find_in_range),
        METHOD("rangeOfString:options:range:locale:", RANGE_TYPE "@:@Q" RANGE_TYPE "@", string_find_in_locale),
        METHOD("rangeOfCharacterFromSet:", RANGE_TYPE "@:@", string_find_character),
        METHOD("rangeOfCharacterFromSet:options:", RANGE_TYPE "@:@Q", string_find_character_options),
        METHOD("rangeOfCharacterFromSet:options:range:", RANGE_TYPE "@:@Q" RANGE_TYPE, string_find_character_in_range),
        METHOD("stringByReplacingOccurrencesOfString:withString:", "@@:@@", string_substituting),
        METHOD("stringByReplacingOccurrencesOfString:withString:options:range:", "@@:@@Q" RANGE_TYPE, string_substituting_in_range)));
