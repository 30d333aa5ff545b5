// What Darwin's headers give to code that imports Foundation.
// FLAGS: -Wall -Wextra -Werror -Wno-nullability-completeness
// OUTPUT: \[org.example:tests\] 100%\{x\} one 2\n\Z
#import <Cocoa/Cocoa.h>

#include "../check.h"
#include <dirent.h> /* these come after __nonnull has changed its meaning */
#include <dlfcn.h>
#include <libkern/OSAtomic.h>
#include <mach/mach.h>
#include <os/log.h>
#include <spawn.h>
#include <sys/syscall.h>

#if !NS_BLOCKS_AVAILABLE || !(__IPHONE_8_0 < __IPHONE_10_3)
#error Apple code would take the wrong branch
#endif

typedef id __nullable (^Step)(id __nullable input);
typedef id __nonnull (^Maker)(void);
typedef NSString *__nonnull (*Namer)(id __null_unspecified, id _Nonnull (^_Nonnull)(int, int));
typedef CF_OPTIONS(uint8_t, Flags) { FlagOne = 1 };
OS_ENUM(shade, uint8_t, SHADE_LIGHT, SHADE_DARK);
static int kept __used;
_Static_assert(sizeof(posix_spawn_file_actions_t) == 80, "it has a field named __used");

static void test_sorting(void)
{
    struct pair {
        int key, order;
    } pairs[] = {{2, 0}, {1, 1}, {2, 2}, {1, 3}, {0, 4}};
    int (^byKey)(const void *, const void *) = ^(const void *a, const void *b) {
        return *(const int *)a - *(const int *)b;
    };
    CHECK_EQ(mergesort_b(pairs, 5, sizeof *pairs, byKey), 0);
    int orders[] = {4, 1, 3, 0, 2};
    for (int i = 0; i < 5; i++)
        CHECK_EQ(pairs[i].order, orders[i]);
    qsort_b(orders, 5, sizeof(int), byKey);
    for (int i = 0; i < 5; i++)
        CHECK(bsearch_b(&i, orders, 5, sizeof(int), byKey) == &orders[i]);
    CHECK(bsearch_b(&(int){9}, orders, 5, sizeof(int), byKey) == NULL);
}

static void test_libc(void)
{
    char text[8] = {0};
    memset_pattern4(text, "abcd", 7);
    CHECK_STR(text, "abcdabc");
    CHECK(strnstr(text, "da", 5) == text + 3 && strnstr(text, "da", 4) == NULL);
    CHECK(fls(0) == 0 && fls(-1) == 32 && flsl(1L << 40) == 41);
    Dl_info place;
    CHECK(dladdr((void *)qsort_b, &place) != 0);
    CHECK_EQ(CFSwapInt32HostToBig(0x01020304), 0x04030201);
    CHECK_EQ(NSSwapLittleShortToHost(0x0102), 0x0102);
    CHECK_EQ(OSReadBigInt16("\1\2\3", 1), 0x0203);
    CHECK(NSSwapHostDoubleToBig(1).v == 0xf03f);
    CHECK(CFConvertFloatSwappedToHost(CFConvertFloatHostToSwapped(1.5)) == 1.5);

    uint8_t bits[2] = {0};
    CHECK(!OSAtomicTestAndSet(9, bits) && bits[1] == 0x40 && OSAtomicTestAndClear(9, bits));
    CHECK_EQ(bits[1], 0);
    OSQueueHead queue = OS_ATOMIC_QUEUE_INIT;
    void *first, *second;
    OSAtomicEnqueue(&queue, &first, 0);
    OSAtomicEnqueue(&queue, &second, 0);
    CHECK(OSAtomicDequeue(&queue, 0) == &second && OSAtomicDequeue(&queue, 0) == &first);
    CHECK(OSAtomicDequeue(&queue, 0) == NULL);
}

