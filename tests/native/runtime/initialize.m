// +initialize: its order, and its safety among threads, exceptions, weak stores and fork.
// MEMORY: mrc
#include "_support.h"

#define CLASS(Name, Super, ...)                                                                    \
    @interface Name : Super                                                                        \
    @end                                                                                           \
    @implementation Name                                                                           \
    +(void)initialize                                                                              \
    {                                                                                              \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    @end

CLASS(Parent, NSObject, note(class_getName(self)))
CLASS(Overriding, Parent, note("override");[self hash])

@interface Inheriting : Overriding
@end
@implementation Inheriting
@end

static void note_will_initialize(void *context, Class cls)
{
    if (cls == objc_lookUpClass("Overriding"))
        note(context);
}

static void test_order(void)
{
    _objc_addWillInitializeClassFunc(note_will_initialize, "will");
    class_getInstanceMethod(objc_getClass("Inheriting"), @selector(hash));
    CHECK_LOG("");
    [Inheriting hash];
    [[Overriding new] release];
    CHECK_LOG("Parent will override override");
}

static int arrivals, first_runs, second_runs, finished;

CLASS(Second, NSObject, INCREMENT(second_runs))
CLASS(First, NSObject, INCREMENT(first_runs); WAIT_UNTIL(READ(arrivals) == 2);[self hash];
      usleep(20000);[Second hash]; INCREMENT(finished))

static void test_other_threads_wait(void)
{
    on_threads(2, ^(int thread) {
        INCREMENT(arrivals);
        [First hash];
        CHECK_EQ(READ(finished), 1);
        [Second hash];
    });
    CHECK(first_runs == 1 && second_runs == 1);
}

static int child_used, outer_finished;

/* A subclass that is initialized inside its superclass's +initialize is not ready before it. */
CLASS(Outer, NSObject, [objc_getClass("Nested") hash]; INCREMENT(child_used); usleep(20000);
      INCREMENT(outer_finished))
CLASS(Nested, Outer)

static void test_subclass_waits_for_superclass(void)
{
    on_threads(2, ^(int thread) {
        if (thread == 0)
            [Outer hash];
        WAIT_UNTIL(READ(child_used));
        [Nested hash];
        CHECK_EQ(READ(outer_finished), 1);
    });
}

CLASS(Throwing, NSObject, note("threw"); @throw [NSObject class])

static void test_throwing_finishes_it(void)
{
    CHECK_THROWS([Throwing hash]);
    on_threads(1, ^(int thread) {
        [Throwing hash];
    });
    CHECK_LOG("threw");
}

static id early_instance, slots[2];

CLASS(WeaklyHeld, NSObject, objc_storeWeak(&slots[1], early_instance); note("initialized"))

static void test_weak_store_initializes_outside_its_lock(void)
{
    early_instance = class_createInstance(objc_getClass("WeaklyHeld"), 0);
    objc_storeWeak(&slots[0], early_instance);
    CHECK_LOG("initialized");
    CHECK(slots[0] == early_instance && slots[1] == early_instance);
    [early_instance release];
    CHECK(!slots[0] && !slots[1]);
}

static int stuck, forked;

CLASS(Stuck, NSObject, INCREMENT(stuck); WAIT_UNTIL(READ(forked)))
CLASS(Forking, NSObject, CHECK_WARNS("", [self hash]))

static void test_fork(void)
{
    id lock = [Counted new];
    on_threads(2, ^(int thread) {
        if (thread == 0) {
            @synchronized(lock) {
                [Stuck hash];
            }
            return;
        }
        WAIT_UNTIL(READ(stuck));
        CHECK_FATAL("Crashing instead. Set a breakpoint on objc_initializeAfterForkError",
                    [Stuck hash]);
        CHECK_WARNS(
            "", @synchronized(lock) { [[Counted new] release]; });
        [Forking hash];
        INCREMENT(forked);
    });
    [lock release];
}

/* The child of a fork finds no lock held, whatever other threads were doing. */
static void test_fork_among_busy_threads(void)
{
    static int done;
    id object = [Counted new];
    void (^work)(void) = ^{
        __weak id weak = object;
        objc_setAssociatedObject(weak, "key", [NSObject class], OBJC_ASSOCIATION_RETAIN);
        imp_removeBlock(imp_implementationWithBlock(^{
        }));
        sel_registerName("busy");
        _objc_flush_caches([Counted class]);
    };
    work();
    on_threads(2, ^(int thread) {
        for (int i = 0; thread == 0 && i < 10; i++)
            CHECK_WARNS("", work());
        if (thread == 0)
            INCREMENT(done);
        while (!READ(done))
            work();
    });
    [object release];
}

int main(void)
{
    test_order();
    test_other_threads_wait();
    test_subclass_waits_for_superclass();
    test_throwing_finishes_it();
    test_weak_store_initializes_outside_its_lock();
    test_fork();
    test_fork_among_busy_threads();
}
