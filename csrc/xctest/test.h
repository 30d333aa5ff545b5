/* test.h: tests, and the test case that is running.
 *
 * Tests are run on one thread, and may nest, as when a framework tests itself. Any thread may
 * record a failure, which goes to the innermost case. */
#ifndef XCTEST_TEST_H
#define XCTEST_TEST_H

#include "issue.h"

#define TEST_FIELDS(X) X(test, run)
struct test {
    Class isa;
    TEST_FIELDS(FIELD)
};

void test_set_run(id test, id run);

/* Runs one step of a test: an exception is recorded as its failure or its skip. The test may be a
 * suite, or nil outside any. Returns false if the step was cut short. It has no pool of its own,
 * since what set-up autoreleases must last through the test. */
bool test_step(id test, void (*step)(void *), void *context);

/* The same for a message with no argument and no result. */
bool test_step_send(id test, id receiver, SEL selector);

/* Sends recordIssue: to a test case, or else records it in the test's run. */
void test_record(id test, id issue);

/* The innermost test case that is running, or nil. */
id current_case(void);

/* The exception that ends a test early: with a reason for a skip, and with none after a failure. */
void interrupt_test(id skip_reason, id file, NSUInteger line) __attribute__((noreturn));
bool is_interruption(id thrown);

/* Runs. */

/* A skip is kept as an issue, for its reason and its place. */
void run_record_skip(id run, id skip);
id run_skip_of(id run);

/* The skip that a suite's set-up ended in, which then holds for each test in it; or nil. */
id current_suite_skip(void);

/* Steps that fail a test case for expectations that it never waited for, and for expected failures
 * that never came. */
void expectations_check(void *test_case);
void expected_failures_check(void *test_case);
void expectations_drop(id test_case);

/* Whether XCTExpectFailure has claimed the issue. */
bool expected_failures_claim(id test_case, id issue);

/* Runs the run loop until the block that `start` is given has been called, and returns the NSError
 * that was passed to it, if any. */
id await_completion(void (*start)(void *context, id completion), void *context);

/* Sends each observer the message, if it has the method. */
void observers_notify(SEL selector, id subject, id argument);
void observers_notify_issue(id test, id issue);

#endif
