/* NSRunLoop.h: each thread's loop of timers and performs. The main one serves the main queue too.
 *
 * Each thing that a loop does has an autorelease pool of its own. The default mode is the only
 * common one. */
#import <CoreFoundation/CFRunLoop.h>
#import <Foundation/NSObject.h>

@class NSArray<ObjectType>, NSDate, NSTimer;

NS_ASSUME_NONNULL_BEGIN

typedef NSString *NSRunLoopMode;

FOUNDATION_EXPORT NSRunLoopMode const NSDefaultRunLoopMode;
FOUNDATION_EXPORT NSRunLoopMode const NSRunLoopCommonModes;

/* A port carries no messages. It keeps a run loop that has nothing else to do from returning. */
@interface NSPort : NSObject
+ (NSPort *)port;
@end

@interface NSMachPort : NSPort
@end

@interface NSRunLoop : NSObject
@property (class, readonly, strong) NSRunLoop *currentRunLoop, *mainRunLoop;
@property (nullable, readonly, copy) NSRunLoopMode currentMode;

- (CFRunLoopRef)getCFRunLoop;
- (void)addTimer:(NSTimer *)timer forMode:(NSRunLoopMode)mode;
- (void)addPort:(NSPort *)port forMode:(NSRunLoopMode)mode;
- (void)removePort:(NSPort *)port forMode:(NSRunLoopMode)mode;
- (void)performBlock:(void (^)(void))block;
- (void)run;
- (void)runUntilDate:(NSDate *)limit;
- (BOOL)runMode:(NSRunLoopMode)mode beforeDate:(NSDate *)limit;
@end

@interface NSObject (NSDelayedPerforming)
- (void)performSelector:(SEL)selector
             withObject:(nullable id)argument
             afterDelay:(NSTimeInterval)delay;
- (void)performSelector:(SEL)selector
             withObject:(nullable id)argument
             afterDelay:(NSTimeInterval)delay
                inModes:(NSArray<NSRunLoopMode> *)modes;
+ (void)cancelPreviousPerformRequestsWithTarget:(id)target;
+ (void)cancelPreviousPerformRequestsWithTarget:(id)target
                                       selector:(SEL)selector
                                         object:(nullable id)argument;
@end

NS_ASSUME_NONNULL_END
