@import Memo;
@import XCTest;

@interface MemoTests : XCTestCase
@property Memo<NSNumber *, NSNumber *> *squares;
@property NSUInteger calls;
@end

@implementation MemoTests

- (void)setUp
{
    __weak MemoTests *test = self;
    id (^square)(NSNumber *) = ^(NSNumber *number) {
        test.calls++;
        return @(number.intValue * number.intValue);
    };
    self.squares = [[Memo alloc] initWithCapacity:2 function:square];
}

- (void)testComputesEachValueOnce
{
    XCTAssertEqualObjects(self.squares[@3], @9);
    XCTAssertEqualObjects(self.squares[@3], @9);
    XCTAssertEqual(self.calls, 1);
}

- (void)testForgetsTheLeastRecentlyUsed
{
    for (NSNumber *key in @[ @1, @2, @1, @3 ])
        XCTAssertNotNil(self.squares[key]);
    XCTAssertEqualObjects(self.squares.keys, (@[ @1, @3 ]));
}

- (void)testNeedsRoomForOneValue
{
    id (^identity)(id) = ^(id key) {
        return key;
    };
    XCTAssertThrows([[Memo alloc] initWithCapacity:0 function:identity]);
}

- (void)testFetchesInTheBackground
{
    XCTestExpectation *fetched = [self expectationWithDescription:@"fetched"];
    [self.squares fetch:@4
                   then:^(NSNumber *value) {
                       XCTAssertTrue(NSThread.isMainThread);
                       XCTAssertEqualObjects(value, @16);
                       [fetched fulfill];
                   }];
    [self waitForExpectationsWithTimeout:30 handler:nil];
}

- (void)testAgreesWithAResource
{
    NSString *path = [SWIFTPM_MODULE_BUNDLE pathForResource:@"squares" ofType:@"json"];
    NSData *data = [NSData dataWithContentsOfFile:path];
    NSDictionary *table = [NSJSONSerialization JSONObjectWithData:data options:0 error:NULL];
    XCTAssertEqual(table.count, 2);
    for (NSString *key in table)
        XCTAssertEqualObjects(self.squares[@(key.intValue)], table[key]);
}

@end
