// A latency is clamped to the last bucket but not to the first, so a negative one indexes before
// the counts.
// finds: crash
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface LatencyHistogram : NSObject
@property (nonatomic, copy, nullable) NSSet<NSString *> *ignoredHosts;
- (void)addMillisecondsByHost:(NSDictionary<NSString *, NSArray<NSNumber *> *> *)report;
- (NSArray<NSNumber *> *)counts;
@end
NS_ASSUME_NONNULL_END

enum { BUCKETS = 16, BUCKET_MILLISECONDS = 50 };

@implementation LatencyHistogram {
    NSUInteger _counts[BUCKETS];
}

- (void)addMilliseconds:(NSInteger)milliseconds
{
    NSInteger bucket = MIN(milliseconds / BUCKET_MILLISECONDS, BUCKETS - 1);
#if !PLANTED
    bucket = MAX(bucket, 0);
#endif
    _counts[bucket]++;
}

- (void)addMillisecondsByHost:(NSDictionary<NSString *, NSArray<NSNumber *> *> *)report
{
    for (NSString *host in report) {
        if ([self.ignoredHosts containsObject:host])
            continue;
        for (NSNumber *latency in report[host])
            [self addMilliseconds:latency.integerValue];
    }
}

- (NSArray<NSNumber *> *)counts
{
    NSMutableArray<NSNumber *> *counts = [NSMutableArray array];
    for (NSUInteger i = 0; i < BUCKETS; i++)
        [counts addObject:@(_counts[i])];
    return counts;
}
@end
