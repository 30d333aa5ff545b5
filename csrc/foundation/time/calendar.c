/* calendar.c: NSCalendar: its settings, and going between dates and their components. */
#include "calendar.h"

#include "date_symbols.h"
#include "foundation/values/coder.h"

/* clang-format off */
#define IDENTIFIERS(X) \
    X(Gregorian, "gregorian") X(Buddhist, "buddhist") X(Chinese, "chinese") X(Coptic, "coptic") \
    X(EthiopicAmeteMihret, "ethiopic") X(EthiopicAmeteAlem, "ethiopic-amete-alem") \
    X(Hebrew, "hebrew") X(ISO8601, "iso8601") X(Indian, "indian") X(Islamic, "islamic") \
    X(IslamicCivil, "islamic-civil") X(IslamicTabular, "islamic-tbla") \
    X(IslamicUmmAlQura, "islamic-umalqura") X(Japanese, "japanese") X(Persian, "persian") \
    X(RepublicOfChina, "roc")
#define SETTINGS(X) \
    X(locale, OBJECT(NSLocale), Locale, 0) \
    X(timeZone, OBJECT(NSTimeZone), TimeZone, 0) \
    X(firstWeekday, UNSIGNED, FirstWeekday, UCAL_FIRST_DAY_OF_WEEK) \
    X(minimumDaysInFirstWeek, UNSIGNED, MinimumDaysInFirstWeek, UCAL_MINIMAL_DAYS_IN_FIRST_WEEK)
#define FIELDS(X) X(identifier, OBJECT(NSString), Identifier, 0) SETTINGS(X)
/* clang-format on */

#define DEFINE_IDENTIFIER(Name, text) OBJCRT_DEFINE_STRING(NSCalendarIdentifier##Name, text);
IDENTIFIERS(DEFINE_IDENTIFIER)
OBJCRT_DEFINE_STRING(NSGregorianCalendar, "gregorian");
OBJCRT_DEFINE_STRING(NSCalendarDayChangedNotification, "NSCalendarDayChangedNotification");

static void *open_calendar(void *self);
static id default_setting(id self, int field);

DEFINE_RECORD(NSCalendar, FIELDS, .fallback = default_setting,
              .handle = {open_calendar, icu_calendar_close});
SETTINGS(FIELD_ACCESSORS)

static id calendar_identifier(id self, SEL cmd)
{
    return record_required(self, cmd, FIELD_identifier);
}

static UCalendar *open_in_zone(id self, id zone)
{
    id locale = record_get(self, FIELD_locale);
    bool has_locale = SEND(NSUInteger, SEND(id, locale, "localeIdentifier"), "length");
    struct locale_name name = locale_name_with_calendar(has_locale ? locale : locale_posix(),
                                                        calendar_identifier(self, NULL));
    NSInteger week_rules[] = {UNBOX_INTEGER(record_get(self, FIELD_firstWeekday)),
                              UNBOX_INTEGER(record_get(self, FIELD_minimumDaysInFirstWeek))};
    UCalendar *calendar = icu_calendar_open(zone, name.text);
    for (int i = 0; i < 2; i++) {
        if (week_rules[i] >= 1 && week_rules[i] <= 7)
            ICU(ucal_setAttribute)(calendar, fields[FIELD_firstWeekday + i].detail, week_rules[i]);
    }
    return calendar;
}

static void *open_calendar(void *self)
{
    return open_in_zone(self, record_get(self, FIELD_timeZone));
}

void cursor_open(struct cursor *cursor, id calendar, id zone)
{
    cursor->lease = zone ? NULL : record_lease(calendar, &record_type);
    cursor->icu = zone ? open_in_zone(calendar, zone) : cursor->lease->handle;
    ICU(ucal_setAttribute)(cursor->icu, UCAL_REPEATED_WALL_TIME, UCAL_WALLTIME_FIRST);
    ICU(ucal_setAttribute)(cursor->icu, UCAL_SKIPPED_WALL_TIME, UCAL_WALLTIME_LAST);
}

