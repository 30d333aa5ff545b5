// The bounds check adds a range's location to its length, and the sum can wrap around.
// finds: crash
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
typedef struct {
    float minimum, maximum;
} SampleExtent;

@interface SampleWindow : NSObject
@property (nonatomic, readonly) NSUInteger count;
- (void)addSample:(float)sample;
- (void)clampToExtent:(SampleExtent)extent;
/// Raises NSRangeException for a range that is not within the samples.
- (SampleExtent)extentInRange:(NSRange)range;
@end
NS_ASSUME_NONNULL_END

enum { WINDOW = 64 };

@implementation SampleWindow {
    float _samples[WINDOW];
}

- (void)addSample:(float)sample
{
    if (_count == WINDOW)
        memmove(_samples, _samples + 1, --_count * sizeof(float));
    _samples[_count++] = sample;
}

- (void)clampToExtent:(SampleExtent)extent
{
    for (NSUInteger i = 0; i < _count; i++)
        _samples[i] = fminf(fmaxf(_samples[i], extent.minimum), extent.maximum);
}

- (SampleExtent)extentInRange:(NSRange)range
{
#if PLANTED
    if (NSMaxRange(range) > _count)
#else
    if (range.location > _count || range.length > _count - range.location)
#endif
        [NSException raise:NSRangeException format:@"%@ is outside", NSStringFromRange(range)];
    SampleExtent extent = {INFINITY, -INFINITY};
    for (NSUInteger i = 0; i < range.length; i++) {
        extent.minimum = fminf(extent.minimum, _samples[range.location + i]);
        extent.maximum = fmaxf(extent.maximum, _samples[range.location + i]);
    }
    return extent;
}
@end
