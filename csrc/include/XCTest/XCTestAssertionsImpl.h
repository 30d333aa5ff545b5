/* XCTestAssertionsImpl.h: the assertions' workings. Projects build their own macros on these names.
 *
 * Each operand is evaluated once, and an exception from one is a failure. A nil test stands for the
 * one that is running. */
#import <XCTest/XCAbstractTest.h>

#pragma clang system_header

@class XCTestCase;

/* Ends a test early: for a skip, or for a failure when continueAfterFailure is off. */
@interface _XCTestCaseInterruptionException : NSException
@end

XCT_EXPORT void _XCTPreformattedFailureHandler(XCTestCase *test, BOOL expected, NSString *file,
                                               NSUInteger line, NSString *condition,
                                               NSString *message);
XCT_EXPORT void _XCTFailureHandler(XCTestCase *test, BOOL expected, const char *file,
                                   NSUInteger line, NSString *condition, NSString *format, ...);
XCT_EXPORT NSString *_XCTDescriptionForValue(NSValue *value);
XCT_EXPORT NSString *_XCTDescriptionForBytes(const void *bytes, const char *encoding);
/* `"reason"` for an NSException. It throws an interruption again. */
XCT_EXPORT NSString *_XCTDescriptionForThrown(id thrown);
XCT_EXPORT NSString *_XCTFormat(NSString *format, ...);

/* clang-format off */
#define _XCTMessage(...) _XCTFormat(@"" __VA_ARGS__)
#define _XCTShow(variable) _XCTDescriptionForBytes(&variable, @encode(__typeof__(variable)))
#define _XCTRegisterFailure(test, condition, ...)                                                  \
    _XCTFailureHandler(test, YES, __FILE__, __LINE__, condition, @"" __VA_ARGS__)
#define _XCTRegisterUnexpectedFailure(test, condition, ...)                                        \
    _XCTFailureHandler(test, NO, __FILE__, __LINE__, condition, @"" __VA_ARGS__)

/* `check` sets _xct_problem, to the text that follows "(claim) failed", if the claim is false. */
#define _XCTCheck(test, claim, check, ...)                                                         \
    ({                                                                                             \
        NSString *_xct_problem = nil;                                                              \
        BOOL _xct_is_expected = YES;                                                               \
        @try {                                                                                     \
            check;                                                                                 \
        } @catch (id _xct_thrown) {                                                                \
            _xct_problem = _XCTFormat(@": throwing %@", _XCTDescriptionForThrown(_xct_thrown));    \
            _xct_is_expected = NO;                                                                 \
        } @catch (...) {                                                                           \
            _xct_problem = @": throwing an unknown exception";                                     \
            _xct_is_expected = NO;                                                                 \
        }                                                                                          \
        if (_xct_problem)                                                                          \
            _XCTFailureHandler(test, _xct_is_expected, __FILE__, __LINE__,                         \
                               _XCTFormat(@"(%@) failed%@", claim, _xct_problem),                  \
                               @"" __VA_ARGS__);                                                   \
    })
#define _XCTClaim(a, relation, b) _XCTFormat(@"(%@) %s (%@)", a, relation, b)

#define _XCTPrimitiveFail(test, ...) _XCTRegisterFailure(test, @"failed", __VA_ARGS__)
#define _XCTPrimitiveAssertTrue(test, expression, text, ...)                                       \
    _XCTCheck(test, _XCTFormat(@"(%@) is true", text),                                             \
              ({ if (!(expression)) _xct_problem = @""; }), __VA_ARGS__)
#define _XCTPrimitiveAssertFalse(test, expression, text, ...)                                      \
    _XCTCheck(test, _XCTFormat(@"(%@) is false", text),                                            \
              ({ if (!!(expression)) _xct_problem = @""; }), __VA_ARGS__)
#define _XCTPrimitiveAssertNil(test, expression, text, ...)                                        \
    _XCTCheck(test, _XCTFormat(@"(%@) == nil", text), ({                                           \
        id _xct_a = (expression);                                                                  \
        if (_xct_a != nil) _xct_problem = _XCTFormat(@": \"%@\"", _xct_a);                         \
    }), __VA_ARGS__)
#define _XCTPrimitiveAssertNotNil(test, expression, text, ...)                                     \
    _XCTCheck(test, _XCTFormat(@"(%@) != nil", text), ({                                           \
        id _xct_a = (expression);                                                                  \
        if (_xct_a == nil) _xct_problem = @"";                                                     \
    }), __VA_ARGS__)

