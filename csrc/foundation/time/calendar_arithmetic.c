/* calendar_arithmetic.c: NSCalendar: adding to dates, their differences, and the extents of units.
 */
#include "calendar.h"

static const NSRange no_range = {NSIntegerMax, NSIntegerMax};

/* Adding and subtracting. */

static id date_adding(id self, SEL cmd, const struct components *amounts, id date,
                      NSCalendarOptions options)
{
    if (!date)
        return nil;
    double seconds = date_seconds(self, cmd, date);
    CURSOR_IN(cursor, amounts->zone);
    cursor_move(&cursor, seconds);
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        if (is_defined(amounts->at[unit]) && amounts->at[unit])
            cursor_add(&cursor, unit, amounts->at[unit], options & NSCalendarWrapComponents);
    }
    return cursor_date(&cursor);
}

static id calendar_adding(id self, SEL cmd, id components, id date, NSCalendarOptions options)
{
    if (!components)
        return nil;
    struct components amounts = components_read(self, cmd, components);
    return date_adding(self, cmd, &amounts, date, options);
}

static id calendar_adding_unit(id self, SEL cmd, NSCalendarUnit flag, NSInteger value, id date,
                               NSCalendarOptions options)
{
    if (unit_of(flag) == UNIT_COUNT)
        return nil;
    struct components amounts = components_undefined();
    amounts.at[unit_of(flag)] = value;
    return date_adding(self, cmd, &amounts, date, options);
}

/* Moves by as many whole units as fit before the target, and returns how many. */
static NSInteger step_towards(struct cursor *cursor, enum unit unit, double target)
{
    double from = cursor_seconds(cursor);
    NSInteger count;
    if (unit >= UNIT_Hour) {
        double seconds = unit == UNIT_Hour ? 3600 : unit == UNIT_Minute ? 60 : 1;
        double exact = (target - from) / seconds * (unit == UNIT_Nanosecond ? 1e9 : 1);
        count = (NSInteger)fmax(-9e18, fmin(exact, 9e18));
    } else if (unit == UNIT_Era) {
        NSInteger era = cursor_get(cursor, unit);
        cursor_move(cursor, target);
        count = cursor_get(cursor, unit) - era;
        cursor_move(cursor, from);
        return count;
    } else {
        /* Both are shifted, so that the fraction of a second counts. */
        double shifted = target - cursor->fraction;
        UDate goal = icu_time(target < from ? ceil(shifted) : shifted);
        count = ICU(ucal_getFieldDifference)(cursor->icu, goal, unit_facts[unit].field,
                                             &cursor->status);
        count /= unit == UNIT_Quarter ? 3 : 1;
        cursor_move(cursor, from);
    }
    cursor_add(cursor, unit, count, false);
    return count;
}

static id calendar_difference(id self, SEL cmd, NSCalendarUnit flags, id start, id end,
                              NSCalendarOptions options)
{
    if (!start || !end)
        return nil;
    double target = date_seconds(self, cmd, end);
    CURSOR_AT(cursor, start);
    struct components amounts = components_undefined();
    for (enum unit unit = 0; unit < UNIT_COUNT && fabs(target) <= FARTHEST_SECONDS; unit++) {
        if (has_unit(flags, unit) && U_SUCCESS(cursor.status))
            amounts.at[unit] = step_towards(&cursor, unit, target);
    }
    return components_object(&amounts);
}

static id date_of_components(id self, SEL cmd, id components)
{
    id calendar = components_read(self, cmd, components).calendar;
    return SEND(id, calendar ? calendar : self, "dateFromComponents:", components);
}

static id calendar_components_difference(id self, SEL cmd, NSCalendarUnit flags, id start, id end,
                                         NSCalendarOptions options)
{
    return calendar_difference(self, cmd, flags, date_of_components(self, cmd, start),
                               date_of_components(self, cmd, end), options);
}

/* Extents. */

