#import <Pantry/Pantry.h>
#import <XCTest/XCTest.h>

@interface PANCacheTests : XCTestCase
@end

@implementation PANCacheTests

- (void)testDropsTheOldest
{
    PANCache *cache = [PANCache new];
    for (NSString *key in @[ @"rice", @"beans", @"flour" ])
        [cache setObject:key.uppercaseString forKey:key];
    XCTAssertNil([cache objectForKey:@"rice"]);
    XCTAssertEqualObjects([cache objectForKey:@"flour"], @"FLOUR");
    XCTAssertEqual(cache.count, 2);
}

- (void)testRemoves
{
    PANCache *cache = [PANCache new];
    [cache setObject:@1 forKey:@"rice"];
    [cache removeObjectForKey:@"rice"];
    [cache setObject:@2 forKey:@"beans"];
    XCTAssertEqual(cache.count, 1);
}

- (void)testLoadsWhatIsMissing
{
    PANCache *cache = [PANCache new];
    XCTAssertEqualObjects([cache objectForKey:@"rice"
                                       loader:^{
                                           return @7;
                                       }],
                          @7);
    XCTAssertEqualObjects([cache objectForKey:@"rice"], @7);
}

- (void)testGivesUpOnALoaderThatFails
{
    __block int calls = 0;
    XCTAssertNil([[PANCache new] objectForKey:@"rice"
                                       loader:^id {
                                           calls++;
                                           return nil;
                                       }]);
    XCTAssertEqual(calls, 3);
}

- (void)testReadsFromTwoThreads
{
    PANCache *cache = [PANCache new];
    [cache setObject:@1 forKey:@"rice"];
    dispatch_apply(2, dispatch_get_global_queue(0, 0), ^(size_t i) {
        XCTAssertEqualObjects([cache objectForKey:@"rice"], @1);
    });
}

@end
