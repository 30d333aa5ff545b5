// The block of a repeating timer names an ivar, and so captures self, which holds the timer.
// finds: cycle
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface Draft : NSObject
@property (nonatomic, copy) NSString *text;
@property (nonatomic, readonly, copy, nullable) NSString *savedText;
@property (nonatomic) BOOL autosaves;
- (instancetype)initWithText:(NSString *)text NS_DESIGNATED_INITIALIZER;
- (instancetype)init NS_UNAVAILABLE;
+ (instancetype)new NS_UNAVAILABLE;
- (void)save;
@end
NS_ASSUME_NONNULL_END

@implementation Draft {
    NSTimer *_timer;
}

- (instancetype)initWithText:(NSString *)text
{
    if ((self = [super init]))
        _text = [text copy];
    return self;
}

- (void)dealloc
{
    [_timer invalidate];
}

- (void)setAutosaves:(BOOL)autosaves
{
    _autosaves = autosaves;
    [_timer invalidate];
    _timer = nil;
    if (!autosaves)
        return;
    __weak Draft *weakSelf = self;
    void (^tick)(NSTimer *) = ^(NSTimer *timer) {
        Draft *draft = weakSelf;
#if PLANTED
        if (![draft.text isEqual:_savedText])
#else
        if (![draft.text isEqual:draft.savedText])
#endif
            [draft save];
    };
    _timer = [NSTimer scheduledTimerWithTimeInterval:30 repeats:YES block:tick];
}

- (void)save
{
    _savedText = [_text copy];
}
@end
