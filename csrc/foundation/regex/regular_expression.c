/* regular_expression.c: NSRegularExpression. */
#include "regular_expression.h"

#include "foundation/collections/list.h"
#include "foundation/locale/formatter.h"
#include "foundation/values/coder.h"
#include <unicode/uregex.h>

static void *open_matcher(void *self);

static void close_matcher(void *matcher)
{
    ICU(uregex_close)(matcher);
}

/* clang-format off */
#define FIELDS(X) \
    X(pattern, OBJECT(NSString), Pattern, 0) \
    X(options, UNSIGNED, Options, 0)
/* clang-format on */
DEFINE_RECORD(NSRegularExpression, FIELDS, .handle = {open_matcher, close_matcher});
FIELDS(CONSTANT_GETTER)

/* Compiling. */

static bool was_compiled_from(const URegularExpression *matcher, span pattern, uint32_t flags)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = 0;
    const UChar *units = ICU(uregex_pattern)(matcher, &length, &status);
    return (uint32_t)ICU(uregex_flags)(matcher, &status) == flags &&
           span_equal(pattern, (span){units, (size_t)length, true});
}

/* Null if the pattern is bad. */
static URegularExpression *compile(id pattern, NSRegularExpressionOptions options)
{
    static const uint32_t meanings[] = {
        UREGEX_CASE_INSENSITIVE, UREGEX_COMMENTS,   UREGEX_LITERAL, UREGEX_DOTALL,
        UREGEX_MULTILINE,        UREGEX_UNIX_LINES, UREGEX_UWORD};
    uint32_t flags = 0;
    for (size_t bit = 0; bit < sizeof meanings / sizeof *meanings; bit++)
        flags |= options >> bit & 1 ? meanings[bit] : 0;
    UTF16_OF(units, pattern);
    UErrorCode status = U_ZERO_ERROR;
    /* Programs make the same few again and again. A thread takes one out of here to use it. */
    static URegularExpression *recent[32];
    URegularExpression **place =
        &recent[(objcrt_hash(pattern) + flags) % (sizeof recent / sizeof(void *))];
    URegularExpression *model = __atomic_exchange_n(place, NULL, __ATOMIC_ACQUIRE);
    if (!model || !was_compiled_from(model, span_of_utf16(&units), flags)) {
        close_matcher(model);
        model = ICU(uregex_open)(units.at, units.length, flags, NULL, &status);
    }
    URegularExpression *matcher = model ? ICU(uregex_clone)(model, &status) : NULL;
    close_matcher(__atomic_exchange_n(place, model, __ATOMIC_ACQ_REL));
    return matcher;
}

static void *open_matcher(void *self)
{
    void *matcher = compile(record_required(self, NULL, FIELD_pattern), get_options(self, NULL));
    if (!matcher)
        icu_require(U_MEMORY_ALLOCATION_ERROR, "compiling a pattern");
    return matcher;
}

static id regex_init(id self, SEL cmd, id pattern, NSRegularExpressionOptions options, id *error)
{
    CONSUME_SELF;
    pattern = string_plain(self, cmd, pattern);
    record_initialize(self, cmd, (id[]){pattern, box_unsigned(options)}, FIELD_COUNT);
    URegularExpression *matcher = compile(pattern, options);
    if (matcher) {
        record_keep_handle(self, &record_type, matcher);
        return take(&consumed);
    }
    report_invalid_value(pattern, NULL, error);
    return nil;
}

DEFINE_FACTORY(regex_with_pattern, "initWithPattern:options:error:")

static size_t group_count(URegularExpression *matcher)
{
    UErrorCode status = U_ZERO_ERROR;
    return ICU(uregex_groupCount)(matcher, &status);
}

static NSUInteger regex_group_count(id self, SEL cmd)
{
    LEASE(matcher, record_lease(self, &record_type));
    return group_count(matcher);
}

