/* No test here passes, but those named "After". Each comment is what its line must report. */
#import <SenTestingKit/SenTestingKit.h>

/* clang-format off */
static void raise_named(NSString *name)
{
    [NSException raise:name format:@"because"]; // failed: caught "Uncaught", "because"
}

@interface Failures : XCTestCase
@end

@implementation Failures
- (void)testFalseClaims
{
    XCTFail(@"%d%%", 100); // failed - 100%
    XCTAssertTrue(1 % 1); // ((1 % 1) is true) failed
    XCTAssertFalse(YES, @"why"); // ((YES) is false) failed - why
    XCTAssertNil(@"é"); // ((@"é") == nil) failed: "é"
    XCTAssertNotNil(nil); // ((nil) != nil) failed
    XCTAssertEqual(1, 2.5); // ((1) equal to (2.5)) failed: ("1") is not equal to ("2.5")
    XCTAssertNotEqual(_cmd, _cmd); // ((_cmd) not equal to (_cmd)) failed: ("testFalseClaims")
    XCTAssertEqualObjects(nil, @2); // ((nil) equal to (@2)) failed: ("(null)") is not equal to ("2")
    XCTAssertNotEqualObjects(@2, @2); // ((@2) not equal to (@2)) failed
    XCTAssertIdentical(self, nil); // ((self) identical to (nil)) failed
    XCTAssertGreaterThan(1, 1); // ((1) greater than (1)) failed
    XCTAssertGreaterThanOrEqual(NAN, 1); // ((NAN) greater than or equal to (1)) failed
    XCTAssertLessThan(1, 1); // ((1) less than (1)) failed
    XCTAssertLessThanOrEqual(2, 1); // ((2) less than or equal to (1)) failed
    XCTAssertEqualWithAccuracy(1u, 3u, 1u); // ((1u) equal to (3u) +/- (1u)) failed
    XCTAssertEqualWithAccuracy(NAN, 1, 9); // ((NAN) equal to (1) +/- (9)) failed
    XCTAssertNotEqualWithAccuracy(1, 2, 1); // ((1) not equal to (2) +/- (1)) failed
    XCTAssertThrows(0); // ((0) throws) failed
    XCTAssertThrowsSpecific(raise_named(@"A"), NSString); // ((raise_named(@"A")) throws <NSString>)
    XCTAssertThrowsSpecificNamed(raise_named(@"A"), NSException, @"B"); // ((raise_named(@"A")) throws
    XCTAssertNoThrow(raise_named(@"A")); // ((raise_named(@"A")) does not throw) failed: throwing "because"
    XCTAssertNil(@[][0]); // ((@[][0]) == nil) failed: throwing
}
- (void)testException { raise_named(@"Uncaught"); }
- (void)testStopsAtFirstFailure
{
    self.continueAfterFailure = NO;
    XCTAssertNoThrow(^{ XCTFail(@"first"); }()); // failed - first
    XCTFail(@"unreached");
}
- (void)testFailsOnAnotherThread
{
    dispatch_group_t group = dispatch_group_create();
    dispatch_group_async(group, dispatch_get_global_queue(0, 0), ^{ XCTFail(); }); // failed
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
}
- (void)testTimesOut
{
    [self expectationWithDescription:@"never"];
    [self waitForExpectationsWithTimeout:0.01 handler:nil]; // Asynchronous wait failed: Exceeded timeout of 0.01 seconds, with unfulfilled expectations: "never".
}
- (void)testNeverWaits { [self expectationWithDescription:@"forgotten"]; }
- (BOOL)testErrorAndReturnError:(NSError **)error
{
    *error = [NSError errorWithDomain:@"Mine" code:4 userInfo:nil];
    return NO;
}
- (void)testSkips { XCTSkipIf(YES, @"not %@", @"today"); XCTFail(@"unreached"); }
- (void)testExpectedFailure { XCTExpectFailure(@"known"); XCTFail(); }
- (void)testExpectedFailureNeverComes { XCTExpectFailureInBlock(@"known", ^{}); }
@end

@interface OlderFailures : SenTestCase
@end

@implementation OlderFailures
- (void)testSen
{
    STAssertEquals(1, 1L, nil); // ((1) equal to (1L)) failed
    [self failWithException:[NSException failureInFile:@__FILE__ atLine:__LINE__ withDescription:@"%d", 5]]; // 5
}
@end

static int recurse(int depth) { return depth + recurse(depth + 1); } // crashed

@interface Deaths : XCTestCase
@end

@implementation Deaths
+ (void)setUp { puts("class set up"); }
- (void)test1Crashes
{
    puts("last words");
    *(volatile int *)8 = 1; // crashed: the test program was ended by SIGSEGV
}
- (void)test2Overflows { recurse(0); }
- (void)test3Exits { exit(0); }
- (void)test4Hangs
{
    self.executionTimeAllowance = 0.5;
    dispatch_semaphore_wait(dispatch_semaphore_create(0), DISPATCH_TIME_FOREVER); // hung
}
- (void)test5After { XCTAssertTrue(YES); }
@end

@interface SkippedClass : XCTestCase
@end

@implementation SkippedClass
+ (void)setUp { XCTSkip(@"whole class"); }
- (void)testUnreached { XCTFail(@"unreached"); }
@end

@interface BadTeardown : XCTestCase
@end

@implementation BadTeardown
+ (void)tearDown { XCTFail(@"at the end"); } // failed - at the end
- (void)testItself {}
@end
