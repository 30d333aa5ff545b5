// Arguments and results survive every route that a message can take, and the lookup chain.
// MEMORY: mrc
#include "_support.h"
#include <complex.h>
#include <objcrt/lookup.h>

#define BYTES(size)                                                                                \
    typedef struct {                                                                               \
        char bytes[size];                                                                          \
    } Bytes##size
BYTES(4);
BYTES(5);
BYTES(16);
BYTES(17);
BYTES(32);
typedef struct {
    float x, y, z;
} Floats;
typedef struct {
    double x, y;
} Pair;
typedef struct {
    double x, y, z, w;
} Quad;
typedef struct {
    long n;
    double x;
} Mixed;
typedef long double Long;
typedef long double _Complex Complex;
typedef long Vector __attribute__((vector_size(16)));

/* clang-format off */
#define EACH_TYPE(X)                                                                               \
    X(Bytes4) X(Bytes5) X(Bytes16) X(Bytes17) X(Bytes32)                                           \
    X(Floats) X(Pair) X(Quad) X(Mixed) X(Long) X(Complex) X(Vector)

/* Enough to fill the argument registers of both CPUs and to spill onto the stack. */
#define CROWD(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9)
#define PARAMETERS(i) :(long)n##i :(Vector)v##i
#define ARGUMENTS(i) :n##i :v##i
#define VALUES(i) :i :(Vector){i, -i}
/* clang-format on */
#define CHECK_RECEIVED(i) CHECK(n##i == i && v##i[0] == i && v##i[1] == -i);

@interface Echo : NSObject
@end
@implementation Echo
#define ECHO(Type)                                                                                 \
    -(Type)echo##Type : (Type)value tag : (long)tag                                                \
    {                                                                                              \
        CHECK_EQ(tag, 77);                                                                         \
        return value;                                                                              \
    }
EACH_TYPE(ECHO)

- (long)crowd CROWD(PARAMETERS)
{
    CROWD(CHECK_RECEIVED)
    return 1;
}

- (double)sum:(int)count, ...
{
    va_list arguments;
    va_start(arguments, count);
    double sum = 0;
    while (count--) {
        sum += va_arg(arguments, long);
        sum += va_arg(arguments, double);
    }
    va_end(arguments);
    return sum;
}
@end

