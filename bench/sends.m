// Cached sends, without ARC. Where a selector lands in a cache depends on its address, so the rows
// for one selector are the mean over ten of them, each in a loop of its own.
#include "rows.h"
#include "subjects.h"

enum { CLASSES = 64 };

#define STEP(name)                                                                                 \
    -(long)name : (long)x                                                                          \
    {                                                                                              \
        return x + 1;                                                                              \
    }
#define STEP_WITH_SUPER(name)                                                                      \
    -(long)name : (long)x                                                                          \
    {                                                                                              \
        return [super name:x] + 1;                                                                 \
    }
#define SEND_STEPS(name)                                                                           \
    for (long i = 0; i < n / 10; i++)                                                              \
        KEEP([RECEIVER name:i]);

// clang-format off
@interface Base : NSObject @end
@implementation Base TEN(STEP, step) @end
@interface Derived : Base @end
@implementation Derived TEN(STEP_WITH_SUPER, step) @end
// clang-format on

static long plain_step(id self, SEL cmd, long x)
{
    return x + 1;
}
static long (*volatile plain)(id, SEL, long) = plain_step;

static void c_call(long n)
{
    REPEAT KEEP(plain(nil, 0, i));
}

#define RECEIVER o
static void send(long n)
{
    Base *o = [[Base alloc] init];
    TEN(SEND_STEPS, step)
}
static void send_super(long n)
{
    Base *o = [[Derived alloc] init];
    TEN(SEND_STEPS, step)
}
#undef RECEIVER

#define RECEIVER all[i % CLASSES]
static void send_many_classes(long n)
{
    static Base *all[CLASSES];
    if (!all[0])
        for (int i = 0; i < CLASSES; i++)
            all[i] = [[make_class([Base class]) alloc] init];
    TEN(SEND_STEPS, step)
}

static void send_1000_selectors(long n)
{
    Wide *o = [[Wide alloc] init];
    for (long done = 0; done < n; done += 1000) {
        THOUSAND(SEND)
    }
}

static const struct row rows[] = {
    ROW(c_call, 5000000),
    ROW(send, 5000000),
    ROW(send_super, 3000000),
    ROW(send_many_classes, 5000000),
    ROW(send_1000_selectors, 2000000),
};

int main(int argc, char **argv)
{
    return RUN_ROWS(rows, argc, argv);
}
