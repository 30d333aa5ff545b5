// The test for a whole frame forgets the length byte, so a frame that is one byte short makes the
// count of remaining bytes wrap around.
// finds: crash
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
/// Splits a stream into frames, each a length byte and then that many bytes.
@interface FrameReader : NSObject
@property (nonatomic, readonly) NSUInteger bufferedLength;
- (BOOL)appendData:(NSData *)data;
- (nullable NSData *)nextFrame;
@end
NS_ASSUME_NONNULL_END

enum { CAPACITY = 1024 };

@implementation FrameReader {
    uint8_t *_buffer;
}

- (instancetype)init
{
    if ((self = [super init]))
        _buffer = calloc(CAPACITY, 1);
    return self;
}

- (void)dealloc
{
    free(_buffer);
}

- (BOOL)appendData:(NSData *)data
{
    if (data.length > CAPACITY - _bufferedLength)
        return NO;
    [data getBytes:_buffer + _bufferedLength length:data.length];
    _bufferedLength += data.length;
    return YES;
}

- (NSData *)nextFrame
{
    if (_bufferedLength == 0)
        return nil;
    size_t length = _buffer[0];
#if PLANTED
    if (length > _bufferedLength)
#else
    if (length + 1 > _bufferedLength)
#endif
        return nil;
    NSData *frame = [NSData dataWithBytes:_buffer + 1 length:length];
    _bufferedLength -= length + 1;
    for (size_t i = 0; i < _bufferedLength; i++)
        _buffer[i] = _buffer[i + length + 1];
    return frame;
}
@end
