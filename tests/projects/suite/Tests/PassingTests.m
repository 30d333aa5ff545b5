/* Each test here passes, and checks XCTest's behaviour from the inside. */
#import <SenTestingKit/SenTestingKit.h>
#import <XCTest/XCTest.h>
#import <objc/runtime.h>

static void raise_named(NSString *name)
{
    [NSException raise:name format:@"because"];
}

@interface Assertions : XCTestCase
@end

@implementation Assertions {
    __weak id _autoreleasedInSetUp;
}

- (void)setUp
{
    __autoreleasing id object = [NSObject new];
    _autoreleasedInSetUp = object;
}

- (void)testPools
{
    XCTAssertNotNil(_autoreleasedInSetUp);
    __autoreleasing id object = [NSObject new];
    __weak id weak = object;
    [self addTeardownBlock:^{
        XCTAssertNil(weak);
    }];
}

- (void)testTrueClaims
{
    __weak id weak = self;
    XCTAssert(1);
    XCTAssertTrue(self, @"%@", @"a format");
    XCTAssertFalse(0, "a C string");
    XCTAssertNil(nil);
    XCTAssertNotNil(weak);
    XCTAssertEqual(weak, self);
    XCTAssertEqualObjects(nil, nil);
    XCTAssertNotEqualObjects(@1, nil);
    XCTAssertIdentical(weak, self);
    XCTAssertNotIdentical(@"a", @"a".mutableCopy);
    XCTAssertNotEqual(NAN, NAN);
    XCTAssertGreaterThan(2, 1.5);
    XCTAssertGreaterThanOrEqual(2, 2);
    XCTAssertLessThan(1, 2);
    XCTAssertLessThanOrEqual(2, 2);
    XCTAssertEqualWithAccuracy(1u, 2u, 1u);
    XCTAssertEqualWithAccuracy(INFINITY, INFINITY, 0);
    XCTAssertNotEqualWithAccuracy(1.0, 2.0, 0.5);
    XCTAssertThrows(raise_named(@"A"));
    XCTAssertThrowsSpecific(raise_named(@"A"), NSException);
    XCTAssertThrowsSpecificNamed(raise_named(@"A"), NSException, @"A");
    XCTAssertNoThrow(weak);
    XCTAssertNoThrowSpecific(raise_named(@"A"), NSString);
    XCTAssertNoThrowSpecificNamed(raise_named(@"A"), NSException, @"B");
}

- (void)testOperandsAreEvaluatedOnce
{
    int count = 0;
    XCTAssertEqual(++count, 1, @"%d", ++count);
    XCTAssertEqualWithAccuracy(++count, 2, 0);
    XCTAssertEqual(count, 2);
}

- (void)testHomeIsAScratchFolder
{
    NSString *documents =
        NSSearchPathForDirectoriesInDomains(NSDocumentDirectory, NSUserDomainMask, YES)[0];
    XCTAssertTrue([documents containsString:@"pyobjrt-"]);
    XCTAssertEqual(access(documents.UTF8String, W_OK), 0);
}

@end

/* The order of the steps, over two tests. */

static NSMutableArray *steps;

@interface Order : XCTestCase
@end

@implementation Order

+ (void)setUp
{
    steps = [NSMutableArray arrayWithObject:@"+setUp"];
}

+ (void)tearDown
{
    printf("steps: %s\n", [steps componentsJoinedByString:@" "].UTF8String);
}

- (void)setUpWithCompletionHandler:(void (^)(NSError *))completion
{
    dispatch_async(dispatch_get_main_queue(), ^{
        [steps addObject:@"async"];
        completion(nil);
    });
}

- (BOOL)setUpWithError:(NSError **)error
{
    [steps addObject:@"error"];
    return YES;
}

- (void)setUp
{
    [steps addObject:@"setUp"];
}

- (void)tearDown
{
    [steps addObject:@"tearDown"];
}