NSUInteger regex_group_named(id expression, SEL cmd, id name)
{
    UTF16_OF(units, name);
    LEASE(matcher, record_lease(expression, &record_type));
    UErrorCode status = U_ZERO_ERROR;
    int32_t group = ICU(uregex_groupNumberFromName)(matcher, units.at, units.length, &status);
    return U_SUCCESS(status) ? (NSUInteger)group : NSNotFound;
}

/* Matching. */

struct matching {
    struct pooled_handle *lease;
    URegularExpression *matcher;
    struct utf16 units;
    size_t offset; /* of the text that ICU sees, within the string */
    NSMatchingOptions options;
    UErrorCode status;
    bool has_begun;
};

static void matching_close(struct matching *matching)
{
    utf16_close(&matching->units);
    if (matching->lease)
        lease_end(&matching->lease);
}

/* ICU is fastest on UTF-16, but reads ASCII in place too. Widening all that is left of a long text
 * for one match would make a loop over its matches quadratic. */
static void matching_open(struct matching *matching, id self, SEL cmd, span text,
                          NSMatchingOptions options, NSRange range, bool wants_all)
{
    enum { CHEAPLY_WIDENED = 2048 };
    require_range(self, cmd, range, text.length);
    matching->lease = record_lease(self, &record_type);
    URegularExpression *matcher = matching->matcher = matching->lease->handle;
    bool sees_outside =
        options & (NSMatchingWithTransparentBounds | NSMatchingWithoutAnchoringBounds);
    matching->offset = sees_outside ? 0 : range.location;
    matching->options = options;
    matching->has_begun = false;
    text = sees_outside ? text : span_part(text, range.location, range.length);
    UErrorCode status = U_ZERO_ERROR;
    if (text.is_wide || wants_all || text.length <= CHEAPLY_WIDENED) {
        utf16_open(&matching->units, text);
        ICU(uregex_setText)(matcher, matching->units.at, matching->units.length, &status);
    } else {
        UText ascii = UTEXT_INITIALIZER;
        ICU(utext_openUTF8)(&ascii, text.units, (int64_t)text.length, &status);
        ICU(uregex_setUText)(matcher, &ascii, &status);
        ICU(utext_close)(&ascii);
    }
    ICU(uregex_useTransparentBounds)
    (matcher, !!(options & NSMatchingWithTransparentBounds), &status);
    ICU(uregex_useAnchoringBounds)(matcher, !(options & NSMatchingWithoutAnchoringBounds), &status);
    if (sees_outside)
        ICU(uregex_setRegion)(matcher, range.location, NSMaxRange(range), &status);
    matching->status = status;
}

#define MATCHING(name, text, wants_all)                                                            \
    OBJCRT_CLEANUP(matching_close) struct matching name;                                           \
    name.lease = NULL, name.units.allocated = NULL;                                                \
    matching_open(&name, self, cmd, (text), options, range, (wants_all))

static NSRange group_range(struct matching *matching, size_t group)
{
    int32_t start = ICU(uregex_start)(matching->matcher, (int32_t)group, &matching->status);
    int32_t end = ICU(uregex_end)(matching->matcher, (int32_t)group, &matching->status);
    return start < 0 ? NOT_FOUND_RANGE : NSMakeRange(matching->offset + start, end - start);
}

/* Anchored matches follow one another with no gap. */
static bool next_match(struct matching *matching)
{
    URegularExpression *matcher = matching->matcher;
    UErrorCode *status = &matching->status;
    bool is_first = !matching->has_begun;
    matching->has_begun = true;
    if (!(matching->options & NSMatchingAnchored))
        return ICU(uregex_findNext)(matcher, status);
    if (is_first)
        return ICU(uregex_lookingAt)(matcher, -1, status);
    size_t end = NSMaxRange(group_range(matching, 0));
    return ICU(uregex_findNext)(matcher, status) && group_range(matching, 0).location == end;
}

/* Only the block of an enumeration can be told of a failure, such as too much backtracking. */
static bool next_match_or_raise(struct matching *matching)
{
    bool was_found = next_match(matching);
    icu_require(matching->status, "matching a regular expression");
    return was_found;
}

