// Dates, time zones and calendars.
// ENV: TZ=Asia/Tokyo
// ENV: LC_ALL=C
#import "_text.h"
#import <objc/runtime.h>

static NSDate *utc(NSString *text)
{
    return [[NSISO8601DateFormatter new]
        dateFromString:[text stringByAppendingString:text.length == 10 ? @"T00:00:00Z" : @":00Z"]];
}

#define CHECK_DATE(date, expected) CHECK_SAME(date, utc(@expected))

static NSCalendar *gregorian(NSString *zone)
{
    NSCalendar *calendar = [NSCalendar calendarWithIdentifier:NSCalendarIdentifierGregorian];
    calendar.timeZone = [NSTimeZone timeZoneWithName:zone];
    return calendar;
}

static NSDateComponents *parts(NSDictionary *values)
{
    NSDateComponents *components = [NSDateComponents new];
    [components setValuesForKeysWithDictionary:values];
    return components;
}

@interface Epoch : NSDate
@end
@implementation Epoch
- (NSTimeInterval)timeIntervalSinceReferenceDate
{
    return -NSTimeIntervalSince1970;
}
@end

static void test_dates(void)
{
    CHECK_STR(object_getClassName([NSDate date]), "__NSTaggedDate");
    const double samples[] = {0,       -0.0,     1,      -1,    0.1,    0x1p-16, 0x1p-80,
                              0x1p-81, 0x1.fp47, 0x1p48, 1e300, 5e-324, INFINITY};
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        double back = [[NSDate alloc] initWithTimeIntervalSinceReferenceDate:samples[i]]
                          .timeIntervalSinceReferenceDate;
        CHECK(memcmp(&back, &samples[i], sizeof back) == 0);
    }
    CHECK_TEXT(NSDate.distantPast, "0001-01-01 00:00:00 +0000");
    CHECK_TEXT(NSDate.distantFuture, "4001-01-01 00:00:00 +0000");
    CHECK_SAME([Epoch new], [NSDate dateWithTimeIntervalSince1970:0]);
    CHECK_DATE([[Epoch new] laterDate:[NSDate dateWithTimeInterval:60 sinceDate:[Epoch new]]],
               "1970-01-01T00:01");
    CHECK([[[Epoch new] descriptionWithLocale:locale(@"fr")] hasPrefix:@"jeudi 1 janvier 1970"]);

    NSDateInterval *day = [[NSDateInterval alloc] initWithStartDate:utc(@"2024-01-01")
                                                           duration:86400];
    NSDateInterval *later = [[NSDateInterval alloc] initWithStartDate:utc(@"2024-01-01T18:00")
                                                              endDate:utc(@"2024-02-01")];
    CHECK([day containsDate:utc(@"2024-01-02")] &&
          [day intersectionWithDateInterval:later].duration == 6 * 3600);
    CHECK_SAME(after_archiving(day), day);
}

static void test_time_zones(void)
{
    NSTimeZone *york = [NSTimeZone timeZoneWithAbbreviation:@"EST"];
    CHECK_TEXT(york.name, "America/New_York");
    CHECK_EQ([york secondsFromGMTForDate:utc(@"2021-07-01")], -4 * 3600);
    NSDate *change = utc(@"2021-03-14T07:00");
    CHECK_EQ([york secondsFromGMTForDate:change], -4 * 3600);
    CHECK_EQ([york secondsFromGMTForDate:[change dateByAddingTimeInterval:-0.5]], -5 * 3600);
    CHECK_EQ([york secondsFromGMTForDate:utc(@"2200-07-01")], -4 * 3600);
    CHECK_TEXT([york abbreviationForDate:utc(@"2021-01-01")], "EST");
    CHECK([york isDaylightSavingTimeForDate:utc(@"2021-07-01")]);
    CHECK_DATE([york nextDaylightSavingTimeTransitionAfterDate:utc(@"2021-01-01")],
               "2021-03-14T07:00");
    CHECK_TEXT([york localizedName:NSTimeZoneNameStyleGeneric locale:locale(@"en_US")],
               "Eastern Time");
    CHECK_TEXT([NSTimeZone timeZoneForSecondsFromGMT:-12600], "GMT-0330 (GMT-3:30) offset -12600");
    CHECK_SAME([NSTimeZone timeZoneWithName:@"GMT+5:30"],
               [NSTimeZone timeZoneForSecondsFromGMT:19800]);
    CHECK_SAME([NSTimeZone timeZoneWithName:@"UTC"], [NSTimeZone timeZoneForSecondsFromGMT:0]);
    CHECK(![NSTimeZone timeZoneWithName:@"Mars/Olympus"]);
    CHECK([NSTimeZone.knownTimeZoneNames containsObject:@"Europe/Paris"]);
    CHECK_SAME(after_archiving(york), york);

    NSTimeZone *local = NSTimeZone.localTimeZone;
    NSCalendar *following = NSCalendar.autoupdatingCurrentCalendar,
               *fixed = NSCalendar.currentCalendar;
    CHECK_EQ([following component:NSCalendarUnitHour fromDate:utc(@"2021-01-01")], 9);
    NSTimeZone.defaultTimeZone = york;
    CHECK_EQ([local secondsFromGMTForDate:utc(@"2021-01-01")], -5 * 3600);
    CHECK_EQ([following component:NSCalendarUnitHour fromDate:utc(@"2021-01-01")], 19);
    CHECK_EQ([fixed component:NSCalendarUnitHour fromDate:utc(@"2021-01-01")], 9);
    CHECK_TEXT(NSTimeZone.systemTimeZone.name, "Asia/Tokyo");
}