#define _XCTCompareObjects(test, a, a_text, b, b_text, relation, fails, finding, ...)              \
    _XCTCheck(test, _XCTClaim(a_text, relation, b_text), ({                                        \
        id _xct_a = (a);                                                                           \
        id _xct_b = (b);                                                                           \
        if (fails) _xct_problem = _XCTFormat(@": (\"%@\") %s (\"%@\")", _xct_a, finding, _xct_b);  \
    }), __VA_ARGS__)
#define _XCTAreEqualObjects (_xct_a == _xct_b || [_xct_a isEqual:_xct_b])
#define _XCTPrimitiveAssertEqualObjects(test, a, a_text, b, b_text, ...)                           \
    _XCTCompareObjects(test, a, a_text, b, b_text, "equal to", !_XCTAreEqualObjects,               \
                       "is not equal to", __VA_ARGS__)
#define _XCTPrimitiveAssertNotEqualObjects(test, a, a_text, b, b_text, ...)                        \
    _XCTCompareObjects(test, a, a_text, b, b_text, "not equal to", _XCTAreEqualObjects,            \
                       "is equal to", __VA_ARGS__)
#define _XCTPrimitiveAssertIdentical(test, a, a_text, b, b_text, ...)                              \
    _XCTCompareObjects(test, a, a_text, b, b_text, "identical to", _xct_a != _xct_b,               \
                       "is not identical to", __VA_ARGS__)
#define _XCTPrimitiveAssertNotIdentical(test, a, a_text, b, b_text, ...)                           \
    _XCTCompareObjects(test, a, a_text, b, b_text, "not identical to", _xct_a == _xct_b,           \
                       "is identical to", __VA_ARGS__)

/* The comma makes a value of a weak variable, a bit-field or an array. */
#define _XCTValue(name, expression) __typeof__(((void)0, (expression))) name = (expression)
#define _XCTCompare(test, a, a_text, b, b_text, relation, fails, finding, ...)                     \
    _XCTCheck(test, _XCTClaim(a_text, relation, b_text), ({                                        \
        _XCTValue(_xct_a, a);                                                                      \
        _XCTValue(_xct_b, b);                                                                      \
        if (fails)                                                                                 \
            _xct_problem = _XCTFormat(@": (\"%@\") %s (\"%@\")", _XCTShow(_xct_a), finding,        \
                                      _XCTShow(_xct_b));                                           \
    }), __VA_ARGS__)
#define _XCTPrimitiveAssertEqual(test, a, a_text, b, b_text, ...)                                  \
    _XCTCompare(test, a, a_text, b, b_text, "equal to", _xct_a != _xct_b, "is not equal to",       \
                __VA_ARGS__)
#define _XCTPrimitiveAssertNotEqual(test, a, a_text, b, b_text, ...)                               \
    _XCTCompare(test, a, a_text, b, b_text, "not equal to", _xct_a == _xct_b, "is equal to",       \
                __VA_ARGS__)
#define _XCTPrimitiveAssertGreaterThan(test, a, a_text, b, b_text, ...)                            \
    _XCTCompare(test, a, a_text, b, b_text, "greater than", !(_xct_a > _xct_b),                    \
                "is not greater than", __VA_ARGS__)
#define _XCTPrimitiveAssertGreaterThanOrEqual(test, a, a_text, b, b_text, ...)                     \
    _XCTCompare(test, a, a_text, b, b_text, "greater than or equal to", !(_xct_a >= _xct_b),       \
                "is less than", __VA_ARGS__)
#define _XCTPrimitiveAssertLessThan(test, a, a_text, b, b_text, ...)                               \
    _XCTCompare(test, a, a_text, b, b_text, "less than", !(_xct_a < _xct_b), "is not less than",   \
                __VA_ARGS__)
#define _XCTPrimitiveAssertLessThanOrEqual(test, a, a_text, b, b_text, ...)                        \
    _XCTCompare(test, a, a_text, b, b_text, "less than or equal to", !(_xct_a <= _xct_b),          \
                "is greater than", __VA_ARGS__)

