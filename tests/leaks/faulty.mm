// Each function leaks in one way. A comment that starts with @ names its line for the tests.
#import <Foundation/Foundation.h>
#include <map>
#include <vector>

@interface Screen : NSObject {
  @public
    NSMutableDictionary *_pending;
    void *_context;
    std::vector<id> _children;
    std::map<int, id> _byNumber;
}
@property (copy) void (^action)(void);
@end

@implementation Screen
- (void)start
{
    self.action = ^{ // @captures
        [self self];
    };
}
- (void)tick:(NSTimer *)timer
{
}
@end

@interface Request : NSObject
@property id owner;
@end
@implementation Request
@end

static void throughBlock(void)
{
    Screen *screen = [Screen new]; // @screen
    [screen start];
}

static void throughDictionary(void)
{
    Screen *screen = [Screen new];
    Request *request = [Request new]; // @request
    request.owner = screen;
    [request addObserver:screen forKeyPath:@"owner" options:0 context:NULL]; // changes its isa
    screen->_pending = [@{@"a" : request} mutableCopy];
}

static void throughVariable(void)
{
    __block void (^again)(void);
    again = ^{ // @again
        again();
    };
}

static void throughUntypedMemory(void)
{
    Screen *first = [Screen new], *second = [Screen new], *third = [Screen new];
    first->_context = (__bridge_retained void *)@[ first ];
    second->_children.push_back(second);
    third->_byNumber[1] = third;
}

static void withoutRelease(void)
{
    CFBridgingRetain([NSMutableString stringWithString:@"lost\n"]); // @lost
}

static void byTimerAndObserver(void)
{
    [NSTimer scheduledTimerWithTimeInterval:100 // @timer
                                     target:[Screen new]
                                   selector:@selector(tick:)
                                   userInfo:nil
                                    repeats:YES];
    Request *listener = [Request new];
    id block = ^(NSNotification *note) {
        [listener self];
    };
    [NSNotificationCenter.defaultCenter addObserverForName:@"N"
                                                    object:nil
                                                     queue:nil
                                                usingBlock:block];
}

int main(void)
{
    @autoreleasepool {
        for (int i = 0; i < 3; i++)
            throughBlock();
        throughDictionary();
        throughVariable();
        throughUntypedMemory();
        withoutRelease();
        byTimerAndObserver();
    }
}
