/* _watcher.h: an observer that keeps what it hears. */
#import "_checks.h"
#import <objc/runtime.h>

enum {
    NEW = NSKeyValueObservingOptionNew,
    BOTH = NSKeyValueObservingOptionOld | NSKeyValueObservingOptionNew,
};

@interface Watcher : NSObject
@property (readonly) NSMutableArray *changes;
@property void *lastContext;
@property (copy) void (^action)(void);
@end

@implementation Watcher
+ (instancetype)of:(id)object path:(NSString *)path options:(NSUInteger)options
{
    Watcher *watcher = [self new];
    [object addObserver:watcher forKeyPath:path options:options context:NULL];
    return watcher;
}
- (instancetype)init
{
    self = [super init];
    _changes = [NSMutableArray new];
    return self;
}
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context
{
    @synchronized(self) {
        [_changes addObject:change];
        _lastContext = context;
    }
    if (self.action)
        self.action();
}
- (NSArray *)drain
{
    NSArray *heard = [_changes copy];
    [_changes removeAllObjects];
    return heard;
}
@end

/* What the watcher has heard since it was last asked. */
#define CHECK_HEARD(watcher, ...) CHECK_SAME([watcher drain], @[ __VA_ARGS__ ])

static inline NSDictionary *setting(id old, id new)
{
    return @{@"kind" : @1, @"old" : old ?: NSNull.null, @"new" : new ?: NSNull.null};
}