static BOOL give_extent(struct cursor *cursor, double start, id *first, double *length)
{
    double end = cursor_seconds(cursor);
    if (U_FAILURE(cursor->status))
        return NO;
    if (first)
        *first = date_at(start);
    if (length)
        *length = end - start;
    return YES;
}

static BOOL calendar_extent(id self, SEL cmd, NSCalendarUnit flag, id *first, double *length,
                            id date)
{
    enum unit unit = unit_of(flag);
    CURSOR_AT(cursor, date);
    if (unit == UNIT_COUNT || !date)
        return NO;
    cursor_truncate(&cursor, unit);
    double start = cursor_seconds(&cursor);
    cursor_advance(&cursor, unit);
    return give_extent(&cursor, start, first, length);
}

static id calendar_start_of_day(id self, SEL cmd, id date)
{
    CURSOR_AT(cursor, date);
    cursor_truncate(&cursor, UNIT_Day);
    return date ? cursor_date(&cursor) : nil;
}

static NSRange limits(id self, NSCalendarUnit flag, UCalendarLimitType low, UCalendarLimitType high)
{
    enum unit unit = unit_of(flag);
    if (unit == UNIT_COUNT || unit == UNIT_Quarter || unit == UNIT_Nanosecond)
        return unit == UNIT_COUNT     ? no_range
               : unit == UNIT_Quarter ? NSMakeRange(1, 4)
                                      : NSMakeRange(0, 1000000000);
    CURSOR_IN(cursor, nil);
    UCalendarDateFields field = unit_facts[unit].field;
    int32_t first = ICU(ucal_getLimit)(cursor.icu, field, low, &cursor.status);
    int32_t last = ICU(ucal_getLimit)(cursor.icu, field, high, &cursor.status);
    /* ICU counts a weekday from the end of the month too. */
    first = unit == UNIT_WeekdayOrdinal || first < 0 ? 1 : first;
    return NSMakeRange(first + (unit == UNIT_Month), last - first + 1);
}

static NSRange calendar_minimum_range(id self, SEL cmd, NSCalendarUnit flag)
{
    return limits(self, flag, UCAL_GREATEST_MINIMUM, UCAL_LEAST_MAXIMUM);
}

static NSRange calendar_maximum_range(id self, SEL cmd, NSCalendarUnit flag)
{
    return limits(self, flag, UCAL_MINIMUM, UCAL_MAXIMUM);
}

static bool is_week(enum unit unit)
{
    return unit == UNIT_WeekOfYear || unit == UNIT_WeekOfMonth;
}

static bool is_day(enum unit unit)
{
    return unit >= UNIT_Weekday && unit <= UNIT_Day;
}

static bool fits_in(enum unit small, enum unit large)
{
    return small < UNIT_COUNT && large < small && !(is_day(small) && is_day(large)) &&
           !(is_week(small) && is_week(large));
}

static NSUInteger calendar_ordinality(id self, SEL cmd, NSCalendarUnit small_flag,
                                      NSCalendarUnit large_flag, id date)
{
    enum unit small = unit_of(small_flag), large = unit_of(large_flag);
    CURSOR_AT(cursor, date);
    if (!date || !fits_in(small, large))
        return NSNotFound;
    if (small == UNIT_Year)
        return cursor_get(&cursor, small);
    if (is_week(small) && large == UNIT_Month)
        return cursor_get(&cursor, UNIT_WeekOfMonth);
    if (small >= UNIT_Hour && small < UNIT_Nanosecond && is_day(large)) {
        NSUInteger count = 0;
        for (enum unit unit = UNIT_Hour; unit <= small; unit++)
            count = count * 60 + cursor_get(&cursor, unit);
        return count + 1;
    }
    cursor_truncate(&cursor, large);
    if (is_week(small))
        cursor_truncate(&cursor, small);
    /* A weekday counts its own kind within anything longer than a week. */
    bool counts_weeks = small == UNIT_WeekdayOrdinal || (small == UNIT_Weekday && !is_week(large));
    NSInteger passed = step_towards(&cursor, counts_weeks ? UNIT_WeekOfYear : small, cursor_origin);
    return U_SUCCESS(cursor.status) ? passed + 1ul : NSNotFound;
}