static id result_new(id self, struct matching *matching)
{
    NSRange *ranges;
    size_t count = group_count(matching->matcher) + 1;
    id result = match_new(self, count, &ranges);
    for (size_t group = 0; group < count; group++)
        ranges[group] = group_range(matching, group);
    return result;
}

static NSMatchingFlags flags_of(struct matching *matching)
{
    UErrorCode status = U_ZERO_ERROR;
    return (ICU(uregex_hitEnd)(matching->matcher, &status) ? NSMatchingHitEnd : 0) |
           (ICU(uregex_requireEnd)(matching->matcher, &status) ? NSMatchingRequiredEnd : 0);
}

typedef void (*match_block_function)(id block, id result, NSMatchingFlags flags, BOOL *stop);

struct progress {
    URegularExpression *matcher;
    id block;
    match_block_function function;
    BOOL stop;
};

static UBool report_progress(const void *context, int32_t steps)
{
    struct progress *progress = (struct progress *)context;
    progress->function(progress->block, nil, NSMatchingProgress, &progress->stop);
    return !progress->stop;
}

static void stop_reporting(struct progress *progress)
{
    UErrorCode status = U_ZERO_ERROR;
    ICU(uregex_setMatchCallback)(progress->matcher, NULL, NULL, &status);
}

static void regex_enumerate(id self, SEL cmd, id string, NSMatchingOptions options, NSRange range,
                            id block)
{
    match_block_function function =
        OBJCRT_CAST(match_block_function, block_function(self, cmd, block));
    TEXT(text, string);
    MATCHING(matching, text, true);
    OBJCRT_CLEANUP(stop_reporting)
    struct progress progress = {matching.matcher, block, function, NO};
    if (options & NSMatchingReportProgress)
        ICU(uregex_setMatchCallback)
    (matching.matcher, report_progress, &progress, &matching.status);
    while (!progress.stop && next_match(&matching))
        function(block, objc_autorelease(result_new(self, &matching)), flags_of(&matching),
                 &progress.stop);
    if (progress.stop)
        return;
    if (options & NSMatchingReportCompletion)
        function(block, nil,
                 NSMatchingCompleted | flags_of(&matching) |
                     (U_FAILURE(matching.status) ? NSMatchingInternalError : 0),
                 &progress.stop);
    else
        icu_require(matching.status, "matching a regular expression");
}

static id regex_matches(id self, SEL cmd, id string, NSMatchingOptions options, NSRange range)
{
    TEXT(text, string);
    MATCHING(matching, text, true);
    LIST(results);
    while (next_match_or_raise(&matching))
        list_adopt(&results, result_new(self, &matching));
    return array_from_list(results);
}

static NSUInteger regex_count(id self, SEL cmd, id string, NSMatchingOptions options, NSRange range)
{
    TEXT(text, string);
    MATCHING(matching, text, true);
    NSUInteger count = 0;
    while (next_match_or_raise(&matching))
        count++;
    return count;
}

static id regex_first(id self, SEL cmd, id string, NSMatchingOptions options, NSRange range)
{
    TEXT(text, string);
    MATCHING(matching, text, false);
    return next_match_or_raise(&matching) ? objc_autorelease(result_new(self, &matching)) : nil;
}

NSRange regex_find(id self, SEL cmd, span text, NSMatchingOptions options, NSRange range)
{
    MATCHING(matching, text, false);
    return next_match_or_raise(&matching) ? group_range(&matching, 0) : NOT_FOUND_RANGE;
}

static NSRange regex_first_range(id self, SEL cmd, id string, NSMatchingOptions options,
                                 NSRange range)
{
    TEXT(text, string);
    return regex_find(self, cmd, text, options, range);
}

/* Replacing. */