/* Unsigned operands are subtracted the right way round, and NaN is close to nothing. */
#define _XCTCompareWithin(test, a, a_text, b, b_text, accuracy, accuracy_text, negation, finding,  \
                          must_be_close, ...)                                                      \
    _XCTCheck(test, _XCTFormat(@"(%@) %sequal to (%@) +/- (%@)", a_text, negation, b_text,         \
                               accuracy_text), ({                                                  \
        _XCTValue(_xct_a, a);                                                                      \
        _XCTValue(_xct_b, b);                                                                      \
        _XCTValue(_xct_c, accuracy);                                                               \
        if ((_xct_a == _xct_b || (_xct_a > _xct_b ? _xct_a - _xct_b : _xct_b - _xct_a) <= _xct_c)  \
            != must_be_close)                                                                      \
            _xct_problem = _XCTFormat(@": (\"%@\") %s (\"%@\") +/- (\"%@\")", _XCTShow(_xct_a),    \
                                      finding, _XCTShow(_xct_b), _XCTShow(_xct_c));                \
    }), __VA_ARGS__)
#define _XCTPrimitiveAssertEqualWithAccuracy(test, a, a_text, b, b_text, c, c_text, ...)           \
    _XCTCompareWithin(test, a, a_text, b, b_text, c, c_text, "", "is not equal to", 1, __VA_ARGS__)
#define _XCTPrimitiveAssertNotEqualWithAccuracy(test, a, a_text, b, b_text, c, c_text, ...)        \
    _XCTCompareWithin(test, a, a_text, b, b_text, c, c_text, "not ", "is equal to", 0, __VA_ARGS__)

/* `matches` judges _xct_a: the exception, or nil for one from C++. */
#define _XCTCheckThrowing(test, expression, claim, must_throw, matches, ...)                       \
    _XCTCheck(test, claim, ({                                                                      \
        id _xct_a = nil;                                                                           \
        NSString *_xct_b = nil;                                                                    \
        @try {                                                                                     \
            (void)(expression);                                                                    \
        } @catch (id _xct_caught) {                                                                \
            _xct_a = _xct_caught;                                                                  \
            _xct_b = _XCTDescriptionForThrown(_xct_caught);                                        \
        } @catch (...) {                                                                           \
            _xct_b = @"an unknown exception";                                                      \
        }                                                                                          \
        if ((_xct_b && (matches)) != must_throw)                                                   \
            _xct_problem = _xct_b ? _XCTFormat(@": throwing %@", _xct_b) : @"";                    \
    }), __VA_ARGS__)
#define _XCTIsA(type) [_xct_a isKindOfClass:[type class]]
#define _XCTIsNamed(type, wanted) (_XCTIsA(type) && [[(NSException *)_xct_a name] isEqual:(wanted)])
#define _XCTPrimitiveAssertThrows(test, expression, text, ...)                                     \
    _XCTCheckThrowing(test, expression, _XCTFormat(@"(%@) throws", text), 1, 1, __VA_ARGS__)
#define _XCTPrimitiveAssertNoThrow(test, expression, text, ...)                                    \
    _XCTCheckThrowing(test, expression, _XCTFormat(@"(%@) does not throw", text), 0, 1, __VA_ARGS__)
#define _XCTPrimitiveAssertThrowsSpecific(test, expression, text, type, ...)                       \
    _XCTCheckThrowing(test, expression, _XCTFormat(@"(%@) throws <%s>", text, #type), 1,           \
                      _XCTIsA(type), __VA_ARGS__)
#define _XCTPrimitiveAssertNoThrowSpecific(test, expression, text, type, ...)                      \
    _XCTCheckThrowing(test, expression, _XCTFormat(@"(%@) does not throw <%s>", text, #type), 0,   \
                      _XCTIsA(type), __VA_ARGS__)
#define _XCTPrimitiveAssertThrowsSpecificNamed(test, expression, text, type, name, ...)            \
    _XCTCheckThrowing(test, expression, _XCTFormat(@"(%@) throws <%s, \"%@\">", text, #type, name),\
                      1, _XCTIsNamed(type, name), __VA_ARGS__)
#define _XCTPrimitiveAssertNoThrowSpecificNamed(test, expression, text, type, name, ...)           \
    _XCTCheckThrowing(test, expression,                                                            \
                      _XCTFormat(@"(%@) does not throw <%s, \"%@\">", text, #type, name), 0,       \
                      _XCTIsNamed(type, name), __VA_ARGS__)
/* clang-format on */
