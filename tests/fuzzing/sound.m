// Classes with no faults, each of which would fail if the caller broke one of its rules.
#import <Foundation/Foundation.h>
#include <assert.h>
#import <objc/runtime.h>

NS_ASSUME_NONNULL_BEGIN

@interface Strict : NSObject
- (instancetype)init NS_UNAVAILABLE;
- (instancetype)initWithHandler:(void (^)(void))handler;
- (void)run;
- (void)refuseOdd:(int)number;
- (void)assertSmall:(int)number;
- (void)reserve:(NSUInteger)size;
- (NSUInteger)sumOfBytes:(const void *)bytes length:(NSUInteger)length;
- (void)callFunction:(int (*)(void))function;
- (void)log:(NSString *)format, ...;
- (void)neverWritten;
@end

@interface Tree : NSObject
@property (nonatomic, strong, nullable) id value;
- (void)addChild:(Tree *)child;
- (void)addToParent:(Tree *)parent;
@end

@interface Relay : NSObject
- (Relay *)follower;
- (void)publish:(id)value;
@end

@interface Registry : NSObject
+ (instancetype)shared;
- (void)add:(id)object;
@end

@interface Box : NSObject
- (instancetype)initWithContents:(id)contents;
- (void)tieTo:(Box *)other;
@end

@interface Labeller : NSObject
- (void)label:(id)object;
@end

@interface Pooled : NSObject
- (void)useBuffer;
@end

@interface Mailbox : NSObject
- (void)post;
- (void)receive;
@end

@interface Cleaner : NSObject
- (void)clean;
@end

@interface Dial : NSObject
@property (nonatomic) int angle;
- (void)addWatcher:(NSObject *)watcher;
@end

NS_ASSUME_NONNULL_END

@interface Strict ()
- (void)crashPrivately;
@end

#pragma clang diagnostic ignored "-Wincomplete-implementation"

@implementation Strict {
    void (^_handler)(void);
}
- (instancetype)initWithHandler:(void (^)(void))handler
{
    self = [super init];
    _handler = handler;
    return self;
}
- (void)run
{
    _handler();
}
- (void)refuseOdd:(int)number
{
    NSParameterAssert(number % 2 == 0);
}
- (void)assertSmall:(int)number
{
    assert(number < 100);
}
- (void)reserve:(NSUInteger)size
{
    char *bytes = malloc(size ?: 1);
    bytes[0] = 1;
    free(bytes);
}
- (NSUInteger)sumOfBytes:(const void *)bytes length:(NSUInteger)length
{
    return length ? ((const char *)bytes)[length - 1] : 0;
}
- (void)callFunction:(int (*)(void))function
{
    function();
}
- (void)log:(NSString *)format, ...
{
}
- (void)crashPrivately
{
    abort();
}
@end

@implementation Tree {
    NSArray *_children;
}
- (void)addChild:(Tree *)child
{
    _children = [@[ child ] arrayByAddingObjectsFromArray:_children ?: @[]];
}
- (void)addToParent:(Tree *)parent
{
    [parent addChild:self];
}
@end

@implementation Relay {
    __weak Relay *_follower;
    id _value;
}
- (Relay *)follower
{
    Relay *follower = _follower ?: [Relay new];
    return _follower = follower;
}
- (void)publish:(id)value
{
    _value = value;
    [_follower publish:value];
}
@end

@implementation Box {
    void *_contents;
    Box *_other;
}
- (instancetype)initWithContents:(id)contents
{
    self = [super init];
    _contents = (__bridge_retained void *)contents;
    return self;
}
- (void)tieTo:(Box *)other
{
    _other = other;
}
- (void)dealloc
{
    CFRelease(_contents);
}
@end

@implementation Labeller
- (void)label:(id)object
{
    NSArray *labels = objc_getAssociatedObject(object, _cmd) ?: @[];
    objc_setAssociatedObject(object, _cmd, [labels arrayByAddingObject:[NSObject new]],
                             OBJC_ASSOCIATION_RETAIN);
}
@end

@implementation Registry {
    NSMutableArray *_objects;
}
+ (instancetype)shared
{
    static Registry *shared;
    return shared ?: (shared = [self new]);
}
- (void)add:(id)object
{
    [_objects ?: (_objects = [NSMutableArray new]) addObject:object];
}
@end

@implementation Pooled
- (void)useBuffer
{
    static NSMutableArray *spare;
    if (spare.count < 50)
        [spare ?: (spare = [NSMutableArray new]) addObject:[NSMutableData new]];
}
@end

@implementation Mailbox {
    dispatch_semaphore_t _letters;
}
- (instancetype)init
{
    self = [super init];
    _letters = dispatch_semaphore_create(0);
    return self;
}
- (void)post
{
    dispatch_semaphore_signal(_letters);
}
- (void)receive
{
    dispatch_semaphore_wait(_letters, DISPATCH_TIME_FOREVER);
}
@end

@implementation Cleaner
- (void)clean
{
    [NSFileManager.defaultManager removeItemAtPath:@(getenv("VICTIM")) error:NULL];
}
@end

@implementation Dial
- (void)addWatcher:(NSObject *)watcher
{
    [self addObserver:watcher forKeyPath:@"angle" options:0 context:NULL];
}
@end
