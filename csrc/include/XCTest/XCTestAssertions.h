/* XCTestAssertions.h: the assertions. A format and its arguments may follow the operands of each.
 */
#import <XCTest/XCTestAssertionsImpl.h>

/* clang-format off */
#define XCTFail(...) _XCTPrimitiveFail(nil, __VA_ARGS__)
#define XCTAssert(value, ...) _XCTPrimitiveAssertTrue(nil, value, @#value, __VA_ARGS__)
#define XCTAssertTrue(value, ...) _XCTPrimitiveAssertTrue(nil, value, @#value, __VA_ARGS__)
#define XCTAssertFalse(value, ...) _XCTPrimitiveAssertFalse(nil, value, @#value, __VA_ARGS__)
#define XCTAssertNil(value, ...) _XCTPrimitiveAssertNil(nil, value, @#value, __VA_ARGS__)
#define XCTAssertNotNil(value, ...) _XCTPrimitiveAssertNotNil(nil, value, @#value, __VA_ARGS__)

#define XCTAssertEqualObjects(a, b, ...)                                                           \
    _XCTPrimitiveAssertEqualObjects(nil, a, @#a, b, @#b, __VA_ARGS__)
#define XCTAssertNotEqualObjects(a, b, ...)                                                        \
    _XCTPrimitiveAssertNotEqualObjects(nil, a, @#a, b, @#b, __VA_ARGS__)
#define XCTAssertIdentical(a, b, ...) _XCTPrimitiveAssertIdentical(nil, a, @#a, b, @#b, __VA_ARGS__)
#define XCTAssertNotIdentical(a, b, ...)                                                           \
    _XCTPrimitiveAssertNotIdentical(nil, a, @#a, b, @#b, __VA_ARGS__)
#define XCTAssertEqual(a, b, ...) _XCTPrimitiveAssertEqual(nil, a, @#a, b, @#b, __VA_ARGS__)
#define XCTAssertNotEqual(a, b, ...) _XCTPrimitiveAssertNotEqual(nil, a, @#a, b, @#b, __VA_ARGS__)
#define XCTAssertGreaterThan(a, b, ...)                                                            \
    _XCTPrimitiveAssertGreaterThan(nil, a, @#a, b, @#b, __VA_ARGS__)
#define XCTAssertGreaterThanOrEqual(a, b, ...)                                                     \
    _XCTPrimitiveAssertGreaterThanOrEqual(nil, a, @#a, b, @#b, __VA_ARGS__)
#define XCTAssertLessThan(a, b, ...) _XCTPrimitiveAssertLessThan(nil, a, @#a, b, @#b, __VA_ARGS__)
#define XCTAssertLessThanOrEqual(a, b, ...)                                                        \
    _XCTPrimitiveAssertLessThanOrEqual(nil, a, @#a, b, @#b, __VA_ARGS__)
#define XCTAssertEqualWithAccuracy(a, b, accuracy, ...)                                            \
    _XCTPrimitiveAssertEqualWithAccuracy(nil, a, @#a, b, @#b, accuracy, @#accuracy, __VA_ARGS__)
#define XCTAssertNotEqualWithAccuracy(a, b, accuracy, ...)                                         \
    _XCTPrimitiveAssertNotEqualWithAccuracy(nil, a, @#a, b, @#b, accuracy, @#accuracy, __VA_ARGS__)

#define XCTAssertThrows(code, ...) _XCTPrimitiveAssertThrows(nil, code, @#code, __VA_ARGS__)
#define XCTAssertThrowsSpecific(code, type, ...)                                                   \
    _XCTPrimitiveAssertThrowsSpecific(nil, code, @#code, type, __VA_ARGS__)
#define XCTAssertThrowsSpecificNamed(code, type, name, ...)                                        \
    _XCTPrimitiveAssertThrowsSpecificNamed(nil, code, @#code, type, name, __VA_ARGS__)
#define XCTAssertNoThrow(code, ...) _XCTPrimitiveAssertNoThrow(nil, code, @#code, __VA_ARGS__)
#define XCTAssertNoThrowSpecific(code, type, ...)                                                  \
    _XCTPrimitiveAssertNoThrowSpecific(nil, code, @#code, type, __VA_ARGS__)
#define XCTAssertNoThrowSpecificNamed(code, type, name, ...)                                       \
    _XCTPrimitiveAssertNoThrowSpecificNamed(nil, code, @#code, type, name, __VA_ARGS__)
/* clang-format on */
