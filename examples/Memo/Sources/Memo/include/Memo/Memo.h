#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

/* Remembers the latest results of a slow function. Any thread may use it. */
@interface Memo<Key, Value> : NSObject
- (instancetype)initWithCapacity:(NSUInteger)capacity function:(Value (^)(Key key))function;
- (instancetype)init NS_UNAVAILABLE;

- (Value)objectForKeyedSubscript:(Key)key;
/* The block is called on the main queue. */
- (void)fetch:(Key)key then:(void (^)(Value value))block;

/* The least recently used comes first. */
@property (readonly, copy) NSArray<Key> *keys;
@end

NS_ASSUME_NONNULL_END
