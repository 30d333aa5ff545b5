/* _token.h: an object whose lives are counted, and tests that must leave none alive. */
#import "_checks.h"
#import <objc/objc-internal.h>
#import <objc/runtime.h>

#define IS_TAGGED(object) _objc_isTaggedPointer((__bridge void *)(object))

static _Atomic long living;

/* Equal to another with the same number. Each comparison and death may run a block. */
@interface Token : NSObject <NSCopying>
@property long number;
@property (copy) void (^onCompare)(void), (^onDealloc)(void);
@end

static inline Token *token(long number) NS_RETURNS_RETAINED;
static inline Token *token(long number)
{
    Token *result = [Token new];
    result.number = number;
    return result;
}

@implementation Token
- (instancetype)init
{
    living++;
    return [super init];
}
- (void)dealloc
{
    living--;
    if (_onDealloc)
        _onDealloc();
}
- (NSUInteger)hash
{
    return (NSUInteger)_number / 4;
}
- (BOOL)isEqual:(Token *)other
{
    if (_onCompare)
        _onCompare();
    return [other isKindOfClass:[Token class]] && other.number == _number;
}
- (id)copyWithZone:(NSZone *)zone
{
    return token(_number);
}
@end

/* Runs a test in a pool of its own, and checks that it leaves no token behind. */
#define RUN(test)                                                                                  \
    do {                                                                                           \
        @autoreleasepool {                                                                         \
            test();                                                                                \
        }                                                                                          \
        if (living)                                                                                \
            CHECK_FAIL("%s left %ld tokens alive", #test, (long)living);                           \
    } while (0)
