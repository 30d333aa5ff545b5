/* expectation.c: XCTestExpectation, and those that watch a key path, a notification or a predicate.
 */
#include "expectation.h"
#include <stdatomic.h>

OBJCRT_DECLARE_CLASS(NSNotificationCenter);

DEFINE_FIELDS(expectation, EXPECTATION_FIELDS, NSObject)
DEFINE_COPYING_SETTER(expectation, description)
DEFINE_SCALAR(expectation, BOOL, is_inverted)
DEFINE_SCALAR(expectation, BOOL, asserts_for_excess)

static id expectation_init(id self, SEL cmd, id description)
{
    SET_COPY(expectation, self, description, description);
    return self;
}

static id expectation_describe(id self, SEL cmd)
{
    id description = GET(expectation, self, description);
    return description ? description : TEXT("no description provided");
}

static NSUInteger expectation_needed(struct expectation *self, SEL cmd)
{
    return self->extra_needed + 1;
}

static void expectation_set_needed(struct expectation *self, SEL cmd, NSUInteger count)
{
    if (count == 0)
        VIOLATION("fulfillment count must be greater than 0.");
    self->extra_needed = count - 1;
}

static void expectation_fulfill(struct expectation *self, SEL cmd)
{
    static _Atomic uint64_t turns;
    objcrt_happens_before(self);
    NSUInteger earlier = self->fulfillments++;
    if (earlier == self->extra_needed)
        self->turn = ++turns;
    else if (earlier > self->extra_needed && self->asserts_for_excess)
        VIOLATION("multiple calls made to -[XCTestExpectation fulfill] for %@.", self);
}

OBJCRT_DEFINE_CLASS(XCTestExpectation, NSObject, sizeof(struct expectation),
    (.methods = OBJCRT_METHODS(
        METHOD("initWithDescription:", "@@:@", expectation_init),
        METHOD("description", "@@:", expectation_describe),
        METHOD("expectationDescription", "@@:", expectation_describe),
        METHOD("setExpectationDescription:", "v@:@", expectation_set_description),
        METHOD("isInverted", "c@:", expectation_is_inverted),
        METHOD("setInverted:", "v@:c", expectation_set_is_inverted),
        METHOD("assertForOverFulfill", "c@:", expectation_asserts_for_excess),
        METHOD("setAssertForOverFulfill:", "v@:c", expectation_set_asserts_for_excess),
        METHOD("expectedFulfillmentCount", "Q@:", expectation_needed),
        METHOD("setExpectedFulfillmentCount:", "v@:Q", expectation_set_needed),
        METHOD("fulfill", "v@:", expectation_fulfill),
        METHOD("_poll", "v@:", method_nothing),
        METHOD("_stopWatching", "v@:", method_nothing),
        METHOD("dealloc", "v@:", expectation_dealloc)),
     DESCRIBE_FIELDS(EXPECTATION_FIELDS)),
    ());

/* Those that watch something. `subject` is the key path, the notification's name or the predicate,
 * and `extra` is the expected value or the notification center. */

#define WATCH_FIELDS(X) X(watch, subject) X(watch, object) X(watch, extra) X(watch, handler)
struct watch {
    struct expectation expectation;
    WATCH_FIELDS(FIELD)
    NSUInteger options;
    _Atomic bool is_watching;
};
DEFINE_FIELDS(watch, WATCH_FIELDS, XCTestExpectation)
DEFINE_COPYING_SETTER(watch, handler)
DEFINE_SCALAR_GETTER(watch, NSUInteger, options)

static void watch_begin(struct watch *self, id subject, id object, id extra, id description)
{
    SEND(void, self, "_stopWatching");
    SET(watch, self, subject, subject);
    SET(watch, self, object, object);
    SET(watch, self, extra, extra);
    SET_COPY(expectation, self, description, description);
}

static bool watch_end(struct watch *self)
{
    return atomic_exchange(&self->is_watching, false);
}

static void watch_finish(id self, SEL cmd)
{
    SEND(void, self, "_stopWatching");
    watch_dealloc(self, cmd);
}

static id name_of(id object)
{
    return object ? FORMAT("<%s: %p>", object_getClassName(object), object) : TEXT("any object");
}

id key_path_expectation_init(id self, id key_path, id object, id value, id handler,
                             NSUInteger options)
{
    struct watch *watch = (struct watch *)self;
    watch_begin(watch, key_path, object, value,
                FORMAT("Expect a change of '%@' of %@", key_path, name_of(object)));
    SET_COPY(watch, self, handler, handler);
    watch->options = options;
    SEND(void, object, "addObserver:forKeyPath:options:context:", self, key_path, options,
         (void *)watch);
    watch->is_watching = true;
    return self;
}

static id kvo_init(id self, SEL cmd, id key_path, id object, id value, NSUInteger options)
{
    return key_path_expectation_init(self, key_path, object, value, nil, options);
}

static id kvo_init_with_value(id self, SEL cmd, id key_path, id object, id value)
{
    return kvo_init(self, cmd, key_path, object, value,
                    OBSERVE_NEW | OBSERVE_OLD | OBSERVE_INITIAL);
}

static id kvo_init_simply(id self, SEL cmd, id key_path, id object)
{
    return kvo_init(self, cmd, key_path, object, nil, OBSERVE_NEW | OBSERVE_OLD);
}