- (void)testA
{
    for (NSString *name in @[ @"first", @"second" ])
        [self addTeardownBlock:^{
            [steps addObject:name];
        }];
    [steps addObject:self.name];
}

- (void)testBWithCompletionHandler:(void (^)(NSError *))completion
{
    dispatch_async(dispatch_get_global_queue(0, 0), ^{
        [steps addObject:self.name];
        completion(nil);
    });
}

- (int)testIsNoTestForItHasAResult
{
    abort();
}

@end

@interface Waiting : XCTestCase
@property int level;
@end

@implementation Waiting

- (void)testCountsAndOtherThreads
{
    XCTestExpectation *thrice = [self expectationWithDescription:@"thrice"];
    thrice.expectedFulfillmentCount = 3;
    static int results[3];
    for (int i = 0; i < 3; i++)
        dispatch_async(dispatch_get_global_queue(0, 0), ^{
            results[i] = i;
            [thrice fulfill];
        });
    __block BOOL was_told = NO;
    [self waitForExpectationsWithTimeout:60
                                 handler:^(NSError *error) {
                                     was_told = error == nil;
                                 }];
    XCTAssertTrue(was_told);
    XCTAssertEqual(results[1] + results[2], 3);
    XCTAssertThrows([thrice fulfill]);
    XCTAssertThrows([self waitForExpectations:@[ thrice ] timeout:0]);
    XCTAssertThrows([self waitForExpectationsWithTimeout:0 handler:nil]);
}

- (void)testKeyPathsAndNotifications
{
    [self keyValueObservingExpectationForObject:self keyPath:@"level" expectedValue:@2];
    [self expectationForPredicate:[NSPredicate predicateWithFormat:@"level == 2"]
              evaluatedWithObject:self
                          handler:nil];
    [self expectationForNotification:@"Rang"
                              object:nil
                             handler:^BOOL(NSNotification *notification) {
                                 return notification.object == self;
                             }];
    dispatch_async(dispatch_get_main_queue(), ^{
        self.level = 1;
        self.level = 2;
        [NSNotificationCenter.defaultCenter postNotificationName:@"Rang" object:nil];
        [NSNotificationCenter.defaultCenter postNotificationName:@"Rang" object:self];
    });
    [self waitForExpectationsWithTimeout:60 handler:nil];
    XCTAssertEqual(self.observationInfo, NULL);
}

- (void)testResultsOfAWaiter
{
    XCTestExpectation * (^make)(BOOL) = ^(BOOL is_fulfilled) {
        XCTestExpectation *made = [[XCTestExpectation alloc] initWithDescription:@"made"];
        if (is_fulfilled)
            [made fulfill];
        return made;
    };
    XCTAssertEqual([XCTWaiter waitForExpectations:@[ make(NO) ] timeout:0.001],
                   XCTWaiterResultTimedOut);
    XCTWaiter *waiter = [XCTWaiter new];
    XCTestExpectation *a = make(YES), *b = make(YES);
    XCTAssertEqual(([waiter waitForExpectations:@[ b, a ] timeout:60 enforceOrder:YES]),
                   XCTWaiterResultIncorrectOrder);
    XCTAssertEqualObjects(waiter.fulfilledExpectations, (@[ a, b ]));
    XCTAssertEqual(([waiter waitForExpectations:@[ make(YES), make(YES) ] enforceOrder:YES]),
                   XCTWaiterResultCompleted);
    a = make(NO), b = make(YES);
    a.inverted = b.inverted = YES;
    XCTAssertEqual([XCTWaiter waitForExpectations:@[ a ] timeout:0.001], XCTWaiterResultCompleted);
    XCTAssertEqual([XCTWaiter waitForExpectations:@[ b ]], XCTWaiterResultInvertedFulfillment);
}

- (void)testMeasuring
{
    __block int count = 0;
    [self measureBlock:^{
        count++;
    }];
    [self measureWithMetrics:@[ [XCTCPUMetric new] ]
                       block:^{
                           count += 100;
                       }];
    XCTAssertEqual(count, 610);
    XCTAssertThrows([self stopMeasuring]);
}