/* $ takes as many digits as the highest group has, and a group that is absent is empty. */
static void add_expanded(struct vector **out, span template, span text, const NSRange *ranges,
                         size_t count, NSInteger offset)
{
    for (size_t index = 0; index < template.length;) {
        size_t start = index++;
        if (span_at(template, start) == '\\') {
            start = index;
            index += index < template.length;
        } else if (span_at(template, start) == '$') {
            size_t group = 0, highest = MAX(count - 1, 1ul);
            for (char digit; highest && (digit = span_accept(template, &index, "0123456789"));
                 highest /= 10)
                group = group * 10 + (digit - '0');
            if (index > start + 1) {
                if (group < count && ranges[group].location != NSNotFound) {
                    NSRange part =
                        NSMakeRange(ranges[group].location + offset, ranges[group].length);
                    require_range(nil, NULL, part, text.length);
                    text_add(out, span_part(text, part.location, part.length));
                }
                continue;
            }
        }
        while (index < template.length && span_at(template, index) != '\\' &&
               span_at(template, index) != '$')
            index++;
        text_add(out, span_part(template, start, index - start));
    }
}

static id regex_replacement(id self, SEL cmd, id result, id string, NSInteger offset, id template)
{
    TEXT(text, string);
    TEXT(pattern, template);
    require_kind(self, cmd, result, OBJCRT_CLASS(NSTextCheckingResult));
    size_t count = SEND(NSUInteger, result, "numberOfRanges");
    require_length(count);
    FREED NSRange *ranges = allocate(count, sizeof *ranges);
    for (size_t group = 0; group < count; group++)
        ranges[group] = SEND(NSRange, result, "rangeAtIndex:", group);
    VECTOR(out);
    add_expanded(&out, pattern, text, ranges, count, offset);
    return string_from_vector(out);
}

size_t regex_substitute(id self, SEL cmd, span text, span template, NSMatchingOptions options,
                        NSRange range, struct vector **out)
{
    /* Subclasses override this method to add to the language of templates. */
    SEL hook = OBJCRT_SEL("replacementStringForResult:inString:offset:template:");
    bool is_hooked = class_getMethodImplementation(object_getClass(self), hook) !=
                     OBJCRT_CAST(IMP, regex_replacement);
    id string = is_hooked ? string_from_span(text) : nil;
    MATCHING(matching, text, true);
    size_t groups = group_count(matching.matcher) + 1, done = range.location, count = 0;
    FREED NSRange *ranges = allocate(groups, sizeof *ranges);
    for (; next_match_or_raise(&matching); count++) {
        for (size_t group = 0; group < groups; group++)
            ranges[group] = group_range(&matching, group);
        text_add(out, span_part(text, done, ranges[0].location - done));
        done = NSMaxRange(ranges[0]);
        if (!is_hooked) {
            add_expanded(out, template, text, ranges, groups, 0);
            continue;
        }
        OBJCRT_OWNED id result = result_new(self, &matching);
        TEXT(replacement, SEND(id, self, "replacementStringForResult:inString:offset:template:",
                               result, string, 0l, string_from_span(template)));
        text_add(out, replacement);
    }
    text_add(out, span_part(text, done, NSMaxRange(range) - done));
    return count;
}

static id regex_replacing(id self, SEL cmd, id string, NSMatchingOptions options, NSRange range,
                          id template)
{
    TEXT(text, string);
    TEXT(pattern, template);
    require_range(self, cmd, range, text.length);
    VECTOR(out);
    text_add(&out, span_part(text, 0, range.location));
    regex_substitute(self, cmd, text, pattern, options, range, &out);
    text_add(&out, span_from(text, NSMaxRange(range)));
    return string_from_vector(out);
}

static NSUInteger regex_replace(id self, SEL cmd, id string, NSMatchingOptions options,
                                NSRange range, id template)
{
    TEXT(text, string);
    TEXT(pattern, template);
    VECTOR(out);
    size_t count = regex_substitute(self, cmd, text, pattern, options, range, &out);
    if (count)
        SEND(void, string, "replaceCharactersInRange:withString:", range, string_from_vector(out));
    return count;
}

