/* XCTMetric.h: what a performance test measures, and how often. */
#import <XCTest/XCAbstractTest.h>

@protocol XCTMetric <NSObject>
@end

@interface XCTClockMetric : NSObject <XCTMetric>
@end

@interface XCTCPUMetric : NSObject <XCTMetric>
@end

typedef NS_OPTIONS(NSUInteger, XCTMeasurementInvocationOptions) {
    XCTMeasurementInvocationNone = 0,
    XCTMeasurementInvocationManuallyStart = 1 << 0,
    XCTMeasurementInvocationManuallyStop = 1 << 1,
};

@interface XCTMeasureOptions : NSObject
@property (class, readonly, copy, nonnull) XCTMeasureOptions *defaultOptions;
@property XCTMeasurementInvocationOptions invocationOptions;
/* The block is run once more than this, and the first time does not count. The default is 5. */
@property NSUInteger iterationCount;
@end
