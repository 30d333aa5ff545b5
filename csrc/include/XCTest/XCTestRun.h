/* XCTestRun.h: what happened when a test or a suite was run. */
#import <XCTest/XCAbstractTest.h>

@class XCTIssue;

NS_ASSUME_NONNULL_BEGIN

@interface XCTestRun : NSObject
+ (instancetype)testRunWithTest:(XCTest *)test;
- (instancetype)initWithTest:(XCTest *)test;
@property (readonly, strong) XCTest *test;

- (void)start;
- (void)stop;
@property (readonly, copy, nullable) NSDate *startDate, *stopDate;
@property (readonly) NSTimeInterval totalDuration, testDuration;
@property (readonly) NSUInteger testCaseCount, executionCount, skipCount;
@property (readonly) NSUInteger failureCount, unexpectedExceptionCount, totalFailureCount;
@property (readonly) BOOL hasSucceeded, hasBeenSkipped;

- (void)recordIssue:(XCTIssue *)issue;
- (void)recordFailureWithDescription:(NSString *)description
                              inFile:(nullable NSString *)filePath
                              atLine:(NSUInteger)lineNumber
                            expected:(BOOL)expected;
@end

@interface XCTestCaseRun : XCTestRun
@end

@interface XCTestSuiteRun : XCTestRun
@property (readonly, copy) NSArray<XCTestRun *> *testRuns;
- (void)addTestRun:(XCTestRun *)testRun;
@end

NS_ASSUME_NONNULL_END
