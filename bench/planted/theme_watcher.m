// Following a second theme overwrites the first observer's token, so the notification center keeps
// that observer's block, and the palette in it, for ever.
// finds: leak
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface ThemeWatcher : NSObject
@property (nonatomic, readonly) NSUInteger changeCount;
+ (void)announceTheme:(NSString *)theme;
- (void)followTheme:(NSString *)theme;
- (void)stopFollowing;
@end
NS_ASSUME_NONNULL_END

static NSNotificationName const ThemeDidChange = @"ThemeDidChange";

@interface Palette : NSObject
@property (nonatomic, copy) NSString *theme;
@end

@implementation Palette
@end

@implementation ThemeWatcher {
    id<NSObject> _token;
}

+ (void)announceTheme:(NSString *)theme
{
    [NSNotificationCenter.defaultCenter postNotificationName:ThemeDidChange
                                                      object:nil
                                                    userInfo:@{@"theme" : theme}];
}

- (void)dealloc
{
    [self stopFollowing];
}

- (void)followTheme:(NSString *)theme
{
#if !PLANTED
    [self stopFollowing];
#endif
    Palette *palette = [Palette new];
    palette.theme = theme;
    __weak ThemeWatcher *weakSelf = self;
    void (^changed)(NSNotification *) = ^(NSNotification *note) {
        ThemeWatcher *watcher = weakSelf;
        if (watcher && [palette.theme isEqual:note.userInfo[@"theme"]])
            watcher->_changeCount++;
    };
    _token = [NSNotificationCenter.defaultCenter addObserverForName:ThemeDidChange
                                                             object:nil
                                                              queue:nil
                                                         usingBlock:changed];
}

- (void)stopFollowing
{
    if (_token)
        [NSNotificationCenter.defaultCenter removeObserver:_token];
    _token = nil;
}
@end
