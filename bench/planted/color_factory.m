// One factory autoreleases what another factory has already autoreleased.
// options: --no-arc
// finds: over-release
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface Color : NSObject
@property (nonatomic, readonly) uint32_t rgb;
+ (instancetype)colorWithRGB:(uint32_t)rgb;
+ (nullable instancetype)colorWithHexString:(NSString *)text;
+ (instancetype)new NS_UNAVAILABLE;
- (instancetype)init NS_UNAVAILABLE;
- (Color *)invertedColor;
- (NSString *)hexString;
@end
NS_ASSUME_NONNULL_END

@implementation Color

- (instancetype)initWithRGB:(uint32_t)rgb
{
    if ((self = [super init]))
        _rgb = rgb & 0xffffff;
    return self;
}

+ (instancetype)colorWithRGB:(uint32_t)rgb
{
    return [[[self alloc] initWithRGB:rgb] autorelease];
}

+ (instancetype)colorWithHexString:(NSString *)text
{
    if (![text hasPrefix:@"#"])
        return nil;
    unsigned rgb = 0;
    [[NSScanner scannerWithString:[text substringFromIndex:1]] scanHexInt:&rgb];
#if PLANTED
    return [[self colorWithRGB:rgb] autorelease];
#else
    return [self colorWithRGB:rgb];
#endif
}

- (Color *)invertedColor
{
    return [Color colorWithRGB:~_rgb];
}

- (NSString *)hexString
{
    return [NSString stringWithFormat:@"#%06x", _rgb];
}
@end
