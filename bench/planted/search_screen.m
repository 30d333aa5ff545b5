// When a search finds nothing, the screen keeps a banner whose retry block captures the screen.
// finds: cycle
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface SearchScreen : NSObject
@property (nonatomic, copy, nullable) NSArray<NSString *> *titles;
- (void)searchFor:(NSString *)query completion:(nullable void (^)(NSArray<NSString *> *))completion;
- (void)tapBanner;
@end
NS_ASSUME_NONNULL_END

@interface Banner : NSObject
@property (nonatomic, copy) void (^action)(void);
@end

@implementation Banner
@end

@implementation SearchScreen {
    Banner *_banner;
}

- (void)searchFor:(NSString *)query completion:(void (^)(NSArray<NSString *> *))completion
{
    NSMutableArray<NSString *> *found = [NSMutableArray array];
    for (NSString *title in self.titles)
        if ([title hasPrefix:query])
            [found addObject:title];
    _banner = nil;
    if (found.count == 0 && self.titles.count > 0) {
        _banner = [Banner new];
#if PLANTED
        SearchScreen *screen = self;
#else
        __weak SearchScreen *screen = self;
#endif
        _banner.action = ^{
            [screen searchFor:query.lowercaseString completion:nil];
        };
    }
    if (completion)
        completion(found);
}

- (void)tapBanner
{
    void (^action)(void) = _banner.action;
    if (action)
        action();
}
@end