static void test_components(void)
{
    NSCalendar *calendar = gregorian(@"GMT");
    unsigned seed = 5;
    for (int round = 0; round < 1000; round++) {
        time_t time = (time_t)rand_r(&seed) * 3 - 2000000000;
        struct tm expected;
        gmtime_r(&time, &expected);
        NSDate *date = [NSDate dateWithTimeIntervalSince1970:time + 0.25];
        NSDateComponents *found = [calendar components:NSUIntegerMax fromDate:date];
        CHECK(found.year == expected.tm_year + 1900 && found.month == expected.tm_mon + 1 &&
              found.day == expected.tm_mday && found.weekday == expected.tm_wday + 1 &&
              found.dayOfYear == expected.tm_yday + 1 && found.second == expected.tm_sec &&
              found.nanosecond == 250000000);
        CHECK_SAME(found.date, date);
    }
    CHECK_DATE([calendar dateFromComponents:parts(
                                                @{@"year" : @2021,
                                                  @"month" : @14,
                                                  @"day" : @0})],
               "2022-01-31");
    CHECK_DATE([calendar dateFromComponents:parts(@{
                             @"year" : @2024,
                             @"month" : @11,
                             @"weekday" : @5,
                             @"weekdayOrdinal" : @4
                         })],
               "2024-11-28");
    CHECK(![calendar dateFromComponents:parts(@{@"year" : @(NSIntegerMin)})]);
    CHECK(![parts(@{@"year" : @2023, @"month" : @2, @"day" : @29}) isValidDateInCalendar:calendar]);
    CHECK([parts(@{@"year" : @2024, @"month" : @2, @"day" : @29}) isValidDateInCalendar:calendar]);
    CHECK_EQ([NSDateComponents new].day, NSDateComponentUndefined);
    NSDateComponents *all =
        [calendar componentsInTimeZone:[NSTimeZone timeZoneWithName:@"Asia/Tokyo"]
                              fromDate:utc(@"2021-01-01")];
    CHECK_EQ(all.hour, 9);
    CHECK_SAME(after_archiving(all), all);

    NSCalendar *iso = [NSCalendar calendarWithIdentifier:NSCalendarIdentifierISO8601];
    iso.timeZone = calendar.timeZone;
    CHECK(calendar.firstWeekday == 1 && iso.firstWeekday == 2 && iso.minimumDaysInFirstWeek == 4);
    CHECK_DATE([iso dateWithEra:1
                   yearForWeekOfYear:2020
                          weekOfYear:53
                             weekday:6
                                hour:0
                              minute:0
                              second:0
                          nanosecond:0],
               "2021-01-01");
    CHECK_EQ([[NSCalendar calendarWithIdentifier:NSCalendarIdentifierHebrew]
                 component:NSCalendarUnitYear
                  fromDate:utc(@"2021-01-01")],
             5781);
    CHECK(![NSCalendar calendarWithIdentifier:@"nonesuch"]);
    calendar.locale = locale(@"de_DE");
    CHECK_EQ(calendar.firstWeekday, 2);
    CHECK_TEXT(calendar.weekdaySymbols[0], "Sonntag");
}

