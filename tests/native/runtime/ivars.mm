// What ARC and C++ ask of the runtime: layouts, structors, copies, teardown and the handshake.
// FLAGS: -fno-sanitize=function,vptr
#include "_support.h"

template <char name> struct Noting {
    long value = name;
    Noting()
    {
        tell('+');
    }
    ~Noting()
    {
        tell('-');
    }
    void tell(char sign)
    {
        const char event[] = {sign, name, 0};
        note(event);
    }
};

@interface Parent : NSObject {
    Noting<'a'> a;
}
@end
@implementation Parent
@end

@interface Child : Parent {
    Noting<'b'> b;
}
@end
@implementation Child
- (void)dealloc
{
    note("dealloc");
}
@end

static void test_structors_and_teardown(void)
{
    __weak id weak;
    {
        id child = [Child new];
        CHECK_LOG("+a +b");
        weak = child;
        objc_setAssociatedObject(child, "key", new_with_last_words(^(id) {
                                     note("association");
                                 }),
                                 OBJC_ASSOCIATION_RETAIN);
    }
    CHECK_LOG("dealloc -b -a association");
    CHECK(!weak);
}

@interface Owner : NSObject {
  @public
    id strong;
    long number;
    __weak id weak;
    __unsafe_unretained id unretained;
    id more[2];
}
@end
@implementation Owner
@end

static Ivar ivar(const char *name)
{
    return class_getInstanceVariable([Owner class], name);
}

static void test_layouts(void)
{
    CHECK_STR((const char *)class_getIvarLayout([Owner class]), "\x01\x32");
    CHECK_STR((const char *)class_getWeakIvarLayout([Owner class]), "\x21");
    CHECK_EQ(_class_getIvarMemoryManagement([Owner class], ivar("weak")), objc_ivar_memoryWeak);
    CHECK_STR(ivar_getTypeEncoding(ivar("more")), "[2@]");

    Owner *owner = [Owner new];
    @autoreleasepool {
        object_setIvar(owner, ivar("strong"), [Counted new]);
        object_setIvar(owner, ivar("weak"), owner->strong);
        object_setIvarWithStrongDefault(owner, ivar("unretained"), owner->strong);
        CHECK(object_getIvar(owner, ivar("weak")) == owner->strong && live_count == 1);
    }
    object_setIvar(owner, ivar("strong"), nil);
    CHECK(live_count == 0 && !owner->weak);
}

/* ARC hides the declaration. */
extern "C" id copy_object(id, size_t) __asm__("object_copy") NS_RETURNS_RETAINED;

static void test_object_copy(void)
{
    Owner *original = [Owner new];
    original->strong = [Counted new];
    original->weak = original->more[1] = [Counted new];
    original->number = 9;
    Owner *copy = copy_object(original, 0);
    original = nil;
    CHECK(live_count == 2 && copy->number == 9 && copy->weak == copy->more[1]);
    copy->more[1] = nil;
    CHECK(live_count == 1 && !copy->weak);
}

struct Pair {
    long first = 0, second = 0;
    Pair() = default;
    Pair(const Pair &other) : first(other.first), second(other.second) {}
    Pair &operator=(const Pair &other)
    {
        first = other.first;
        second = other.second;
        return *this;
    }
};

@interface Shared : NSObject
@property Pair pair;
@end
@implementation Shared
+ (id)make
{
    return [Counted new];
}
@end

static void test_atomic_cxx_property(void)
{
    Shared *shared = [Shared new];
    on_threads(2, ^(int thread) {
        for (long i = 0; i < 5000; i++) {
            Pair pair = shared.pair;
            CHECK_EQ(pair.first, pair.second);
            pair.first = pair.second = i;
            shared.pair = pair;
        }
    });
}

static void test_cxx_captures(void)
{
    Pair (^block)(void);
    {
        Pair copied;
        __block Pair moved;
        copied.first = 1;
        block = ^{
            moved.first += copied.first;
            return moved;
        };
        moved.first = 10;
    }
    CHECK_EQ(block().first, 11);
}

/* A sanitizer puts its own calls between the two halves of the handshake. */
#if !__has_feature(thread_sanitizer) && !__has_feature(address_sanitizer)
static void test_handshake_skips_the_pool(void)
{
    id object = [Shared make];
    object = nil;
    CHECK_EQ(live_count, 0);
    [Shared make];
    CHECK_EQ(live_count, 0);
}
#endif

static void test_unclaimed_result_lives_until_the_pop(void)
{
    @autoreleasepool {
        void *unclaimed = SEND(void *, [Shared class], "make");
        note("a call in between");
        objc_retainAutoreleasedReturnValue((__bridge id)unclaimed);
        objc_release((__bridge id)unclaimed);
        CHECK_EQ(live_count, 1);
    }
    CHECK_LOG("a call in between");
}

int main(void)
{
    void (*const tests[])(void) = {
        test_structors_and_teardown,
        test_layouts,
        test_object_copy,
        test_atomic_cxx_property,
        test_cxx_captures,
        test_unclaimed_result_lives_until_the_pop,
#if !__has_feature(thread_sanitizer) && !__has_feature(address_sanitizer)
        test_handshake_skips_the_pool,
#endif
    };
    for (auto test : tests) {
        @autoreleasepool {
            test();
        }
        CHECK_EQ(live_count, 0);
    }
}
