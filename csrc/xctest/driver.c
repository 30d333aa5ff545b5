/* driver.c: the main function of a test program.
 *
 * Run by hand, it runs the tests that its arguments name, as Class or Class/testMethod, or all. */
#include "driver.h"
#include "reporter.h"
#include "test.h"
#include <stdio.h>
#include <sys/socket.h>

enum { LEAVE_CLASSES = -1, QUIT = -2, NO_COMMAND = -3 };
enum { BUNDLE_DEPTH = 1, MAX_SUITE_DEPTH = 100 };

/* For each test, an array of the suites around it, outermost first, and then the test itself. */
static id paths;
static id known; /* all that are in a path, by identity */

static int channel, command = NO_COMMAND;
static NSUInteger depth;
static id chosen;      /* the suite or test that was last handed out */
static char **filters; /* when run by hand */
static unsigned run_count, issues_before;

static void add_paths(id path)
{
    id test = SEND(id, path, "lastObject");
    NSUInteger length = SEND(NSUInteger, path, "count");
    SEND(void, known, "addObject:", test);
    if (!IS_A(test, XCTestSuite)) {
        list_append(&paths, path);
        if (channel >= 0)
            report_test(SEND(id, path, "objectAtIndex:", length - 2), test);
    } else if (length > MAX_SUITE_DEPTH) {
        VIOLATION("the suite %@ holds itself, or is nested too deeply.", SEND(id, test, "name"));
    } else {
        OBJCRT_ITEMS(children, SEND(id, test, "tests"));
        for (size_t i = 0; i < children.count; i++)
            add_paths(SEND(id, path, "arrayByAddingObject:", children.at[i]));
    }
}

bool driver_knows(id test)
{
    return !known || SEND(BOOL, known, "containsObject:", test);
}

static bool is_wanted(id test)
{
    for (char **filter = filters; *filter; filter++) {
        const char *slash = strchr(*filter, '/');
        id start = slash ? FORMAT("-[%.*s %s]", (int)(slash - *filter), *filter, slash + 1)
                         : FORMAT("-[%s ", *filter);
        if (SEND(BOOL, SEND(id, test, "name"), "hasPrefix:", start))
            return true;
    }
    return !*filters;
}

static id path_of(int number)
{
    return SEND(id, paths, "objectAtIndex:", (NSUInteger)number);
}

static int next_command(void)
{
    int count = (int)SEND(NSUInteger, paths, "count"), number;
    if (channel >= 0) {
        report_ready();
        bool is_whole = recv(channel, &number, sizeof number, MSG_WAITALL) == sizeof number;
        return is_whole ? number : QUIT;
    }
    static int next;
    while (next < count && !is_wanted(SEND(id, path_of(next), "lastObject")))
        next++;
    return next < count ? next++ : QUIT;
}

bool driver_is_choosing_for(id suite)
{
    return suite == chosen;
}

id driver_next_child(id suite)
{
    while (command == NO_COMMAND || (command == LEAVE_CLASSES && depth <= BUNDLE_DEPTH))
        command = next_command();
    id path = command >= 0 ? path_of(command) : nil;
    bool is_inside = depth + 1 < SEND(NSUInteger, path, "count") &&
                     SEND(id, path, "objectAtIndex:", depth) == suite;
    chosen = is_inside ? SEND(id, path, "objectAtIndex:", ++depth) : nil;
    issues_before = reported_issue_count();
    return chosen;
}

void driver_child_did_run(id child)
{
    depth--;
    if (chosen != child) /* a suite, which has asked for its own children */
        return;
    chosen = nil;
    command = NO_COMMAND;
    run_count++;
    if (channel < 0) {
        OBJCRT_UTF8(name, FORMAT("%@", SEND(id, child, "name")));
        bool was_skipped = SEND(BOOL, SEND(id, child, "testRun"), "hasBeenSkipped");
        const char *outcome = was_skipped ? "skipped" : "passed";
        printf("Test Case '%s' %s.\n", name.bytes,
               reported_issue_count() > issues_before ? "failed" : outcome);
    }
}

static void run_all(void *unused)
{
    id bundle = SEND(id, objc_lookUpClass("NSBundle"), "mainBundle");
    id principal = SEND(id, bundle, "objectForInfoDictionaryKey:", TEXT("NSPrincipalClass"));
    OBJCRT_OWNED id instance = principal ? objc_alloc_init(NSClassFromString(principal)) : nil;
    id root = SEND(id, OBJCRT_CLASS(XCTestSuite), "defaultTestSuite");

    enum { BY_IDENTITY = 2 << 8 }; /* NSPointerFunctionsObjectPointerPersonality */
    known = objc_retain(
        SEND(id, OBJCRT_CLASS(NSHashTable), "hashTableWithOptions:", (NSUInteger)BY_IDENTITY));
    add_paths(objc_autorelease(objcrt_array_new(&root, 1)));

    observers_notify(OBJCRT_SEL("testBundleWillStart:"), bundle, nil);
    chosen = root;
    SEND(void, root, "runTest");
    observers_notify(OBJCRT_SEL("testBundleDidFinish:"), bundle, nil);
}

/* A program with a main function of its own uses that one. */
__attribute__((visibility("default"))) int main(int argc, char **argv)
{
    channel = reporter_start();
    filters = argv + 1;
    objc_autoreleasePoolPush();
    bool is_whole = test_step(nil, run_all, NULL);
    if (channel >= 0)
        return is_whole ? EXIT_SUCCESS : EXIT_FAILURE;
    printf("Executed %u tests, with %u failures\n", run_count, reported_issue_count());
    return run_count > 0 && reported_issue_count() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
