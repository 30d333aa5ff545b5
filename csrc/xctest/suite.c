/* suite.c: XCTestSuite, and finding the test classes. */
#include "driver.h"
#include "leaks.h"
#include "test.h"

OBJCRT_DECLARE_CLASS(XCTestSuiteRun);
OBJCRT_DECLARE_CLASS(XCTestCaseSuite);

#define SUITE_FIELDS(X) X(suite, name) X(suite, tests)
struct suite {
    struct test test;
    SUITE_FIELDS(FIELD)
    Class case_class; /* of an XCTestCaseSuite */
};
DEFINE_FIELDS(suite, SUITE_FIELDS, XCTest)

static id skip_in_force;

id current_suite_skip(void)
{
    return skip_in_force;
}

static id suite_init(id self, SEL cmd, id name)
{
    SET_COPY(suite, self, name, name);
    return self;
}

static id suite_with_name(id cls, SEL cmd, id name)
{
    return objc_autorelease(SEND(id, objc_alloc((Class)cls), "initWithName:", name));
}

static void suite_add(struct suite *self, SEL cmd, id test)
{
    if (!IS_A(test, XCTest))
        VIOLATION("a suite holds only tests, not %@", test);
    list_append(&self->tests, test);
}

static id suite_get_tests(struct suite *self, SEL cmd)
{
    return list_members(&self->tests);
}

static NSUInteger suite_case_count(id self, SEL cmd)
{
    NSUInteger count = 0;
    OBJCRT_ITEMS(tests, SEND(id, self, "tests"));
    for (size_t i = 0; i < tests.count; i++)
        count += SEND(NSUInteger, tests.at[i], "testCaseCount");
    return count;
}

static Class suite_run_class(id self, SEL cmd)
{
    return OBJCRT_CLASS(XCTestSuiteRun);
}

static void run_child(id run, id child)
{
    void *pool = objc_autoreleasePoolPush();
    test_step_send(child, child, OBJCRT_SEL("runTest"));
    id child_run = SEND(id, child, "testRun");
    if (child_run)
        SEND(void, run, "addTestRun:", child_run);
    objc_autoreleasePoolPop(pool);
}

static void suite_perform(id self, SEL cmd, id run)
{
    id outer_skip = skip_in_force;
    test_set_run(self, run);
    SEND(void, run, "start");
    if (!outer_skip) {
        test_step_send(self, self, OBJCRT_SEL("setUp"));
        skip_in_force = run_skip_of(run);
    }
    if (driver_is_choosing_for(self)) {
        for (id child; (child = driver_next_child(self)); driver_child_did_run(child))
            run_checking_leaks(run_child, run, child);
    } else {
        OBJCRT_ITEMS(tests, SEND(id, self, "tests"));
        for (size_t i = 0; i < tests.count; i++)
            run_child(run, tests.at[i]);
    }
    skip_in_force = outer_skip;
    if (!outer_skip)
        test_step_send(self, self, OBJCRT_SEL("tearDown"));
    SEND(void, run, "stop");
}

/* The suite of one class. */

static void case_suite_forward(struct suite *self, SEL cmd)
{
    OBJCRT_SEND_AS(void (*)(id, SEL))((id)self->case_class, cmd);
}

static id empty_suite_for(Class cls)
{
    id suite = suite_with_name((id)OBJCRT_CLASS(XCTestCaseSuite), NULL, NSStringFromClass(cls));
    ((struct suite *)suite)->case_class = cls;
    return suite;
}

static id suite_for_class(id unused, SEL cmd, Class cls)
{
    id suite = empty_suite_for(cls);
    id invocations = SEND(id, cls, "testInvocations");
    OBJCRT_ITEMS(all, invocations ? invocations : NEW(NSArray));
    for (size_t i = 0; i < all.count; i++)
        SEND(void, suite, "addTest:", SEND(id, cls, "testCaseWithInvocation:", all.at[i]));
    return suite;
}

static id suite_for_name(id unused, SEL cmd, id name)
{
    id parts = SEND(id, name, "componentsSeparatedByString:", TEXT("/"));
    Class cls = NSClassFromString(SEND(id, parts, "firstObject"));
    if (!objcrt_class_descends_from(cls, OBJCRT_CLASS(XCTestCase)))
        return suite_with_name((id)OBJCRT_CLASS(XCTestSuite), cmd, name);
    if (SEND(NSUInteger, parts, "count") == 1)
        return SEND(id, cls, "defaultTestSuite");
    id suite = empty_suite_for(cls);
    SEL selector = NSSelectorFromString(SEND(id, parts, "lastObject"));
    id test = SEND(id, cls, "testCaseWithSelector:", selector);
    if (test)
        SEND(void, suite, "addTest:", test);
    return suite;
}

/* The suite of all classes. */

struct addition {
    id suite;
    Class cls;
};

static void add_class(void *context)
{
    struct addition *addition = context;
    id suite = SEND(id, addition->cls, "defaultTestSuite");
    if (SEND(NSUInteger, suite, "testCaseCount") > 0)
        SEND(void, addition->suite, "addTest:", suite);
}

static id suite_for_bundle(id cls, SEL cmd, id path)
{
    id suite = suite_with_name(cls, cmd, SEND(id, path, "lastPathComponent"));
    OBJCRT_ITEMS(classes, SEND(id, OBJCRT_CLASS(XCTestCase), "allSubclasses"));
    for (size_t i = 0; i < classes.count; i++)
        test_step(nil, add_class, &(struct addition){suite, (Class)classes.at[i]});
    return suite;
}

static id suite_default(id cls, SEL cmd)
{
    id all = suite_with_name(cls, cmd, TEXT("All tests"));
    id path = SEND(id, SEND(id, objc_lookUpClass("NSBundle"), "mainBundle"), "bundlePath");
    SEND(void, all, "addTest:", SEND(id, cls, "testSuiteForBundlePath:", path));
    return all;
}

OBJCRT_DEFINE_CLASS(XCTestSuite, XCTest, sizeof(struct suite),
    (.methods = OBJCRT_METHODS(
        METHOD("initWithName:", "@@:@", suite_init),
        METHOD("name", "@@:", suite_name),
        METHOD("addTest:", "v@:@", suite_add),
        METHOD("tests", "@@:", suite_get_tests),
        METHOD("testCaseCount", "Q@:", suite_case_count),
        METHOD("testRunClass", "#@:", suite_run_class),
        METHOD("performTest:", "v@:@", suite_perform),
        METHOD("dealloc", "v@:", suite_dealloc)),
     DESCRIBE_FIELDS(SUITE_FIELDS)),
    (.methods = OBJCRT_METHODS(
        METHOD("defaultTestSuite", "@@:", suite_default),
        METHOD("testSuiteWithName:", "@@:@", suite_with_name),
        METHOD("testSuiteForBundlePath:", "@@:@", suite_for_bundle),
        METHOD("testSuiteForTestCaseWithName:", "@@:@", suite_for_name),
        METHOD("testSuiteForTestCaseClass:", "@@:#", suite_for_class))));

OBJCRT_DEFINE_CLASS(XCTestCaseSuite, XCTestSuite, sizeof(struct suite),
    (.methods = OBJCRT_METHODS(
        METHOD("setUp", "v@:", case_suite_forward),
        METHOD("tearDown", "v@:", case_suite_forward))),
    ());
