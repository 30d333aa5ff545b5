// Callbacks under ARC: chains of promises, a stream of mapped and filtered values, and controls
// with weak delegates. The expected answers are the same sums in plain C.
#define ROW_CLOCK CLOCK_THREAD_CPUTIME_ID
#include "root.h"
#include "rows.h"

@interface Box : NSObject
@property (nonatomic, readonly) long value;
@end
@implementation Box
+ (instancetype)with:(long)value
{
    Box *box = [self new];
    box->_value = value;
    return box;
}
@end

typedef void (^Handler)(Box *);

@interface Promise : NSObject
@end
@implementation Promise {
    Box *result;
    Handler handler;
}
- (void)fulfil:(Box *)value
{
    Handler waiting = handler;
    result = value;
    handler = nil;
    if (waiting)
        waiting(value);
}
- (Promise *)then:(Box * (^)(Box *))step
{
    Promise *next = [Promise new];
    Handler pass_on = ^(Box *value) {
        [next fulfil:step(value)];
    };
    if (result)
        pass_on(result);
    else
        handler = pass_on;
    return next;
}
@end

static void promise_chains(long n)
{
    enum { LENGTH = 10 };
    __block long sum = 0;
    for (long chain = 0; chain < n / LENGTH; chain++)
        @autoreleasepool {
            Promise *first = [Promise new], *last = first;
            for (long i = 1; i < LENGTH; i++)
                last = [last then:^(Box *box) {
                    return [Box with:box.value + i];
                }];
            [last then:^(Box *box) {
                sum += box.value;
                return box;
            }];
            [first fulfil:[Box with:1]];
        }
    EXPECT(sum, n / LENGTH * 46);
}

@interface Stream : NSObject
@property (nonatomic, strong) Handler subscriber;
@end
@implementation Stream
- (void)send:(Box *)box
{
    if (self.subscriber)
        self.subscriber(box);
}
- (Stream *)map:(Box * (^)(Box *))change
{
    Stream *changed = [Stream new];
    self.subscriber = ^(Box *box) {
        [changed send:change(box)];
    };
    return changed;
}
- (Stream *)filter:(BOOL (^)(Box *))test
{
    Stream *kept = [Stream new];
    self.subscriber = ^(Box *box) {
        if (test(box))
            [kept send:box];
    };
    return kept;
}
@end

static void stream_values(long n)
{
    __block long sum = 0;
    long expected = 0;
    @autoreleasepool {
        Stream *source = [Stream new];
        Stream *tripled = [source map:^(Box *box) {
            return [Box with:box.value * 3];
        }];
        Stream *even = [tripled filter:^BOOL(Box *box) {
            return box.value % 2 == 0;
        }];
        [even map:^(Box *box) {
            return [Box with:box.value + 1];
        }].subscriber = ^(Box *box) {
            sum += box.value;
        };
        REPEAT @autoreleasepool {
            [source send:[Box with:i]];
            expected += i % 2 ? 0 : i * 3 + 1;
        }
    }
    EXPECT(sum, expected);
}

@class Control;
@protocol ControlDelegate
- (BOOL)respondsToSelector:(SEL)selector;
@optional
- (BOOL)controlShouldFire:(Control *)control;
- (void)controlDidFire:(Control *)control;
@end
@interface Control : NSObject
@property (nonatomic, weak) id<ControlDelegate> delegate;
@property (nonatomic, strong) Handler action;
@end
@implementation Control
- (void)fire
{
    if ([self.delegate respondsToSelector:@selector(controlShouldFire:)] &&
        ![self.delegate controlShouldFire:self])
        return;
    self.action([Box with:2]);
    if ([self.delegate respondsToSelector:@selector(controlDidFire:)])
        [self.delegate controlDidFire:self];
}
@end
@interface Screen : NSObject <ControlDelegate>
@property (nonatomic) Control *control;
@property (nonatomic) long total;
@end
@implementation Screen
- (instancetype)init
{
    if ((self = [super init])) {
        __weak Screen *weak_self = self;
        _control = [Control new];
        _control.delegate = self;
        _control.action = ^(Box *box) {
            Screen *screen = weak_self;
            screen.total += box.value;
        };
    }
    return self;
}
- (void)controlDidFire:(Control *)control
{
    self.total++;
}
@end

static void screens(long n)
{
    long sum = 0;
    REPEAT @autoreleasepool {
        Screen *screen = [Screen new];
        for (int tap = 0; tap < 3; tap++)
            [screen.control fire];
        sum += screen.total;
    }
    EXPECT(sum, n * 9);
}

static const struct row rows[] = {ROW(promise_chains, 20000), ROW(stream_values, 50000),
                                  ROW(screens, 10000)};

int main(int argc, char **argv)
{
    return RUN_ROWS(rows, argc, argv);
}