@end

/* Tests that are made at run time, as a BDD library makes them. */

@interface Generated : XCTestCase
@end

@implementation Generated

+ (NSArray<NSInvocation *> *)testInvocations
{
    NSMutableArray *invocations = [NSMutableArray array];
    for (NSString *name in @[ @"it adds", @"it subtracts", @"it adds" ]) {
        SEL selector = NSSelectorFromString(name);
        IMP example = imp_implementationWithBlock(^(XCTestCase *test) {
            XCTAssertEqual(test.invocation.selector, selector);
        });
        class_addMethod(self, selector, example, "v@:");
        NSMethodSignature *signature = [self instanceMethodSignatureForSelector:selector];
        [invocations addObject:[NSInvocation invocationWithMethodSignature:signature]];
        [invocations.lastObject setSelector:selector];
    }
    return invocations;
}

@end

/* A case that is run only by another test, as a framework runs its own failing examples. */

@interface Inner : XCTestCase
@property (readonly) NSMutableArray *seen;
@end

@implementation Inner

+ (XCTestSuite *)defaultTestSuite
{
    return [XCTestSuite testSuiteWithName:@"none"];
}

- (void)setUp
{
    _seen = [NSMutableArray array];
}

- (void)recordIssue:(XCTIssue *)issue
{
    [_seen addObject:@"issue"];
    [super recordIssue:issue];
}

- (void)recordFailureWithDescription:(NSString *)description
                              inFile:(NSString *)file
                              atLine:(NSUInteger)line
                            expected:(BOOL)expected
{
    [_seen addObject:@"failure"];
    [super recordFailureWithDescription:description inFile:file atLine:line expected:expected];
}

- (void)testFailsThrice
{
    XCTFail();
    [self recordFailureWithDescription:@"older" inFile:@"a.m" atLine:7 expected:YES];
    raise_named(@"A");
}

@end

@interface Nesting : XCTestCase <XCTestObservation>
@end

@implementation Nesting {
    NSMutableArray *_heard;
}

- (void)testCaseWillStart:(XCTestCase *)test
{
    [_heard addObject:test.name];
}

- (void)testCase:(XCTestCase *)test didRecordIssue:(XCTIssue *)issue
{
    [_heard addObject:issue.compactDescription];
}

- (void)testRunsAnotherTest
{
    _heard = [NSMutableArray array];
    XCTestSuite *suite = [XCTestSuite testSuiteForTestCaseClass:Inner.class];
    [XCTestObservationCenter.sharedTestObservationCenter addTestObserver:self];
    [suite runTest];
    [XCTestObservationCenter.sharedTestObservationCenter removeTestObserver:self];

    NSArray *heard =
        @[ @"-[Inner testFailsThrice]", @"failed", @"older", @"failed: caught \"A\", \"because\"" ];
    XCTAssertEqualObjects(_heard, heard);
    XCTAssertEqualObjects([[suite.tests[0] seen] componentsJoinedByString:@" "],
                          @"issue failure failure issue issue failure");
    XCTAssertEqual(suite.testRun.executionCount, 1);
    XCTAssertEqual(suite.testRun.failureCount, 2);
    XCTAssertEqual(suite.testRun.unexpectedExceptionCount, 1);
    XCTAssertFalse(suite.testRun.hasSucceeded);
}

@end

@interface Older : SenTestCase
@end

@implementation Older

- (void)testSenNames
{
    NSString *description = @"not a literal";
    STAssertTrue(YES, nil);
    STAssertEquals(NSMakeRange(1, 2), NSMakeRange(1, 2), description);
    STAssertEqualObjects(@"a", @"a", @"%d", 1);
    STAssertThrowsSpecificNamed(raise_named(@"A"), NSException, @"A", nil);
    STAssertEquals(self.selector, _cmd, nil);
}

@end
