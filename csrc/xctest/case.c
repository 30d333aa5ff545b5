/* case.c: XCTestCase: which methods are tests, the order of a test's steps, and its failures. */
#include "case.h"
#include "reporter.h"

OBJCRT_DECLARE_CLASS(NSInvocation);
OBJCRT_DECLARE_CLASS(XCTestCaseRun);

DEFINE_FIELDS(test_case, CASE_FIELDS, XCTest)

enum { DEFAULT_TIME_ALLOWANCE = 600 };
static const char ASYNC_SUFFIX[] = "WithCompletionHandler:", THROWING_SUFFIX[] = "AndReturnError:";

static _Atomic(id) innermost;
static _Thread_local id innermost_on_this_thread;

id current_case(void)
{
    return innermost;
}

/* Finding tests. */

static bool has_suffix(const char *name, const char *suffix)
{
    size_t length = strlen(name), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(name + length - suffix_length, suffix) == 0;
}

static bool is_test_method(Method method)
{
    const char *name = sel_getName(method_getName(method));
    if (strncmp(name, "test", strlen("test")) != 0)
        return false;
    char result[2];
    method_getReturnType(method, result, sizeof result);
    const char *colon = strchr(name, ':');
    if (colon && colon[1])
        return false;
    return has_suffix(name, THROWING_SUFFIX) ||
           (result[0] == 'v' && (!colon || has_suffix(name, ASYNC_SUFFIX)));
}

static id invocation_for(Class cls, SEL selector)
{
    id signature = SEND(id, cls, "instanceMethodSignatureForSelector:", selector);
    if (!signature)
        return nil;
    id invocation =
        SEND(id, OBJCRT_CLASS(NSInvocation), "invocationWithMethodSignature:", signature);
    SEND(void, invocation, "setSelector:", selector);
    return invocation;
}

static id case_invocations(Class cls, SEL cmd)
{
    id names = NEW(NSMutableSet), invocations = NEW(NSMutableArray);
    for (Class each = cls; each && each != OBJCRT_CLASS(XCTestCase);
         each = class_getSuperclass(each)) {
        unsigned count;
        Method *methods = class_copyMethodList(each, &count);
        for (unsigned i = 0; i < count; i++) {
            if (is_test_method(methods[i]))
                SEND(void, names, "addObject:", NSStringFromSelector(method_getName(methods[i])));
        }
        free((void *)methods);
    }
    id sorted = SEND(id, names, "allObjects");
    sorted = SEND(id, sorted, "sortedArrayUsingSelector:", OBJCRT_SEL("compare:"));
    sorted = SEND(id, sorted, "sortedArrayUsingSelector:", OBJCRT_SEL("caseInsensitiveCompare:"));
    OBJCRT_ITEMS(all, sorted);
    for (size_t i = 0; i < all.count; i++)
        SEND(void, invocations, "addObject:", invocation_for(cls, NSSelectorFromString(all.at[i])));
    return invocations;
}

static int compare_classes(const void *a, const void *b)
{
    return strcmp(class_getName(*(const Class *)a), class_getName(*(const Class *)b));
}

/* Private in Apple's, but BDD libraries replace it to hide their base classes. */
static id case_subclasses(Class cls, SEL cmd)
{
    unsigned count, kept = 0;
    Class *classes = objc_copyClassList(&count);
    for (unsigned i = 0; i < count; i++) {
        if (objcrt_class_descends_from(class_getSuperclass(classes[i]), cls))
            classes[kept++] = classes[i];
    }
    qsort((void *)classes, kept, sizeof(Class), compare_classes);
    id subclasses = objcrt_array_new((id *)classes, kept);
    free((void *)classes);
    return objc_autorelease(subclasses);
}

static id case_default_suite(Class cls, SEL cmd)
{
    return SEND(id, OBJCRT_CLASS(XCTestSuite), "testSuiteForTestCaseClass:", cls);
}

/* Making one. */

static void case_set_invocation(id self, SEL cmd, id invocation)
{
    SET(test_case, self, invocation, invocation);
}

static id case_init_with_invocation(id self, SEL cmd, id invocation)
{
    if (invocation)
        SEND(void, self, "setInvocation:", invocation);
    return self;
}

static id case_init(id self, SEL cmd)
{
    return SEND(id, self, "initWithInvocation:", (id)nil);
}

static id case_init_with_selector(id self, SEL cmd, SEL selector)
{
    return SEND(id, self, "initWithInvocation:", invocation_for(objc_opt_class(self), selector));
}

static id case_with_invocation(Class cls, SEL cmd, id invocation)
{
    return objc_autorelease(SEND(id, objc_alloc(cls), "initWithInvocation:", invocation));
}

static id case_with_selector(Class cls, SEL cmd, SEL selector)
{
    id invocation = invocation_for(cls, selector);
    return invocation ? SEND(id, cls, "testCaseWithInvocation:", invocation) : nil;
}

