/* waiter.c: XCTWaiter. */
#include "expectation.h"
#include <Block.h>
#include <CoreFoundation/CFBase.h>
#include <CoreFoundation/CFRunLoop.h>
#include <math.h>

OBJCRT_DECLARE_CLASS(NSPort);
OBJCRT_DECLARE_CLASS(NSRunLoop);

#define WAITER_FIELDS(X) X(waiter, fulfilled)
struct waiter {
    Class isa;
    WAITER_FIELDS(FIELD)
    id delegate; /* weak */
};
DEFINE_FIELDS(waiter, WAITER_FIELDS, NSObject)

/* Nothing wakes the run loop for a fulfilment, since that could cut short a later run of the test's
 * own. It runs in slices, which grow so that a quick wait is prompt and a long one is cheap. */
static const double FIRST_SLICE = 1e-4, LONGEST_SLICE = 1e-2;

static void remove_port(id *port)
{
    id loop = SEND(id, OBJCRT_CLASS(NSRunLoop), "currentRunLoop");
    SEND(void, loop, "removePort:forMode:", *port, (id)kCFRunLoopDefaultMode);
}

static void run_loop_until(bool (*is_done)(void *), void *context, double timeout)
{
    double deadline = CFAbsoluteTimeGetCurrent() + timeout, slice = FIRST_SLICE;
    if (is_done(context))
        return;
    OBJCRT_CLEANUP(remove_port) id port = SEND(id, OBJCRT_CLASS(NSPort), "port");
    id loop = SEND(id, OBJCRT_CLASS(NSRunLoop), "currentRunLoop");
    SEND(void, loop, "addPort:forMode:", port, (id)kCFRunLoopDefaultMode);
    do {
        double left = fmax(0, deadline - CFAbsoluteTimeGetCurrent());
        CFRunLoopRunInMode(kCFRunLoopDefaultMode, fmin(slice, left), true);
        slice = fmin(slice * 1.25, LONGEST_SLICE);
    } while (!is_done(context) && CFAbsoluteTimeGetCurrent() < deadline);
}

/* Expectations. */

struct wait {
    struct expectation *const *all;
    size_t count;
    bool is_ordered;
    NSInteger result;
    struct expectation *culprit, *required;
};

static bool wait_is_over(void *context)
{
    struct wait *wait = context;
    struct expectation *previous = NULL;
    uint64_t previous_turn = 0;
    bool is_pending = false, has_inverted = false;
    for (size_t i = 0; i < wait->count; i++)
        SEND(void, wait->all[i], "_poll");
    /* Backwards, or a later one could be seen fulfilled and an earlier one, read before it, not. */
    for (size_t i = wait->count; i-- > 0;) {
        struct expectation *each = wait->all[i];
        uint64_t turn = each->turn;
        if (each->is_inverted) {
            has_inverted = true;
            if (!turn)
                continue;
            wait->result = WAIT_INVERTED_FULFILLMENT;
            wait->culprit = each;
            return true;
        }
        if (wait->is_ordered && previous_turn && (!turn || turn > previous_turn)) {
            wait->result = WAIT_INCORRECT_ORDER;
            wait->culprit = previous;
            wait->required = each;
            return true;
        }
        is_pending |= !turn;
        previous = each;
        previous_turn = turn;
    }
    wait->result = is_pending ? WAIT_TIMED_OUT : WAIT_COMPLETED;
    return !is_pending && !has_inverted;
}

static NSInteger order_by_turn(struct expectation *a, struct expectation *b, void *context)
{
    return (a->turn > b->turn) - (a->turn < b->turn);
}

static void tell_delegate(struct waiter *self, const struct wait *wait, id unfulfilled)
{
    SEL selector = wait->result == WAIT_TIMED_OUT
                       ? OBJCRT_SEL("waiter:didTimeoutWithUnfulfilledExpectations:")
                   : wait->result == WAIT_INVERTED_FULFILLMENT
                       ? OBJCRT_SEL("waiter:didFulfillInvertedExpectation:")
                       : OBJCRT_SEL("waiter:fulfillmentDidViolateOrderingConstraintsForExpectation:"
                                    "requiredExpectation:");
    id delegate = objc_loadWeak(&self->delegate);
    id subject = wait->culprit ? (id)wait->culprit : unfulfilled;
    void (*send)(id, SEL, id, id, id) = OBJCRT_SEND_AS(__typeof__(send));
    if (wait->result != WAIT_COMPLETED && objc_opt_respondsToSelector(delegate, selector))
        send(delegate, selector, (id)self, subject, (id)wait->required);
}

