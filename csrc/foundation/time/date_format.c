#include "date_format.h"

static const double MIDDLE_OF_2000 = -183 * 86400.0;

void date_format_close(void *handle)
{
    struct date_format *format = handle;
    ICU(udat_close)(format->format);
    icu_calendar_close(format->calendar);
    free(format);
}

struct date_format *date_format_open(id pattern, UDateFormatStyle date_style,
                                     UDateFormatStyle time_style, const char *locale, id zone,
                                     bool is_lenient)
{
    UTF16_OF(units, pattern ? pattern : OBJCRT_STRING(""));
    if (pattern || (date_style == UDAT_NONE && time_style == UDAT_NONE))
        date_style = time_style = UDAT_PATTERN;
    OBJCRT_CLEANUP(icu_calendar_close_local) UCalendar *calendar = icu_calendar_open(zone, locale);
    UDateFormat *icu =
        ICU_CHECKED("opening a date format", ICU(udat_open)(time_style, date_style, locale, NULL, 0,
                                                            units.at, units.length, &status));
    UErrorCode status = U_ZERO_ERROR;
    ICU(ucal_setMillis)(calendar, icu_time(MIDDLE_OF_2000), &status);
    ICU(ucal_setAttribute)(calendar, UCAL_LENIENT, is_lenient);
    ICU(udat_setCalendar)(icu, calendar);
    ICU(udat_setLenient)(icu, is_lenient);
    /* Patterns have no-break spaces where people type plain ones. */
    ICU(udat_setBooleanAttribute)(icu, UDAT_PARSE_ALLOW_WHITESPACE, true, &status);
    struct date_format *format = zeroed_alloc(sizeof *format);
    *format = (struct date_format){icu, calendar, NAN, ICU(ucal_get)(calendar, UCAL_YEAR, &status)};
    calendar = NULL;
    return format;
}

id date_format_write(id self, SEL cmd, const struct record_type *type, id date)
{
    if (!is_instance_of(date, OBJCRT_CLASS(NSDate)))
        return nil;
    double seconds = date_seconds(self, cmd, date);
    LEASE(handle, record_lease(self, type));
    struct date_format *format = handle;
    if (!(fabs(seconds) <= FARTHEST_SECONDS))
        return OBJCRT_STRING("");
    UErrorCode moved = U_ZERO_ERROR;
    ICU(ucal_setMillis)
    (format->calendar, floor((seconds + REFERENCE_SINCE_1970) * 1000 + 0.5), &moved);
    id text = ICU_STRING(
        ICU(udat_formatCalendar)(format->format, format->calendar, out, capacity, NULL, &status));
    return text ? text : OBJCRT_STRING("");
}

id date_format_read(id self, const struct record_type *type, span text, size_t *used)
{
    LEASE(handle, record_lease(self, type));
    struct date_format *format = handle;
    UTF16(units, text);
    /* A copy, since a string may name another zone. */
    OBJCRT_CLEANUP(icu_calendar_close_local)
    UCalendar *calendar =
        ICU_CHECKED("copying a calendar", ICU(ucal_clone)(format->calendar, &status));
    UErrorCode status = U_ZERO_ERROR;
    ICU(ucal_clear)(calendar);
    if (!isnan(format->default_time))
        ICU(ucal_setMillis)(calendar, format->default_time, &status);
    int32_t position = 0;
    ICU(udat_parseCalendar)(format->format, calendar, units.at, units.length, &position, &status);
    /* With no year, Apple's takes 2000 and ICU 1970. */
    bool has_year =
        ICU(ucal_isSet)(calendar, UCAL_YEAR) || ICU(ucal_isSet)(calendar, UCAL_YEAR_WOY) ||
        ICU(ucal_isSet)(calendar, UCAL_EXTENDED_YEAR) || ICU(ucal_isSet)(calendar, UCAL_JULIAN_DAY);
    if (!has_year)
        ICU(ucal_set)(calendar, UCAL_YEAR, format->default_year);
    UDate time = ICU(ucal_getMillis)(calendar, &status);
    *used = position;
    return U_SUCCESS(status) && position ? date_at(seconds_from_icu(time)) : nil;
}
