// Each class has one fault, on the line that names it.
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

typedef NS_ENUM(NSInteger, Gear) { GearLow = 3, GearHigh = 70 };

@protocol DoorDelegate
- (BOOL)doorShouldOpenBy:(NSRange)range;
@end

@interface Safe : NSObject
- (void)turn:(int)number gear:(Gear)gear;
- (void)say:(NSArray<NSString *> *)words;
@end

@interface Door : NSObject
@property (nonatomic, weak) id<DoorDelegate> delegate;
- (void)open;
- (void)close;
@end

@interface Button : NSObject
- (void)onPress:(void (^)(void))handler;
- (void)press;
@end

@interface Ticket : NSObject
- (void)redeem;
@end

@interface Speaker : NSObject
@property (nonatomic) float volume;
@end

@interface Meter : NSObject
- (instancetype)initWithSpeaker:(Speaker *)speaker;
@end

NS_ASSUME_NONNULL_END

@implementation Safe {
    BOOL _isTurned;
    id (^_contents)(void);
}
- (void)turn:(int)number gear:(Gear)gear
{
    _isTurned = number - 1000 == 31337 && gear == GearHigh;
}
- (void)say:(NSArray<NSString *> *)words
{
    if (_isTurned && [words.lastObject isEqualToString:@"open \"sesame\""])
        _contents = ^{ // cycle
            return self;
        };
}
@end

@implementation Door {
    dispatch_semaphore_t _lock;
}
- (instancetype)init
{
    self = [super init];
    _lock = dispatch_semaphore_create(1);
    return self;
}
- (void)open
{
    dispatch_semaphore_wait(_lock, DISPATCH_TIME_FOREVER);
    [self.delegate doorShouldOpenBy:NSMakeRange(0, 1)];
    dispatch_semaphore_signal(_lock);
}
- (void)close
{
    dispatch_semaphore_wait(_lock, DISPATCH_TIME_FOREVER); // deadlock
    dispatch_semaphore_signal(_lock);
}
@end

@implementation Button {
    void *_handler;
}
- (void)onPress:(void (^)(void))handler
{
    memcpy(&_handler, (void *)&handler, sizeof _handler);
}
- (void)press
{
    if (_handler)
        ((__bridge void (^)(void))_handler)(); // uncopied
}
@end

@implementation Ticket {
    BOOL _isUsed;
}
- (BOOL)isUsed
{
    @synchronized(self) {
        return _isUsed;
    }
}
- (void)redeem
{
    if ([self isUsed])
        return;
    @synchronized(self) {
        NSAssert(!_isUsed, @"redeemed twice");
        _isUsed = YES;
    }
}
@end

@implementation Speaker
@end

@implementation Meter
- (instancetype)initWithSpeaker:(Speaker *)speaker
{
    self = [super init];
    [speaker addObserver:self forKeyPath:@"volume" options:0 context:NULL]; // never removed
    return self;
}
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context
{
}
@end
