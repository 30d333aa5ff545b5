// Exceptions, alone and mixed with C++, through the runtime's own frames.
// FLAGS: -fno-sanitize=function,vptr
#include "_support.h"
#include <objc/objc-exception.h>
#include <objc/objc-sync.h>

@interface Problem : Counted
@end
@implementation Problem
@end

@interface Disaster : Problem
@end
@implementation Disaster
@end

struct Guard {
    ~Guard()
    {
        note("destructor");
    }
};

static void throw_new(Class cls)
{
    Guard guard;
    @throw [cls new];
}

static void test_matching(void)
{
    @try {
        @try {
            throw_new([Problem class]);
        } @catch (Disaster *) {
            note("wrong");
        } @finally {
            note("finally");
        }
    } @catch (Counted *caught) {
        note(object_getClassName(caught));
    } @catch (id) {
        note("wrong");
    }
    CHECK_LOG("destructor finally Problem");
}

static void test_rethrow_and_nesting(void)
{
    @try {
        @try {
            @throw [Disaster new];
        } @catch (...) {
            CHECK_THROWS(@throw [Problem new]);
            @throw;
        }
    } @catch (Problem *caught) {
        note(object_getClassName(caught));
    }
    CHECK_LOG("Disaster");
}

static void test_mixed_with_cxx(void)
{
    try {
        throw_new([Disaster class]);
    } catch (int) {
        note("wrong");
    } catch (const char *) {
        note("wrong");
    } catch (Guard &) {
        note("wrong");
    } catch (Problem *caught) {
        note(object_getClassName(caught));
    }
    try {
        @try {
            throw 5;
        } @catch (id) {
            note("wrong");
        } @finally {
            note("finally");
        }
    } catch (int number) {
        CHECK_EQ(number, 5);
    }
    CHECK_LOG("destructor Disaster finally");
}

@interface Thrower : NSObject
@end
@implementation Thrower
+ (BOOL)resolveClassMethod:(SEL)selector
{
    @throw [Problem new];
}
- (id)forwardingTargetForSelector:(SEL)selector
{
    throw 6;
}
@end

/* The loop's variables live in registers that the assembly frames must restore. */
static void test_through_miss_and_forward(void)
{
    long caught = 0;
    id thrower = [Thrower new];
    for (long i = 1; i <= 3; i++) {
        try {
            SEND(void, [Thrower class], "missing");
        } catch (Problem *) {
            caught += i;
        }
        try {
            SEND(void, thrower, "missing");
        } catch (int number) {
            caught += number * i;
        }
    }
    CHECK_EQ(caught, 42);
}

static void test_synchronized_unlocks(void)
{
    id lock = [Counted new];
    CHECK_THROWS(@synchronized(lock) { @throw lock; });
    CHECK_EQ(objc_sync_exit(lock), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
}

static void test_thread_exit_runs_finally(void)
{
    on_threads(1, ^(int) {
        @try {
            pthread_exit(NULL);
        } @finally {
            note("finally");
        }
    });
    CHECK_LOG("finally");
}

static void test_hooks(void)
{
    auto preprocessor = objc_setExceptionPreprocessor([](id) -> id { return [Disaster class]; });
    auto matcher =
        objc_setExceptionMatcher([](Class type, id thrown) -> int { return thrown == type; });
    @try {
        @throw [Problem new];
    } @catch (Problem *) {
        note("wrong");
    } @catch (Disaster *) {
        note("replaced and matched");
    }
    objc_setExceptionPreprocessor(preprocessor);
    objc_setExceptionMatcher(matcher);
    CHECK_LOG("replaced and matched");

    CHECK_FATAL("handler saw Problem", objc_setUncaughtExceptionHandler([](id thrown) {
                    fprintf(stderr, "handler saw %s\n", object_getClassName(thrown));
                });
                throw_new([Problem class]));
}

static void note_context(id, void *context)
{
    note((const char *)context);
}

/* It has no cleanup, which would give the call a landing pad of its own. */
static void throw_class(void)
{
    @throw [Problem class];
}

static void test_added_handlers(void)
{
    static void (*volatile thrower)(void) = throw_class;
    CHECK_EQ(objc_addExceptionHandler(note_context, (void *)"no try"), 0);
    @try {
        objc_removeExceptionHandler(objc_addExceptionHandler(note_context, (void *)"removed"));
        objc_addExceptionHandler(note_context, (void *)"first");
        objc_addExceptionHandler(note_context, (void *)"second");
        CHECK_THROWS(thrower());
        note("inner catch");
        thrower();
    } @catch (id) {
        note("catch");
    }
    CHECK_THROWS(thrower());
    CHECK_LOG("inner catch first second catch");
}

struct EnumerationState {
    unsigned long state;
    __unsafe_unretained id *items;
    unsigned long *mutations;
    unsigned long extra[5];
};

@interface Changing : NSObject {
  @public
    unsigned long mutations;
}
@end
@implementation Changing
- (NSUInteger)countByEnumeratingWithState:(EnumerationState *)state
                                  objects:(__unsafe_unretained id *)buffer
                                    count:(NSUInteger)capacity
{
    buffer[0] = buffer[1] = self;
    state->items = buffer;
    state->mutations = &mutations;
    return state->state++ ? 0 : 2;
}
@end

static void test_mutation_handler(void)
{
    objc_setEnumerationMutationHandler([](id collection) { @throw collection; });
    CHECK_THROWS(for (Changing *item in [Changing new]) item->mutations++);
}

int main(void)
{
    void (*const tests[])(void) = {test_matching,
                                   test_rethrow_and_nesting,
                                   test_mixed_with_cxx,
                                   test_through_miss_and_forward,
                                   test_synchronized_unlocks,
                                   test_hooks,
                                   test_added_handlers,
                                   test_mutation_handler,
                                   test_thread_exit_runs_finally};
    for (auto test : tests) {
        @autoreleasepool {
            test();
        }
        CHECK_EQ(live_count, 0);
    }
}
