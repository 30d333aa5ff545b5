/* text_checking_result.c: NSTextCheckingResult: a match, or a finding that a program made itself.
 */
#include "regular_expression.h"

#include "foundation/support/record.h"
#include "foundation/time/dates.h"
#include "foundation/url/url.h"
#include "foundation/values/coder.h"
#include "foundation/values/data.h"

/* clang-format off */
#define FIELDS(X) \
    X(regularExpression, OBJECT(NSRegularExpression), RegularExpression, 0) \
    X(resultType, UNSIGNED, ResultType, 0) \
    X(URL, OBJECT(NSURL), URL, 0) \
    X(date, OBJECT(NSDate), Date, 0) \
    X(timeZone, OBJECT(NSTimeZone), TimeZone, 0) \
    X(duration, REAL, Duration, 0) \
    X(replacementString, OBJECT(NSString), ReplacementString, 0) \
    X(phoneNumber, OBJECT(NSString), PhoneNumber, 0) \
    X(components, OBJECT(NSDictionary), Components, 0)
/* clang-format on */
DEFINE_RECORD(NSTextCheckingResult, FIELDS);
FIELDS(CONSTANT_GETTER)

struct result {
    struct record record;
    id fields[FIELD_COUNT];
    size_t count;
    NSRange ranges[];
};

#define RESULT(object) ((struct result *)(object))

static id result_new(const NSRange *ranges, size_t count)
{
    require_length(count);
    id result = instance_new(OBJCRT_CLASS(NSTextCheckingResult), count * sizeof(NSRange));
    RESULT(result)->count = count;
    if (ranges)
        memcpy(RESULT(result)->ranges, ranges, count * sizeof(NSRange));
    return result;
}

id match_new(id expression, size_t count, NSRange **ranges)
{
    id result = result_new(NULL, count);
    RESULT(result)->fields[FIELD_regularExpression] = objc_retain(expression);
    RESULT(result)->fields[FIELD_resultType] =
        objcrt_number_new_integer(NSTextCheckingTypeRegularExpression);
    *ranges = RESULT(result)->ranges;
    return result;
}

static id finding(id cls, SEL cmd, NSTextCheckingType type, const NSRange *ranges, size_t count,
                  int field, id value)
{
    id result = objc_autorelease(result_new(ranges, count));
    record_set(result, cmd, &record_type, FIELD_resultType, box_unsigned(type));
    record_set(result, cmd, &record_type, field, value);
    return result;
}

static id result_for_expression(id cls, SEL cmd, const NSRange *ranges, NSUInteger count,
                                id expression)
{
    require_pointer(cls, cmd, count ? ranges : NULL, "the ranges");
    return finding(cls, cmd, NSTextCheckingTypeRegularExpression, ranges, count,
                   FIELD_regularExpression, expression);
}

#define DEFINE_FINDING(function, Type, field)                                                      \
    static id function(id cls, SEL cmd, NSRange range, id value)                                   \
    {                                                                                              \
        return finding(cls, cmd, NSTextCheckingType##Type, &range, 1, FIELD_##field, value);       \
    }
DEFINE_FINDING(result_for_link, Link, URL)
DEFINE_FINDING(result_for_date, Date, date)
DEFINE_FINDING(result_for_address, Address, components)
DEFINE_FINDING(result_for_transit, TransitInformation, components)
DEFINE_FINDING(result_for_phone, PhoneNumber, phoneNumber)
DEFINE_FINDING(result_for_quote, Quote, replacementString)
DEFINE_FINDING(result_for_dash, Dash, replacementString)
DEFINE_FINDING(result_for_replacement, Replacement, replacementString)
DEFINE_FINDING(result_for_correction, Correction, replacementString)

static id result_for_spelling(id cls, SEL cmd, NSRange range)
{
    return finding(cls, cmd, NSTextCheckingTypeSpelling, &range, 1, FIELD_components, nil);
}

static id result_for_period(id cls, SEL cmd, NSRange range, id date, id zone, double duration)
{
    id result = result_for_date(cls, cmd, range, date);
    record_set(result, cmd, &record_type, FIELD_timeZone, zone);
    record_set(result, cmd, &record_type, FIELD_duration, box_real(duration));
    return result;
}

static NSUInteger result_count(id self, SEL cmd)
{
    return RESULT(self)->count;
}

static NSRange result_range_at(id self, SEL cmd, NSUInteger index)
{
    if (index >= RESULT(self)->count)
        raise_in(self, cmd, NSRangeException, "index %lu out of bounds; there are %zu ranges",
                 index, RESULT(self)->count);
    return RESULT(self)->ranges[index];
}

static NSRange result_range(id self, SEL cmd)
{
    return result_range_at(self, cmd, 0);
}

static NSRange result_range_named(id self, SEL cmd, id name)
{
    id expression = get_regularExpression(self, cmd);
    NSUInteger group = is_instance_of(expression, OBJCRT_CLASS(NSRegularExpression))
                           ? regex_group_named(expression, cmd, name)
                           : NSNotFound;
    return group < RESULT(self)->count ? RESULT(self)->ranges[group] : NOT_FOUND_RANGE;
}

static id result_adjusted(id self, SEL cmd, NSInteger offset)
{
    id result = objc_autorelease(result_new(RESULT(self)->ranges, RESULT(self)->count));
    record_initialize(result, cmd, RESULT(self)->fields, FIELD_COUNT);
    for (NSRange *range = RESULT(result)->ranges;
         range < RESULT(result)->ranges + RESULT(result)->count; range++) {
        if (range->location != NSNotFound && (range->location += offset) >= NSNotFound)
            raise_in(self, cmd, NSInvalidArgumentException, "%ld is an invalid offset", offset);
    }
    return result;
}

static BOOL result_is_equal(id self, SEL cmd, id other)
{
    return records_are_equal(self, other, &record_type) &&
           RESULT(self)->count == RESULT(other)->count &&
           !memcmp(RESULT(self)->ranges, RESULT(other)->ranges,
                   RESULT(self)->count * sizeof(NSRange));
}

static NSUInteger result_hash(id self, SEL cmd)
{
    return hash_bytes(RESULT(self)->ranges, RESULT(self)->count * sizeof(NSRange));
}

static id result_description(id self, SEL cmd)
{
    NSRange range = RESULT(self)->count ? result_range(self, cmd) : NOT_FOUND_RANGE;
    return objc_autorelease(objcrt_string_new_format(
        "<%s: %p>{%lu, %lu}", object_getClassName(self), self, range.location, range.length));
}

static void result_encode(id self, SEL cmd, id coder)
{
    record_encode(self, &record_type, coder);
    OBJCRT_OWNED id ranges =
        objcrt_data_new(RESULT(self)->ranges, RESULT(self)->count * sizeof(NSRange));
    coder_put(coder, OBJCRT_STRING("NS.ranges"), ranges);
}

static id result_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    OBJCRT_OWNED id fields = result_new(NULL, 0);
    if (!record_decode(fields, cmd, &record_type, coder))
        return nil;
    id data = coder_get(coder, OBJCRT_STRING("NS.ranges"), OBJCRT_CLASS(NSData));
    if (!data)
        return coder_fail(coder, "a text checking result has no ranges");
    BYTES(ranges, data);
    OBJCRT_OWNED id result = result_new((const void *)ranges.at, ranges.length / sizeof(NSRange));
    record_initialize(result, cmd, RESULT(fields)->fields, FIELD_COUNT);
    return take(&result);
}

