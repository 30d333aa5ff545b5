/* date_formatter.c: NSDateFormatter. */
#include "date_format.h"

#include "date_symbols.h"
#include "foundation/collections/list.h"
#include <Foundation/NSDateFormatter.h>
#include <unicode/udatpg.h>

/* The styles come before the format, which setting a style clears. */
/* clang-format off */
#define FIELDS(X) \
    X(dateStyle, UNSIGNED, DateStyle, 0) \
    X(timeStyle, UNSIGNED, TimeStyle, 0) \
    X(dateFormat, OBJECT(NSString), DateFormat, 0) \
    X(locale, OBJECT(NSLocale), Locale, 0) \
    X(timeZone, OBJECT(NSTimeZone), TimeZone, 0) \
    X(calendar, OBJECT(NSCalendar), Calendar, 0) \
    X(lenient, FLAG(isLenient), Lenient, 0) \
    X(doesRelativeDateFormatting, BOOLEAN, DoesRelativeDateFormatting, 0) \
    X(formattingContext, INTEGER, FormattingContext, 0) \
    X(formatterBehavior, UNSIGNED, FormatterBehavior, 0) \
    X(twoDigitStartDate, OBJECT(NSDate), TwoDigitStartDate, 0) \
    X(defaultDate, OBJECT(NSDate), DefaultDate, 0) \
    X(gregorianStartDate, OBJECT(NSDate), GregorianStartDate, 0) \
    DATE_SYMBOLS(X)
/* clang-format on */

static void *open_format(void *self);
static id default_setting(id self, int field);
static void clear_format(id self, SEL cmd, int field, id value);

DEFINE_RECORD(NSDateFormatter, FIELDS, .fallback = default_setting, .will_set = clear_format,
              .handle = {open_format, date_format_close});
FIELDS(FIELD_ACCESSORS)

static void clear_format(id self, SEL cmd, int field, id value)
{
    if (field < FIELD_dateFormat)
        set_dateFormat(self, cmd, nil);
}

/* Where a field's symbols start in ICU's list. Weekdays count from one. */
static int32_t first_symbol(int field)
{
    return field >= FIELD_weekdaySymbols && field != FIELD_AMSymbol;
}

static id default_setting(id self, int field)
{
    switch (field) {
    case FIELD_locale:
        return locale_current();
    case FIELD_timeZone:
        return time_zone_default();
    case FIELD_calendar:
        return SEND(id, get_locale(self, NULL), "objectForKey:", NSLocaleCalendar);
    case FIELD_formatterBehavior:
        return box_integer(FORMATTER_BEHAVIOR);
    case FIELD_twoDigitStartDate:
        return date_at(-631152000 - REFERENCE_SINCE_1970); /* the start of 1950 */
    case FIELD_gregorianStartDate:
        return date_at(-12219292800 - REFERENCE_SINCE_1970);
    default:
        if (field != FIELD_dateFormat && field < FIELD_eraSymbols)
            return nil;
    }
    LEASE(handle, record_lease(self, &record_type));
    UDateFormat *format = ((struct date_format *)handle)->format;
    if (field == FIELD_dateFormat) {
        id pattern = ICU_STRING(ICU(udat_toPattern)(format, false, out, capacity, &status));
        return pattern ? pattern : OBJCRT_STRING("");
    }
    UDateFormatSymbolType type = fields[field].detail;
    LIST(symbols);
    for (int32_t i = first_symbol(field); i < ICU(udat_countSymbols)(format, type); i++) {
        id symbol = ICU_STRING(ICU(udat_getSymbols)(format, type, i, out, capacity, &status));
        if (field >= FIELD_AMSymbol)
            return symbol;
        list_add(&symbols, symbol ? symbol : OBJCRT_STRING(""));
    }
    return field >= FIELD_AMSymbol ? nil : array_from_list(symbols);
}

static UDateFormatStyle icu_style(NSDateFormatterStyle style)
{
    return style && style <= NSDateFormatterFullStyle ? (int)(NSDateFormatterFullStyle - style)
                                                      : UDAT_NONE;
}

static void set_symbols(id self, UDateFormat *format, int field)
{
    id value = record_get(self, field);
    if (!value)
        return;
    OBJCRT_OWNED id array =
        field >= FIELD_AMSymbol ? objcrt_array_new(&value, 1) : objc_retain(value);
    OBJCRT_ITEMS(symbols, array);
    for (size_t i = 0; i < symbols.count; i++) {
        UTF16_OF(symbol, symbols.at[i]);
        UErrorCode status = U_ZERO_ERROR;
        ICU(udat_setSymbols)
        (format, fields[field].detail, first_symbol(field) + i, (UChar *)symbol.at, symbol.length,
         &status);
    }
}

static void close_unfinished(struct date_format **format)
{
    if (*format)
        date_format_close(*format);
}