static SEL case_selector(id self, SEL cmd)
{
    return SEND(SEL, SEND(id, self, "invocation"), "selector");
}

static id case_name(id self, SEL cmd)
{
    const char *name = sel_getName(case_selector(self, cmd));
    size_t length = strlen(name);
    length -= has_suffix(name, ASYNC_SUFFIX) ? strlen(ASYNC_SUFFIX) : 0;
    length -= has_suffix(name, THROWING_SUFFIX) ? strlen(THROWING_SUFFIX) : 0;
    OBJCRT_OWNED id plain = objcrt_string_new(name, length);
    return FORMAT("-[%@ %@]", NSStringFromClass(objc_opt_class(self)), plain);
}

static NSUInteger case_count(id self, SEL cmd)
{
    return 1;
}

static Class case_run_class(id self, SEL cmd)
{
    return OBJCRT_CLASS(XCTestCaseRun);
}

static BOOL case_continues(struct test_case *self, SEL cmd)
{
    return !self->stops_at_failure;
}

static void case_set_continues(struct test_case *self, SEL cmd, BOOL continues)
{
    self->stops_at_failure = !continues;
}

static double case_allowance(struct test_case *self, SEL cmd)
{
    return self->time_allowance ? self->time_allowance : DEFAULT_TIME_ALLOWANCE;
}

static void case_set_allowance(struct test_case *self, SEL cmd, double seconds)
{
    self->time_allowance = seconds;
    report_time_allowance(seconds);
}

/* Failures. Each passes once through recordIssue:, and once through the older method. */

struct passage {
    id test, issue;
    struct passage *outer;
};
static _Thread_local struct passage *through_older, *from_older;

static void leave_through(struct passage *passage)
{
    through_older = passage->outer;
}

static void leave_from(struct passage *passage)
{
    from_older = passage->outer;
}

static void settle_issue(id self, id issue)
{
    if (expected_failures_claim(self, issue))
        return;
    id run = SEND(id, self, "testRun");
    if (!run) /* a test case that serves as another's helper */
        run = SEND(id, current_case(), "testRun");
    if (run)
        SEND(void, run, "recordIssue:", issue);
    else
        report_issue(nil, issue);
    if (innermost_on_this_thread == self && !SEND(BOOL, self, "continueAfterFailure"))
        interrupt_test(nil, nil, 0);
}

static void case_record_issue(id self, SEL cmd, id issue)
{
    if (from_older && from_older->test == self) {
        settle_issue(self, issue);
        return;
    }
    OBJCRT_CLEANUP(leave_through) struct passage passage = {self, issue, through_older};
    through_older = &passage;
    issue_facts facts = issue_read(issue);
    SEND(void, self, "recordFailureWithDescription:inFile:atLine:expected:", facts.description,
         facts.file, facts.line, (BOOL)(facts.type != ISSUE_EXCEPTION));
}

static void case_record_failure(id self, SEL cmd, id description, id file, NSUInteger line,
                                BOOL is_expected)
{
    issue_type type = is_expected ? ISSUE_ASSERTION : ISSUE_EXCEPTION;
    if (through_older && through_older->test == self) {
        issue_facts facts = issue_read(through_older->issue);
        bool is_same = facts.description == description && facts.file == file && facts.line == line;
        settle_issue(self,
                     is_same ? through_older->issue : issue_make(type, description, file, line));
        return;
    }
    OBJCRT_CLEANUP(leave_from) struct passage passage = {self, nil, from_older};
    from_older = &passage;
    SEND(void, self, "recordIssue:", issue_make(type, description, file, line));
}

/* Running. */

struct step {
    id test;
    SEL selector;
    id block;
};

static void record_error(id test, id error)
{
    id description = FORMAT("failed: caught error: \"%@\"", error);
    test_record(test, issue_make(ISSUE_THROWN_ERROR, description, nil, 0));
    interrupt_test(nil, nil, 0);
}

static void start_async(void *context, id completion)
{
    struct step *step = context;
    if (step->block)
        CALL_BLOCK(void, step->block, completion);
    else
        OBJCRT_SEND_AS(void (*)(id, SEL, id))(step->test, step->selector, completion);
}

static void async_step(void *context)
{
    id error = await_completion(start_async, context);
    if (error)
        record_error(((struct step *)context)->test, error);
}

static void throwing_step(void *context)
{
    struct step *step = context;
    id error = nil;
    if (!OBJCRT_SEND_AS(BOOL(*)(id, SEL, id *))(step->test, step->selector, &error))
        record_error(step->test, error);
}

static void block_step(void *block)
{
    CALL_BLOCK(void, (id)block);
}

