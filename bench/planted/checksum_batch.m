// Workers on a global queue add to one total with no lock.
// finds: race
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface ChecksumBatch : NSObject
- (void)addChunks:(NSArray<NSData *> *)chunks;
/// The block runs on the main queue, once the chunks added so far are done.
- (void)totalWithCompletion:(void (^)(uint64_t total))completion;
@end
NS_ASSUME_NONNULL_END

@implementation ChecksumBatch {
    dispatch_group_t _group;
    uint64_t _total;
}

- (instancetype)init
{
    if ((self = [super init]))
        _group = dispatch_group_create();
    return self;
}

- (void)addChunks:(NSArray<NSData *> *)chunks
{
    for (NSData *chunk in chunks) {
        NSData *data = [chunk copy];
        dispatch_group_async(_group, dispatch_get_global_queue(QOS_CLASS_UTILITY, 0), ^{
            const uint8_t *bytes = data.bytes;
            uint64_t sum = 0;
            for (NSUInteger i = 0; i < data.length; i++)
                sum = sum * 31 + bytes[i];
#if PLANTED
            self->_total += sum;
#else
            @synchronized(self) {
                self->_total += sum;
            }
#endif
        });
    }
}

- (void)totalWithCompletion:(void (^)(uint64_t))completion
{
    dispatch_group_notify(_group, dispatch_get_main_queue(), ^{
        uint64_t total;
        @synchronized(self) {
            total = self->_total;
        }
        completion(total);
    });
}
@end
