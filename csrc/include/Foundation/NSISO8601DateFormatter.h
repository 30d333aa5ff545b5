/* NSISO8601DateFormatter.h: dates in the forms of ISO 8601. The constants are valid C. */
#ifndef FOUNDATION_NSISO8601DATEFORMATTER_H
#define FOUNDATION_NSISO8601DATEFORMATTER_H

#include <Foundation/NSFormatter.h>

typedef NS_OPTIONS(NSUInteger, NSISO8601DateFormatOptions) {
    NSISO8601DateFormatWithYear = 1 << 0,
    NSISO8601DateFormatWithMonth = 1 << 1,
    NSISO8601DateFormatWithWeekOfYear = 1 << 2,
    NSISO8601DateFormatWithDay = 1 << 4,
    NSISO8601DateFormatWithTime = 1 << 5,
    NSISO8601DateFormatWithTimeZone = 1 << 6,
    NSISO8601DateFormatWithSpaceBetweenDateAndTime = 1 << 7,
    NSISO8601DateFormatWithDashSeparatorInDate = 1 << 8,
    NSISO8601DateFormatWithColonSeparatorInTime = 1 << 9,
    NSISO8601DateFormatWithColonSeparatorInTimeZone = 1 << 10,
    NSISO8601DateFormatWithFractionalSeconds = 1 << 11,
    NSISO8601DateFormatWithFullDate = NSISO8601DateFormatWithYear | NSISO8601DateFormatWithMonth |
                                      NSISO8601DateFormatWithDay |
                                      NSISO8601DateFormatWithDashSeparatorInDate,
    NSISO8601DateFormatWithFullTime = NSISO8601DateFormatWithTime |
                                      NSISO8601DateFormatWithColonSeparatorInTime |
                                      NSISO8601DateFormatWithTimeZone |
                                      NSISO8601DateFormatWithColonSeparatorInTimeZone,
    NSISO8601DateFormatWithInternetDateTime = NSISO8601DateFormatWithFullDate |
                                              NSISO8601DateFormatWithFullTime,
};

#ifdef __OBJC__
#import <Foundation/NSDate.h>

@class NSTimeZone;

NS_ASSUME_NONNULL_BEGIN

@interface NSISO8601DateFormatter : NSFormatter <NSSecureCoding>
@property (null_resettable, copy) NSTimeZone *timeZone;
@property NSISO8601DateFormatOptions formatOptions;
- (NSString *)stringFromDate:(NSDate *)date;
- (nullable NSDate *)dateFromString:(NSString *)string;
+ (NSString *)stringFromDate:(NSDate *)date
                    timeZone:(NSTimeZone *)zone
               formatOptions:(NSISO8601DateFormatOptions)options;
@end

NS_ASSUME_NONNULL_END
#endif

#endif
