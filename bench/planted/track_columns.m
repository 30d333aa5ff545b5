// A column's getter is sent with performSelector:, though one of them returns an integer.
// finds: crash
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface Track : NSObject
@property (nonatomic, copy, nullable) NSString *title;
@property (nonatomic, copy, nullable) NSString *artist;
@property (nonatomic, readonly) NSUInteger playCount;
- (void)play;
/// The text for a table's column, which is named by its getter. Nil for any other selector.
- (nullable NSString *)textForColumn:(SEL)column;
@end
NS_ASSUME_NONNULL_END

@implementation Track

+ (BOOL)isColumn:(SEL)column
{
    return column == @selector(title) || column == @selector(artist) ||
           column == @selector(playCount);
}

- (void)play
{
    _playCount++;
}

- (NSString *)textForColumn:(SEL)column
{
    if (![Track isColumn:column])
        return nil;
#if PLANTED
#pragma clang diagnostic ignored "-Warc-performSelector-leaks"
    id value = [self performSelector:column];
#else
    id value = [self valueForKey:NSStringFromSelector(column)];
#endif
    return [value description] ?: @"";
}
@end