static void test_arithmetic(void)
{
    NSCalendar *calendar = gregorian(@"GMT"), *york = gregorian(@"America/New_York");
    NSDate *date = utc(@"2024-02-14T10:30"), *start;
    NSTimeInterval length;
    CHECK_DATE([calendar dateByAddingUnit:NSCalendarUnitMonth
                                    value:1
                                   toDate:utc(@"2024-01-31")
                                  options:0],
               "2024-02-29");
    CHECK_DATE([calendar dateByAddingComponents:parts(
                                                    @{@"day" : @20})
                                         toDate:date
                                        options:NSCalendarWrapComponents],
               "2024-02-05T10:30");
    CHECK_DATE([york dateByAddingUnit:NSCalendarUnitDay
                                value:1
                               toDate:utc(@"2021-03-13T17:00")
                              options:0],
               "2021-03-14T16:00");
    CHECK(![calendar dateByAddingUnit:NSCalendarUnitYear value:NSIntegerMin toDate:date options:0]);
    NSCalendarUnit units =
        NSCalendarUnitYear | NSCalendarUnitMonth | NSCalendarUnitDay | NSCalendarUnitMinute;
    CHECK_SAME([calendar components:units fromDate:date toDate:utc(@"2025-04-15T11:31") options:0],
               parts(
                   @{@"year" : @1,
                     @"month" : @2,
                     @"day" : @1,
                     @"minute" : @61}));
    CHECK_EQ([calendar components:NSCalendarUnitDay
                         fromDate:date
                           toDate:utc(@"2024-02-11T10:31")
                          options:0]
                 .day,
             -2);
    CHECK_EQ([calendar components:NSCalendarUnitSecond
                         fromDate:utc(@"1900-01-01")
                           toDate:utc(@"2000-01-01")
                          options:0]
                 .second,
             3155673600);

    CHECK([york rangeOfUnit:NSCalendarUnitDay
                  startDate:&start
                   interval:&length
                    forDate:utc(@"2021-03-14T17:00")] &&
          length == 23 * 3600);
    CHECK_DATE(start, "2021-03-14T05:00");
    CHECK([calendar rangeOfUnit:NSCalendarUnitQuarter
                      startDate:&start
                       interval:&length
                        forDate:date] &&
          length == 91 * 86400);
    CHECK([calendar rangeOfUnit:NSCalendarUnitYear
                      startDate:&start
                       interval:&length
                        forDate:date] &&
          length == 366 * 86400);
    CHECK([calendar rangeOfUnit:NSCalendarUnitWeekOfYear
                      startDate:&start
                       interval:NULL
                        forDate:date]);
    CHECK_DATE(start, "2024-02-11");
    // Midnight was skipped there on that day.
    CHECK_DATE([gregorian(@"America/Sao_Paulo") startOfDayForDate:utc(@"2017-10-15T15:00")],
               "2017-10-15T03:00");

    CHECK_RANGE([calendar rangeOfUnit:NSCalendarUnitDay inUnit:NSCalendarUnitMonth forDate:date], 1,
                29);
    CHECK_RANGE([calendar rangeOfUnit:NSCalendarUnitDay inUnit:NSCalendarUnitYear forDate:date], 1,
                366);
    CHECK_RANGE([calendar rangeOfUnit:NSCalendarUnitMonth inUnit:NSCalendarUnitYear forDate:date],
                1, 12);
    CHECK_RANGE([calendar rangeOfUnit:NSCalendarUnitWeekOfMonth
                               inUnit:NSCalendarUnitMonth
                              forDate:date],
                1, 5);
    CHECK_RANGE([calendar rangeOfUnit:NSCalendarUnitDay
                               inUnit:NSCalendarUnitWeekOfMonth
                              forDate:date],
                11, 7);
    CHECK_NOT_FOUND([calendar rangeOfUnit:NSCalendarUnitYear
                                   inUnit:NSCalendarUnitDay
                                  forDate:date]);
    CHECK_RANGE([calendar minimumRangeOfUnit:NSCalendarUnitDay], 1, 28);
    CHECK_RANGE([calendar maximumRangeOfUnit:NSCalendarUnitHour], 0, 24);
    CHECK_EQ([calendar ordinalityOfUnit:NSCalendarUnitDay inUnit:NSCalendarUnitYear forDate:date],
             45);
    CHECK_EQ([calendar ordinalityOfUnit:NSCalendarUnitWeekday
                                 inUnit:NSCalendarUnitWeekOfYear
                                forDate:date],
             4);
    CHECK_EQ([calendar ordinalityOfUnit:NSCalendarUnitMinute inUnit:NSCalendarUnitDay forDate:date],
             631);
    CHECK_EQ([calendar ordinalityOfUnit:NSCalendarUnitDay inUnit:NSCalendarUnitEra forDate:date],
             738932);

    CHECK([calendar isDate:date
               equalToDate:utc(@"2024-02-29")
         toUnitGranularity:NSCalendarUnitMonth]);
    CHECK(![calendar isDate:date inSameDayAsDate:utc(@"2023-02-14")] &&
          ![calendar isDateInToday:date]);
    CHECK([calendar nextWeekendStartDate:&start interval:&length options:0 afterDate:date] &&
          length == 2 * 86400);
    CHECK_DATE(start, "2024-02-17");
    CHECK([calendar isDateInWeekend:start] && ![calendar isDateInWeekend:date]);
}