@interface Child : Echo
@end
@implementation Child
#define PASS_UP(Type)                                                                              \
    -(Type)echo##Type : (Type)value tag : (long)tag                                                \
    {                                                                                              \
        return [super echo##Type:value tag:tag];                                                   \
    }
EACH_TYPE(PASS_UP)

- (long)crowd CROWD(PARAMETERS)
{
    return [super crowd CROWD(ARGUMENTS)];
}

- (double)sum:(int)count, ...
{
    return [super sum:2, 1L, 0.5, 2L, 0.25];
}
@end

static Echo *echo;

/* What the slow paths call must not be able to disturb the message's arguments. */
static void clobber_registers(void)
{
#ifdef __x86_64__
    __asm__ volatile(".irp n,0,1,2,3,4,5,6,7\n pcmpeqd %%xmm\\n, %%xmm\\n\n .endr\n"
                     ".irp r,rax,rdi,rsi,rdx,rcx,r8,r9\n mov $-1, %%\\r\n .endr" ::
                         : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "rax",
                           "rdi", "rsi", "rdx", "rcx", "r8", "r9");
#else
    __asm__ volatile(".irp n,0,1,2,3,4,5,6,7,8\n movi v\\n\\().16b, #255\n mov x\\n, #-1\n .endr" ::
                         : "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "x0", "x1", "x2",
                           "x3", "x4", "x5", "x6", "x7", "x8");
#endif
}

@interface Resolving : NSObject
@end
@implementation Resolving
+ (BOOL)resolveInstanceMethod:(SEL)selector
{
    Method method = class_getInstanceMethod([Echo class], selector);
    class_addMethod(self, selector, method_getImplementation(method), "");
    clobber_registers();
    return YES;
}
@end

@interface Redirecting : NSObject
@end
@implementation Redirecting
- (id)forwardingTargetForSelector:(SEL)selector
{
    clobber_registers();
    return echo;
}
@end

static IMP forward_to_echo(id receiver, SEL selector, bool stret)
{
    IMP imp = class_getMethodImplementation([Echo class], selector);
    clobber_registers();
    return imp;
}

#define CHECK_ECHO(Type, ...)                                                                      \
    do {                                                                                           \
        Type sent = __VA_ARGS__, got = [receiver echo##Type:sent tag:77], zero = {0};              \
        CHECK(memcmp(&got, receiver ? &sent : &zero, sizeof got) == 0);                            \
    } while (0)

static void check_every_type(Echo *receiver)
{
    CHECK_ECHO(Bytes4, {"abcd"});
    CHECK_ECHO(Bytes5, {"abcde"});
    CHECK_ECHO(Bytes16, {"abcdefghijklmnop"});
    CHECK_ECHO(Bytes17, {"abcdefghijklmnopq"});
    CHECK_ECHO(Bytes32, {"abcdefghijklmnopqrstuvwxyz012345"});
    CHECK_ECHO(Floats, {1.5f, 2.5f, 3.5f});
    CHECK_ECHO(Pair, {1.5, 2.5});
    CHECK_ECHO(Quad, {1.5, 2.5, 3.5, 4.5});
    CHECK_ECHO(Mixed, {-1, 2.5});
    CHECK_ECHO(Vector, {-1, -2});
    int present = receiver != nil;
    Long third = 1.0L / 3;
    CHECK([receiver echoLong:third tag:77] == third * present);
    CHECK([receiver echoComplex:third + 2 * I tag:77] == (present ? third + 2 * I : 0));
    CHECK_EQ([receiver crowd CROWD(VALUES)], present);
    CHECK([receiver sum:2, 1L, 0.5, 2L, 0.25] == 3.75 * present);
}

static void check_miss_then_hit(Class cls)
{
    id receiver = [cls new];
    for (int round = 0; round < 4; round++) /* growth drops entries, so hits come late */
        check_every_type(receiver);
    [receiver release];
}

#ifdef __x86_64__
#include <cpuid.h>
typedef long Wide __attribute__((vector_size(32)));
#define USES_AVX __attribute__((target("avx")))

USES_AVX static long sum_wide(id self, SEL cmd, Wide value)
{
    return value[0] + value[1] + value[2] + value[3];
}

static BOOL resolve_as_sum(Class cls, SEL cmd, SEL selector)
{
    class_addMethod(cls, selector, (IMP)sum_wide, "");
    __asm__ volatile("vzeroall" ::
                         : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",
                           "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
    return YES;
}

/* The first round resolves and grows the cache. Later ones only search, and save less. */
USES_AVX static void test_wide_vectors_survive_misses(void)
{
    Class cls = objc_allocateClassPair([NSObject class], "Summing", 0);
    class_addMethod(object_getClass(cls), @selector(resolveInstanceMethod:), (IMP)resolve_as_sum,
                    "");
    objc_registerClassPair(cls);
    id object = [cls new];
    for (int round = 0; round < 3; round++) {
        for (char name[] = "a:"; name[0] <= 'z'; name[0]++) {
            long (*send)(id, SEL, Wide) = (long (*)(id, SEL, Wide))objc_msgSend;
            CHECK_EQ(send(object, sel_registerName(name), (Wide){1, 20, 300, 4000}), 4321);
        }
        _objc_flush_caches(cls);
    }
    [object release];
}
#endif

@interface Chain : NSObject
@end
@implementation Chain
static long resolved(id self, SEL cmd)
{
    return 5;
}

+ (BOOL)resolveInstanceMethod:(SEL)selector
{
    if (selector == sel_registerName("unknown"))
        note("resolve");
    return NO;
}

+ (BOOL)resolveClassMethod:(SEL)selector
{
    note(sel_getName(selector));
    return class_addMethod(object_getClass(self), selector, (IMP)resolved, "q@:");
}

- (id)forwardingTargetForSelector:(SEL)selector
{
    note("target");
    return self; /* which counts as none */
}

- (void)doesNotRecognizeSelector:(SEL)selector
{
    note("unrecognized");
    @throw self;
}
@end

static void test_lookup_chain(void)
{
    objcrt_forward_hook foundation = objcrt_set_forward_hook(NULL);
    id chain = [Chain new];
    CHECK_THROWS(SEND(long, chain, "unknown"));
    CHECK_LOG("resolve target unrecognized");
    for (int i = 0; i < 3; i++) { /* until the cache has stopped growing, and keeps the failure */
        event_log[0] = 0;
        CHECK_THROWS(SEND(long, chain, "unknown"));
    }
    CHECK_LOG("target unrecognized");
    CHECK_EQ(SEND(long, [Chain class], "lazy") + SEND(long, [Chain class], "lazy"), 10);
    CHECK_LOG("lazy");

    SEL unknown = sel_registerName("unknown");
    CHECK_EQ(class_getMethodImplementation([Chain class], unknown), _objc_msgForward);
#ifdef __x86_64__
    CHECK_EQ(class_getMethodImplementation_stret([Chain class], unknown), _objc_msgForward_stret);
#endif
    CHECK_THROWS(((void (*)(id, SEL))_objc_msgForward)(chain, @selector(hash)));
    CHECK_LOG("target unrecognized");
    [chain release];
    objcrt_set_forward_hook(foundation);
}

static long handle_forward(id self, SEL cmd)
{
    return (long)cmd;
}

static Bytes32 handle_forward_stret(id self, SEL cmd)
{
    return (Bytes32){"forwarded"};
}

static void test_forward_handler(void)
{
    objc_setForwardHandler(handle_forward, handle_forward_stret);
    CHECK_EQ(SEND(long, echo, "anything"), sel_registerName("anything"));
#ifdef __x86_64__
    CHECK_STR([(Echo *)[Echo class] echoBytes32:(Bytes32){""} tag:0].bytes, "forwarded");
#endif
}

int main(void)
{
    echo = [Echo new];
    check_every_type(nil);
    check_miss_then_hit([Echo class]);
    check_miss_then_hit([Child class]);
    _objc_flush_caches(Nil);
    check_miss_then_hit([Child class]);
    check_miss_then_hit([Resolving class]);
    check_miss_then_hit([Redirecting class]);
    objcrt_forward_hook foundation = objcrt_set_forward_hook(forward_to_echo);
    check_miss_then_hit([NSObject class]);
    objcrt_set_forward_hook(foundation);

    _objc_registerTaggedPointerClass(OBJC_TAG_1, [Echo class]);
    _objc_registerTaggedPointerClass(OBJC_TAG_Last52BitPayload, [Child class]);
    check_every_type(_objc_makeTaggedPointer(OBJC_TAG_1, 5));
    check_every_type(_objc_makeTaggedPointer(OBJC_TAG_Last52BitPayload, 5));

    struct objc_super exactly = {echo, [Echo class]};
    CHECK(((double (*)(struct objc_super *, SEL, int, ...))objc_msgSendSuper)(
              &exactly, @selector(sum:), 1, 1L, 0.5) == 1.5);

#ifdef __x86_64__
    unsigned eax, ebx, features, edx;
    __cpuid(1, eax, ebx, features, edx);
    if ((features & bit_AVX) && (features & bit_OSXSAVE))
        test_wide_vectors_survive_misses();
#endif
    test_lookup_chain();
    test_forward_handler();
    [echo release];
}
