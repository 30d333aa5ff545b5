/* calendar_search.c: NSCalendar: finding the dates that have given components.
 *
 * A search walks through days, passing over a whole era, year or month that cannot match, and then
 * through the times on the clock that a matching day allows. Units below the smallest one given
 * take their first value. */
#include "calendar.h"

/* The rarest pattern, a leap day on a given weekday, comes round within 40 years. */
enum { MOST_STEPS = 40 * 366 };

enum {
    POLICIES = NSCalendarMatchStrictly | NSCalendarMatchNextTime |
               NSCalendarMatchNextTimePreservingSmallerUnits |
               NSCalendarMatchPreviousTimePreservingSmallerUnits,
};

struct search {
    struct components wanted;
    NSCalendarOptions options;
    int direction;
    enum unit smallest;
    double origin;
};

static bool matches(struct cursor *cursor, const struct components *wanted, enum unit unit)
{
    NSInteger value = wanted->at[unit];
    if (!is_defined(value))
        return true;
    if (unit == UNIT_Month && (wanted->leap_month == 1) !=
                                  ICU(ucal_get)(cursor->icu, UCAL_IS_LEAP_MONTH, &cursor->status))
        return false;
    if (unit == UNIT_WeekdayOrdinal && value < 0)
        return -value == (cursor_last(cursor, UNIT_Day) - cursor_get(cursor, UNIT_Day)) / 7 + 1;
    if (unit == UNIT_Nanosecond) /* a double cannot hold them all */
        return fabs((double)cursor_get(cursor, unit) - (double)value) < 500;
    return cursor_get(cursor, unit) == value;
}

/* The largest unit before `limit` that does not match; `limit` if they all do. */
static enum unit first_mismatch(struct cursor *cursor, const struct components *wanted,
                                enum unit limit)
{
    enum unit unit = 0;
    while (unit < limit && matches(cursor, wanted, unit))
        unit++;
    return unit;
}

static bool is_beyond(const struct search *search, double seconds)
{
    return (seconds - search->origin) * search->direction > 0;
}

/* Where a time on the clock falls in the cursor's day; NAN if it is skipped and must not be. */
static double time_in_day(struct cursor *cursor, const struct search *search, double day,
                          const int clock[3])
{
    NSCalendarOptions options = search->options;
    ICU(ucal_setAttribute)
    (cursor->icu, UCAL_REPEATED_WALL_TIME,
     options & NSCalendarMatchLast ? UCAL_WALLTIME_LAST : UCAL_WALLTIME_FIRST);
    ICU(ucal_setAttribute)
    (cursor->icu, UCAL_SKIPPED_WALL_TIME,
     options & NSCalendarMatchNextTime                             ? UCAL_WALLTIME_NEXT_VALID
     : options & NSCalendarMatchPreviousTimePreservingSmallerUnits ? UCAL_WALLTIME_FIRST
                                                                   : UCAL_WALLTIME_LAST);
    cursor_move(cursor, day);
    cursor_set_clock(cursor, clock[0], clock[1], clock[2]);
    ICU(ucal_setAttribute)(cursor->icu, UCAL_REPEATED_WALL_TIME, UCAL_WALLTIME_FIRST);
    ICU(ucal_setAttribute)(cursor->icu, UCAL_SKIPPED_WALL_TIME, UCAL_WALLTIME_LAST);
    bool must_exist = options & NSCalendarMatchStrictly && search->smallest >= UNIT_Hour;
    if (must_exist && cursor_get(cursor, UNIT_Hour) != clock[0])
        return NAN;
    NSInteger nanosecond = search->wanted.at[UNIT_Nanosecond];
    return cursor_seconds(cursor) + (is_defined(nanosecond) ? (double)nanosecond / 1e9 : 0);
}

/* Tries each value of one unit of the clock, and within it those of the smaller units. */
static double search_clock(struct cursor *cursor, const struct search *search, double day,
                           int clock[3], int level)
{
    if (level == 3) {
        double seconds = time_in_day(cursor, search, day, clock);
        return is_beyond(search, seconds) ? seconds : NAN;
    }
    enum unit unit = UNIT_Hour + level;
    NSInteger wanted = search->wanted.at[unit];
    bool is_free = !is_defined(wanted) && unit < search->smallest;
    int count = is_free ? (level ? 60 : 24) : 1;
    for (int i = 0; i < count; i++) {
        clock[level] = !is_free                ? (is_defined(wanted) ? (int)wanted : 0)
                       : search->direction > 0 ? i
                                               : count - 1 - i;
        /* Its far end shows whether an hour or minute is worth a closer look. */
        int far[3] = {clock[0], clock[1], clock[2]};
        for (int lower = level + 1; lower < 3; lower++)
            far[lower] = search->direction > 0 ? 59 : 0;
        if (is_free &&
            !is_beyond(search, time_in_day(cursor, search, day, far) + (search->direction > 0)))
            continue;
        double found = search_clock(cursor, search, day, clock, level + 1);
        if (!isnan(found))
            return found;
    }
    return NAN;
}

