// Without ARC. XCTest never frees a case, so one need not release its fixture.
#import <XCTest/XCTest.h>

@interface ManualTests : XCTestCase {
    id _fixture;
}
@end

@implementation ManualTests

- (void)testWithFixtureThatIsNeverReleased
{
    _fixture = [[NSMutableArray array] retain];
}

@end
