#import <XCTest/XCTest.h>

@interface Box : NSObject
@property id content;
@end
@implementation Box
- (void)tick:(NSTimer *)timer
{
}
@end

static NSMutableArray *everything;
static Box *latest;

static void makeCycle(void)
{
    Box *box = [Box new]; // @box
    box.content = box;
}

@interface LeakTests : XCTestCase
@property Box *fixture;
@end

@implementation LeakTests

- (void)testCycle
{
    makeCycle();
}

- (void)testCycleAgain
{
    makeCycle();
}

- (void)testCycleInFixture
{
    self.fixture = [Box new];
    self.fixture.content = @[ self.fixture ];
}

- (void)testGrowth
{
    everything = everything ?: [NSMutableArray new];
    [everything addObject:[Box new]]; // @added
}

- (void)testMissingRelease
{
    CFBridgingRetain([Box new]);
}

- (void)testTimer
{
    [NSTimer scheduledTimerWithTimeInterval:100
                                     target:[Box new]
                                   selector:@selector(tick:)
                                   userInfo:nil
                                    repeats:YES];
}

- (void)testWithCaches
{
    static NSCache *cache;
    static Box *recent[3];
    static int count;
    cache = cache ?: [NSCache new];
    [cache setObject:[Box new] forKey:@(count)];
    recent[count++ % 3] = [Box new];
}

- (void)testWithFixture
{
    self.fixture = [Box new];
    self.fixture.content = ^{
        [self self];
    };
}

- (void)testWithKeysThatDie
{
    static NSMapTable *notes;
    notes = notes ?: [NSMapTable weakToStrongObjectsMapTable];
    Box *key = [Box new];
    [notes setObject:[Box new] forKey:key];
    static NSCache *keys;
    keys = keys ?: [NSCache new];
    Box *busy = [Box new];
    [notes setObject:[Box new] forKey:busy];
    [keys setObject:busy forKey:[NSUUID UUID]];
}

- (void)testWithLatest
{
    latest = [Box new];
}

- (void)testWithQueuedWork
{
    Box *box = [Box new];
    box.content = box;
    dispatch_async(dispatch_get_main_queue(), ^{
        box.content = nil;
    });
}

- (void)testWithSingleton
{
    static Box *shared;
    shared = shared ?: [Box new];
}

@end
