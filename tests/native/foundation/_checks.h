/* _checks.h: checks on Foundation's objects and exceptions. */
#import "check.h"
#import <Foundation/Foundation.h>
#import <pthread.h>

#define CHECK_RAISES(expected_name, fragment, ...)                                                 \
    do {                                                                                           \
        NSException *raised = nil;                                                                 \
        @try {                                                                                     \
            __VA_ARGS__;                                                                           \
        } @catch (NSException * exception) {                                                       \
            raised = exception;                                                                    \
        }                                                                                          \
        if (!raised)                                                                               \
            CHECK_FAIL("%s did not raise", #__VA_ARGS__);                                          \
        if (![raised.name isEqual:expected_name] || !strstr(raised.reason.UTF8String, fragment))   \
            CHECK_FAIL("%s raised %s: %s", #__VA_ARGS__, raised.name.UTF8String,                   \
                       raised.reason.UTF8String);                                                  \
    } while (0)

#define CHECK_TEXT(object, expected) CHECK_STR([[(object) description] UTF8String], expected)

/* Equal both ways, and hashing alike. */
#define CHECK_SAME(actual, ...)                                                                    \
    do {                                                                                           \
        id check_a = (actual), check_b = (__VA_ARGS__);                                            \
        if (![check_a isEqual:check_b] || ![check_b isEqual:check_a] ||                            \
            [check_a hash] != [check_b hash])                                                      \
            CHECK_FAIL("%s is %s", #actual, [[check_a description] UTF8String]);                   \
    } while (0)

static inline void *run_block(void *block)
{
    @autoreleasepool {
        ((__bridge void (^)(void))block)();
    }
    return NULL;
}

/* ThreadSanitizer cannot follow a recursion as deep as the main thread's stack allows. */
static inline void check_too_deep(void (^endless)(void))
{
    void (^body)(void) = ^{
        CHECK_RAISES(NSGenericException, "nested too deeply", endless());
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 * 1024);
    pthread_t thread;
    CHECK_EQ(pthread_create(&thread, &attributes, run_block, (__bridge void *)body), 0);
    pthread_join(thread, NULL);
}
