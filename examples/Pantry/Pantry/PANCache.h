#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

/// Keeps the few objects that were stored last. Any thread may use it.
@interface PANCache : NSObject

/// The most objects that it keeps. A new cache has room for two.
@property (atomic) NSUInteger capacity;
@property (atomic, readonly) NSUInteger count;
/// How many times objectForKey: has found an object.
@property (atomic, readonly) NSUInteger hits;

- (nullable id)objectForKey:(NSString *)key;
/// Drops the oldest objects if there is no room.
- (void)setObject:(id)object forKey:(NSString *)key;
- (void)removeObjectForKey:(NSString *)key;

/// Gives the object for a key. If there is none, it asks the loader, up to three times.
- (nullable id)objectForKey:(NSString *)key loader:(id _Nullable (^)(void))loader;

@end

NS_ASSUME_NONNULL_END
