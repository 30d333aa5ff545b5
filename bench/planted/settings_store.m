// Renaming onto a key that is in use calls a public method from the store's own serial queue, and
// that method waits for the queue.
// finds: deadlock
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface SettingsStore : NSObject
- (nullable NSNumber *)numberForKey:(NSString *)key;
- (void)setNumber:(nullable NSNumber *)number forKey:(NSString *)key;
- (void)renameKey:(NSString *)key to:(NSString *)newKey;
@end
NS_ASSUME_NONNULL_END

@implementation SettingsStore {
    dispatch_queue_t _queue;
    NSMutableDictionary<NSString *, NSNumber *> *_numbers;
}

- (instancetype)init
{
    if ((self = [super init])) {
        _queue = dispatch_queue_create("settings", DISPATCH_QUEUE_SERIAL);
        _numbers = [NSMutableDictionary dictionary];
    }
    return self;
}

- (NSNumber *)numberForKey:(NSString *)key
{
    __block NSNumber *number;
    dispatch_sync(_queue, ^{
        number = self->_numbers[key];
    });
    return number;
}

- (void)setNumber:(NSNumber *)number forKey:(NSString *)key
{
    dispatch_sync(_queue, ^{
        self->_numbers[key] = number;
    });
}

- (void)renameKey:(NSString *)key to:(NSString *)newKey
{
    dispatch_sync(_queue, ^{
        NSNumber *number = self->_numbers[key];
        if (number == nil)
            return;
        if (self->_numbers[newKey] != nil) {
#if PLANTED
            number = [self numberForKey:newKey];
#else
            number = self->_numbers[newKey];
#endif
        }
        self->_numbers[key] = nil;
        self->_numbers[newKey] = number;
    });
}
@end
