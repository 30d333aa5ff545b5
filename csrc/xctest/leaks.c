#include "leaks.h"
#include "reporter.h"
#include "test.h"
#include <CoreFoundation/CFRunLoop.h>
#include <objcrt/heap.h>
#include <objcrt/instances.h>
#include <objcrt/pending_work.h>
#include <objcrt/table.h>
#include <unistd.h>

enum { BETWEEN_TESTS = 1, FIRST_RUN, SECOND_RUN, THIRD_RUN };

/* Seconds to wait for a test's queued work. What an earlier test left must not hold up the rest. */
static const double PATIENCE = 2, PATIENCE_IF_BUSY = 0.05;

enum { RUNS_TO_FILL = 128, FEWEST_RUNS_TO_FILL = 2, SECONDS_TO_FILL = 2 };

static objcrt_table first_tests; /* from each cause to the name of the first test that had it */

/* XCTest keeps its cases to the end, so those written without ARC seldom have a dealloc. */
static id kept_cases;

static bool releases_its_ivars(Class cls)
{
    bool is_automatic = true;
    for (; cls != OBJCRT_CLASS(XCTestCase); cls = class_getSuperclass(cls)) {
        Ivar *ivars = class_copyIvarList(cls, NULL);
        for (const Ivar *ivar = ivars; ivar && *ivar; ivar++)
            is_automatic &= _class_getIvarMemoryManagement(cls, *ivar) != objc_ivar_memoryUnknown;
        free((void *)ivars);
    }
    return is_automatic;
}

static void run_and_settle(void (*run)(id, id), id suite_run, id test, unsigned generation)
{
    double patience = objcrt_has_pending_work() ? PATIENCE_IF_BUSY : PATIENCE;
    objcrt_set_generation(generation);
    void *pool = objc_autoreleasePoolPush();
    if (generation != FIRST_RUN)
        test =
            SEND(id, objc_opt_class(test), "testCaseWithInvocation:", SEND(id, test, "invocation"));
    if (generation != FIRST_RUN && !releases_its_ivars(objc_opt_class(test)))
        list_append(&kept_cases, test);
    run(suite_run, test);
    objc_autoreleasePoolPop(pool);
    CFAbsoluteTime deadline = CFAbsoluteTimeGetCurrent() + patience;
    while (objcrt_has_pending_work() && CFAbsoluteTimeGetCurrent() < deadline)
        if (CFRunLoopRunInMode(kCFRunLoopDefaultMode, 0.001, true) == kCFRunLoopRunFinished)
            usleep(1000);
    objcrt_set_generation(BETWEEN_TESTS);
}

static void report_leak(const char *text, uint64_t cause, void *test)
{
    id first = objcrt_map_get(&first_tests, (void *)cause);
    OBJCRT_OWNED id description =
        objcrt_string_new(text, first ? strcspn(text, "\n") : strlen(text));
    if (!first)
        objcrt_map_set(&first_tests, (void *)cause, objc_retain(SEND(id, test, "name")));
    id shown = first ? FORMAT("%@ the same cause as in %@", description, first) : description;
    report_issue(test, issue_make(ISSUE_SYSTEM, shown, nil, 0));
}

/* Returns whether the test should be repeated. */
static bool judge(id test, objcrt_judgement judgement, unsigned generation)
{
    unsigned issues_before = reported_issue_count();
    void *pool = objc_autoreleasePoolPush();
    objcrt_leak_search search = {judgement, generation, OBJCRT_CLASS(XCTest)};
    bool has_survivors = objcrt_find_leaks(&search, report_leak, test);
    objc_autoreleasePoolPop(pool);
    return has_survivors && reported_issue_count() == issues_before;
}

static void note_if_new(const char *text, uint64_t cause, void *is_new)
{
    *(bool *)is_new |= !objcrt_map_get(&first_tests, (void *)cause);
}

/* A cache with a bound lets go of the second run's objects in time. */
static void fill_caches(void (*run)(id, id), id test)
{
    bool has_gathered = false;
    objcrt_leak_search search = {OBJCRT_JUDGE_VARIABLES, SECOND_RUN, OBJCRT_CLASS(XCTest)};
    objcrt_find_leaks(&search, note_if_new, &has_gathered);
    CFAbsoluteTime deadline = CFAbsoluteTimeGetCurrent() + SECONDS_TO_FILL;
    for (int runs = 0; has_gathered && runs < RUNS_TO_FILL; runs++)
        if (runs < FEWEST_RUNS_TO_FILL || CFAbsoluteTimeGetCurrent() < deadline)
            run_and_settle(run, nil, test, THIRD_RUN);
}

void run_checking_leaks(void (*run)(id, id), id suite_run, id test)
{
    if (!objcrt_take_over_leak_check() || !IS_A(test, XCTestCase)) {
        run(suite_run, test);
        return;
    }
    unsigned issues_before = reported_issue_count();
    run_and_settle(run, suite_run, test, FIRST_RUN);
    /* A test that failed or was skipped may have been cut short, and ARC then releases nothing. */
    if (reported_issue_count() == issues_before &&
        !SEND(BOOL, SEND(id, test, "testRun"), "hasBeenSkipped") &&
        judge(test, OBJCRT_JUDGE_FIRST_RUN, FIRST_RUN)) {
        run_and_settle(run, nil, test, SECOND_RUN);
        run_and_settle(run, nil, test, THIRD_RUN);
        fill_caches(run, test);
        judge(test, OBJCRT_JUDGE_TWO_RUNS, SECOND_RUN);
    }
    for (unsigned generation = THIRD_RUN; generation > BETWEEN_TESTS; generation--)
        objcrt_remove_generation(generation);
}
