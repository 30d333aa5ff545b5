/* formatter.h: what the formatters share. Each is a record whose handle is ICU's formatter. */
#ifndef FOUNDATION_FORMATTER_H
#define FOUNDATION_FORMATTER_H

#include "locale.h"
#include <unicode/udisplaycontext.h>

/* Stores "The value ... is invalid." as a string and as an error. Either pointer may be null. */
void report_invalid_value(id string, id *complaint, id *error);

/* Reads a value from a string, by a function that gives nil on failure. With no range the whole
 * string must be used; with one, its length is set to what was. Any pointer may be null. */
BOOL formatter_read(id self, SEL cmd, id (*parse)(id self, SEL cmd, span text, size_t *used),
                    id *value, id string, NSRange *range, id *complaint, id *error);

/* Defines the methods that follow from a record and its function `parse`. */
#define DEFINE_FORMATTER(parse)                                                                    \
    static id formatter_parse(id self, SEL cmd, id string)                                         \
    {                                                                                              \
        id value = nil;                                                                            \
        formatter_read(self, cmd, parse, &value, string, NULL, NULL, NULL);                        \
        return value;                                                                              \
    }                                                                                              \
    static BOOL formatter_get_value(id self, SEL cmd, id *value, id string, id *complaint)         \
    {                                                                                              \
        return formatter_read(self, cmd, parse, value, string, NULL, complaint, NULL);             \
    }                                                                                              \
    static BOOL formatter_get_value_in(id self, SEL cmd, id *value, id string, NSRange *range,     \
                                       id *error)                                                  \
    {                                                                                              \
        return formatter_read(self, cmd, parse, value, string, range, NULL, error);                \
    }                                                                                              \
    static id formatter_copy(id self, SEL cmd, NSZone *zone)                                       \
    {                                                                                              \
        return record_copy(self, &record_type);                                                    \
    }                                                                                              \
    static void formatter_encode(id self, SEL cmd, id coder)                                       \
    {                                                                                              \
        record_encode(self, &record_type, coder);                                                  \
    }                                                                                              \
    static id formatter_decode(id self, SEL cmd, id coder)                                         \
    {                                                                                              \
        CONSUME_SELF;                                                                              \
        return record_decode(self, cmd, &record_type, coder) ? take(&consumed) : nil;              \
    }

/* clang-format off */
#define FORMATTER_METHODS \
    METHOD("getObjectValue:forString:errorDescription:", "c@:^@@^@", formatter_get_value, .out = ARG(2) | ARG(4)), \
    METHOD("getObjectValue:forString:range:error:", "c@:^@@^" RANGE_TYPE "^@", formatter_get_value_in, .out = ARG(2) | ARG(4) | ARG(5)), \
    METHOD("encodeWithCoder:", "v@:@", formatter_encode), \
    METHOD("initWithCoder:", "@@:@", formatter_decode), \
    COPY_METHOD(formatter_copy), \
    RECORD_DEALLOC_METHOD
/* clang-format on */

/* For an NSFormattingContext. */
static inline UDisplayContext icu_capitalization(NSInteger context)
{
    static const UDisplayContext contexts[] = {UDISPCTX_CAPITALIZATION_FOR_STANDALONE,
                                               UDISPCTX_CAPITALIZATION_FOR_UI_LIST_OR_MENU,
                                               UDISPCTX_CAPITALIZATION_FOR_BEGINNING_OF_SENTENCE,
                                               UDISPCTX_CAPITALIZATION_FOR_MIDDLE_OF_SENTENCE};
    return context >= 2 && context <= 5 ? contexts[context - 2] : UDISPCTX_CAPITALIZATION_NONE;
}

/* The only behaviour that there is, that of Mac OS X 10.4. */
enum { FORMATTER_BEHAVIOR = 1040 };

static inline NSUInteger formatter_default_behavior(id cls, SEL cmd)
{
    return FORMATTER_BEHAVIOR;
}

#endif
