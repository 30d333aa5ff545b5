// A category keeps a helper as an associated object, and the helper holds its owner strongly.
// finds: cycle
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

NS_ASSUME_NONNULL_BEGIN
@interface NSMutableData (Cursor)
/// The byte after the last one that was read, or -1 at the end.
- (int)cur_readByte;
- (void)cur_rewind;
@end
NS_ASSUME_NONNULL_END

@interface DataCursor : NSObject
#if PLANTED
@property (nonatomic, strong) NSData *data;
#else
@property (nonatomic, weak) NSData *data;
#endif
@property (nonatomic) NSUInteger offset;
@end

@implementation DataCursor
- (int)next
{
    NSData *data = self.data;
    return _offset < data.length ? ((const uint8_t *)data.bytes)[_offset++] : -1;
}
@end

static char cursorKey;

@implementation NSMutableData (Cursor)

- (int)cur_readByte
{
    DataCursor *cursor = objc_getAssociatedObject(self, &cursorKey);
    if (cursor == nil) {
        cursor = [DataCursor new];
        cursor.data = self;
        objc_setAssociatedObject(self, &cursorKey, cursor, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    }
    return [cursor next];
}

- (void)cur_rewind
{
    objc_setAssociatedObject(self, &cursorKey, nil, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
}
@end