/* For the last day of a month that lacks the day wanted. */
static double stand_in_for_missing_day(struct cursor *cursor, const struct search *search)
{
    if (!(search->options & NSCalendarMatchPreviousTimePreservingSmallerUnits))
        cursor_advance(cursor, UNIT_Day);
    double day = cursor_seconds(cursor);
    if (search->options & NSCalendarMatchNextTime)
        return is_beyond(search, day) ? day : NAN;
    return search_clock(cursor, search, day, (int[3]){0}, 0);
}

static bool is_possible(const struct components *wanted)
{
    static const NSInteger limits[] = {24, 60, 60, 1000000000};
    for (enum unit unit = UNIT_Hour; unit < UNIT_COUNT; unit++) {
        NSInteger value = wanted->at[unit];
        if (is_defined(value) && (value < 0 || value >= limits[unit - UNIT_Hour]))
            return false;
    }
    NSInteger day = wanted->at[UNIT_Day], ordinal = wanted->at[UNIT_WeekdayOrdinal];
    return (!is_defined(day) || (day >= 1 && day <= 31)) && ordinal >= -5;
}

static void leave(struct cursor *cursor, enum unit unit, int direction)
{
    if (direction > 0) {
        cursor_advance(cursor, unit);
        return;
    }
    cursor_truncate(cursor, unit);
    cursor_add(cursor, UNIT_Second, -1, false);
    cursor_truncate(cursor, UNIT_Day);
}

/* NAN if there is none. */
static double next_match(struct cursor *cursor, const struct search *search, bool *is_exact)
{
    const struct components *wanted = &search->wanted;
    cursor_move(cursor, search->origin);
    cursor_truncate(cursor, UNIT_Day);
    for (int step = 0; step < MOST_STEPS && U_SUCCESS(cursor->status); step++) {
        double day = cursor_seconds(cursor), found = NAN;
        enum unit unit = first_mismatch(cursor, wanted, UNIT_Hour);
        if (unit == UNIT_Hour && search->smallest < UNIT_WeekdayOrdinal) {
            /* A month or the like matches as a whole, at its start. */
            cursor_truncate(cursor, unit = search->smallest);
            found = is_beyond(search, cursor_seconds(cursor)) ? cursor_seconds(cursor) : NAN;
        } else if (unit == UNIT_Hour) {
            found = search_clock(cursor, search, day, (int[3]){0}, 0);
        } else if (unit == UNIT_Day && !(search->options & NSCalendarMatchStrictly) &&
                   wanted->at[unit] > cursor_get(cursor, unit) &&
                   cursor_get(cursor, unit) == cursor_last(cursor, unit)) {
            found = stand_in_for_missing_day(cursor, search);
        }
        if (!isnan(found)) {
            cursor_move(cursor, found);
            *is_exact = first_mismatch(cursor, wanted, UNIT_COUNT) == UNIT_COUNT;
            return found;
        }
        cursor_move(cursor, day);
        /* A week of the month may end with the month, so it is walked by days. */
        leave(cursor, unit <= UNIT_WeekOfYear ? unit : UNIT_Day, search->direction);
    }
    return NAN;
}

static bool search_begin(struct search *search, id self, SEL cmd, id date, struct components wanted,
                         NSCalendarOptions options)
{
    if (__builtin_popcountl(options & POLICIES) != 1)
        raise_in(
            self, cmd, NSInvalidArgumentException,
            "exactly one option from the set {NSCalendarMatchPreviousTimePreservingSmallerUnits, "
            "NSCalendarMatchNextTimePreservingSmallerUnits, NSCalendarMatchNextTime, "
            "NSCalendarMatchStrictly} must be specified");
    *search = (struct search){wanted, options, options & NSCalendarSearchBackwards ? -1 : 1,
                              UNIT_COUNT, date_seconds(self, cmd, date)};
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++)
        search->smallest = is_defined(wanted.at[unit]) ? unit : search->smallest;
    return date && search->smallest < UNIT_COUNT && is_possible(&wanted);
}

