// A repeating timer retains its target, so the -dealloc that would stop it never runs.
// finds: leak
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface InboxPoller : NSObject
@property (nonatomic, readonly) NSUInteger pollCount;
@property (nonatomic, copy, nullable) void (^onPoll)(NSUInteger count);
- (void)pollEvery:(NSTimeInterval)seconds;
- (void)pollNow;
@end
NS_ASSUME_NONNULL_END

@interface WeakPollTarget : NSObject
@property (nonatomic, weak) InboxPoller *poller;
@end

@implementation WeakPollTarget
- (void)timerFired:(NSTimer *)timer
{
    [self.poller pollNow];
}
@end

@implementation InboxPoller {
    __weak NSTimer *_timer;
}

- (void)dealloc
{
    [_timer invalidate];
}

- (void)pollEvery:(NSTimeInterval)seconds
{
    [_timer invalidate];
#if PLANTED
    id target = self;
#else
    WeakPollTarget *target = [WeakPollTarget new];
    target.poller = self;
#endif
    _timer = [NSTimer scheduledTimerWithTimeInterval:fmin(fmax(seconds, 1), 3600)
                                              target:target
                                            selector:@selector(timerFired:)
                                            userInfo:nil
                                             repeats:YES];
}

- (void)timerFired:(NSTimer *)timer
{
    [self pollNow];
}

- (void)pollNow
{
    _pollCount++;
    void (^onPoll)(NSUInteger) = self.onPoll;
    if (onPoll)
        onPoll(_pollCount);
}
@end
