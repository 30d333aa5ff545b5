// A dispatch source's handler captures self, which holds the source.
// finds: cycle
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@class Heartbeat;

@protocol HeartbeatDelegate <NSObject>
- (void)heartbeat:(Heartbeat *)heartbeat didMissBeats:(NSUInteger)count;
@end

@interface Heartbeat : NSObject
@property (nonatomic, weak, nullable) id<HeartbeatDelegate> delegate;
- (void)startWithSeconds:(uint8_t)seconds;
- (void)receivePong;
@end
NS_ASSUME_NONNULL_END

@implementation Heartbeat {
    dispatch_source_t _source;
    NSUInteger _missed;
}

- (void)dealloc
{
    if (_source)
        dispatch_source_cancel(_source);
}

- (void)startWithSeconds:(uint8_t)seconds
{
    if (_source || seconds == 0)
        return;
    uint64_t interval = seconds * NSEC_PER_SEC;
    _source = dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, dispatch_get_main_queue());
    dispatch_source_set_timer(_source, dispatch_time(DISPATCH_TIME_NOW, interval), interval, 0);
#if PLANTED
    Heartbeat *owner = self;
#else
    __weak Heartbeat *owner = self;
#endif
    dispatch_source_set_event_handler(_source, ^{
        [owner beat];
    });
    dispatch_resume(_source);
}

- (void)beat
{
    if (++_missed > 1)
        [self.delegate heartbeat:self didMissBeats:_missed - 1];
}

- (void)receivePong
{
    _missed = 0;
}
@end
