// A class with a leak that takes two calls. Find it with: pyobjrt fuzz examples/Loader.m
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface Loader : NSObject
- (void)load:(NSString *)name;
- (void)retry:(NSString *)name;
- (void)finish:(NSString *)name;
@property (nonatomic, readonly) NSUInteger finishedCount;
@end
NS_ASSUME_NONNULL_END

@implementation Loader {
    NSMutableDictionary<NSString *, dispatch_block_t> *_pending;
}

- (instancetype)init
{
    if ((self = [super init]))
        _pending = [NSMutableDictionary dictionary];
    return self;
}

- (void)noteFinish
{
    _finishedCount++;
}

- (void)load:(NSString *)name
{
    __weak Loader *weakSelf = self;
    _pending[name] = ^{
        [weakSelf noteFinish];
    };
}

- (void)retry:(NSString *)name
{
    if (name.length == 0 || _pending[name] == nil)
        return;
    dispatch_block_t again = ^{
        [self noteFinish];
    };
    _pending[name] = again;
}

- (void)finish:(NSString *)name
{
    dispatch_block_t completion = _pending[name];
    _pending[name] = nil;
    if (completion)
        completion();
}
@end