static NSRange calendar_range_in(id self, SEL cmd, NSCalendarUnit small_flag,
                                 NSCalendarUnit large_flag, id date)
{
    enum unit small = unit_of(small_flag), large = unit_of(large_flag);
    id first;
    double length;
    if (!fits_in(small, large) || !calendar_extent(self, cmd, large_flag, &first, &length, date))
        return no_range;
    bool is_year = large == UNIT_Year || large == UNIT_YearForWeekOfYear;
    if (small >= UNIT_Hour || small == UNIT_Weekday || (large == UNIT_Era && small != UNIT_Year))
        return calendar_maximum_range(self, cmd, small_flag);
    id last = date_at(date_seconds(self, cmd, first) + length - 1);
    if (small == UNIT_Day && is_week(large)) {
        /* Only the days that are in the date's own month. */
        CURSOR_AT(cursor, date);
        NSInteger day = cursor_get(&cursor, small);
        NSInteger before =
            (NSInteger)calendar_ordinality(self, cmd, small_flag, large_flag, date) - 1;
        NSInteger low = MAX(day - before, 1),
                  high = MIN(day - before + 6, cursor_last(&cursor, small));
        return NSMakeRange(low, high - low + 1);
    }
    if (is_year || small == UNIT_WeekdayOrdinal ||
        (large == UNIT_Quarter && small > UNIT_WeekOfYear))
        return NSMakeRange(1, calendar_ordinality(self, cmd, small_flag, large_flag, last));
    NSInteger low = SEND(NSInteger, self, "component:fromDate:", small_flag, first);
    NSInteger high = SEND(NSInteger, self, "component:fromDate:", small_flag, last);
    if (small == UNIT_WeekOfYear) { /* the numbers start again at the turn of the year */
        CURSOR_AT(cursor, first);
        cursor_truncate(&cursor, small);
        high = low + step_towards(&cursor, small, date_seconds(self, cmd, last));
    }
    return NSMakeRange(MIN(low, high), labs(high - low) + 1);
}

/* Comparing. */

static NSComparisonResult calendar_compare(id self, SEL cmd, id a, id b, NSCalendarUnit flag)
{
    double starts[] = {date_seconds(self, cmd, a), date_seconds(self, cmd, b)};
    enum unit unit = unit_of(flag);
    CURSOR_IN(cursor, nil);
    for (int i = 0; i < 2 && unit < UNIT_COUNT; i++) {
        cursor.status = U_ZERO_ERROR;
        cursor_move(&cursor, starts[i]);
        cursor_truncate(&cursor, unit);
        starts[i] = U_SUCCESS(cursor.status) ? cursor_seconds(&cursor) : starts[i];
    }
    return (starts[0] > starts[1]) - (starts[0] < starts[1]);
}

static BOOL calendar_is_equal_to(id self, SEL cmd, id a, id b, NSCalendarUnit flag)
{
    return a && b && calendar_compare(self, cmd, a, b, flag) == NSOrderedSame;
}

static BOOL calendar_is_same_day(id self, SEL cmd, id a, id b)
{
    return calendar_is_equal_to(self, cmd, a, b, NSCalendarUnitDay);
}

#define DEFINE_IS_IN_DAY(function, days)                                                           \
    static BOOL function(id self, SEL cmd, id date)                                                \
    {                                                                                              \
        id now = SEND(id, OBJCRT_CLASS(NSDate), "date");                                           \
        return calendar_is_same_day(                                                               \
            self, cmd, date, calendar_adding_unit(self, cmd, NSCalendarUnitDay, days, now, 0));    \
    }
DEFINE_IS_IN_DAY(calendar_is_yesterday, -1)
DEFINE_IS_IN_DAY(calendar_is_today, 0)
DEFINE_IS_IN_DAY(calendar_is_tomorrow, 1)

