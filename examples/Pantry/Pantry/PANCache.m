#import "PANCache.h"

/// A link in the list of items, from the oldest to the newest. The dictionary owns the items.
@interface PANItem : NSObject
@property (nonatomic, copy) NSString *key;
@property (nonatomic, strong) id object;
@property (nonatomic, unsafe_unretained) PANItem *older, *newer;
@end

@implementation PANItem
@end

@implementation PANCache {
    NSMutableDictionary<NSString *, PANItem *> *_items;
    __unsafe_unretained PANItem *_oldest;
    __unsafe_unretained PANItem *_newest;
    NSUInteger _hits;
}

- (instancetype)init
{
    if ((self = [super init])) {
        _items = [NSMutableDictionary new];
        _capacity = 2;
    }
    return self;
}

- (NSUInteger)count
{
    @synchronized(self) {
        return _items.count;
    }
}

- (NSUInteger)hits
{
    @synchronized(self) {
        return _hits;
    }
}

- (id)objectForKey:(NSString *)key
{
    id object;
    @synchronized(self) {
        object = _items[key].object;
    }
    if (object)
        _hits++;
    return object;
}

- (void)setObject:(id)object forKey:(NSString *)key
{
    @synchronized(self) {
        PANItem *item = _items[key];
        if (!item) {
            _items[key] = item = [PANItem new];
            item.key = key;
            item.older = _newest;
            _newest.newer = item;
            _newest = item;
            _oldest = _oldest ?: item;
        }
        item.object = object;
        while (_items.count > MAX(self.capacity, 1u))
            [self removeObjectForKey:_oldest.key];
    }
}

- (void)removeObjectForKey:(NSString *)key
{
    @synchronized(self) {
        PANItem *item = _items[key];
        if (!item)
            return;
        item.older.newer = item.newer;
        item.newer.older = item.older;
        if (item == _oldest)
            _oldest = item.newer;
        if (!_oldest)
            _newest = nil;
        [_items removeObjectForKey:key];
    }
}

- (id)objectForKey:(NSString *)key loader:(id (^)(void))loader
{
    __block id (^attempt)(int);
    attempt = ^id(int triesLeft) {
        id object = [self objectForKey:key] ?: loader();
        if (!object)
            return triesLeft ? attempt(triesLeft - 1) : nil;
        [self setObject:object forKey:key];
        attempt = nil;
        return object;
    };
    id (^first)(int) = attempt;
    return first(2);
}

@end