static NSInteger waiter_wait(id self, SEL cmd, id expectations, double timeout, BOOL is_ordered)
{
    OBJCRT_ITEMS(all, expectations);
    if (all.count == 0)
        VIOLATION("call made to wait without any expectations having been set.");
    for (size_t i = 0; i < all.count; i++) {
        if (!IS_A(all.at[i], XCTestExpectation))
            VIOLATION("%@ is not an expectation.", all.at[i]);
        if (((struct expectation *)all.at[i])->was_waited_for)
            VIOLATION("expectations can only be waited on once, `%@` has already been waited on.",
                      all.at[i]);
        ((struct expectation *)all.at[i])->was_waited_for = true;
    }
    struct wait wait = {
        .all = (struct expectation *const *)all.at, .count = all.count, .is_ordered = is_ordered};
    run_loop_until(wait_is_over, &wait, timeout);

    id fulfilled = NEW(NSMutableArray), unfulfilled = NEW(NSMutableArray);
    for (size_t i = 0; i < all.count; i++) {
        objcrt_happens_after(all.at[i]);
        SEND(void, all.at[i], "_stopWatching");
        if (wait.all[i]->turn || !wait.all[i]->is_inverted)
            SEND(void, wait.all[i]->turn ? fulfilled : unfulfilled, "addObject:", all.at[i]);
    }
    SEND(void, fulfilled, "sortUsingFunction:context:", &order_by_turn, NULL);
    SET_COPY(waiter, self, fulfilled, fulfilled);
    tell_delegate((struct waiter *)self, &wait, unfulfilled);
    return wait.result;
}

static NSInteger class_wait(id cls, SEL cmd, id expectations, double timeout, BOOL is_ordered)
{
    return waiter_wait(NEW(XCTWaiter), cmd, expectations, timeout, is_ordered);
}

NSInteger wait_in_any_order(id self, SEL cmd, id expectations, double timeout)
{
    return SEND(NSInteger, self, "waitForExpectations:timeout:enforceOrder:", expectations, timeout,
                (BOOL)NO);
}

NSInteger wait_without_timeout(id self, SEL cmd, id expectations, BOOL is_ordered)
{
    return SEND(NSInteger, self, "waitForExpectations:timeout:enforceOrder:", expectations,
                (double)INFINITY, is_ordered);
}

NSInteger wait_simply(id self, SEL cmd, id expectations)
{
    return wait_without_timeout(self, cmd, expectations, NO);
}

static void waiter_set_delegate(struct waiter *self, SEL cmd, id delegate)
{
    objc_storeWeak(&self->delegate, delegate);
}

static id waiter_init(struct waiter *self, SEL cmd, id delegate)
{
    waiter_set_delegate(self, cmd, delegate);
    return (id)self;
}

static id waiter_delegate(struct waiter *self, SEL cmd)
{
    return objc_loadWeak(&self->delegate);
}

static id waiter_fulfilled_so_far(id self, SEL cmd)
{
    id fulfilled = GET(waiter, self, fulfilled);
    return fulfilled ? fulfilled : NEW(NSArray);
}

static void waiter_finish(struct waiter *self, SEL cmd)
{
    objc_destroyWeak(&self->delegate);
    waiter_dealloc((id)self, cmd);
}

OBJCRT_DEFINE_CLASS(XCTWaiter, NSObject, sizeof(struct waiter),
    (.methods = OBJCRT_METHODS(
        METHOD("initWithDelegate:", "@@:@", waiter_init),
        METHOD("delegate", "@@:", waiter_delegate),
        METHOD("setDelegate:", "v@:@", waiter_set_delegate),
        METHOD("fulfilledExpectations", "@@:", waiter_fulfilled_so_far),
        METHOD("waitForExpectations:timeout:enforceOrder:", "q@:@dc", waiter_wait),
        SHORTER_WAITS("q"),
        METHOD("dealloc", "v@:", waiter_finish)),
     DESCRIBE_FIELDS(WAITER_FIELDS)),
    (.methods = OBJCRT_METHODS(
        METHOD("waitForExpectations:timeout:enforceOrder:", "q@:@dc", class_wait),
        SHORTER_WAITS("q"))));

/* Completion handlers. The block captures an array, to which it adds the error or else NSNull. */

struct completion {
    struct Block_layout block;
    id results;
};

static void completion_invoke(struct completion *self, id error)
{
    objcrt_happens_before(self->results);
    SEND(void, self->results, "addObject:", error ? error : objcrt_null());
}

static void completion_copy(void *destination, const void *source)
{
    objc_retain(((const struct completion *)source)->results);
}

static void completion_dispose(const void *block)
{
    objc_release(((const struct completion *)block)->results);
}

static bool has_result(void *results)
{
    return SEND(NSUInteger, results, "count") > 0;
}

id await_completion(void (*start)(void *context, id completion), void *context)
{
    static struct {
        struct Block_descriptor_1 sizes;
        struct Block_descriptor_2 helpers;
        struct Block_descriptor_3 types;
    } descriptor = {
        {0, sizeof(struct completion)}, {completion_copy, completion_dispose}, {"v@?@", NULL}};
    struct completion completion = {
        {_NSConcreteStackBlock, BLOCK_HAS_COPY_DISPOSE | BLOCK_HAS_SIGNATURE, 0,
         OBJCRT_CAST(void (*)(void *, ...), completion_invoke), &descriptor.sizes},
        NEW(NSMutableArray)};
    start(context, (id)&completion);
    run_loop_until(has_result, completion.results, INFINITY);
    objcrt_happens_after(completion.results);
    id error = SEND(id, completion.results, "firstObject");
    return error == objcrt_null() ? nil : error;
}
