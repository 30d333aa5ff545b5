#import <Memo/Memo.h>

@implementation Memo {
    NSUInteger _capacity;
    id (^_function)(id);
    NSMutableDictionary *_values;
    NSMutableArray *_keys;
}

- (instancetype)initWithCapacity:(NSUInteger)capacity function:(id (^)(id))function
{
    NSParameterAssert(capacity > 0);
    if ((self = [super init])) {
        _capacity = capacity;
        _function = function;
        _values = [NSMutableDictionary dictionary];
        _keys = [NSMutableArray array];
    }
    return self;
}

- (id)objectForKeyedSubscript:(id)key
{
    @synchronized(self) {
        id value = _values[key] ?: _function(key);
        _values[key] = value;
        [_keys removeObject:key];
        [_keys addObject:key];
        if (_keys.count > _capacity) {
            [_values removeObjectForKey:_keys[0]];
            [_keys removeObjectAtIndex:0];
        }
        return value;
    }
}

- (void)fetch:(id)key then:(void (^)(id))block
{
    dispatch_async(dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_DEFAULT, 0), ^{
        id value = self[key];
        dispatch_async(dispatch_get_main_queue(), ^{
            block(value);
        });
    });
}

- (NSArray *)keys
{
    @synchronized(self) {
        return [_keys copy];
    }
}

@end
