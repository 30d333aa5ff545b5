/* boundaries.c: a string's lines, paragraphs, characters as a reader sees them, words and
 * sentences. */
#include "foundation/locale/locale.h"
#include "foundation/unicode/icu.h"

#include <unicode/ubrk.h>

/* Lines and paragraphs. */

static inline bool is_terminator(unichar unit, bool is_line)
{
    return unit == '\n' || unit == '\r' || unit == 0x2029 ||
           (is_line && (unit == 0x85 || unit == 0x2028));
}

static bool is_inside_crlf(span text, size_t index)
{
    return index > 0 && index < text.length && span_at(text, index - 1) == '\r' &&
           span_at(text, index) == '\n';
}

/* Where the contents of the line at `index` end. *end is set past its terminator. */
static size_t contents_end(span text, size_t index, bool is_line, size_t *end)
{
    index -= is_inside_crlf(text, index);
    while (index < text.length && !is_terminator(span_at(text, index), is_line))
        index++;
    *end = index == text.length ? index : index + 1 + is_inside_crlf(text, index + 1);
    return index;
}

static void get_lines(id self, SEL cmd, NSUInteger *start, NSUInteger *end, NSUInteger *contents,
                      NSRange range, bool is_line)
{
    TEXT(text, self);
    require_range(self, cmd, range, text.length);
    if (start) {
        size_t first = range.location - is_inside_crlf(text, range.location);
        while (first > 0 && !is_terminator(span_at(text, first - 1), is_line))
            first--;
        *start = first;
    }
    size_t past, last = contents_end(text, NSMaxRange(range) - (range.length > 0), is_line, &past);
    if (end)
        *end = past;
    if (contents)
        *contents = last;
}

static void string_get_line(id self, SEL cmd, NSUInteger *start, NSUInteger *end,
                            NSUInteger *contents, NSRange range)
{
    get_lines(self, cmd, start, end, contents, range, true);
}

static void string_get_paragraph(id self, SEL cmd, NSUInteger *start, NSUInteger *end,
                                 NSUInteger *contents, NSRange range)
{
    get_lines(self, cmd, start, end, contents, range, false);
}

static NSRange range_of_lines(id self, SEL cmd, NSRange range, bool is_line)
{
    NSUInteger start, end;
    get_lines(self, cmd, &start, &end, NULL, range, is_line);
    return NSMakeRange(start, end - start);
}

static NSRange string_line_range(id self, SEL cmd, NSRange range)
{
    return range_of_lines(self, cmd, range, true);
}

static NSRange string_paragraph_range(id self, SEL cmd, NSRange range)
{
    return range_of_lines(self, cmd, range, false);
}

/* ICU's boundaries. */

struct breaker {
    UBreakIteratorType type;
    const char *locale;
};

static void *open_breaker(void *context)
{
    const struct breaker *breaker = context;
    return ICU_CHECKED("finding boundaries",
                       ICU(ubrk_open)(breaker->type, breaker->locale, NULL, 0, &status));
}

static void close_breaker(void *handle)
{
    ICU(ubrk_close)(handle);
}

static struct pooled_handle *lease_breaker(UBreakIteratorType type, id locale)
{
    static const struct handle_kind kind = {open_breaker, close_breaker};
    static struct handle_pool pools[UBRK_SENTENCE + 1];
    struct locale_name name = locale_name(locale);
    return lease_begin(&pools[type], hash_bytes(name.text, strlen(name.text)), &kind,
                       &(struct breaker){type, name.text});
}

static void set_text(UBreakIterator *breaker, const struct utf16 *units)
{
    UErrorCode status = U_ZERO_ERROR;
    ICU(ubrk_setText)(breaker, units->at, units->length, &status);
    icu_require(status, "finding boundaries");
}

/* Nothing below U+0300 joins its neighbour, but for CR and LF, which Apple keeps apart. */
static bool stands_alone(span text, size_t index)
{
    return !text.is_wide || (span_at(text, index) < 0x300 &&
                             (index + 1 == text.length || span_at(text, index + 1) < 0x300));
}

static NSRange sequence_at(id self, SEL cmd, span text, size_t index)
{
    if (index >= text.length)
        raise_bad_index(self, cmd, index, text.length);
    if (stands_alone(text, index) || span_at(text, index) < ' ')
        return NSMakeRange(index, 1);
    LEASE(breaker, lease_breaker(UBRK_CHARACTER, nil));
    UTF16(units, text);
    set_text(breaker, &units);
    int32_t end = ICU(ubrk_following)(breaker, (int32_t)index);
    int32_t start = ICU(ubrk_previous)(breaker);
    return NSMakeRange(start, end - start);
}

static NSRange string_sequence_at(id self, SEL cmd, NSUInteger index)
{
    TEXT(text, self);
    return sequence_at(self, cmd, text, index);
}

static NSRange string_sequences_in(id self, SEL cmd, NSRange range)
{
    TEXT(text, self);
    require_range(self, cmd, range, text.length);
    if (range.location == text.length)
        return range;
    return NSUnionRange(sequence_at(self, cmd, text, range.location),
                        sequence_at(self, cmd, text, NSMaxRange(range) - (range.length > 0)));
}

