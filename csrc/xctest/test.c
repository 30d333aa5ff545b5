/* test.c: XCTest, and how one step of a test is run. */
#include "test.h"
#include "reporter.h"
#include <objc/objc-exception.h>

OBJCRT_DECLARE_CLASS(XCTestRun);
OBJCRT_DECLARE_CLASS(_XCTestCaseInterruptionException);

DEFINE_FIELDS(test, TEST_FIELDS, NSObject)

void test_set_run(id test, id run)
{
    SET(test, test, run, run);
}

static void test_run_test(id self, SEL cmd)
{
    id run = SEND(id, SEND(Class, self, "testRunClass"), "testRunWithTest:", self);
    test_set_run(self, run);
    SEND(void, self, "performTest:", run);
}

static id test_run_and_give(id self, SEL cmd)
{
    SEND(void, self, "runTest");
    return SEND(id, self, "testRun");
}

static void test_perform(id self, SEL cmd, id run)
{
    VIOLATION("%s must override performTest:", object_getClassName(self));
}

static Class test_run_class(id self, SEL cmd)
{
    return OBJCRT_CLASS(XCTestRun);
}

static NSUInteger test_case_count(id self, SEL cmd)
{
    return 0;
}

static id test_name(id self, SEL cmd)
{
    return NSStringFromClass(objc_opt_class(self));
}

static id test_description(id self, SEL cmd)
{
    return SEND(id, self, "name");
}

static BOOL test_succeed(id self, SEL cmd, id *error)
{
    return YES;
}

static void test_complete(id self, SEL cmd, id completion)
{
    CALL_BLOCK(void, completion, (id)nil);
}

OBJCRT_DEFINE_CLASS(XCTest, NSObject, sizeof(struct test),
    (.methods = OBJCRT_METHODS(
        METHOD("name", "@@:", test_name),
        METHOD("description", "@@:", test_description),
        METHOD("testCaseCount", "Q@:", test_case_count),
        METHOD("testRunClass", "#@:", test_run_class),
        METHOD("testRun", "@@:", test_run),
        METHOD("runTest", "v@:", test_run_test),
        METHOD("run", "@@:", test_run_and_give),
        METHOD("performTest:", "v@:@", test_perform),
        METHOD("setUpWithCompletionHandler:", "v@:@?<v@?@>", test_complete),
        METHOD("setUpWithError:", "c@:^@", test_succeed, .out = ARG(2)),
        METHOD("setUp", "v@:", method_nothing),
        METHOD("tearDown", "v@:", method_nothing),
        METHOD("tearDownWithError:", "c@:^@", test_succeed, .out = ARG(2)),
        METHOD("tearDownWithCompletionHandler:", "v@:@?<v@?@>", test_complete),
        METHOD("dealloc", "v@:", test_dealloc)),
     DESCRIBE_FIELDS(TEST_FIELDS)),
    ());

/* Interruptions. */

/* Only Foundation knows an exception's size, so this class slides, as a compiled one does. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverride-init"
OBJCRT_DEFINE_CLASS(_XCTestCaseInterruptionException, NSException, sizeof(Class),
    (.flags = 0, .instance_start = sizeof(Class)), ());
#pragma GCC diagnostic pop

void interrupt_test(id skip_reason, id file, NSUInteger line)
{
    id info = nil;
    if (skip_reason) {
        id skip = issue_make(ISSUE_SYSTEM, skip_reason, file, line);
        info = SEND(id, OBJCRT_CLASS(NSDictionary), "dictionaryWithObject:forKey:", skip,
                    TEXT("skip"));
    }
    id exception = SEND(id, objc_alloc(OBJCRT_CLASS(_XCTestCaseInterruptionException)),
                        "initWithName:reason:userInfo:", TEXT("_XCTestCaseInterruptionException"),
                        TEXT("Interrupting test"), info);
    objc_exception_throw(objc_autorelease(exception));
}

bool is_interruption(id thrown)
{
    return object_getClass(thrown) == OBJCRT_CLASS(_XCTestCaseInterruptionException);
}

/* Steps. */

void test_record(id test, id issue)
{
    id run = SEND(id, test, "testRun");
    if (IS_A(test, XCTestCase))
        SEND(void, test, "recordIssue:", issue);
    else if (run)
        SEND(void, run, "recordIssue:", issue);
    else
        report_issue(nil, issue);
}

struct outcome {
    id test;
    objcrt_caught caught;
};

static void record_outcome(void *context)
{
    struct outcome *outcome = context;
    id thrown = outcome->caught.object;
    if (!is_interruption(thrown)) {
        test_record(outcome->test, issue_for_caught(&outcome->caught));
        return;
    }
    id skip = SEND(id, SEND(id, thrown, "userInfo"), "objectForKey:", TEXT("skip"));
    if (skip)
        run_record_skip(SEND(id, outcome->test, "testRun"), skip);
}

bool test_step(id test, void (*step)(void *), void *context)
{
    struct outcome outcome = {.test = test};
    bool is_whole = objcrt_try(step, context, &outcome.caught);
    if (!is_whole) {
        objcrt_caught again = {0}; /* recording interrupts a test that stops at its first failure */
        if (!objcrt_try(record_outcome, &outcome, &again) && !is_interruption(again.object))
            report_issue(test, issue_for_caught(&outcome.caught));
        objc_release(again.object);
        objc_release(outcome.caught.object);
    }
    return is_whole;
}

struct message {
    id receiver;
    SEL selector;
};

static void send_message(void *context)
{
    struct message *message = context;
    OBJCRT_SEND_AS(void (*)(id, SEL))(message->receiver, message->selector);
}

bool test_step_send(id test, id receiver, SEL selector)
{
    return test_step(test, send_message, &(struct message){receiver, selector});
}