static void test_searching(void)
{
    NSCalendar *calendar = gregorian(@"GMT"), *york = gregorian(@"America/New_York");
    NSDate *date = utc(@"2021-02-14T10:30");
#define NEXT(in, after, how, ...)                                                                  \
    [in nextDateAfterDate:after matchingComponents:parts(__VA_ARGS__) options:how]
    CHECK_DATE(NEXT(
                   calendar, date, NSCalendarMatchNextTime,
                   @{@"minute" : @30}),
               "2021-02-14T11:30");
    CHECK_DATE(NEXT(
                   calendar, date, NSCalendarMatchNextTime,
                   @{@"month" : @2}),
               "2022-02-01");
    CHECK_DATE(NEXT(
                   calendar, date, NSCalendarMatchStrictly,
                   @{@"weekday" : @6,
                     @"day" : @13}),
               "2021-08-13");
    CHECK_DATE(NEXT(
                   calendar, date, NSCalendarMatchStrictly | NSCalendarSearchBackwards,
                   @{@"weekday" : @2,
                     @"hour" : @9}),
               "2021-02-08T09:00");
    NSDictionary *leap = @{@"month" : @2, @"day" : @29, @"hour" : @8};
    CHECK_DATE(NEXT(calendar, date, NSCalendarMatchStrictly, leap), "2024-02-29T08:00");
    CHECK_DATE(NEXT(calendar, date, NSCalendarMatchNextTime, leap), "2021-03-01");
    CHECK_DATE(NEXT(calendar, date, NSCalendarMatchNextTimePreservingSmallerUnits, leap),
               "2021-03-01T08:00");
    CHECK_DATE(NEXT(calendar, date, NSCalendarMatchPreviousTimePreservingSmallerUnits, leap),
               "2021-02-28T08:00");
    CHECK(!NEXT(
        calendar, date, NSCalendarMatchStrictly,
        @{@"month" : @2,
          @"day" : @30}));
    CHECK(!NEXT(
        calendar, date, NSCalendarMatchStrictly,
        @{@"year" : @2000}));
    CHECK_RAISES(NSInvalidArgumentException, "exactly one option", NEXT(calendar, date, 0, leap));

    NSDictionary *skipped =
                     @{@"hour" : @2,
                       @"minute" : @30},
                 *repeated =
                     @{@"hour" : @1,
                       @"minute" : @30};
    CHECK_DATE(NEXT(york, utc(@"2021-03-14"), NSCalendarMatchNextTime, skipped),
               "2021-03-14T07:00");
    CHECK_DATE(
        NEXT(york, utc(@"2021-03-14"), NSCalendarMatchNextTimePreservingSmallerUnits, skipped),
        "2021-03-14T07:30");
    CHECK_DATE(NEXT(york, utc(@"2021-03-14"), NSCalendarMatchStrictly, skipped),
               "2021-03-15T06:30");
    CHECK_DATE(NEXT(york, utc(@"2021-11-07"), NSCalendarMatchStrictly, repeated),
               "2021-11-07T05:30");
    CHECK_DATE(
        NEXT(york, utc(@"2021-11-07"), NSCalendarMatchStrictly | NSCalendarMatchLast, repeated),
        "2021-11-07T06:30");
    CHECK_DATE([calendar dateBySettingHour:0 minute:0 second:0 ofDate:date options:0],
               "2021-02-14");
    CHECK_DATE([calendar dateBySettingUnit:NSCalendarUnitDay value:1 ofDate:date options:0],
               "2021-03-01");

    NSMutableArray *days = [NSMutableArray array];
    [calendar enumerateDatesStartingAfterDate:date
                           matchingComponents:parts(
                                                  @{@"weekday" : @2,
                                                    @"weekdayOrdinal" : @-1})
                                      options:NSCalendarMatchStrictly
                                   usingBlock:^(NSDate *found, BOOL isExact, BOOL *stop) {
                                       [days addObject:@([calendar component:NSCalendarUnitDay
                                                                    fromDate:found])];
                                       *stop = !isExact || days.count == 3;
                                   }];
    CHECK_JOINED(days, "22|29|26");
}

int main(void)
{
    @autoreleasepool {
        test_dates();
        test_time_zones();
        test_components();
        test_arithmetic();
        test_searching();
    }
}