static id default_setting(id self, int field)
{
    if (field == FIELD_timeZone)
        return time_zone_default();
    if (field == FIELD_locale)
        return SEND(id, OBJCRT_CLASS(NSLocale), "systemLocale");
    if (field == FIELD_identifier)
        return nil;
    CURSOR_IN(cursor, nil);
    return box_integer(ICU(ucal_getAttribute)(cursor.icu, fields[field].detail));
}

/* Making calendars. */

static id known_identifier(id identifier)
{
#define IF_IDENTIFIER(Name, text)                                                                  \
    if (objcrt_equal(NSCalendarIdentifier##Name, identifier))                                      \
        return NSCalendarIdentifier##Name;
    IDENTIFIERS(IF_IDENTIFIER)
    return nil;
}

static id calendar_init(id self, SEL cmd, id identifier)
{
    CONSUME_SELF;
    identifier = known_identifier(identifier);
    if (!identifier)
        return nil;
    record_initialize(self, cmd, &identifier, 1);
    return take(&consumed);
}

DEFINE_FACTORY(calendar_with_identifier, "initWithCalendarIdentifier:")

/* With no zone of its own, it follows the default one. */
static id calendar_autoupdating(id cls, SEL cmd)
{
    id calendar = objc_autorelease(calendar_init(instance_new(OBJCRT_CLASS(NSCalendar), 0), cmd,
                                                 NSCalendarIdentifierGregorian));
    set_locale(calendar, cmd, locale_current());
    return calendar;
}

static id calendar_current(id cls, SEL cmd)
{
    id calendar = calendar_autoupdating(cls, cmd);
    set_timeZone(calendar, cmd, time_zone_default());
    return calendar;
}

#define SYMBOL_GETTER(name, ...)                                                                   \
    static id get_##name(id self, SEL cmd)                                                         \
    {                                                                                              \
        return SEND(id, formatter_for(self, cmd), #name);                                          \
    }

static id formatter_for(id self, SEL cmd)
{
    id formatter = objc_autorelease(objc_alloc_init(OBJCRT_CLASS(NSDateFormatter)));
    SEND(void, formatter, "setLocale:", record_get(self, FIELD_locale));
    SEND(void, formatter, "setCalendar:", self);
    return formatter;
}

DATE_SYMBOLS(SYMBOL_GETTER)

/* From dates to components. */

static id components_in(id self, SEL cmd, NSCalendarUnit flags, id date, id zone)
{
    if (!date)
        return nil;
    double seconds = date_seconds(self, cmd, date);
    struct components components = components_undefined();
    CURSOR_IN(cursor, zone);
    cursor_move(&cursor, seconds);
    for (enum unit unit = 0; unit < UNIT_COUNT && U_SUCCESS(cursor.status); unit++) {
        if (has_unit(flags, unit))
            components.at[unit] = cursor_get(&cursor, unit);
    }
    if (flags & NSCalendarUnitMonth)
        components.leap_month = ICU(ucal_get)(cursor.icu, UCAL_IS_LEAP_MONTH, &cursor.status);
    components.calendar = flags & NSCalendarUnitCalendar ? self : nil;
    if (flags & NSCalendarUnitTimeZone)
        components.zone = zone ? zone : get_timeZone(self, cmd);
    return components_object(&components);
}

static id calendar_components(id self, SEL cmd, NSCalendarUnit flags, id date)
{
    return components_in(self, cmd, flags, date, nil);
}

static id calendar_components_in_zone(id self, SEL cmd, id zone, id date)
{
    require_kind(self, cmd, zone, OBJCRT_CLASS(NSTimeZone));
    return components_in(self, cmd, NSUIntegerMax, date, zone);
}

static void get_units(id self, SEL cmd, id date, const enum unit units[4], NSInteger *values[4])
{
    CURSOR_AT(cursor, date);
    for (int i = 0; i < 4; i++) {
        if (values[i] && units[i] < UNIT_COUNT && U_SUCCESS(cursor.status))
            *values[i] = cursor_get(&cursor, units[i]);
    }
}

static NSInteger calendar_component(id self, SEL cmd, NSCalendarUnit flag, id date)
{
    NSInteger value = NSDateComponentUndefined;
    get_units(self, cmd, date, (enum unit[4]){unit_of(flag)}, (NSInteger *[4]){&value});
    return value;
}

#define DEFINE_GET_UNITS(function, A, B, C, D)                                                     \
    static void function(id self, SEL cmd, NSInteger *a, NSInteger *b, NSInteger *c, NSInteger *d, \
                         id date)                                                                  \
    {                                                                                              \
        get_units(self, cmd, date, (enum unit[]){UNIT_##A, UNIT_##B, UNIT_##C, UNIT_##D},          \
                  (NSInteger *[]){a, b, c, d});                                                    \
    }
DEFINE_GET_UNITS(calendar_get_day, Era, Year, Month, Day)
DEFINE_GET_UNITS(calendar_get_week, Era, YearForWeekOfYear, WeekOfYear, Weekday)
DEFINE_GET_UNITS(calendar_get_time, Hour, Minute, Second, Nanosecond)

/* From components to dates. */

/* Where fields conflict, ICU heeds the last one set. A day of the month comes after the weeks. */
static id date_from(id self, struct components parts)
{
    enum { FARTHEST_YEAR = 100000 };
    NSInteger *at = parts.at;
    CURSOR_IN(cursor, parts.zone);
    ICU(ucal_clear)(cursor.icu);
    if (!is_defined(at[UNIT_Year]) && !is_defined(at[UNIT_YearForWeekOfYear]))
        at[UNIT_Year] = 1;
    if (is_defined(at[UNIT_WeekOfYear]) && !is_defined(at[UNIT_Day]) &&
        !is_defined(at[UNIT_YearForWeekOfYear]))
        at[UNIT_YearForWeekOfYear] = at[UNIT_Year];
    if (is_defined(at[UNIT_Year]) && is_defined(at[UNIT_Day]))
        at[UNIT_YearForWeekOfYear] = NSDateComponentUndefined;
    at[UNIT_Quarter] = NSDateComponentUndefined;
    for (enum unit unit = 0; unit < UNIT_Nanosecond; unit++) {
        if (!is_defined(at[unit]))
            continue;
        NSInteger limit = unit <= UNIT_Month ? FARTHEST_YEAR
                          : unit < UNIT_Hour ? 100 * FARTHEST_YEAR
                                             : INT32_MAX;
        if (at[unit] < -limit || at[unit] > limit ||
            (unit == UNIT_Era &&
             (at[unit] < 0 ||
              at[unit] > ICU(ucal_getLimit)(cursor.icu, UCAL_ERA, UCAL_MAXIMUM, &cursor.status))))
            return nil;
        ICU(ucal_set)(cursor.icu, unit_facts[unit].field, at[unit] - (unit == UNIT_Month));
    }
    if (parts.leap_month == 1)
        ICU(ucal_set)(cursor.icu, UCAL_IS_LEAP_MONTH, 1);
    cursor.fraction = is_defined(at[UNIT_Nanosecond]) ? (double)at[UNIT_Nanosecond] / 1e9 : 0;
    return cursor_date(&cursor);
}

static id calendar_date_from(id self, SEL cmd, id components)
{
    return components ? date_from(self, components_read(self, cmd, components)) : nil;
}

#define DEFINE_DATE_WITH(function, Year, Middle, Day)                                              \
    static id function(id self, SEL cmd, NSInteger era, NSInteger year, NSInteger middle,          \
                       NSInteger day, NSInteger hour, NSInteger minute, NSInteger second,          \
                       NSInteger nanosecond)                                                       \
    {                                                                                              \
        struct components parts = components_undefined();                                          \
        parts.at[UNIT_Era] = era, parts.at[Year] = year, parts.at[Middle] = middle;                \
        parts.at[Day] = day, parts.at[UNIT_Hour] = hour, parts.at[UNIT_Minute] = minute;           \
        parts.at[UNIT_Second] = second, parts.at[UNIT_Nanosecond] = nanosecond;                    \
        return date_from(self, parts);                                                             \
    }
DEFINE_DATE_WITH(calendar_date_with_day, UNIT_Year, UNIT_Month, UNIT_Day)
DEFINE_DATE_WITH(calendar_date_with_week, UNIT_YearForWeekOfYear, UNIT_WeekOfYear, UNIT_Weekday)

/* As a value. */

static id calendar_copy(id self, SEL cmd, NSZone *zone)
{
    return record_copy(self, &record_type);
}

static BOOL calendar_is_equal(id self, SEL cmd, id other)
{
    return records_are_equal(self, other, &record_type);
}

static NSUInteger calendar_hash(id self, SEL cmd)
{
    return objcrt_hash(record_constant(self, FIELD_identifier));
}

static void calendar_encode(id self, SEL cmd, id coder)
{
    record_encode(self, &record_type, coder);
}

static id calendar_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    if (!record_is_readable(&record_type, coder))
        return nil;
    id identifier = coder_get(coder, OBJCRT_STRING("NS.identifier"), OBJCRT_CLASS(NSString));
    consumed = calendar_init(take(&consumed), cmd, identifier);
    if (consumed)
        record_decode_from(self, cmd, &record_type, coder, FIELD_locale);
    return take(&consumed);
}

OBJCRT_DEFINE_CLASS(NSCalendar, NSObject, RECORD_SIZE,
    (.methods = OBJCRT_METHODS(
         SETTINGS(FIELD_METHODS)
         DATE_SYMBOLS(CONSTANT_METHOD)
         METHOD("initWithCalendarIdentifier:", "@@:@", calendar_init),
         METHOD("calendarIdentifier", "@@:", calendar_identifier),
         METHOD("components:fromDate:", "@@:Q@", calendar_components),
         METHOD("componentsInTimeZone:fromDate:", "@@:@@", calendar_components_in_zone),
         METHOD("component:fromDate:", "q@:Q@", calendar_component),
         METHOD("getEra:year:month:day:fromDate:", "v@:^q^q^q^q@", calendar_get_day, .out = ARG(2) | ARG(3) | ARG(4) | ARG(5)),
         METHOD("getEra:yearForWeekOfYear:weekOfYear:weekday:fromDate:", "v@:^q^q^q^q@", calendar_get_week, .out = ARG(2) | ARG(3) | ARG(4) | ARG(5)),
         METHOD("getHour:minute:second:nanosecond:fromDate:", "v@:^q^q^q^q@", calendar_get_time, .out = ARG(2) | ARG(3) | ARG(4) | ARG(5)),
         METHOD("dateFromComponents:", "@@:@", calendar_date_from),
         METHOD("dateWithEra:year:month:day:hour:minute:second:nanosecond:", "@@:qqqqqqqq", calendar_date_with_day),
         METHOD("dateWithEra:yearForWeekOfYear:weekOfYear:weekday:hour:minute:second:nanosecond:", "@@:qqqqqqqq", calendar_date_with_week),
         METHOD("isEqual:", "c@:@", calendar_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", calendar_hash),
         METHOD("encodeWithCoder:", "v@:@", calendar_encode),
         METHOD("initWithCoder:", "@@:@", calendar_decode),
         COPY_METHOD(calendar_copy),
         RECORD_DEALLOC_METHOD),
     .properties = OBJCRT_PROPERTIES(
         SETTINGS(FIELD_PROPERTY)
         DATE_SYMBOLS(GETTER_PROPERTY)
         COPY_PROPERTY("calendarIdentifier", NSString)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, SECURE_CODING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         SECURE_CODING_METHOD,
         METHOD("currentCalendar", "@@:", calendar_current),
         METHOD("autoupdatingCurrentCalendar", "@@:", calendar_autoupdating),
         METHOD("calendarWithIdentifier:", "@@:@", calendar_with_identifier)),
     .properties = OBJCRT_PROPERTIES(
         COPY_PROPERTY("currentCalendar", NSCalendar),
         COPY_PROPERTY("autoupdatingCurrentCalendar", NSCalendar))));
