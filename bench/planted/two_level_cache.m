// Storing takes the memory lock and then the disk lock. Trimming takes them in the other order.
// options: --threads
// finds: deadlock
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
/// Any thread may call any method.
@interface TwoLevelCache : NSObject
- (void)storeData:(NSData *)data forKey:(NSString *)key;
- (nullable NSData *)dataForKey:(NSString *)key;
- (void)trimDisk;
@end
NS_ASSUME_NONNULL_END

@implementation TwoLevelCache {
    NSLock *_memoryLock, *_diskLock;
    NSMutableDictionary<NSString *, NSData *> *_memory, *_disk;
}

- (instancetype)init
{
    if ((self = [super init])) {
        _memoryLock = [NSLock new];
        _diskLock = [NSLock new];
        _memory = [NSMutableDictionary dictionary];
        _disk = [NSMutableDictionary dictionary];
    }
    return self;
}

- (void)storeData:(NSData *)data forKey:(NSString *)key
{
    [_memoryLock lock];
    if (_memory.count >= 4)
        [_memory removeAllObjects];
    _memory[key] = [data copy];
    [_diskLock lock];
    _disk[key] = _memory[key];
    [_diskLock unlock];
    [_memoryLock unlock];
}

- (NSData *)dataForKey:(NSString *)key
{
    [_memoryLock lock];
    NSData *data = _memory[key];
    [_memoryLock unlock];
    if (data == nil) {
        [_diskLock lock];
        data = _disk[key];
        [_diskLock unlock];
    }
    return data;
}

- (void)trimDisk
{
#if PLANTED
    [_diskLock lock];
    [_memoryLock lock];
#else
    [_memoryLock lock];
    [_diskLock lock];
#endif
    [_disk setDictionary:_memory];
    [_memoryLock unlock];
    [_diskLock unlock];
}
@end
