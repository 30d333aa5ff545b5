// Sound classes, in which a caller could close a cycle by what it wraps in an argument, or by
// giving a class what it has already. In the last, a bad argument shows only in a dealloc.
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

@interface Target : NSObject
@end

@interface Annotator : NSObject
- (void)annotate:(Target *)target with:(NSArray<Target *> *)notes;
- (void)attach:(NSArray<Target *> *)notes to:(Target *)target;
@end

@interface Script : NSObject
- (void)record;
@end

/* It writes into the script that was last sent -record. */
@interface Recorder : NSObject
+ (nullable Recorder *)current;
- (instancetype)init NS_UNAVAILABLE;
- (void)add:(NSNotification *)step;
@end

@interface Handler : NSObject
+ (Handler *)first;
- (instancetype)init NS_UNAVAILABLE;
+ (void)putFirst:(Handler *)handler;
- (NSUInteger)depth;
@end

/* Nothing says that its members must answer -close. */
@interface Bin : NSObject
@property NSArray<NSString *> *closables;
@end

NS_ASSUME_NONNULL_END

@implementation Bin
- (void)dealloc
{
    [_closables makeObjectsPerformSelector:NSSelectorFromString(@"close")];
}
@end

@interface Target ()
@property NSArray *notes;
@end

@implementation Target
@end

@implementation Annotator
- (void)annotate:(Target *)target with:(NSArray<Target *> *)notes
{
    if ([notes isEqual:@[ target ]])
        target.notes = notes;
}
- (void)attach:(NSArray<Target *> *)notes to:(Target *)target
{
    [self annotate:target with:notes];
}
@end

static __weak NSMutableArray *recording;

@implementation Script {
    NSMutableArray *_steps;
}
- (void)record
{
    recording = _steps = [NSMutableArray array];
}
@end

@implementation Recorder {
    NSMutableArray *_steps;
}
+ (Recorder *)current
{
    Recorder *recorder = [[self alloc] init];
    return (recorder->_steps = recording) ? recorder : nil;
}
- (void)add:(NSNotification *)step
{
    if ([step.object isKindOfClass:Script.class] && [step.object valueForKey:@"steps"] == _steps)
        [_steps addObject:step];
}
@end

static Handler *first;

@implementation Handler {
    Handler *_next;
}
+ (Handler *)first
{
    return first = first ?: [[self alloc] init];
}
+ (void)putFirst:(Handler *)handler
{
    handler->_next = handler == first ? first : nil;
    first = handler;
}
- (NSUInteger)depth
{
    return 1 + _next.depth;
}
@end
