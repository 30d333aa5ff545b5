/* dates.h: what dates, time zones, calendars and date formatters need of each other.
 *
 * Seconds are counted from the start of 2001, and ICU's milliseconds from the start of 1970. */
#ifndef FOUNDATION_DATES_H
#define FOUNDATION_DATES_H

#include "foundation/locale/locale.h"
#include <Foundation/NSCalendar.h>
#include <math.h>
#include <unicode/ucal.h>

OBJCRT_DECLARE_CLASS(NSDate);
OBJCRT_DECLARE_CLASS(NSTimeZone);
OBJCRT_DECLARE_CLASS(NSCalendar);
OBJCRT_DECLARE_CLASS(NSDateFormatter);

static const double REFERENCE_SINCE_1970 = 978307200.0;

/* About 31,000 years either way. ICU is given nothing beyond, since its calendars overflow. */
static const double FARTHEST_SECONDS = 1e12;

/* Autoreleased, or tagged. */
id date_at(double seconds);

/* Raises, in the name of `cmd`, if the object is no date. Nil is the reference date. */
double date_seconds(id self, SEL cmd, id date);

/* To the whole second at or before. */
static inline UDate icu_time(double seconds)
{
    return (floor(fmax(-FARTHEST_SECONDS, fmin(seconds, FARTHEST_SECONDS))) +
            REFERENCE_SINCE_1970) *
           1000;
}

static inline double seconds_from_icu(UDate time)
{
    return (time - REFERENCE_SINCE_1970 * 1000) / 1000;
}

/* Autoreleased. */
id time_zone_default(void);
id time_zone_gmt(void);

/* A calendar for the caller to close. A nil zone is the default one. */
UCalendar *icu_calendar_open(id zone, const char *locale);
void icu_calendar_close(void *calendar);

static inline void icu_calendar_close_local(UCalendar **calendar)
{
    icu_calendar_close(*calendar);
}

#endif
