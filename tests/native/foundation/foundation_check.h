/* foundation_check.h: checks on Foundation's objects, and an object whose lives are counted. */
#import <Foundation/Foundation.h>
#import <objc/objc-internal.h>
#import <objc/runtime.h>

#include "check.h"

#define CHECK_TEXT(object, expected) CHECK_STR([[(object) description] UTF8String], expected)

#define CHECK_SAME(actual, ...)                                                                    \
    do {                                                                                           \
        id check_a = (actual), check_b = (__VA_ARGS__);                                            \
        if (![check_a isEqual:check_b] || ![check_b isEqual:check_a] ||                            \
            [check_a hash] != [check_b hash])                                                      \
            CHECK_FAIL("%s is %s", #actual, [[check_a description] UTF8String]);                   \
    } while (0)

/* The reason must hold `words`. */
#define CHECK_RAISES(expected_name, words, ...)                                                    \
    do {                                                                                           \
        NSException *check_raised = nil;                                                           \
        @try {                                                                                     \
            __VA_ARGS__;                                                                           \
        } @catch (NSException * check_exception) {                                                 \
            check_raised = check_exception;                                                        \
        }                                                                                          \
        if (![check_raised.name isEqual:expected_name] ||                                          \
            ![check_raised.reason containsString:words])                                           \
            CHECK_FAIL("%s raised %s: %s", #__VA_ARGS__, check_raised.name.UTF8String,             \
                       check_raised.reason.UTF8String);                                            \
    } while (0)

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
