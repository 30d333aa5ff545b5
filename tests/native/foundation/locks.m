// Users' locks exclude each other, and report their misuse.
#import "_faults.h"

#import <libkern/OSAtomic.h>
#import <os/lock.h>

static void check_exclusion(dispatch_block_t lock, dispatch_block_t unlock)
{
    __block int count = 0;
    dispatch_group_t group = dispatch_group_create();
    for (int thread = 0; thread < 4; thread++)
        dispatch_group_async(group, dispatch_get_global_queue(0, 0), ^{
            for (int i = 0; i < 2000; i++) {
                lock();
                int seen = count;
                if (i % 1000 == 0)
                    usleep(500);
                count = seen + 1;
                unlock();
            }
        });
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
    CHECK_EQ(count, 8000);
}

#define CHECK_EXCLUSION(lock, unlock)                                                              \
    check_exclusion(                                                                               \
        ^{                                                                                         \
            lock;                                                                                  \
        },                                                                                         \
        ^{                                                                                         \
            unlock;                                                                                \
        })

int main(void)
{
    static os_unfair_lock unfair = OS_UNFAIR_LOCK_INIT;
    CHECK_EXCLUSION(os_unfair_lock_lock(&unfair), os_unfair_lock_unlock(&unfair));
    CHECK(os_unfair_lock_trylock(&unfair) && !os_unfair_lock_trylock(&unfair));
    os_unfair_lock_assert_owner(&unfair);
    CHECK_FAULT("recursively lock an os_unfair_lock", os_unfair_lock_lock(&unfair));
    os_unfair_lock_unlock(&unfair);
    CHECK_FAULT("not owned by current thread", os_unfair_lock_unlock(&unfair));

    static OSSpinLock spin = OS_SPINLOCK_INIT;
    CHECK_EXCLUSION(OSSpinLockLock(&spin), OSSpinLockUnlock(&spin));
    int32_t counter = 4;
    CHECK_EQ(OSAtomicIncrement32Barrier(&counter), 5);
    CHECK(!OSAtomicCompareAndSwap32(4, 9, &counter) && OSAtomicCompareAndSwap32(5, 9, &counter));

    NSLock *plain = [NSLock new];
    CHECK_EXCLUSION([plain lock], [plain unlock]);
    [plain lock];
    CHECK(![plain lockBeforeDate:[NSDate dateWithTimeIntervalSinceNow:0.002]]);
    CHECK_FAULT("deadlock", [plain lock]);
    [plain unlock];

    NSRecursiveLock *recursive = [NSRecursiveLock new];
    CHECK_EXCLUSION([recursive lock];[recursive lock], [recursive unlock];[recursive unlock]);

    NSCondition *condition = [NSCondition new];
    __block bool is_ready = false;
    [condition lock];
    CHECK(![condition waitUntilDate:NSDate.now]);
    [NSThread detachNewThreadWithBlock:^{
        [condition lock];
        is_ready = true;
        [condition signal];
        [condition unlock];
    }];
    while (!is_ready)
        [condition wait];
    [condition unlock];
}
