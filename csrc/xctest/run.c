/* run.c: XCTestRun and its subclasses, which count what happens and tell the observers.
 *
 * A test keeps its latest run, and so a run refers to its test weakly. */
#include "reporter.h"
#include "test.h"

OBJCRT_DECLARE_CLASS(XCTestRun);
OBJCRT_DECLARE_CLASS(XCTestCaseRun);
OBJCRT_DECLARE_CLASS(XCTestSuiteRun);

#define RUN_FIELDS(X) X(run, start_date) X(run, stop_date) X(run, skip) X(run, children)
struct run {
    Class isa;
    RUN_FIELDS(FIELD)
    id test; /* weak */
    _Atomic NSUInteger failures, exceptions;
};
DEFINE_FIELDS(run, RUN_FIELDS, NSObject)

static void run_finish(struct run *self, SEL cmd)
{
    objc_destroyWeak(&self->test);
    run_dealloc((id)self, cmd);
}

static id run_init(struct run *self, SEL cmd, id test)
{
    objc_storeWeak(&self->test, test);
    return (id)self;
}

static id run_with_test(id cls, SEL cmd, id test)
{
    return objc_autorelease(SEND(id, objc_alloc((Class)cls), "initWithTest:", test));
}

static id run_test(struct run *self, SEL cmd)
{
    return objc_loadWeak(&self->test);
}

static void run_start(struct run *self, SEL cmd)
{
    id test = run_test(self, cmd);
    SET(run, self, start_date, NEW(NSDate));
    if (IS_A(test, XCTestCase))
        observers_notify(OBJCRT_SEL("testCaseWillStart:"), test, nil);
    else if (IS_A(test, XCTestSuite))
        observers_notify(OBJCRT_SEL("testSuiteWillStart:"), test, nil);
}

static void run_stop(struct run *self, SEL cmd)
{
    id test = run_test(self, cmd);
    SET(run, self, stop_date, NEW(NSDate));
    if (IS_A(test, XCTestCase))
        observers_notify(OBJCRT_SEL("testCaseDidFinish:"), test, nil);
    else if (IS_A(test, XCTestSuite))
        observers_notify(OBJCRT_SEL("testSuiteDidFinish:"), test, nil);
}

static void run_record_issue(struct run *self, SEL cmd, id issue)
{
    if (issue_read(issue).type == ISSUE_EXCEPTION)
        self->exceptions++;
    else
        self->failures++;
    report_issue(run_test(self, cmd), issue);
    observers_notify_issue(run_test(self, cmd), issue);
}

static void run_record_failure(id self, SEL cmd, id description, id file, NSUInteger line,
                               BOOL is_expected)
{
    issue_type type = is_expected ? ISSUE_ASSERTION : ISSUE_EXCEPTION;
    SEND(void, self, "recordIssue:", issue_make(type, description, file, line));
}

void run_record_skip(id run, id skip)
{
    if (IS_A(run, XCTestRun) && !GET(run, run, skip)) {
        SET(run, run, skip, skip);
        report_skip(run_test((struct run *)run, NULL), skip);
    }
}

id run_skip_of(id run)
{
    return IS_A(run, XCTestRun) ? GET(run, run, skip) : nil;
}

/* What the runs within a suite's say to the same message. */
static NSUInteger children_total(struct run *self, SEL cmd)
{
    NSUInteger total = 0;
    OBJCRT_ITEMS(children, list_members(&self->children));
    for (size_t i = 0; i < children.count; i++)
        total += OBJCRT_SEND_AS(NSUInteger(*)(id, SEL))(children.at[i], cmd);
    return total;
}

static NSUInteger run_failure_count(struct run *self, SEL cmd)
{
    return self->failures + children_total(self, cmd);
}

static NSUInteger run_exception_count(struct run *self, SEL cmd)
{
    return self->exceptions + children_total(self, cmd);
}

static NSUInteger run_total_failure_count(id self, SEL cmd)
{
    return SEND(NSUInteger, self, "failureCount") +
           SEND(NSUInteger, self, "unexpectedExceptionCount");
}

static NSUInteger run_case_count(struct run *self, SEL cmd)
{
    return SEND(NSUInteger, run_test(self, cmd), "testCaseCount");
}

static NSUInteger run_execution_count(id self, SEL cmd)
{
    return GET(run, self, stop_date) != nil;
}

static NSUInteger run_skip_count(id self, SEL cmd)
{
    return GET(run, self, skip) != nil;
}

static BOOL run_has_been_skipped(id self, SEL cmd)
{
    return GET(run, self, skip) != nil;
}

static BOOL run_has_succeeded(id self, SEL cmd)
{
    return GET(run, self, stop_date) && SEND(NSUInteger, self, "totalFailureCount") == 0;
}

static double run_duration(id self, SEL cmd)
{
    id start = GET(run, self, start_date), stop = GET(run, self, stop_date);
    return start && stop ? SEND(double, stop, "timeIntervalSinceDate:", start) : 0;
}

static double suite_run_test_duration(struct run *self, SEL cmd)
{
    double total = 0;
    OBJCRT_ITEMS(children, list_members(&self->children));
    for (size_t i = 0; i < children.count; i++)
        total += SEND(double, children.at[i], "testDuration");
    return total;
}

static id suite_run_children(struct run *self, SEL cmd)
{
    return list_members(&self->children);
}

static void suite_run_add(struct run *self, SEL cmd, id child)
{
    list_append(&self->children, child);
}

OBJCRT_DEFINE_CLASS(XCTestRun, NSObject, sizeof(struct run),
    (.methods = OBJCRT_METHODS(
        METHOD("initWithTest:", "@@:@", run_init),
        METHOD("test", "@@:", run_test),
        METHOD("start", "v@:", run_start),
        METHOD("stop", "v@:", run_stop),
        METHOD("startDate", "@@:", run_start_date),
        METHOD("stopDate", "@@:", run_stop_date),
        METHOD("totalDuration", "d@:", run_duration),
        METHOD("testDuration", "d@:", run_duration),
        METHOD("testCaseCount", "Q@:", run_case_count),
        METHOD("executionCount", "Q@:", run_execution_count),
        METHOD("skipCount", "Q@:", run_skip_count),
        METHOD("failureCount", "Q@:", run_failure_count),
        METHOD("unexpectedExceptionCount", "Q@:", run_exception_count),
        METHOD("totalFailureCount", "Q@:", run_total_failure_count),
        METHOD("hasSucceeded", "c@:", run_has_succeeded),
        METHOD("hasBeenSkipped", "c@:", run_has_been_skipped),
        METHOD("recordIssue:", "v@:@", run_record_issue),
        METHOD("recordFailureWithDescription:inFile:atLine:expected:", "v@:@@Qc", run_record_failure),
        METHOD("dealloc", "v@:", run_finish)),
     DESCRIBE_FIELDS(RUN_FIELDS)),
    (.methods = OBJCRT_METHODS(
        METHOD("testRunWithTest:", "@@:@", run_with_test))));

OBJCRT_DEFINE_CLASS(XCTestCaseRun, XCTestRun, sizeof(struct run), (), ());

OBJCRT_DEFINE_CLASS(XCTestSuiteRun, XCTestRun, sizeof(struct run),
    (.methods = OBJCRT_METHODS(
        METHOD("testRuns", "@@:", suite_run_children),
        METHOD("addTestRun:", "v@:@", suite_run_add),
        METHOD("testDuration", "d@:", suite_run_test_duration),
        METHOD("executionCount", "Q@:", children_total),
        METHOD("skipCount", "Q@:", children_total))),
    ());
