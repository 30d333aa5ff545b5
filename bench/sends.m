// Cached sends, without ARC. Where a selector lands in a cache depends on its address, so the rows
// for one send are the mean over ten selectors, each with classes and a loop of its own.
#include "rows.h"
#include "subjects.h"

enum { SELECTORS = 10, CLASSES = 64 };

// clang-format off
#define STEP(name) - (long)name:(long)x { return x + 1; }
#define STEP_WITH_SUPER(name) - (long)name:(long)x { return [super name:x] + 1; }
#define SELECTOR(name) @selector(name:),
#define LOOP(name) for (long i = 0; i < n / SELECTORS; i++) KEEP([RECEIVER name:i]); loop++;

@interface Base : NSObject @end
@implementation Base TEN(STEP, step) @end
@interface Derived : Base @end
@implementation Derived TEN(STEP_WITH_SUPER, step) @end
// clang-format on

static Base *bases[SELECTORS][CLASSES], *deriveds[SELECTORS];

// The ten selectors get one method, as if one program had been linked in ten ways.
static void share_one_method(Class cls)
{
    SEL selectors[] = {TEN(SELECTOR, step)};
    IMP first = method_getImplementation(class_getInstanceMethod(cls, selectors[0]));
    for (int i = 1; i < SELECTORS; i++)
        method_setImplementation(class_getInstanceMethod(cls, selectors[i]), first);
}

static void make_receivers(void)
{
    share_one_method([Base class]);
    share_one_method([Derived class]);
    for (int loop = 0; loop < SELECTORS; loop++) {
        deriveds[loop] = [[make_class([Derived class]) alloc] init];
        for (int i = 0; i < CLASSES; i++)
            bases[loop][i] = [[make_class([Base class]) alloc] init];
    }
}

static void send(long n)
{
    int loop = 0;
#define RECEIVER bases[loop][0]
    TEN(LOOP, step)
#undef RECEIVER
}

static void send_super(long n)
{
    int loop = 0;
#define RECEIVER deriveds[loop]
    TEN(LOOP, step)
#undef RECEIVER
}

static void send_many_classes(long n)
{
    int loop = 0;
#define RECEIVER bases[loop][i % CLASSES]
    TEN(LOOP, step)
#undef RECEIVER
}

// From here on the send's jump has several targets, as in a real program.
static void send_10_selectors(long n)
{
    Wide *o = [[Wide alloc] init];
#define SEND_OFTEN(name)                                                                           \
    for (long i = 0; i < n / 10; i++)                                                              \
    SEND(name)
    TEN(SEND_OFTEN, a0)
}

static void send_1000_selectors(long n)
{
    Wide *o = [[Wide alloc] init];
    for (long done = 0; done < n; done += 1000) {
        THOUSAND(SEND)
    }
}

// The least that a send can cost: a call of a function that only jumps to the method.
typedef long (*method_function)(id, SEL);
static method_function methods[1000];

__attribute__((noinline)) static long jump(const method_function *method)
{
    return (*method)(nil, 0);
}

// clang-format off
#define JUMP(name) KEEP(jump(method++));
#define JUMP_OFTEN(name) for (long i = 0; i < n / 10; i++) KEEP(jump(method)); method++;
// clang-format on

static void jump_1(long n)
{
    REPEAT KEEP(jump(methods + 1));
}
static void jump_10(long n)
{
    const method_function *method = methods;
    TEN(JUMP_OFTEN, a0)
}
static void jump_1000(long n)
{
    for (long done = 0; done < n; done += 1000) {
        const method_function *method = methods;
        THOUSAND(JUMP)
    }
}

static const struct row rows[] = {
    ROW(send, 5000000),
    ROW(send_super, 3000000),
    ROW(send_many_classes, 5000000),
    ROW(send_10_selectors, 5000000),
    ROW(send_1000_selectors, 2000000),
    ROW(jump_1, 5000000),
    ROW(jump_10, 5000000),
    ROW(jump_1000, 2000000),
};

int main(int argc, char **argv)
{
    make_receivers();
    unsigned count;
    Method *all = class_copyMethodList([Wide class], &count);
    for (unsigned i = 0; i < count; i++)
        methods[i] = (method_function)method_getImplementation(all[i]);
    return RUN_ROWS(rows, argc, argv);
}
