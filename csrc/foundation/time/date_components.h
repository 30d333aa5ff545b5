/* date_components.h: the units of a calendar, and the values of an NSDateComponents. */
#ifndef FOUNDATION_DATE_COMPONENTS_H
#define FOUNDATION_DATE_COMPONENTS_H

#include "dates.h"

OBJCRT_DECLARE_CLASS(NSDateComponents);

/* Largest first, which is the order to add them in: the name, its other spelling, and ICU's field.
 * ICU has no quarters, and counts no finer than milliseconds. */
/* clang-format off */
#define CALENDAR_UNITS(X) \
    X(era, Era, UCAL_ERA) \
    X(year, Year, UCAL_YEAR) \
    X(yearForWeekOfYear, YearForWeekOfYear, UCAL_YEAR_WOY) \
    X(quarter, Quarter, UCAL_MONTH) \
    X(month, Month, UCAL_MONTH) \
    X(weekOfYear, WeekOfYear, UCAL_WEEK_OF_YEAR) \
    X(weekOfMonth, WeekOfMonth, UCAL_WEEK_OF_MONTH) \
    X(weekdayOrdinal, WeekdayOrdinal, UCAL_DAY_OF_WEEK_IN_MONTH) \
    X(weekday, Weekday, UCAL_DAY_OF_WEEK) \
    X(dayOfYear, DayOfYear, UCAL_DAY_OF_YEAR) \
    X(day, Day, UCAL_DATE) \
    X(hour, Hour, UCAL_HOUR_OF_DAY) \
    X(minute, Minute, UCAL_MINUTE) \
    X(second, Second, UCAL_SECOND) \
    X(nanosecond, Nanosecond, UCAL_MILLISECOND)
/* clang-format on */

#define UNIT_INDEX(name, Name, field) UNIT_##Name,
enum unit { CALENDAR_UNITS(UNIT_INDEX) UNIT_COUNT };

struct unit_facts {
    NSCalendarUnit flag;
    UCalendarDateFields field;
    const char *name;
};
extern const struct unit_facts unit_facts[UNIT_COUNT];

/* The largest unit among the flags; UNIT_COUNT if there is none. */
enum unit unit_of(NSCalendarUnit flags);

static inline bool has_unit(NSCalendarUnit flags, enum unit unit)
{
    return flags & unit_facts[unit].flag || (unit == UNIT_WeekOfYear && flags & NSWeekCalendarUnit);
}

/* A snapshot. The objects are autoreleased. */
struct components {
    NSInteger at[UNIT_COUNT];
    NSInteger leap_month;
    id calendar, zone;
};

static inline bool is_defined(NSInteger value)
{
    return value != NSDateComponentUndefined;
}

struct components components_undefined(void);

/* Raises, in the name of `cmd`, if the object is no NSDateComponents. */
struct components components_read(id self, SEL cmd, id object);
id components_object(const struct components *components);

#endif
