/* case_waiting.c: the expectations that a test case makes, and its failures as a waiter's delegate.
 */
#include "case.h"
#include "expectation.h"

OBJCRT_DEFINE_STRING(XCTestErrorDomain, "com.apple.XCTestErrorDomain");

static id keep(id self, id fresh)
{
    list_append(&((struct test_case *)self)->expectations, objc_autorelease(fresh));
    return fresh;
}

static id keep_with_handler(id self, id fresh, id handler)
{
    SEND(void, keep(self, fresh), "setHandler:", handler);
    return fresh;
}

static id case_expect(id self, SEL cmd, id description)
{
    id blank = objc_alloc(OBJCRT_CLASS(XCTestExpectation));
    id expectation = keep(self, SEND(id, blank, "initWithDescription:", description));
    SEND(void, expectation, "setAssertForOverFulfill:", (BOOL)YES);
    return expectation;
}

static id case_expect_value(id self, SEL cmd, id object, id key_path, id value)
{
    NSUInteger options = OBSERVE_NEW | OBSERVE_OLD | (value ? OBSERVE_INITIAL : 0);
    id blank = objc_alloc(OBJCRT_CLASS(XCTKVOExpectation));
    return keep(self, key_path_expectation_init(blank, key_path, object, value, nil, options));
}

static id case_expect_change(id self, SEL cmd, id object, id key_path, id handler)
{
    NSUInteger options = OBSERVE_NEW | OBSERVE_OLD;
    id blank = objc_alloc(OBJCRT_CLASS(XCTKVOExpectation));
    return keep(self, key_path_expectation_init(blank, key_path, object, nil, handler, options));
}

static id case_expect_notification_in(id self, SEL cmd, id name, id object, id center, id handler)
{
    id blank = objc_alloc(OBJCRT_CLASS(XCTNSNotificationExpectation));
    id fresh = SEND(id, blank, "initWithName:object:notificationCenter:", name, object, center);
    return keep_with_handler(self, fresh, handler);
}

static id case_expect_notification(id self, SEL cmd, id name, id object, id handler)
{
    id blank = objc_alloc(OBJCRT_CLASS(XCTNSNotificationExpectation));
    return keep_with_handler(self, SEND(id, blank, "initWithName:object:", name, object), handler);
}

static id case_expect_predicate(id self, SEL cmd, id predicate, id object, id handler)
{
    id blank = objc_alloc(OBJCRT_CLASS(XCTNSPredicateExpectation));
    id fresh = SEND(id, blank, "initWithPredicate:object:", predicate, object);
    return keep_with_handler(self, fresh, handler);
}

/* Waiting. */

static _Thread_local double timeout_in_force;

static NSInteger case_wait(id self, SEL cmd, id expectations, double timeout, BOOL is_ordered)
{
    id waiter = NEW(XCTWaiter);
    SEND(void, waiter, "setDelegate:", self);
    timeout_in_force = timeout;
    return SEND(NSInteger, waiter, "waitForExpectations:timeout:enforceOrder:", expectations,
                timeout, is_ordered);
}

static id take_unwaited(id self)
{
    id unwaited = NEW(NSMutableArray);
    OBJCRT_ITEMS(all, list_take(&((struct test_case *)self)->expectations));
    for (size_t i = 0; i < all.count; i++) {
        if (!((struct expectation *)all.at[i])->was_waited_for)
            SEND(void, unwaited, "addObject:", all.at[i]);
    }
    return unwaited;
}

static void case_wait_for_all(id self, SEL cmd, double timeout, id handler)
{
    NSInteger result = case_wait(self, cmd, take_unwaited(self), timeout, NO);
    id error = nil;
    if (result != WAIT_COMPLETED)
        error =
            SEND(id, OBJCRT_CLASS(NSError), "errorWithDomain:code:userInfo:", (id)XCTestErrorDomain,
                 (NSInteger)(result != WAIT_TIMED_OUT), (id)nil);
    if (handler)
        CALL_BLOCK(void, handler, error);
}

static void fail(id self, id description)
{
    test_record(self, issue_make(ISSUE_ASSERTION, description, nil, 0));
}

static id listed(id expectations)
{
    return SEND(id, expectations, "componentsJoinedByString:", TEXT("\", \""));
}

static void case_did_time_out(id self, SEL cmd, id waiter, id unfulfilled)
{
    fail(self, FORMAT("Asynchronous wait failed: Exceeded timeout of %g seconds, with unfulfilled "
                      "expectations: \"%@\".",
                      timeout_in_force, listed(unfulfilled)));
}

static void case_did_disorder(id self, SEL cmd, id waiter, id actual, id required)
{
    fail(self, FORMAT("Failed due to expectation fulfilled in incorrect order: requires '%@', "
                      "actually fulfilled '%@'.",
                      required, actual));
}

static void case_did_fulfill_inverted(id self, SEL cmd, id waiter, id expectation)
{
    fail(self, FORMAT("Fulfilled inverted expectation \"%@\".", expectation));
}

void expectations_check(void *test_case)
{
    id unwaited = take_unwaited(test_case);
    SEND(void, unwaited, "makeObjectsPerformSelector:", OBJCRT_SEL("_stopWatching"));
    if (SEND(NSUInteger, unwaited, "count") > 0)
        fail(test_case, FORMAT("Failed due to unwaited expectation \"%@\".", listed(unwaited)));
}

void expectations_drop(id test_case)
{
    SEND(void, take_unwaited(test_case),
         "makeObjectsPerformSelector:", OBJCRT_SEL("_stopWatching"));
}

OBJCRT_DEFINE_CATEGORY(XCTestCase, AsynchronousTesting,
    .methods = OBJCRT_METHODS(
        METHOD("expectationWithDescription:", "@@:@", case_expect),
        METHOD("keyValueObservingExpectationForObject:keyPath:expectedValue:", "@@:@@@", case_expect_value),
        METHOD("keyValueObservingExpectationForObject:keyPath:handler:", "@@:@@@?<c@?@@>", case_expect_change),
        METHOD("expectationForNotification:object:handler:", "@@:@@@?<c@?@>", case_expect_notification),
        METHOD("expectationForNotification:object:notificationCenter:handler:", "@@:@@@@?<c@?@>", case_expect_notification_in),
        METHOD("expectationForPredicate:evaluatedWithObject:handler:", "@@:@@@?<c@?>", case_expect_predicate),
        METHOD("waitForExpectationsWithTimeout:handler:", "v@:d@?<v@?@>", case_wait_for_all),
        METHOD("waitForExpectations:timeout:enforceOrder:", "v@:@dc", case_wait),
        SHORTER_WAITS("v"),
        METHOD("waiter:didTimeoutWithUnfulfilledExpectations:", "v@:@@", case_did_time_out),
        METHOD("waiter:fulfillmentDidViolateOrderingConstraintsForExpectation:requiredExpectation:", "v@:@@@", case_did_disorder),
        METHOD("waiter:didFulfillInvertedExpectation:", "v@:@@", case_did_fulfill_inverted)));
