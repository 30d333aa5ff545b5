// Each function leaks in one way. A comment that starts with @ names its line for the tests.
#import <Foundation/Foundation.h>
#include <map>
#import <objc/runtime.h>
#include <vector>

@interface Screen : NSObject {
  @public
    NSMutableDictionary *_pending;
    void *_context;
    std::vector<id> _children;
    std::map<int, id> _byNumber;
    struct {
        int count;
        id items[2];
    } _recent;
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
@property (unsafe_unretained) id delegate;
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

static inline __attribute__((always_inline)) Screen *makeScreen(void)
{
    return [Screen new]; // @inlined
}

static void throughStructsAndAssociations(void)
{
    Screen *first = makeScreen(), *second = [Screen new], *third = [Screen new]; // @inliner
    first->_recent.items[1] = first;
    objc_setAssociatedObject(second, "helper", second, OBJC_ASSOCIATION_RETAIN);
    struct {
        long number;
        id screen;
    } pair = {1, third};
    third.action = ^{
        [pair.screen self];
    };
}

static void withUnretainedPointers(void)
{
    Request *parent = [Request new], *child = [Request new]; // @parent
    child.delegate = parent;
    NSInvocation *call = [NSInvocation
        invocationWithMethodSignature:[parent methodSignatureForSelector:@selector(owner)]];
    call.target = parent;
    parent.owner = @[ child, call ];
    CFBridgingRetain(parent);
}

static void withoutLeave(void)
{
    dispatch_group_t group = dispatch_group_create(); // @group
    dispatch_group_enter(group);
    dispatch_group_notify(group, dispatch_get_main_queue(), ^{
        [Screen new];
    });
}

/* Numbers that look like malloc's sizes must not make a block of all that follows them. */
static void behindFalseHeaders(void)
{
    enum { SIZE = 1 << 14 | 1 };
    static size_t *volatile inside;
    size_t *numbers = (size_t *)malloc(SIZE / 2), *later[4];
    for (size_t *&each : later)
        each = (size_t *)malloc(SIZE / 2);
    *later[0] = (size_t)CFBridgingRetain([@"behind" mutableCopy]);
    for (size_t i = 1; i < SIZE / 16; i++)
        numbers[i] = later[1][i] = later[2][i] = SIZE;
    inside = numbers + 16;
}

static void withoutRelease(void)
{
    CFBridgingRetain([NSNumber alloc]);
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
        throughStructsAndAssociations();
        withUnretainedPointers();
        withoutLeave();
        behindFalseHeaders();
        withoutRelease();
        byTimerAndObserver();
    }
}
