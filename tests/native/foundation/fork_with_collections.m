// The child of a fork finds every collection unlocked and whole, whatever other threads were doing.
// MEMORY: mrc
// EXCEPT: tsan asan aarch64 -- they do not support the child of a threaded process
#import "_faults.h"

#include <sys/wait.h>

static _Atomic bool is_over;

static void in_child(dispatch_block_t body)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        body();
        _exit(0);
    }
    int status;
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK_EQ(status, 0);
}

static void keep_doing(dispatch_block_t change)
{
    [NSThread detachNewThreadWithBlock:^{
        while (!is_over)
            change();
    }];
}

static void changes_are_never_half_done(void)
{
    enum { COUNT = 2000 };
    NSMutableArray *array = [NSMutableArray array];
    NSMutableDictionary *dictionary = [NSMutableDictionary dictionary];
    for (int i = 0; i < COUNT; i++)
        [array addObject:@(i)];
    keep_doing(^{
        [array insertObject:@(-1) atIndex:COUNT / 2];
        [array removeObjectAtIndex:COUNT / 2];
    });
    keep_doing(^{
        for (int i = 0; i < COUNT; i++)
            dictionary[@(i)] = @(i);
        [dictionary removeAllObjects];
    });
    for (int round = 0; round < 25; round++) {
        usleep(500);
        in_child(^{
            [array removeObject:@(-1)];
            CHECK_EQ(array.count, COUNT);
            for (int i = 0; i < COUNT; i++)
                CHECK_EQ([array[i] intValue], i);
            for (NSUInteger i = 0; i < dictionary.count; i++)
                CHECK_EQ([dictionary[@(i)] intValue], i);
        });
    }
    is_over = true;
}

static dispatch_semaphore_t is_retaining, may_go_on;

@interface SlowToRetain : NSObject
@property bool blocks;
@end

@implementation SlowToRetain
- (id)retain
{
    if (_blocks) {
        dispatch_semaphore_signal(is_retaining);
        dispatch_semaphore_wait(may_go_on, DISPATCH_TIME_FOREVER);
    }
    return [super retain];
}
@end

static void a_lock_that_is_never_given_up_is_taken_over(void)
{
    is_retaining = dispatch_semaphore_create(0);
    may_go_on = dispatch_semaphore_create(0);
    SlowToRetain *member = [SlowToRetain new];
    NSMutableDictionary *dictionary = [NSMutableDictionary dictionaryWithObject:member forKey:@1];
    member.blocks = true;
    [NSThread detachNewThreadWithBlock:^{
        [dictionary allValues];
    }];
    AWAIT(is_retaining);
    in_child(^{
        dictionary[@2] = @2;
        CHECK_EQ(dictionary.count, 2);
    });
}

int main(void)
{
    @autoreleasepool {
        changes_are_never_half_done();
        a_lock_that_is_never_given_up_is_taken_over();
    }
}
