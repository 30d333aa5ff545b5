// Operations, run loops, notifications and locks: one source for this project and for GNUstep Base.
// It is built without ARC, and keeps to the Objective-C that gcc accepts. Times are the whole
// process's CPU time. A number in a row's name is how many things are pending at once.
#define ROW_CLOCK CLOCK_PROCESS_CPUTIME_ID
#include "rows.h"
#import <Foundation/Foundation.h>

static long calls;

@interface Step : NSOperation
@end

@implementation Step
- (void)main
{
    __atomic_fetch_add(&calls, 1, __ATOMIC_RELAXED);
}
- (void)note:(id)argument
{
    calls++;
}
@end

static Step *target;
static NSMutableArray *names;

static void expect_calls(long count)
{
    if (calls != count) {
        fprintf(stderr, "%ld of %ld calls were made\n", calls, count);
        exit(1);
    }
    calls = 0;
}

/* Defines a row for each of two sizes, from a function that handles one batch. */
/* clang-format off */
#define IN_BATCHES(name, size) \
    static void name##_##size(long n) { \
        for (long done = 0; done < n; done += size) { \
            NSAutoreleasePool *pool = [NSAutoreleasePool new]; \
            name(size); \
            [pool drain]; \
        } \
    }
#define SMALL_AND_LARGE(name) IN_BATCHES(name, 10) IN_BATCHES(name, 900)
#define BOTH_ROWS(name) ROW(name##_10, 900), ROW(name##_900, 900)
/* clang-format on */

static void operation_start(long n)
{
    REPEAT
    {
        Step *step = [Step new];
        [step start];
        [step release];
    }
    expect_calls(n);
}

static void invocation_operation(long n)
{
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    REPEAT[[[[NSInvocationOperation alloc] initWithTarget:target
                                                 selector:@selector(note:)
                                                   object:nil] autorelease] start];
    [pool drain];
    expect_calls(n);
}

static void run_steps(long n, BOOL is_chain)
{
    static NSOperationQueue *queue;
    queue = queue ?: [NSOperationQueue new];
    NSMutableArray *steps = [NSMutableArray array];
    REPEAT
    {
        Step *step = [[Step new] autorelease];
        if (is_chain && i > 0)
            [step addDependency:[steps lastObject]];
        [steps addObject:step];
    }
    [queue addOperations:steps waitUntilFinished:YES];
    expect_calls(n);
}

static void operation_queue(long n)
{
    run_steps(n, NO);
}
SMALL_AND_LARGE(operation_queue)

static void operation_chain(long n)
{
    run_steps(n, YES);
}
SMALL_AND_LARGE(operation_chain)

static void run_until_called(long count)
{
    do
        [[NSRunLoop currentRunLoop] runMode:NSDefaultRunLoopMode beforeDate:[NSDate distantPast]];
    while (calls < count);
    expect_calls(count);
}

static void perform_after_delay(long n)
{
    REPEAT [target performSelector:@selector(note:) withObject:nil afterDelay:-1];
    run_until_called(n);
}
SMALL_AND_LARGE(perform_after_delay)

static void perform_cancel(long n)
{
    REPEAT
    [target performSelector:@selector(note:) withObject:[names objectAtIndex:i] afterDelay:100];
    REPEAT [NSObject cancelPreviousPerformRequestsWithTarget:target
                                                    selector:@selector(note:)
                                                      object:[names objectAtIndex:i]];
    run_until_called(0);
}
SMALL_AND_LARGE(perform_cancel)

static void observer_add_post_remove(long n)
{
    NSNotificationCenter *center = [NSNotificationCenter defaultCenter];
    REPEAT [center addObserver:target
                      selector:@selector(note:)
                          name:[names objectAtIndex:i]
                        object:nil];
    REPEAT [center postNotificationName:[names objectAtIndex:i] object:nil];
    REPEAT [center removeObserver:target name:[names objectAtIndex:i] object:nil];
    expect_calls(n);
}
SMALL_AND_LARGE(observer_add_post_remove)

static void notification_queue(long n)
{
    NSNotificationCenter *center = [NSNotificationCenter defaultCenter];
    [center addObserver:target selector:@selector(note:) name:nil object:names];
    REPEAT [[NSNotificationQueue defaultQueue]
        enqueueNotification:[NSNotification notificationWithName:[names objectAtIndex:i]
                                                          object:names]
               postingStyle:NSPostASAP];
    run_until_called(n);
    [center removeObserver:target];
}
SMALL_AND_LARGE(notification_queue)

static void condition_lock(long n)
{
    NSConditionLock *lock = [[NSConditionLock alloc] initWithCondition:0];
    REPEAT
    {
        [lock lockWhenCondition:i];
        [lock unlockWithCondition:i + 1];
    }
    [lock release];
}

static void progress_children(long n)
{
    NSProgress *parent = [NSProgress discreteProgressWithTotalUnitCount:n];
    NSMutableArray *children = [NSMutableArray array];
    REPEAT [children addObject:[NSProgress progressWithTotalUnitCount:1
                                                               parent:parent
                                                     pendingUnitCount:1]];
    REPEAT [[children objectAtIndex:i] setCompletedUnitCount:1];
}
SMALL_AND_LARGE(progress_children)

static const struct row rows[] = {
    ROW(operation_start, 900),     ROW(invocation_operation, 900),
    BOTH_ROWS(operation_chain), /* GNUstep Base crashes if these come after the next two */
    BOTH_ROWS(operation_queue),    BOTH_ROWS(perform_after_delay),
    BOTH_ROWS(perform_cancel),     BOTH_ROWS(observer_add_post_remove),
    BOTH_ROWS(notification_queue), ROW(condition_lock, 100000),
    BOTH_ROWS(progress_children),
};

int main(int argc, char **argv)
{
    [NSAutoreleasePool new];
    target = [Step new];
    names = [NSMutableArray array];
    for (int i = 0; i < 900; i++)
        [names addObject:[NSString stringWithFormat:@"notification number %d", i]];
    /* So that the run loop is never empty. */
    [NSTimer scheduledTimerWithTimeInterval:1e6
                                     target:target
                                   selector:@selector(note:)
                                   userInfo:nil
                                    repeats:YES];
    return RUN_ROWS(rows, argc, argv);
}
