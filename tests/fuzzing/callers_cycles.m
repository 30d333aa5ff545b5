// Every cycle that these methods can make is the caller's.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface NSObject (Tagging)
- (void)tagWith:(id)value;
@end

@interface Memo : NSObject
- (void)remember:(id)key after:(void(NS_NOESCAPE ^)(void))work;
- (id)token;
@end

@implementation NSObject (Tagging)
- (void)tagWith:(id)value
{
    objc_setAssociatedObject(self, _cmd, value, OBJC_ASSOCIATION_RETAIN);
}
@end

@implementation Memo {
    id _key;
}
- (void)remember:(id)key after:(void(NS_NOESCAPE ^)(void))work
{
    work();
    _key = key;
}
- (id)token
{
    BOOL has_key = _key != nil;
    return ^{
        return has_key;
    };
}
@end
