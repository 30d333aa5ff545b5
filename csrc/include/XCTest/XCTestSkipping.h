/* XCTestSkipping.h: ending a test that does not apply. A format and its arguments may follow. */
#import <XCTest/XCTestAssertionsImpl.h>

XCT_EXPORT void _XCTSkip(const char *file, NSUInteger line, NSString *reason)
    __attribute__((noreturn));

#define XCTSkip(...) _XCTSkip(__FILE__, __LINE__, _XCTMessage(__VA_ARGS__))
#define XCTSkipIf(expression, ...)                                                                 \
    ({                                                                                             \
        if (expression)                                                                            \
            XCTSkip(__VA_ARGS__);                                                                  \
    })
#define XCTSkipUnless(expression, ...) XCTSkipIf(!(expression), __VA_ARGS__)