static UDate icu_time_of(id date)
{
    double seconds = date_seconds(nil, NULL, date);
    return icu_time(seconds) + (isfinite(seconds) ? floor((seconds - floor(seconds)) * 1000) : 0);
}

static void *open_format(void *self)
{
    id calendar = record_get(self, FIELD_calendar), zone = record_get(self, FIELD_timeZone);
    struct locale_name name =
        locale_name_with_calendar(get_locale(self, NULL), SEND(id, calendar, "calendarIdentifier"));
    UDateFormatStyle date_style = icu_style(get_dateStyle(self, NULL));
    if (date_style != UDAT_NONE && get_doesRelativeDateFormatting(self, NULL))
        date_style |= UDAT_RELATIVE;
    OBJCRT_CLEANUP(close_unfinished)
    struct date_format *format = date_format_open(record_get(self, FIELD_dateFormat), date_style,
                                                  icu_style(get_timeStyle(self, NULL)), name.text,
                                                  zone, get_lenient(self, NULL));
    UErrorCode status = U_ZERO_ERROR;
    if (calendar) {
        ICU(ucal_setAttribute)
        (format->calendar, UCAL_FIRST_DAY_OF_WEEK, SEND(NSUInteger, calendar, "firstWeekday"));
        ICU(ucal_setAttribute)
        (format->calendar, UCAL_MINIMAL_DAYS_IN_FIRST_WEEK,
         SEND(NSUInteger, calendar, "minimumDaysInFirstWeek"));
    }
    id start = record_get(self, FIELD_gregorianStartDate), fallback = get_defaultDate(self, NULL);
    if (start)
        ICU(ucal_setGregorianChange)(format->calendar, icu_time_of(start), &status);
    if (fallback)
        format->default_time = icu_time_of(fallback);
    status = U_ZERO_ERROR;
    ICU(udat_set2DigitYearStart)
    (format->format, icu_time_of(get_twoDigitStartDate(self, NULL)), &status);
    status = U_ZERO_ERROR;
    ICU(udat_setContext)
    (format->format, icu_capitalization(get_formattingContext(self, NULL)), &status);
    for (int field = FIELD_eraSymbols; field < FIELD_COUNT; field++)
        set_symbols(self, format->format, field);
    struct date_format *finished = format;
    format = NULL;
    return finished;
}

DEFINE_DATE_FORMATTER

static id localized_string(id cls, SEL cmd, id date, NSDateFormatterStyle date_style,
                           NSDateFormatterStyle time_style)
{
    OBJCRT_OWNED id formatter = instance_new(OBJCRT_CLASS(NSDateFormatter), 0);
    set_dateStyle(formatter, cmd, date_style);
    set_timeStyle(formatter, cmd, time_style);
    return formatter_string(formatter, cmd, date);
}

static void close_generator(UDateTimePatternGenerator **generator)
{
    ICU(udatpg_close)(*generator);
}

static id format_from_template(id cls, SEL cmd, id template, NSUInteger options, id locale)
{
    if (!template)
        return nil;
    UTF16_OF(units, template);
    struct locale_name name = locale_name(locale ? locale : locale_current());
    OBJCRT_CLEANUP(close_generator)
    UDateTimePatternGenerator *generator =
        ICU_CHECKED("opening a locale", ICU(udatpg_open)(name.text, &status));
    return ICU_STRING(
        ICU(udatpg_getBestPattern)(generator, units.at, units.length, out, capacity, &status));
}

static void formatter_set_template(id self, SEL cmd, id template)
{
    set_dateFormat(self, cmd, format_from_template(self, cmd, template, 0, get_locale(self, cmd)));
}

OBJCRT_DEFINE_CLASS(NSDateFormatter, NSFormatter, RECORD_SIZE,
    (.methods = OBJCRT_METHODS(
         FIELDS(FIELD_METHODS)
         METHOD("stringFromDate:", "@@:@", formatter_string),
         METHOD("stringForObjectValue:", "@@:@", formatter_string),
         METHOD("dateFromString:", "@@:@", formatter_parse),
         METHOD("setLocalizedDateFormatFromTemplate:", "v@:@", formatter_set_template),
         FORMATTER_METHODS),
     .properties = OBJCRT_PROPERTIES(FIELDS(FIELD_PROPERTY))),
    (.methods = OBJCRT_METHODS(
         METHOD("defaultFormatterBehavior", "Q@:", formatter_default_behavior, .leaf = true),
         METHOD("setDefaultFormatterBehavior:", "v@:Q", method_nothing, .leaf = true),
         METHOD("localizedStringFromDate:dateStyle:timeStyle:", "@@:@QQ", localized_string),
         METHOD("dateFormatFromTemplate:options:locale:", "@@:@Q@", format_from_template)),
     .properties = OBJCRT_PROPERTIES({"defaultFormatterBehavior", "TQ"})));