/* Weekends. */

static bool is_weekend(struct cursor *cursor)
{
    return ICU(ucal_isWeekend)(cursor->icu, icu_time(cursor_seconds(cursor)), &cursor->status);
}

/* Goes a day at a time to the first that is in a weekend, or is not. */
static void seek_weekend(struct cursor *cursor, bool is_wanted, int step)
{
    for (int days = 0; days < 7 && is_weekend(cursor) != is_wanted; days++)
        cursor_add(cursor, UNIT_Day, step, false);
}

static BOOL give_weekend(struct cursor *cursor, id *first, double *length)
{
    if (!is_weekend(cursor))
        return NO;
    seek_weekend(cursor, false, -1);
    cursor_advance(cursor, UNIT_Day);
    double start = cursor_seconds(cursor);
    seek_weekend(cursor, false, 1);
    cursor_truncate(cursor, UNIT_Day);
    return give_extent(cursor, start, first, length);
}

static BOOL calendar_is_weekend(id self, SEL cmd, id date)
{
    CURSOR_AT(cursor, date);
    return is_weekend(&cursor);
}

static BOOL calendar_weekend(id self, SEL cmd, id *first, double *length, id date)
{
    CURSOR_AT(cursor, date);
    return give_weekend(&cursor, first, length);
}

static BOOL calendar_next_weekend(id self, SEL cmd, id *first, double *length,
                                  NSCalendarOptions options, id date)
{
    int step = options & NSCalendarSearchBackwards ? -1 : 1;
    CURSOR_AT(cursor, date);
    seek_weekend(&cursor, false, step);
    seek_weekend(&cursor, true, step);
    return give_weekend(&cursor, first, length);
}

OBJCRT_DEFINE_CATEGORY(NSCalendar, NSCalendarArithmetic,
    .methods = OBJCRT_METHODS(
        METHOD("dateByAddingComponents:toDate:options:", "@@:@@Q", calendar_adding),
        METHOD("dateByAddingUnit:value:toDate:options:", "@@:Qq@Q", calendar_adding_unit),
        METHOD("components:fromDate:toDate:options:", "@@:Q@@Q", calendar_difference),
        METHOD("components:fromDateComponents:toDateComponents:options:", "@@:Q@@Q", calendar_components_difference),
        METHOD("rangeOfUnit:startDate:interval:forDate:", "c@:Q^@^d@", calendar_extent, .out = ARG(3) | ARG(4)),
        METHOD("startOfDayForDate:", "@@:@", calendar_start_of_day),
        METHOD("minimumRangeOfUnit:", RANGE_TYPE "@:Q", calendar_minimum_range),
        METHOD("maximumRangeOfUnit:", RANGE_TYPE "@:Q", calendar_maximum_range),
        METHOD("rangeOfUnit:inUnit:forDate:", RANGE_TYPE "@:QQ@", calendar_range_in),
        METHOD("ordinalityOfUnit:inUnit:forDate:", "Q@:QQ@", calendar_ordinality),
        METHOD("compareDate:toDate:toUnitGranularity:", "q@:@@Q", calendar_compare),
        METHOD("isDate:equalToDate:toUnitGranularity:", "c@:@@Q", calendar_is_equal_to),
        METHOD("isDate:inSameDayAsDate:", "c@:@@", calendar_is_same_day),
        METHOD("isDateInYesterday:", "c@:@", calendar_is_yesterday),
        METHOD("isDateInToday:", "c@:@", calendar_is_today),
        METHOD("isDateInTomorrow:", "c@:@", calendar_is_tomorrow),
        METHOD("isDateInWeekend:", "c@:@", calendar_is_weekend),
        METHOD("rangeOfWeekendStartDate:interval:containingDate:", "c@:^@^d@", calendar_weekend, .out = ARG(2) | ARG(3)),
        METHOD("nextWeekendStartDate:interval:options:afterDate:", "c@:^@^dQ@", calendar_next_weekend, .out = ARG(2) | ARG(3))));