/* clang-format off */
#define GETTERS(X) \
    X(range, RANGE, result_range) \
    X(numberOfRanges, UNSIGNED, result_count) \
    X(addressComponents, OBJECT(NSDictionary), get_components)
/* clang-format on */

OBJCRT_DEFINE_CLASS(NSTextCheckingResult, NSObject, sizeof(struct result),
    (.methods = OBJCRT_METHODS(
         FIELDS(CONSTANT_METHOD)
         GETTERS(GETTER_METHOD)
         METHOD("rangeAtIndex:", RANGE_TYPE "@:Q", result_range_at, .leaf = true),
         METHOD("rangeWithName:", RANGE_TYPE "@:@", result_range_named),
         METHOD("resultByAdjustingRangesWithOffset:", "@@:q", result_adjusted),
         METHOD("isEqual:", "c@:@", result_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", result_hash, .leaf = true),
         METHOD("description", "@@:", result_description),
         METHOD("encodeWithCoder:", "v@:@", result_encode),
         METHOD("initWithCoder:", "@@:@", result_decode),
         COPY_METHOD(method_retained_self),
         RECORD_DEALLOC_METHOD),
     .properties = OBJCRT_PROPERTIES(FIELDS(GETTER_PROPERTY) GETTERS(GETTER_PROPERTY)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, SECURE_CODING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         SECURE_CODING_METHOD,
         METHOD("regularExpressionCheckingResultWithRanges:count:regularExpression:", "@@:^" RANGE_TYPE "Q@", result_for_expression, .buffer = {2, LENGTH_IN(3)}),
         METHOD("spellCheckingResultWithRange:", "@@:" RANGE_TYPE, result_for_spelling),
         METHOD("linkCheckingResultWithRange:URL:", "@@:" RANGE_TYPE "@", result_for_link),
         METHOD("dateCheckingResultWithRange:date:", "@@:" RANGE_TYPE "@", result_for_date),
         METHOD("dateCheckingResultWithRange:date:timeZone:duration:", "@@:" RANGE_TYPE "@@d", result_for_period),
         METHOD("addressCheckingResultWithRange:components:", "@@:" RANGE_TYPE "@", result_for_address),
         METHOD("transitInformationCheckingResultWithRange:components:", "@@:" RANGE_TYPE "@", result_for_transit),
         METHOD("phoneNumberCheckingResultWithRange:phoneNumber:", "@@:" RANGE_TYPE "@", result_for_phone),
         METHOD("quoteCheckingResultWithRange:replacementString:", "@@:" RANGE_TYPE "@", result_for_quote),
         METHOD("dashCheckingResultWithRange:replacementString:", "@@:" RANGE_TYPE "@", result_for_dash),
         METHOD("replacementCheckingResultWithRange:replacementString:", "@@:" RANGE_TYPE "@", result_for_replacement),
         METHOD("correctionCheckingResultWithRange:replacementString:", "@@:" RANGE_TYPE "@", result_for_correction))));