static id next_date(id self, SEL cmd, id date, struct components wanted, NSCalendarOptions options)
{
    struct search search;
    if (!search_begin(&search, self, cmd, date, wanted, options))
        return nil;
    CURSOR_IN(cursor, wanted.zone);
    double found = next_match(&cursor, &search, &(bool){false});
    return isnan(found) || U_FAILURE(cursor.status) ? nil : date_at(found);
}

static void calendar_enumerate(id self, SEL cmd, id date, id components, NSCalendarOptions options,
                               id block)
{
    IMP function = block_function(self, cmd, block);
    struct search search;
    if (!search_begin(&search, self, cmd, date, components_read(self, cmd, components), options))
        return;
    CURSOR_IN(cursor, search.wanted.zone);
    bool is_exact = false;
    for (BOOL stop = NO; !stop;) {
        search.origin = next_match(&cursor, &search, &is_exact);
        bool is_over = isnan(search.origin) || U_FAILURE(cursor.status);
        OBJCRT_CAST(void (*)(id, id, BOOL, BOOL *), function)
        (block, is_over ? nil : date_at(search.origin), is_exact && !is_over, &stop);
        if (is_over)
            break;
    }
}

static id calendar_next(id self, SEL cmd, id date, id components, NSCalendarOptions options)
{
    return next_date(self, cmd, date, components_read(self, cmd, components), options);
}

static id calendar_next_unit(id self, SEL cmd, id date, NSCalendarUnit flag, NSInteger value,
                             NSCalendarOptions options)
{
    struct components wanted = components_undefined();
    if (unit_of(flag) < UNIT_COUNT)
        wanted.at[unit_of(flag)] = value;
    return next_date(self, cmd, date, wanted, options);
}

static id calendar_next_time(id self, SEL cmd, id date, NSInteger hour, NSInteger minute,
                             NSInteger second, NSCalendarOptions options)
{
    struct components wanted = components_undefined();
    wanted.at[UNIT_Hour] = hour, wanted.at[UNIT_Minute] = minute, wanted.at[UNIT_Second] = second;
    return next_date(self, cmd, date, wanted, options);
}

static NSCalendarOptions with_policy(NSCalendarOptions options)
{
    return options & POLICIES ? options : options | NSCalendarMatchNextTime;
}

static id calendar_setting_unit(id self, SEL cmd, NSCalendarUnit flag, NSInteger value, id date,
                                NSCalendarOptions options)
{
    if (SEND(NSInteger, self, "component:fromDate:", flag, date) == value)
        return date;
    return calendar_next_unit(self, cmd, date, flag, value, with_policy(options));
}

static id calendar_setting_time(id self, SEL cmd, NSInteger hour, NSInteger minute,
                                NSInteger second, id date, NSCalendarOptions options)
{
    id start = SEND(id, self, "startOfDayForDate:", date);
    return calendar_next_time(self, cmd, SEND(id, start, "dateByAddingTimeInterval:", -0.5), hour,
                              minute, second, with_policy(options) & ~NSCalendarSearchBackwards);
}

static BOOL calendar_date_matches(id self, SEL cmd, id date, id components)
{
    struct components wanted = components_read(self, cmd, components);
    CURSOR_AT(cursor, date);
    return wanted.at[UNIT_WeekdayOrdinal] >= -5 &&
           first_mismatch(&cursor, &wanted, UNIT_COUNT) == UNIT_COUNT && U_SUCCESS(cursor.status);
}

OBJCRT_DEFINE_CATEGORY(NSCalendar, NSCalendarSearch,
    .methods = OBJCRT_METHODS(
        METHOD("enumerateDatesStartingAfterDate:matchingComponents:options:usingBlock:", "v@:@@Q@?<v@?@c^c>", calendar_enumerate),
        METHOD("nextDateAfterDate:matchingComponents:options:", "@@:@@Q", calendar_next),
        METHOD("nextDateAfterDate:matchingUnit:value:options:", "@@:@QqQ", calendar_next_unit),
        METHOD("nextDateAfterDate:matchingHour:minute:second:options:", "@@:@qqqQ", calendar_next_time),
        METHOD("dateBySettingUnit:value:ofDate:options:", "@@:Qq@Q", calendar_setting_unit),
        METHOD("dateBySettingHour:minute:second:ofDate:options:", "@@:qqq@Q", calendar_setting_time),
        METHOD("date:matchesComponents:", "c@:@@", calendar_date_matches)));