static void kvo_observe(id self, SEL cmd, id key_path, id object, id change, void *context)
{
    id handler = GET(watch, self, handler), expected = GET(watch, self, extra);
    if (handler
            ? CALL_BLOCK(BOOL, handler, object, change)
            : !expected || objcrt_equal(expected, SEND(id, object, "valueForKeyPath:", key_path)))
        SEND(void, self, "fulfill");
}

static void kvo_stop(struct watch *self, SEL cmd)
{
    if (watch_end(self))
        SEND(void, GET(watch, self, object), "removeObserver:forKeyPath:context:", (id)self,
             GET(watch, self, subject), (void *)self);
}

OBJCRT_DEFINE_CLASS(XCTKVOExpectation, XCTestExpectation, sizeof(struct watch),
    (.methods = OBJCRT_METHODS(
        METHOD("initWithKeyPath:object:", "@@:@@", kvo_init_simply),
        METHOD("initWithKeyPath:object:expectedValue:", "@@:@@@", kvo_init_with_value),
        METHOD("initWithKeyPath:object:expectedValue:options:", "@@:@@@Q", kvo_init),
        METHOD("keyPath", "@@:", watch_subject),
        METHOD("observedObject", "@@:", watch_object),
        METHOD("expectedValue", "@@:", watch_extra),
        METHOD("options", "Q@:", watch_options),
        METHOD("handler", "@?<c@?@@>@:", watch_handler),
        METHOD("setHandler:", "v@:@?<c@?@@>", watch_set_handler),
        METHOD("observeValueForKeyPath:ofObject:change:context:", "v@:@@@^v", kvo_observe, .opaque = ARG(5)),
        METHOD("_stopWatching", "v@:", kvo_stop),
        METHOD("dealloc", "v@:", watch_finish)),
     DESCRIBE_FIELDS(WATCH_FIELDS)),
    ());

static id notification_init(struct watch *self, SEL cmd, id name, id object, id center)
{
    watch_begin(self, name, object, center,
                FORMAT("Expect notification '%@' from %@", name, name_of(object)));
    SEND(void, center, "addObserver:selector:name:object:", (id)self, OBJCRT_SEL("_notice:"), name,
         object);
    self->is_watching = true;
    return (id)self;
}

static id notification_init_with_object(struct watch *self, SEL cmd, id name, id object)
{
    id center = SEND(id, OBJCRT_CLASS(NSNotificationCenter), "defaultCenter");
    return notification_init(self, cmd, name, object, center);
}

static id notification_init_simply(struct watch *self, SEL cmd, id name)
{
    return notification_init_with_object(self, cmd, name, nil);
}

static void notification_notice(id self, SEL cmd, id notification)
{
    id handler = GET(watch, self, handler);
    if (!handler || CALL_BLOCK(BOOL, handler, notification))
        SEND(void, self, "fulfill");
}

static void notification_stop(struct watch *self, SEL cmd)
{
    if (watch_end(self))
        SEND(void, GET(watch, self, extra), "removeObserver:", (id)self);
}

OBJCRT_DEFINE_CLASS(XCTNSNotificationExpectation, XCTestExpectation, sizeof(struct watch),
    (.methods = OBJCRT_METHODS(
        METHOD("initWithName:", "@@:@", notification_init_simply),
        METHOD("initWithName:object:", "@@:@@", notification_init_with_object),
        METHOD("initWithName:object:notificationCenter:", "@@:@@@", notification_init),
        METHOD("notificationName", "@@:", watch_subject),
        METHOD("observedObject", "@@:", watch_object),
        METHOD("notificationCenter", "@@:", watch_extra),
        METHOD("handler", "@?<c@?@>@:", watch_handler),
        METHOD("setHandler:", "v@:@?<c@?@>", watch_set_handler),
        METHOD("_notice:", "v@:@", notification_notice),
        METHOD("_stopWatching", "v@:", notification_stop),
        METHOD("dealloc", "v@:", watch_finish)),
     DESCRIBE_FIELDS(WATCH_FIELDS)),
    ());

static id predicate_init(struct watch *self, SEL cmd, id predicate, id object)
{
    watch_begin(self, predicate, object, nil,
                FORMAT("Expect predicate `%@` for %@", predicate, name_of(object)));
    return (id)self;
}

static void predicate_poll(struct watch *self, SEL cmd)
{
    id handler = GET(watch, self, handler);
    if (!self->expectation.turn &&
        SEND(BOOL, GET(watch, self, subject), "evaluateWithObject:", GET(watch, self, object)) &&
        (!handler || CALL_BLOCK(BOOL, handler)))
        SEND(void, self, "fulfill");
}

OBJCRT_DEFINE_CLASS(XCTNSPredicateExpectation, XCTestExpectation, sizeof(struct watch),
    (.methods = OBJCRT_METHODS(
        METHOD("initWithPredicate:object:", "@@:@@", predicate_init),
        METHOD("predicate", "@@:", watch_subject),
        METHOD("object", "@@:", watch_object),
        METHOD("handler", "@?<c@?>@:", watch_handler),
        METHOD("setHandler:", "v@:@?<c@?>", watch_set_handler),
        METHOD("_poll", "v@:", predicate_poll),
        METHOD("dealloc", "v@:", watch_finish)),
     DESCRIBE_FIELDS(WATCH_FIELDS)),
    ());