static void test_threads(void)
{
    uint64_t number = 0;
    CHECK_EQ(pthread_threadid_np(0, &number), 0);
    CHECK(number == (uint64_t)syscall(SYS_gettid) && number == mach_thread_self());
    char *top = pthread_get_stackaddr_np(pthread_self()), *here = __builtin_frame_address(0);
    CHECK(here < top && here > top - pthread_get_stacksize_np(pthread_self()));
    char name[64];
    CHECK_EQ(pthread_setname_np("a name that is too long"), 0);
    pthread_getname_np(pthread_self(), name, sizeof name);
    CHECK_STR(name, "a name that is ");
    CHECK_EQ(pthread_setname_np(pthread_self(), "short"), 0);

    pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    CHECK(pthread_mutex_lock(&mutex) == 0 && pthread_mutex_trylock(&mutex) == 0);
    pthread_mutex_unlock(&mutex);
    CHECK_EQ(pthread_cond_timedwait_relative_np(&condition, &mutex, &(struct timespec){0, 1000}),
             ETIMEDOUT);
    pthread_mutex_unlock(&mutex);
}

#define CHECK_RECT(rect, ...) CHECK(NSEqualRects(rect, CGRectMake(__VA_ARGS__)))

static void test_geometry(void)
{
    CGRect box = CGRectMake(0, 0, 10, 20), flipped = CGRectMake(10, 20, -10, -20), slice, rest;
    CHECK(CGRectEqualToRect(box, flipped) && !NSEqualRects(box, flipped));
    CHECK(CGRectGetMinX(flipped) == 0 && CGRectGetMidY(flipped) == 10 && NSMaxX(flipped) == 0);
    CHECK(NSIsEmptyRect(flipped) && !CGRectIsEmpty(flipped));
    CHECK(CGRectContainsPoint(box, CGPointZero) && !CGRectContainsPoint(box, CGPointMake(10, 5)));
    CHECK_RECT(CGRectIntersection(box, CGRectMake(5, 5, 20, 5)), 5, 5, 5, 5);
    CHECK(CGRectIsNull(CGRectIntersection(box, CGRectMake(11, 0, 1, 1))));
    CHECK(CGRectIsNull(CGRectIntersection(box, CGRectNull)) &&
          CGRectIsNull(CGRectInset(box, 6, 0)));
    CHECK_RECT(NSIntersectionRect(box, CGRectMake(11, 0, 1, 1)), 0, 0, 0, 0);
    CHECK_RECT(CGRectUnion(box, CGRectMake(-1, 30, 0, 0)), -1, 0, 11, 30);
    CHECK_RECT(NSUnionRect(box, CGRectMake(-1, 30, 0, 0)), 0, 0, 10, 20);
    CHECK_RECT(CGRectIntegral(CGRectMake(0.5, -0.5, 1, 1)), 0, -1, 2, 2);
    CGRectDivide(box, &slice, &rest, 5, CGRectMaxYEdge);
    CHECK_RECT(slice, 0, 15, 10, 5);
    CHECK_RECT(rest, 0, 0, 10, 15);

    CGAffineTransform t = CGAffineTransformScale(CGAffineTransformMakeTranslation(1, 2), 2, -4);
    CHECK(
        CGPointEqualToPoint(CGPointApplyAffineTransform(CGPointMake(1, 1), t), CGPointMake(3, -2)));
    CHECK(CGAffineTransformIsIdentity(CGAffineTransformConcat(t, CGAffineTransformInvert(t))));
    CHECK_RECT(CGRectApplyAffineTransform(box, t), 1, -78, 20, 80);
    CHECK(CGPointApplyAffineTransform(CGPointMake(1, 0), CGAffineTransformMakeRotation(M_PI_2)).y ==
          1);
}

int main(void)
{
    test_sorting();
    test_libc();
    test_threads();
    test_geometry();
    os_log_error(os_log_create("org.example", "tests"), "100%%{x} %{public}@ %{private}d", @"one",
                 2);
    os_log_debug(OS_LOG_DEFAULT, "dropped");
    os_log(OS_LOG_DISABLED, "dropped");
    return 0;
}
