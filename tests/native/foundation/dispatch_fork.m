// The child of a fork has working queues and none of the parent's work. Exit does not wait.
// EXCEPT: tsan asan aarch64 -- they cannot start threads in the child of a threaded process
#import "_faults.h"

#include <objcrt/pending_work.h>
#include <sys/wait.h>

int main(void)
{
    static dispatch_once_t once;
    dispatch_queue_t queue = dispatch_queue_create("busy", NULL);
    dispatch_group_t group = dispatch_group_create();
    dispatch_semaphore_t entered = dispatch_semaphore_create(0);
    NSRecursiveLock *lock = [NSRecursiveLock new];
    dispatch_group_async(group, queue, ^{
        [lock lock];
        [lock lock];
        dispatch_once(&once, ^{
            dispatch_semaphore_signal(entered);
            pause();
        });
    });
    dispatch_block_t forbidden = ^{
        CHECK_FAIL("the parent's work ran");
    };
    dispatch_async(queue, forbidden);
    dispatch_async(dispatch_get_main_queue(), forbidden);
    [NSRunLoop.mainRunLoop performBlock:forbidden];
    NSOperationQueue *operations = [NSOperationQueue new];
    operations.suspended = YES;
    [operations addOperationWithBlock:forbidden];
    dispatch_after(dispatch_time(0, 100 * NSEC_PER_SEC), queue, forbidden);
    AWAIT(entered);

    pid_t child = fork();
    if (child == 0) {
        CHECK(!objcrt_has_pending_work());
        [lock lock];
        [lock unlock];
        operations.suspended = NO;
        [operations addOperationWithBlock:^{
            CHECK([lock tryLock]);
        }];
        [operations waitUntilAllOperationsAreFinished];
        dispatch_group_async(group, queue, ^{
            dispatch_once(&once, ^{
                dispatch_async(dispatch_get_main_queue(), ^{
                    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
                    exit(42);
                });
            });
        });
        dispatch_main();
    }
    int status;
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK_EQ(status, 42 << 8);
}
