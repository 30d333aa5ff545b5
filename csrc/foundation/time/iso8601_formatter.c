/* iso8601_formatter.c: NSISO8601DateFormatter. */
#include "date_format.h"

#include "foundation/values/coder.h"
#include <Foundation/NSISO8601DateFormatter.h>

OBJCRT_DECLARE_CLASS(NSISO8601DateFormatter);

/* clang-format off */
#define FIELDS(X) \
    X(timeZone, OBJECT(NSTimeZone), TimeZone, 0) \
    X(formatOptions, UNSIGNED, FormatOptions, 0)
/* clang-format on */

static void *open_format(void *self);
static id default_setting(id self, int field);

DEFINE_RECORD(NSISO8601DateFormatter, FIELDS, .fallback = default_setting,
              .handle = {open_format, date_format_close});
FIELDS(FIELD_ACCESSORS)

static id default_setting(id self, int field)
{
    return field == FIELD_timeZone ? time_zone_gmt()
                                   : box_integer(NSISO8601DateFormatWithInternetDateTime);
}

static void add_field(struct vector **pattern, bool is_wanted, const char *separator,
                      const char *field)
{
    if (is_wanted) {
        text_add_ascii(pattern, vector_count(*pattern) ? separator : "");
        text_add_ascii(pattern, field);
    }
}

static void *open_format(void *self)
{
    NSISO8601DateFormatOptions options = get_formatOptions(self, NULL);
#define WITH(Option) (options & NSISO8601DateFormatWith##Option)
    const char *dash = WITH(DashSeparatorInDate) ? "-" : "";
    VECTOR(pattern);
    add_field(&pattern, WITH(Year), "", WITH(WeekOfYear) ? "YYYY" : "yyyy");
    add_field(&pattern, WITH(Month), dash, "MM");
    add_field(&pattern, WITH(WeekOfYear), dash, "'W'ww");
    add_field(&pattern, WITH(Day), dash, WITH(WeekOfYear) ? "ee" : WITH(Month) ? "dd" : "DDD");
    add_field(&pattern, WITH(Time), WITH(SpaceBetweenDateAndTime) ? " " : "'T'",
              WITH(ColonSeparatorInTime) ? "HH:mm:ss" : "HHmmss");
    add_field(&pattern, WITH(Time) && WITH(FractionalSeconds), "", ".SSS");
    add_field(&pattern, WITH(TimeZone), "", WITH(ColonSeparatorInTimeZone) ? "XXXXX" : "XXXX");
    return date_format_open(string_from_vector(pattern), UDAT_NONE, UDAT_NONE,
                            "en_US_POSIX@calendar=iso8601", get_timeZone(self, NULL), false);
}

DEFINE_DATE_FORMATTER

static id string_with_options(id cls, SEL cmd, id date, id zone, NSISO8601DateFormatOptions options)
{
    OBJCRT_OWNED id formatter = instance_new(OBJCRT_CLASS(NSISO8601DateFormatter), 0);
    set_timeZone(formatter, cmd, zone);
    set_formatOptions(formatter, cmd, options);
    return formatter_string(formatter, cmd, date);
}

OBJCRT_DEFINE_CLASS(NSISO8601DateFormatter, NSFormatter, RECORD_SIZE,
    (.methods = OBJCRT_METHODS(
         FIELDS(FIELD_METHODS)
         METHOD("stringFromDate:", "@@:@", formatter_string),
         METHOD("stringForObjectValue:", "@@:@", formatter_string),
         METHOD("dateFromString:", "@@:@", formatter_parse),
         FORMATTER_METHODS),
     .properties = OBJCRT_PROPERTIES(FIELDS(FIELD_PROPERTY)),
     .protocols = OBJCRT_PROTOCOLS(SECURE_CODING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         SECURE_CODING_METHOD,
         METHOD("stringFromDate:timeZone:formatOptions:", "@@:@@Q", string_with_options))));
