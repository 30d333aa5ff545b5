/* XCTestCase.h: one test. Each method whose name starts with "test" gets an instance of its own. */
#import <XCTest/XCTContext.h>
#import <XCTest/XCTMetric.h>
#import <XCTest/XCTWaiter.h>
#import <XCTest/XCTestExpectation.h>

@class XCTIssue, XCTestSuite;

NS_ASSUME_NONNULL_BEGIN

typedef NSString *XCTPerformanceMetric;
XCT_EXPORT XCTPerformanceMetric const XCTPerformanceMetric_WallClockTime;

@interface XCTestCase : XCTest <XCTWaiterDelegate, XCTActivity>
+ (instancetype)testCaseWithInvocation:(nullable NSInvocation *)invocation;
- (instancetype)initWithInvocation:(nullable NSInvocation *)invocation;
+ (nullable instancetype)testCaseWithSelector:(SEL)selector;
- (instancetype)initWithSelector:(SEL)selector;

@property (strong, nullable) NSInvocation *invocation;
@property BOOL continueAfterFailure;
/* Seconds. Setting it while the test runs replaces the runner's time limit. */
@property NSTimeInterval executionTimeAllowance;

@property (class, readonly, copy) NSArray<NSInvocation *> *testInvocations;
@property (class, readonly) XCTestSuite *defaultTestSuite;
+ (void)setUp;
+ (void)tearDown;

- (void)invokeTest;
- (void)addTeardownBlock:(void (^)(void))block;
- (void)addAsyncTeardownBlock:(void (^)(void (^completion)(NSError *_Nullable error)))block;

/* Every failure passes through both of these, whichever a subclass overrides. */
- (void)recordIssue:(XCTIssue *)issue;
- (void)recordFailureWithDescription:(NSString *)description
                              inFile:(NSString *)filePath
                              atLine:(NSUInteger)lineNumber
                            expected:(BOOL)expected;

/* The block is run several times, and the times are printed. There are no baselines. */
@property (class, readonly, copy) NSArray<XCTPerformanceMetric> *defaultPerformanceMetrics;
@property (class, readonly, copy) NSArray<id<XCTMetric>> *defaultMetrics;
@property (class, readonly, copy) XCTMeasureOptions *defaultMeasureOptions;
- (void)measureBlock:(NS_NOESCAPE void (^)(void))block;
- (void)measureMetrics:(NSArray<XCTPerformanceMetric> *)metrics
    automaticallyStartMeasuring:(BOOL)automatically
                       forBlock:(NS_NOESCAPE void (^)(void))block;
- (void)measureWithMetrics:(NSArray<id<XCTMetric>> *)metrics
                     block:(NS_NOESCAPE void (^)(void))block;
- (void)measureWithOptions:(XCTMeasureOptions *)options block:(NS_NOESCAPE void (^)(void))block;
- (void)measureWithMetrics:(NSArray<id<XCTMetric>> *)metrics
                   options:(XCTMeasureOptions *)options
                     block:(NS_NOESCAPE void (^)(void))block;
- (void)startMeasuring;
- (void)stopMeasuring;
@end

typedef void (^XCWaitCompletionHandler)(NSError *_Nullable error);

XCT_EXPORT NSErrorDomain const XCTestErrorDomain;
typedef NS_ENUM(NSInteger, XCTestErrorCode) {
    XCTestErrorCodeTimeoutWhileWaiting,
    XCTestErrorCodeFailureWhileWaiting,
};

/* A test fails if it does not wait for an expectation that it made with one of these. */
@interface XCTestCase (AsynchronousTesting)
- (XCTestExpectation *)expectationWithDescription:(NSString *)description;
- (XCTestExpectation *)keyValueObservingExpectationForObject:(id)object
                                                     keyPath:(NSString *)keyPath
                                               expectedValue:(nullable id)expectedValue;
- (XCTestExpectation *)keyValueObservingExpectationForObject:(id)object
                                                     keyPath:(NSString *)keyPath
                                                     handler:(nullable XCTKVOExpectationHandler)h;
- (XCTestExpectation *)expectationForNotification:(NSNotificationName)name
                                           object:(nullable id)object
                                          handler:(nullable XCNotificationExpectationHandler)h;
- (XCTestExpectation *)expectationForNotification:(NSNotificationName)name
                                           object:(nullable id)object
                               notificationCenter:(NSNotificationCenter *)center
                                          handler:(nullable XCNotificationExpectationHandler)h;
- (XCTestExpectation *)expectationForPredicate:(NSPredicate *)predicate
                           evaluatedWithObject:(nullable id)object
                                       handler:(nullable XCPredicateExpectationHandler)handler;

- (void)waitForExpectationsWithTimeout:(NSTimeInterval)timeout
                               handler:(nullable XCWaitCompletionHandler)handler;
- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations;
- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations
                    timeout:(NSTimeInterval)seconds;
- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations enforceOrder:(BOOL)inOrder;
- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations
                    timeout:(NSTimeInterval)seconds
               enforceOrder:(BOOL)inOrder;
@end

NS_ASSUME_NONNULL_END
