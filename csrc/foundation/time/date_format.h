/* date_format.h: ICU's date format, with a calendar to work in, as the handle of a formatter. */
#ifndef FOUNDATION_DATE_FORMAT_H
#define FOUNDATION_DATE_FORMAT_H

#include "dates.h"
#include "foundation/locale/formatter.h"
#include <unicode/udat.h>

struct date_format {
    UDateFormat *format;
    UCalendar *calendar;
    UDate default_time; /* gives the fields that a string lacks, unless it is NAN */
    int32_t default_year;
};

/* With a nil pattern it goes by the styles. A nil zone is the default one. */
struct date_format *date_format_open(id pattern, UDateFormatStyle date_style,
                                     UDateFormatStyle time_style, const char *locale, id zone,
                                     bool is_lenient);
void date_format_close(void *format);

/* For a record whose handle is a date format. Each gives nil if it cannot. */
id date_format_write(id self, SEL cmd, const struct record_type *type, id date);
id date_format_read(id self, const struct record_type *type, span text, size_t *used);

#define DEFINE_DATE_FORMATTER                                                                      \
    static id formatter_string(id self, SEL cmd, id date)                                          \
    {                                                                                              \
        return date_format_write(self, cmd, &record_type, date);                                   \
    }                                                                                              \
    static id parse(id self, SEL cmd, span text, size_t *used)                                     \
    {                                                                                              \
        return date_format_read(self, &record_type, text, used);                                   \
    }                                                                                              \
    DEFINE_FORMATTER(parse)

#endif
