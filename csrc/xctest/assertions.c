/* assertions.c: what the assertion macros call. */
#include "reporter.h"
#include "test.h"
#include <objc/objc-exception.h>
#include <objcrt/encoding.h>

OBJCRT_EXPORT id _XCTFormat(id format, ...);
OBJCRT_EXPORT void _XCTPreformattedFailureHandler(id test, BOOL is_expected, id file,
                                                  NSUInteger line, id condition, id message);
OBJCRT_EXPORT void _XCTFailureHandler(id test, BOOL is_expected, const char *file, NSUInteger line,
                                      id condition, id format, ...);
OBJCRT_EXPORT id _XCTDescriptionForBytes(const void *bytes, const char *encoding);
OBJCRT_EXPORT id _XCTDescriptionForValue(id value);
OBJCRT_EXPORT id _XCTDescriptionForThrown(id thrown);
OBJCRT_EXPORT void _XCTSkip(const char *file, NSUInteger line, id reason);
OBJCRT_EXPORT void _XCTLeftOut(bool is_failure, const char *file, NSUInteger line,
                               const char *reason);

id _XCTFormat(id format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    id text = formatted(format, &arguments);
    va_end(arguments);
    return text;
}

static id string_from(const char *utf8)
{
    return objc_autorelease(objcrt_string_new(utf8, strlen(utf8)));
}

void _XCTPreformattedFailureHandler(id test, BOOL is_expected, id file, NSUInteger line,
                                    id condition, id message)
{
    bool has_message = SEND(NSUInteger, message, "length") > 0;
    id description = has_message ? FORMAT("%@ - %@", condition, message) : condition;
    issue_type type = is_expected ? ISSUE_ASSERTION : ISSUE_EXCEPTION;
    test_record(test ? test : current_case(), issue_make(type, description, file, line));
}

void _XCTFailureHandler(id test, BOOL is_expected, const char *file, NSUInteger line, id condition,
                        id format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    id message = formatted(format, &arguments);
    va_end(arguments);
    _XCTPreformattedFailureHandler(test, is_expected, string_from(file), line, condition, message);
}

id _XCTDescriptionForBytes(const void *bytes, const char *encoding)
{
    objcrt_encoding type;
    if (!objcrt_encoding_parse(encoding, &type, NULL))
        return TEXT("?");
    if (strchr("cCsSiIqQfdB", type.code))
        return SEND(id, objc_autorelease(objcrt_number_new(type.code, bytes)), "stringValue");
    if (type.code == 'D')
        return FORMAT("%Lg", *(const long double *)bytes);
    if (type.kind == OBJCRT_KIND_SELECTOR)
        return FORMAT("%s", sel_getName(*(const SEL *)bytes));
    if (type.kind == OBJCRT_KIND_CLASS)
        return FORMAT("%s", class_getName(*(const Class *)bytes));
    if (strchr("@*^", type.code)) /* it was the addresses that were compared */
        return FORMAT("%p", *(void *const *)bytes);
    return SEND(id, objc_autorelease(objcrt_value_new(bytes, encoding)), "description");
}

id _XCTDescriptionForValue(id value)
{
    const char *encoding = SEND(const char *, value, "objCType");
    objcrt_encoding type;
    if (!encoding || !objcrt_encoding_parse(encoding, &type, NULL))
        return TEXT("?");
    id data = SEND(id, OBJCRT_CLASS(NSMutableData), "dataWithLength:", type.size);
    void *bytes = SEND(void *, data, "mutableBytes");
    SEND(void, value, "getValue:", bytes);
    return _XCTDescriptionForBytes(bytes, encoding);
}

id _XCTDescriptionForThrown(id thrown)
{
    if (is_interruption(thrown))
        objc_exception_throw(thrown);
    return FORMAT("\"%@\"", IS_A(thrown, NSException) ? SEND(id, thrown, "reason") : thrown);
}

void _XCTSkip(const char *file, NSUInteger line, id reason)
{
    bool has_reason = SEND(NSUInteger, reason, "length") > 0;
    interrupt_test(has_reason ? reason : TEXT("Test skipped"), string_from(file), line);
}

/* A project's build puts this in place of a body, in the tests, that it cannot compile. */
void _XCTLeftOut(bool is_failure, const char *file, NSUInteger line, const char *reason)
{
    id issue = issue_make(ISSUE_SYSTEM, string_from(reason), string_from(file), line);
    id run = SEND(id, current_case(), "testRun");
    if (is_failure)
        report_issue(nil, issue);
    else if (run)
        run_record_skip(run, issue);
    interrupt_test(is_failure ? nil : string_from(reason), string_from(file), line);
}
