/* _raises.h: checks which exception a statement raises. */
#import "check.h"
#import <Foundation/Foundation.h>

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

#define CHECK_SAME(actual, ...)                                                                    \
    do {                                                                                           \
        id same_actual = (actual), same_expected = (__VA_ARGS__);                                  \
        if (![same_actual isEqual:same_expected])                                                  \
            CHECK_FAIL("%s is %s, not %s", #actual, [same_actual description].UTF8String,          \
                       [same_expected description].UTF8String);                                    \
    } while (0)
