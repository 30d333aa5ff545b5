/* cursor.c: moving about in a calendar. */
#include "calendar.h"

void cursor_close(struct cursor *cursor)
{
    if (cursor->lease)
        lease_end(&cursor->lease);
    else
        icu_calendar_close(cursor->icu);
}

static void fail(struct cursor *cursor)
{
    cursor->status = U_ILLEGAL_ARGUMENT_ERROR;
}

void cursor_move(struct cursor *cursor, double seconds)
{
    if (!(fabs(seconds) <= FARTHEST_SECONDS))
        fail(cursor);
    cursor->fraction = U_SUCCESS(cursor->status) ? seconds - floor(seconds) : 0;
    ICU(ucal_setMillis)(cursor->icu, icu_time(seconds), &cursor->status);
}

double cursor_seconds(struct cursor *cursor)
{
    double seconds = seconds_from_icu(ICU(ucal_getMillis)(cursor->icu, &cursor->status));
    if (fabs(seconds) > FARTHEST_SECONDS)
        fail(cursor);
    return seconds + cursor->fraction;
}

id cursor_date(struct cursor *cursor)
{
    double seconds = cursor_seconds(cursor);
    return U_SUCCESS(cursor->status) ? date_at(seconds) : nil;
}

static int32_t field_value(struct cursor *cursor, UCalendarDateFields field)
{
    return ICU(ucal_get)(cursor->icu, field, &cursor->status);
}

static NSInteger counted_from_one(enum unit unit, int32_t value)
{
    return unit == UNIT_Quarter ? MIN(value / 3, 3) + 1 : value + (unit == UNIT_Month);
}

NSInteger cursor_get(struct cursor *cursor, enum unit unit)
{
    if (unit == UNIT_Nanosecond)
        return (NSInteger)(cursor->fraction * 1e9);
    return counted_from_one(unit, field_value(cursor, unit_facts[unit].field));
}

NSInteger cursor_last(struct cursor *cursor, enum unit unit)
{
    return counted_from_one(unit, ICU(ucal_getLimit)(cursor->icu, unit_facts[unit].field,
                                                     UCAL_ACTUAL_MAXIMUM, &cursor->status));
}

void cursor_add(struct cursor *cursor, enum unit unit, NSInteger amount, bool wraps)
{
    /* Roughly the seconds in each unit, which keeps ICU from amounts that it cannot take. */
    static const double lengths[UNIT_COUNT] = {3e7,   3e7,   3e7,   7e6,  2e6, 6e5, 6e5, 6e5,
                                               86400, 86400, 86400, 3600, 60,  1,   1e-9};
    double seconds = (double)amount * lengths[unit];
    if (fabs(seconds) > 2 * FARTHEST_SECONDS ||
        (wraps && unit != UNIT_Nanosecond && labs(amount) > INT32_MAX))
        fail(cursor);
    else if (unit == UNIT_Nanosecond || (unit >= UNIT_Hour && !wraps))
        cursor_move(cursor, cursor_seconds(cursor) + seconds);
    else
        (wraps ? ICU(ucal_roll) : ICU(ucal_add))(cursor->icu, unit_facts[unit].field,
                                                 (int32_t)amount * (unit == UNIT_Quarter ? 3 : 1),
                                                 &cursor->status);
}

void cursor_set_clock(struct cursor *cursor, int hour, int minute, int second)
{
    ICU(ucal_set)
    (cursor->icu, UCAL_MILLISECONDS_IN_DAY, ((hour * 60 + minute) * 60 + second) * 1000);
    cursor->fraction = 0;
    cursor_move(cursor, cursor_seconds(cursor));
}

static void go_back_days(struct cursor *cursor, NSInteger days)
{
    if (days)
        cursor_add(cursor, UNIT_Day, -days, false);
}

static NSInteger days_into_week(struct cursor *cursor)
{
    return (cursor_get(cursor, UNIT_Weekday) -
            ICU(ucal_getAttribute)(cursor->icu, UCAL_FIRST_DAY_OF_WEEK) + 7) %
           7;
}

/* The first second between two times at which the era is at least this one. */
static void move_to_era(struct cursor *cursor, NSInteger era)
{
    double low = -FARTHEST_SECONDS, high = FARTHEST_SECONDS;
    while (low < high) {
        double middle = floor((low + high) / 2);
        cursor_move(cursor, middle);
        if (cursor_get(cursor, UNIT_Era) < era)
            low = middle + 1;
        else
            high = middle;
    }
    cursor_move(cursor, low);
}

void cursor_truncate(struct cursor *cursor, enum unit unit)
{
    if (unit == UNIT_Nanosecond)
        return;
    cursor->fraction = 0;
    switch (unit) {
    case UNIT_Era:
        move_to_era(cursor, cursor_get(cursor, unit));
        return;
    case UNIT_Hour:
    case UNIT_Minute:
        cursor_add(cursor, UNIT_Second,
                   -cursor_get(cursor, UNIT_Second) -
                       (unit == UNIT_Hour ? 60 * cursor_get(cursor, UNIT_Minute) : 0),
                   false);
        return;
    case UNIT_Second:
        return;
    case UNIT_Year:
        go_back_days(cursor, cursor_get(cursor, UNIT_DayOfYear) - 1);
        break;
    case UNIT_Quarter:
        cursor_add(cursor, UNIT_Month,
                   3 * cursor_get(cursor, unit) - 2 - cursor_get(cursor, UNIT_Month), false);
        __attribute__((fallthrough));
    case UNIT_Month:
        ICU(ucal_set)(cursor->icu, UCAL_DATE, 1);
        cursor_move(cursor, cursor_seconds(cursor));
        break;
    case UNIT_YearForWeekOfYear:
        go_back_days(cursor, 7 * (cursor_get(cursor, UNIT_WeekOfYear) - 1));
        __attribute__((fallthrough));
    case UNIT_WeekOfYear:
    case UNIT_WeekOfMonth:
        go_back_days(cursor, days_into_week(cursor));
        break;
    default:
        break;
    }
    cursor_set_clock(cursor, 0, 0, 0);
}

void cursor_advance(struct cursor *cursor, enum unit unit)
{
    if (unit == UNIT_Era) {
        move_to_era(cursor, cursor_get(cursor, unit) + 1);
        return;
    }
    cursor_truncate(cursor, unit);
    if (unit == UNIT_YearForWeekOfYear)
        cursor_add(cursor, UNIT_Day, 54 * 7, false);
    else if (unit == UNIT_Year) /* a year before the common era counts down */
        cursor_add(cursor, UNIT_Day, cursor_last(cursor, UNIT_DayOfYear), false);
    else
        cursor_add(cursor, unit == UNIT_WeekdayOrdinal ? UNIT_Day : unit, 1, false);
    cursor_truncate(cursor, unit);
}
