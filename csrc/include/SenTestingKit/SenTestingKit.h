/* SenTestingKit.h: the names of XCTest's forerunner, OCUnit.
 *
 * Unlike XCTest's, its assertions take any string as their description, or nil. */
#import <XCTest/XCTest.h>

#pragma clang system_header

@compatibility_alias SenTest XCTest;
@compatibility_alias SenTestSuite XCTestSuite;
@compatibility_alias SenTestRun XCTestRun;
@compatibility_alias SenTestCaseRun XCTestCaseRun;
@compatibility_alias SenTestSuiteRun XCTestSuiteRun;

XCT_EXPORT NSString *const SenTestFailureException;
XCT_EXPORT NSString *const SenTestFilenameKey, *const SenTestLineNumberKey;
XCT_EXPORT NSString *const SenTestDescriptionKey;

@interface SenTestCase : XCTestCase
@property (readonly) SEL selector;
- (void)failWithException:(NSException *)exception;
- (void)raiseAfterFailure;
@end

@interface NSException (SenTestFailure)
+ (NSException *)failureInFile:(NSString *)file
                        atLine:(int)line
               withDescription:(NSString *)format, ...;
@property (readonly) NSString *filename;
@property (readonly) NSNumber *lineNumber;
@end

/* clang-format off */
#define STComposeString _XCTFormat
#define _STMessage(...) @"%@", _XCTFormat(__VA_ARGS__)

#define STFail(...) XCTFail(_STMessage(__VA_ARGS__))
#define STAssertNil(value, ...) _XCTPrimitiveAssertNil(nil, value, @#value, _STMessage(__VA_ARGS__))
#define STAssertNotNil(value, ...)                                                                 \
    _XCTPrimitiveAssertNotNil(nil, value, @#value, _STMessage(__VA_ARGS__))
#define STAssertTrue(value, ...)                                                                   \
    _XCTPrimitiveAssertTrue(nil, value, @#value, _STMessage(__VA_ARGS__))
#define STAssertFalse(value, ...)                                                                  \
    _XCTPrimitiveAssertFalse(nil, value, @#value, _STMessage(__VA_ARGS__))
#define STAssertTrueNoThrow STAssertTrue
#define STAssertFalseNoThrow STAssertFalse

#define STAssertEqualObjects(a, b, ...)                                                            \
    _XCTPrimitiveAssertEqualObjects(nil, a, @#a, b, @#b, _STMessage(__VA_ARGS__))
/* It compares types and bytes, so it takes structs too. */
#define _STBoxed(variable) [NSValue valueWithBytes:&variable objCType:@encode(__typeof__(variable))]
#define STAssertEquals(a, b, ...)                                                                  \
    _XCTCompare(nil, a, @#a, b, @#b, "equal to", ![_STBoxed(_xct_a) isEqual:_STBoxed(_xct_b)],     \
                "differs in type or value from", _STMessage(__VA_ARGS__))
#define STAssertEqualsWithAccuracy(a, b, c, ...)                                                   \
    _XCTPrimitiveAssertEqualWithAccuracy(nil, a, @#a, b, @#b, c, @#c, _STMessage(__VA_ARGS__))

#define STAssertThrows(code, ...)                                                                  \
    _XCTPrimitiveAssertThrows(nil, code, @#code, _STMessage(__VA_ARGS__))
#define STAssertThrowsSpecific(code, type, ...)                                                    \
    _XCTPrimitiveAssertThrowsSpecific(nil, code, @#code, type, _STMessage(__VA_ARGS__))
#define STAssertThrowsSpecificNamed(code, type, name, ...)                                         \
    _XCTPrimitiveAssertThrowsSpecificNamed(nil, code, @#code, type, name, _STMessage(__VA_ARGS__))
#define STAssertNoThrow(code, ...)                                                                 \
    _XCTPrimitiveAssertNoThrow(nil, code, @#code, _STMessage(__VA_ARGS__))
#define STAssertNoThrowSpecific(code, type, ...)                                                   \
    _XCTPrimitiveAssertNoThrowSpecific(nil, code, @#code, type, _STMessage(__VA_ARGS__))
#define STAssertNoThrowSpecificNamed(code, type, name, ...)                                        \
    _XCTPrimitiveAssertNoThrowSpecificNamed(nil, code, @#code, type, name, _STMessage(__VA_ARGS__))
/* clang-format on */
