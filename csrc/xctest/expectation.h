/* expectation.h: the state of an expectation, for its subclasses and for the waiter.
 *
 * It takes no lock. A waiter looks at it between turns of the run loop, sends it `_poll` at
 * each, and `_stopWatching` at the end. */
#ifndef XCTEST_EXPECTATION_H
#define XCTEST_EXPECTATION_H

#include "test.h"
#include <objcrt/thread_sanitizer.h>

OBJCRT_DECLARE_CLASS(XCTKVOExpectation);
OBJCRT_DECLARE_CLASS(XCTNSNotificationExpectation);
OBJCRT_DECLARE_CLASS(XCTNSPredicateExpectation);
OBJCRT_DECLARE_CLASS(XCTWaiter);

#define EXPECTATION_FIELDS(X) X(expectation, description)
struct expectation {
    Class isa;
    EXPECTATION_FIELDS(FIELD)
    _Atomic NSUInteger fulfillments, extra_needed; /* one is needed in any case */
    _Atomic uint64_t turn; /* 0 until it is fulfilled; then its place among all that have been */
    _Atomic bool is_inverted, asserts_for_excess, was_waited_for;
};

enum { OBSERVE_NEW = 1, OBSERVE_OLD = 2, OBSERVE_INITIAL = 4 };

/* The handler is in place before the first change is seen. */
id key_path_expectation_init(id self, id key_path, id object, id value, id handler,
                             NSUInteger options);

enum { WAIT_COMPLETED = 1, WAIT_TIMED_OUT, WAIT_INCORRECT_ORDER, WAIT_INVERTED_FULFILLMENT };

/* The methods that end in waitForExpectations:timeout:enforceOrder:, whoever has that. */
NSInteger wait_in_any_order(id self, SEL cmd, id expectations, double timeout);
NSInteger wait_without_timeout(id self, SEL cmd, id expectations, BOOL is_ordered);
NSInteger wait_simply(id self, SEL cmd, id expectations);

#define SHORTER_WAITS(result)                                                                      \
    METHOD("waitForExpectations:timeout:", result "@:@d", wait_in_any_order),                      \
        METHOD("waitForExpectations:enforceOrder:", result "@:@c", wait_without_timeout),          \
        METHOD("waitForExpectations:", result "@:@", wait_simply)

#endif
