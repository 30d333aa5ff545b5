/* sentest.c: SenTestingKit's test case, which takes its failures as exceptions. */
#include "case.h"

OBJCRT_DECLARE_CLASS(SenTestCase);
OBJCRT_DEFINE_STRING(SenTestFailureException, "SenTestFailureException");
OBJCRT_DEFINE_STRING(SenTestFilenameKey, "SenTestFilenameKey");
OBJCRT_DEFINE_STRING(SenTestLineNumberKey, "SenTestLineNumberKey");
OBJCRT_DEFINE_STRING(SenTestDescriptionKey, "SenTestDescriptionKey");

static id failure_in_file(id cls, SEL cmd, id file, int line, id format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    id reason = formatted(format, &arguments);
    va_end(arguments);
    OBJCRT_OWNED id number = objcrt_number_new_integer(line);
    id keys[] = {SenTestFilenameKey, SenTestLineNumberKey, SenTestDescriptionKey};
    OBJCRT_OWNED id info =
        objcrt_dictionary_new((id[]){file ? file : TEXT("Unknown.m"), number, reason}, keys, 3);
    return objc_autorelease(objcrt_exception_new(SenTestFailureException, reason, info));
}

static id failure_file(id self, SEL cmd)
{
    return SEND(id, SEND(id, self, "userInfo"), "objectForKey:", (id)SenTestFilenameKey);
}

static id failure_line(id self, SEL cmd)
{
    return SEND(id, SEND(id, self, "userInfo"), "objectForKey:", (id)SenTestLineNumberKey);
}

OBJCRT_DEFINE_CATEGORY(NSException, SenTestFailure,
    .methods = OBJCRT_METHODS(
        METHOD("filename", "@@:", failure_file),
        METHOD("lineNumber", "@@:", failure_line)),
    .class_methods = OBJCRT_METHODS(
        METHOD("failureInFile:atLine:withDescription:", "@@:@i@", failure_in_file, .variadic = FORMAT_FOLLOWS)));

static void fail_with_exception(id self, SEL cmd, id exception)
{
    NSUInteger line = SEND(NSUInteger, failure_line(exception, cmd), "unsignedIntegerValue");
    id reason = SEND(id, exception, "reason");
    test_record(self, issue_make(ISSUE_ASSERTION, reason, failure_file(exception, cmd), line));
}

static void raise_after_failure(id self, SEL cmd)
{
    SEND(void, self, "setContinueAfterFailure:", (BOOL)NO);
}

OBJCRT_DEFINE_CLASS(SenTestCase, XCTestCase, sizeof(struct test_case),
    (.methods = OBJCRT_METHODS(
        METHOD("failWithException:", "v@:@", fail_with_exception),
        METHOD("raiseAfterFailure", "v@:", raise_after_failure))),
    ());