static void method_step(void *test)
{
    struct step step = {test, case_selector(test, NULL), nil};
    id invocation = SEND(id, test, "invocation");
    if (has_suffix(sel_getName(step.selector), ASYNC_SUFFIX))
        async_step(&step);
    else if (has_suffix(sel_getName(step.selector), THROWING_SUFFIX))
        throwing_step(&step);
    else
        SEND(void, invocation, "invokeWithTarget:", (id)test);
}

/* An asynchronous block is kept inside an array, to tell it from a plain one. */
static void case_add_teardown(struct test_case *self, SEL cmd, id block)
{
    block_function(block);
    OBJCRT_OWNED id copy = objc_retainBlock(block);
    bool is_async = cmd == OBJCRT_SEL("addAsyncTeardownBlock:");
    OBJCRT_OWNED id entry = is_async ? objcrt_array_new(&copy, 1) : objc_retain(copy);
    list_append(&self->teardown_blocks, entry);
}

static void run_teardown_blocks(id self)
{
    OBJCRT_ITEMS(entries, list_take(&((struct test_case *)self)->teardown_blocks));
    for (size_t i = entries.count; i-- > 0;) {
        id entry = entries.at[i];
        if (IS_A(entry, NSArray))
            test_step(self, async_step, &(struct step){self, NULL, SEND(id, entry, "firstObject")});
        else
            test_step(self, block_step, entry);
    }
}

static void case_invoke(id self, SEL cmd)
{
#define STEP(kind, name) test_step(self, kind, &(struct step){self, OBJCRT_SEL(name), nil})
    if (STEP(async_step, "setUpWithCompletionHandler:") && STEP(throwing_step, "setUpWithError:") &&
        test_step_send(self, self, OBJCRT_SEL("setUp"))) {
        /* So that a teardown block can check that the test's objects have gone. */
        void *pool = objc_autoreleasePoolPush();
        if (test_step(self, method_step, self))
            test_step(self, expectations_check, self);
        objc_autoreleasePoolPop(pool);
    }
    run_teardown_blocks(self);
    expectations_drop(self);
    test_step_send(self, self, OBJCRT_SEL("tearDown"));
    STEP(throwing_step, "tearDownWithError:");
    STEP(async_step, "tearDownWithCompletionHandler:");
}

static void case_perform(id self, SEL cmd, id run)
{
    test_set_run(self, run);
    SEND(void, run, "start");
    id outer = innermost, outer_on_this_thread = innermost_on_this_thread;
    innermost = innermost_on_this_thread = self;
    if (current_suite_skip()) {
        run_record_skip(run, current_suite_skip());
    } else {
        test_step_send(self, self, OBJCRT_SEL("invokeTest"));
        test_step(self, expected_failures_check, self);
    }
    innermost = outer;
    innermost_on_this_thread = outer_on_this_thread;
    SEND(void, run, "stop");
}

OBJCRT_DEFINE_CLASS(XCTestCase, XCTest, sizeof(struct test_case),
    (.methods = OBJCRT_METHODS(
        METHOD("init", "@@:", case_init),
        METHOD("initWithInvocation:", "@@:@", case_init_with_invocation),
        METHOD("initWithSelector:", "@@::", case_init_with_selector),
        METHOD("invocation", "@@:", test_case_invocation),
        METHOD("setInvocation:", "v@:@", case_set_invocation),
        METHOD("selector", ":@:", case_selector),
        METHOD("name", "@@:", case_name),
        METHOD("testCaseCount", "Q@:", case_count),
        METHOD("testRunClass", "#@:", case_run_class),
        METHOD("continueAfterFailure", "c@:", case_continues),
        METHOD("setContinueAfterFailure:", "v@:c", case_set_continues),
        METHOD("executionTimeAllowance", "d@:", case_allowance),
        METHOD("setExecutionTimeAllowance:", "v@:d", case_set_allowance),
        METHOD("recordIssue:", "v@:@", case_record_issue),
        METHOD("recordFailureWithDescription:inFile:atLine:expected:", "v@:@@Qc", case_record_failure),
        METHOD("addTeardownBlock:", "v@:@?<v@?>", case_add_teardown),
        METHOD("addAsyncTeardownBlock:", "v@:@?<v@?@?<v@?@>>", case_add_teardown),
        METHOD("invokeTest", "v@:", case_invoke),
        METHOD("performTest:", "v@:@", case_perform),
        METHOD("dealloc", "v@:", test_case_dealloc)),
     DESCRIBE_FIELDS(CASE_FIELDS)),
    (.methods = OBJCRT_METHODS(
        METHOD("testCaseWithInvocation:", "@@:@", case_with_invocation),
        METHOD("testCaseWithSelector:", "@@::", case_with_selector),
        METHOD("allSubclasses", "@@:", case_subclasses),
        METHOD("testInvocations", "@@:", case_invocations),
        METHOD("defaultTestSuite", "@@:", case_default_suite),
        METHOD("setUp", "v@:", method_nothing),
        METHOD("tearDown", "v@:", method_nothing))));
