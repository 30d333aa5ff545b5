/* NSDate.h: a point in time, as run loops and locks take it. There are no calendars. */
#import <Foundation/NSObject.h>

#define NSTimeIntervalSince1970 978307200.0

NS_ASSUME_NONNULL_BEGIN

@interface NSDate : NSObject <NSCopying>
@property (class, readonly, copy) NSDate *now, *distantFuture, *distantPast;
@property (class, readonly) NSTimeInterval timeIntervalSinceReferenceDate;
@property (readonly) NSTimeInterval timeIntervalSinceReferenceDate;
@property (readonly) NSTimeInterval timeIntervalSinceNow, timeIntervalSince1970;

+ (instancetype)date;
+ (instancetype)dateWithTimeIntervalSinceNow:(NSTimeInterval)seconds;
+ (instancetype)dateWithTimeIntervalSince1970:(NSTimeInterval)seconds;
+ (instancetype)dateWithTimeIntervalSinceReferenceDate:(NSTimeInterval)seconds;
- (instancetype)initWithTimeIntervalSinceNow:(NSTimeInterval)seconds;
- (instancetype)dateByAddingTimeInterval:(NSTimeInterval)seconds;
- (NSTimeInterval)timeIntervalSinceDate:(NSDate *)other;
- (NSComparisonResult)compare:(NSDate *)other;
- (BOOL)isEqualToDate:(NSDate *)other;
@end

NS_ASSUME_NONNULL_END