static id escaped(id self, SEL cmd, id string, const char *special)
{
    TEXT(text, string);
    VECTOR(out);
    size_t done = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (span_accept(text, &(size_t){i}, special)) {
            text_add(&out, span_part(text, done, i - done));
            text_add_ascii(&out, "\\");
            done = i;
        }
    }
    text_add(&out, span_from(text, done));
    return string_from_vector(out);
}

static id escaped_pattern(id cls, SEL cmd, id string)
{
    return escaped(cls, cmd, string, "*?+[(){}^$|\\./");
}

static id escaped_template(id cls, SEL cmd, id string)
{
    return escaped(cls, cmd, string, "\\$");
}

/* As a value. */

static BOOL regex_is_equal(id self, SEL cmd, id other)
{
    return records_are_equal(self, other, &record_type);
}

static NSUInteger regex_hash(id self, SEL cmd)
{
    return objcrt_hash(get_pattern(self, cmd));
}

static id regex_description(id self, SEL cmd)
{
    return objc_autorelease(objcrt_string_new_format("<%s: %p> %@ 0x%lx", object_getClassName(self),
                                                     self, get_pattern(self, cmd),
                                                     get_options(self, cmd)));
}

static void regex_encode(id self, SEL cmd, id coder)
{
    coder_put(coder, OBJCRT_STRING("NSPattern"), get_pattern(self, cmd));
    SEND(void, coder, "encodeInt64:forKey:", get_options(self, cmd), OBJCRT_STRING("NSOptions"));
}

static id regex_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    id pattern = coder_get(coder, OBJCRT_STRING("NSPattern"), OBJCRT_CLASS(NSString));
    NSUInteger options = SEND(NSUInteger, coder, "decodeInt64ForKey:", OBJCRT_STRING("NSOptions"));
    return pattern ? regex_init(take(&consumed), cmd, pattern, options, NULL) : nil;
}

OBJCRT_DEFINE_CLASS(NSRegularExpression, NSObject, RECORD_SIZE,
    (.methods = OBJCRT_METHODS(
         FIELDS(CONSTANT_METHOD)
         METHOD("initWithPattern:options:error:", "@@:@Q^@", regex_init, .out = ARG(4)),
         METHOD("numberOfCaptureGroups", "Q@:", regex_group_count),
         METHOD("enumerateMatchesInString:options:range:usingBlock:", "v@:@Q" RANGE_TYPE "@?<v@?@Q^c>", regex_enumerate),
         METHOD("matchesInString:options:range:", "@@:@Q" RANGE_TYPE, regex_matches),
         METHOD("numberOfMatchesInString:options:range:", "Q@:@Q" RANGE_TYPE, regex_count),
         METHOD("firstMatchInString:options:range:", "@@:@Q" RANGE_TYPE, regex_first),
         METHOD("rangeOfFirstMatchInString:options:range:", RANGE_TYPE "@:@Q" RANGE_TYPE, regex_first_range),
         METHOD("stringByReplacingMatchesInString:options:range:withTemplate:", "@@:@Q" RANGE_TYPE "@", regex_replacing),
         METHOD("replaceMatchesInString:options:range:withTemplate:", "Q@:@Q" RANGE_TYPE "@", regex_replace),
         METHOD("replacementStringForResult:inString:offset:template:", "@@:@@q@", regex_replacement),
         METHOD("isEqual:", "c@:@", regex_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", regex_hash),
         METHOD("description", "@@:", regex_description),
         METHOD("encodeWithCoder:", "v@:@", regex_encode),
         METHOD("initWithCoder:", "@@:@", regex_decode),
         COPY_METHOD(method_retained_self),
         RECORD_DEALLOC_METHOD),
     .properties = OBJCRT_PROPERTIES(FIELDS(GETTER_PROPERTY) {"numberOfCaptureGroups", "TQ,R"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, SECURE_CODING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         SECURE_CODING_METHOD,
         METHOD("regularExpressionWithPattern:options:error:", "@@:@Q^@", regex_with_pattern, .out = ARG(4)),
         METHOD("escapedPatternForString:", "@@:@", escaped_pattern),
         METHOD("escapedTemplateForString:", "@@:@", escaped_template))));
