// A header's name is copied, and the early return for a repeated header does not release the copy.
// options: --no-arc
// finds: leak
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface HeaderList : NSObject
@property (nonatomic, readonly) NSUInteger count;
- (BOOL)addValue:(NSString *)value forHeader:(NSString *)header;
- (nullable NSString *)valueForHeader:(NSString *)header;
- (void)removeAllHeaders;
@end
NS_ASSUME_NONNULL_END

@implementation HeaderList {
    NSMutableDictionary<NSString *, NSString *> *_values;
}

- (instancetype)init
{
    if ((self = [super init]))
        _values = [[NSMutableDictionary alloc] init];
    return self;
}

- (void)dealloc
{
    [_values release];
    [super dealloc];
}

- (NSUInteger)count
{
    return _values.count;
}

- (BOOL)addValue:(NSString *)value forHeader:(NSString *)header
{
    NSMutableString *name = [header.lowercaseString mutableCopy];
    if (_values[name] != nil) {
#if !PLANTED
        [name release];
#endif
        return NO;
    }
    _values[name] = [[value copy] autorelease];
    [name release];
    return YES;
}

- (NSString *)valueForHeader:(NSString *)header
{
    return [[_values[header.lowercaseString] retain] autorelease];
}

- (void)removeAllHeaders
{
    [_values removeAllObjects];
}
@end