/* Enumeration. */

struct piece {
    uint32_t start, end;
};

static void add_piece(struct vector **pieces, size_t start, size_t end)
{
    *(struct piece *)vector_extend(pieces, sizeof(struct piece), 1) = (struct piece){start, end};
}

static void find_pieces(struct vector **pieces, span text, NSStringEnumerationOptions options)
{
    NSUInteger unit = options & 0xff;
    if (unit <= NSStringEnumerationByParagraphs) {
        for (size_t start = 0, next; start < text.length; start = next)
            add_piece(pieces, start,
                      contents_end(text, start, unit == NSStringEnumerationByLines, &next));
        return;
    }
    UBreakIteratorType type = unit == NSStringEnumerationByWords       ? UBRK_WORD
                              : unit == NSStringEnumerationBySentences ? UBRK_SENTENCE
                                                                       : UBRK_CHARACTER;
    if (type == UBRK_CHARACTER && !text.is_wide) {
        for (size_t i = 0; i < text.length; i++)
            add_piece(pieces, i, i + 1);
        return;
    }
    LEASE(breaker,
          lease_breaker(type, options & NSStringEnumerationLocalized ? locale_current() : nil));
    UTF16(units, text);
    set_text(breaker, &units);
    for (int32_t start = 0, end; (end = ICU(ubrk_next)(breaker)) != UBRK_DONE; start = end) {
        if (type == UBRK_CHARACTER && is_inside_crlf(text, start + 1)) {
            add_piece(pieces, start, start + 1);
            start++;
        }
        if (type != UBRK_WORD || ICU(ubrk_getRuleStatus)(breaker) >= UBRK_WORD_NONE_LIMIT)
            add_piece(pieces, start, end);
    }
}

/* The block may change a mutable string within the enclosing range, which moves what follows. */
static void enumerate(id self, SEL cmd, NSRange range, NSStringEnumerationOptions options, id block,
                      bool takes_ranges)
{
    IMP function = block_function(self, cmd, block);
    TEXT(whole, self);
    require_range(self, cmd, range, whole.length);
    span text = span_part(whole, range.location, range.length);
    VECTOR(found);
    find_pieces(&found, text, options);
    const struct piece *pieces = vector_elements(found);
    bool is_reversed = options & NSStringEnumerationReverse;
    BOOL stop = NO;
    for (size_t step = 0, count = vector_count(found); step < count && !stop; step++) {
        size_t i = is_reversed ? count - 1 - step : step, offset = range.location;
        if (!is_reversed && whole_holder.run)
            offset += SEND(NSUInteger, self, "length") - whole.length;
        size_t length = pieces[i].end - pieces[i].start, from = i ? pieces[i].start : 0;
        size_t to = i + 1 < count ? pieces[i + 1].start : text.length;
        id substring = options & NSStringEnumerationSubstringNotRequired
                           ? nil
                           : string_from_span(span_part(text, pieces[i].start, length));
        if (takes_ranges)
            OBJCRT_CAST(void (*)(id, id, NSRange, NSRange, BOOL *), function)
        (block, substring, NSMakeRange(offset + pieces[i].start, length),
         NSMakeRange(offset + from, to - from), &stop);
        else OBJCRT_CAST(void (*)(id, id, BOOL *), function)(block, substring, &stop);
    }
}

static void string_enumerate(id self, SEL cmd, NSRange range, NSStringEnumerationOptions options,
                             id block)
{
    enumerate(self, cmd, range, options, block, true);
}

static void string_enumerate_lines(id self, SEL cmd, id block)
{
    enumerate(self, cmd, whole_range(self), NSStringEnumerationByLines, block, false);
}

OBJCRT_DEFINE_CATEGORY(NSString, NSStringBoundaries,
    .methods = OBJCRT_METHODS(
        METHOD("getLineStart:end:contentsEnd:forRange:", "v@:^Q^Q^Q" RANGE_TYPE, string_get_line, .out = ARG(2) | ARG(3) | ARG(4)),
        METHOD("getParagraphStart:end:contentsEnd:forRange:", "v@:^Q^Q^Q" RANGE_TYPE, string_get_paragraph, .out = ARG(2) | ARG(3) | ARG(4)),
        METHOD("lineRangeForRange:", RANGE_TYPE "@:" RANGE_TYPE, string_line_range),
        METHOD("paragraphRangeForRange:", RANGE_TYPE "@:" RANGE_TYPE, string_paragraph_range),
        METHOD("rangeOfComposedCharacterSequenceAtIndex:", RANGE_TYPE "@:Q", string_sequence_at),
        METHOD("rangeOfComposedCharacterSequencesForRange:", RANGE_TYPE "@:" RANGE_TYPE, string_sequences_in),
        METHOD("enumerateSubstringsInRange:options:usingBlock:", "v@:" RANGE_TYPE "Q@?<v@?@" RANGE_TYPE RANGE_TYPE "^c>", string_enumerate),
        METHOD("enumerateLinesUsingBlock:", "v@:@?<v@?@^c>", string_enumerate_lines)));
