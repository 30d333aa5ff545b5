/* observation.c: XCTestObservationCenter. */
#include "test.h"

OBJCRT_DECLARE_CLASS(XCTestObservationCenter);

/* All instances are the shared one in effect. */
static id observers;
static _Atomic int suspensions;

static id observers_now(void)
{
    return suspensions ? NEW(NSArray) : list_members(&observers);
}

void observers_notify(SEL selector, id subject, id argument)
{
    OBJCRT_ITEMS(all, observers_now());
    for (size_t i = 0; i < all.count; i++) {
        if (objc_opt_respondsToSelector(all.at[i], selector))
            OBJCRT_SEND_AS(void (*)(id, SEL, id, id))(all.at[i], selector, subject, argument);
    }
}

void observers_notify_issue(id test, id issue)
{
    bool is_suite = IS_A(test, XCTestSuite);
    SEL current =
        is_suite ? OBJCRT_SEL("testSuite:didRecordIssue:") : OBJCRT_SEL("testCase:didRecordIssue:");
    SEL older = is_suite ? OBJCRT_SEL("testSuite:didFailWithDescription:inFile:atLine:")
                         : OBJCRT_SEL("testCase:didFailWithDescription:inFile:atLine:");
    observers_notify(current, test, issue);
    void (*send)(id, SEL, id, id, id, NSUInteger) = OBJCRT_SEND_AS(__typeof__(send));
    issue_facts facts = issue_read(issue);
    OBJCRT_ITEMS(all, observers_now());
    for (size_t i = 0; i < all.count; i++) {
        id observer = all.at[i];
        if (objc_opt_respondsToSelector(observer, older) &&
            !objc_opt_respondsToSelector(observer, current))
            send(observer, older, test, facts.description, facts.file, facts.line);
    }
}

static id center_shared(id cls, SEL cmd)
{
    static id centers;
    if (!SEND(id, list_members(&centers), "firstObject"))
        list_append(&centers, NEW(XCTestObservationCenter));
    return SEND(id, list_members(&centers), "firstObject");
}

static void center_add(id self, SEL cmd, id observer)
{
    list_remove(&observers, observer);
    list_append(&observers, observer);
}

static void center_remove(id self, SEL cmd, id observer)
{
    list_remove(&observers, observer);
}

static void resume(int *unused)
{
    suspensions--;
}

/* Private in Apple's, but test frameworks use these to run their own failing examples unobserved.
 */
static void center_pause(id self, SEL cmd)
{
    suspensions += cmd == OBJCRT_SEL("_suspendObservation") ? 1 : -1;
}

static void center_suspend(id self, SEL cmd, id block)
{
    OBJCRT_CLEANUP(resume) int earlier = suspensions++;
    CALL_BLOCK(void, block);
}

OBJCRT_DEFINE_CLASS(XCTestObservationCenter, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
        METHOD("addTestObserver:", "v@:@", center_add),
        METHOD("removeTestObserver:", "v@:@", center_remove),
        METHOD("_suspendObservation", "v@:", center_pause),
        METHOD("_resumeObservation", "v@:", center_pause),
        METHOD("_suspendObservationForBlock:", "v@:@?<v@?>", center_suspend))),
    (.methods = OBJCRT_METHODS(
        METHOD("sharedTestObservationCenter", "@@:", center_shared))));
