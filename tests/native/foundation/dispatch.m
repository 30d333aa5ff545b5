// Queues, groups, semaphores and once.
// FLAGS: -O1 -fobjc-arc-exceptions
#import "_faults.h"

#import <objcrt/lock.h>

#define GLOBAL dispatch_get_global_queue(0, 0)
#define FOREVER DISPATCH_TIME_FOREVER

static void serial_queues_keep_order(void)
{
    dispatch_queue_t queue = dispatch_queue_create("serial", DISPATCH_QUEUE_SERIAL);
    __block int next = 0;
    for (int i = 0; i < 2000; i++)
        (i % 100 == 99 ? dispatch_sync : dispatch_async)(queue, ^{
            CHECK_EQ(next++, i);
            CHECK_STR(dispatch_queue_get_label(DISPATCH_CURRENT_QUEUE_LABEL), "serial");
        });
    CHECK_EQ(next, 2000);
    CHECK_STR(dispatch_queue_get_label(DISPATCH_CURRENT_QUEUE_LABEL), "com.apple.main-thread");
}

static void barriers_run_alone(void)
{
    dispatch_queue_t queue = dispatch_queue_create("readers", DISPATCH_QUEUE_CONCURRENT);
    __block int version = 0;
    static _Atomic int reads;
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < 5; i++)
            dispatch_async(queue, ^{
                CHECK_EQ(version, round);
                reads++;
            });
        dispatch_barrier_async(queue, ^{
            CHECK_EQ(reads, ++version * 5);
        });
    }
    dispatch_barrier_sync(queue, ^{
        CHECK_EQ(version, 100);
    });
}

static void the_pool_grows_past_blocked_workers(void)
{
    dispatch_group_t arrived = dispatch_group_create(), done = dispatch_group_create();
    for (int i = 0; i < 20; i++)
        dispatch_group_enter(arrived);
    for (int i = 0; i < 20; i++)
        dispatch_group_async(done, GLOBAL, ^{
            dispatch_group_leave(arrived);
            dispatch_group_wait(arrived, FOREVER);
        });
    CHECK_EQ(dispatch_group_wait(done, dispatch_time(0, 20 * NSEC_PER_SEC)), 0);
}

static void groups_and_semaphores(void)
{
    dispatch_group_t group = dispatch_group_create();
    dispatch_semaphore_t notified = dispatch_semaphore_create(0);
    dispatch_group_enter(group);
    dispatch_group_notify(group, GLOBAL, ^{
        dispatch_semaphore_signal(notified);
    });
    CHECK(dispatch_group_wait(group, SOON) != 0);
    CHECK(dispatch_semaphore_wait(notified, SOON) != 0);
    dispatch_group_leave(group);
    AWAIT(notified);
    CHECK_FAULT("Unbalanced call to dispatch_group_leave", dispatch_group_leave(group));
    CHECK(dispatch_semaphore_create(-1) == nil);

    dispatch_semaphore_t mutex = dispatch_semaphore_create(1);
    __block int count = 0;
    dispatch_apply(2000, GLOBAL, ^(size_t i) {
        dispatch_semaphore_wait(mutex, FOREVER);
        count++;
        dispatch_semaphore_signal(mutex);
    });
    CHECK_EQ(count, 2000);
}

static void delayed_work_runs_in_order_of_time(void)
{
    dispatch_queue_t queue = dispatch_queue_create(NULL, NULL);
    dispatch_semaphore_t done = dispatch_semaphore_create(0);
    dispatch_time_t start = dispatch_time(DISPATCH_TIME_NOW, 200 * NSEC_PER_MSEC);
    __block int next = 0;
    for (int i = 0; i < 101; i++) {
        int place = i * 37 % 101;
        dispatch_after(dispatch_time(start, place * 1000), queue, ^{
            CHECK(dispatch_time(DISPATCH_TIME_NOW, 0) >= start);
            CHECK_EQ(next++, place);
            if (place == 100)
                dispatch_semaphore_signal(done);
        });
    }
    AWAIT(done);
    CHECK(dispatch_time(FOREVER, -5) == FOREVER && dispatch_time(0, INT64_MAX) == FOREVER);
}

static void once_runs_once(void)
{
    static dispatch_once_t once, retried, recursive;
    __block int runs = 0;
    dispatch_apply(50, DISPATCH_APPLY_AUTO, ^(size_t i) {
        dispatch_once(&once, ^{
            usleep(2000);
            runs++;
        });
        CHECK_EQ(runs, 1);
    });
    CHECK_THROWS(dispatch_once(&retried, ^{
        @throw @"first";
    }));
    dispatch_once(&retried, ^{
        runs++;
    });
    CHECK_EQ(runs, 2);
    CHECK_FAULT("recursively", dispatch_once(&recursive, ^{
                    dispatch_once(&recursive, ^{
                                  });
                }));
}

static void waiting_on_oneself_is_reported(void)
{
    dispatch_queue_t serial = dispatch_queue_create("mine", NULL);
    dispatch_queue_t other = dispatch_queue_create("other", NULL);
    dispatch_queue_t wide = dispatch_queue_create("wide", DISPATCH_QUEUE_CONCURRENT);
    dispatch_block_t nothing = ^{
    };
    CHECK_FAULT("com.apple.main-thread", dispatch_sync(dispatch_get_main_queue(), nothing));
    dispatch_sync(serial, ^{
        dispatch_sync(other, ^{
            CHECK_FAULT("already owned by current thread (\"mine\")",
                        dispatch_sync(serial, nothing));
        });
        CHECK_FAULT("dispatch_apply", dispatch_apply(2, serial,
                                                     ^(size_t i){
                                                     }));
    });
    dispatch_sync(wide, ^{
        dispatch_sync(wide, nothing);
        CHECK_FAULT("wide", dispatch_barrier_sync(wide, nothing));
        dispatch_barrier_async(wide, nothing);
        CHECK_FAULT("wide", dispatch_sync(wide, nothing));
    });
}

static void exceptions_leave_queues_usable(void)
{
    dispatch_queue_t queue = dispatch_queue_create("throws", NULL);
    dispatch_block_t throw = ^{
        @throw [NSException exceptionWithName:@"Oops" reason:@"from work" userInfo:nil];
    };
    CHECK_THROWS(dispatch_sync(queue, throw));
    CHECK_THROWS(dispatch_apply(100, GLOBAL, ^(size_t i) {
        throw();
    }));
    CHECK_FAULT("uncaught exception", {
        dispatch_async(queue, throw);
        while (fault_count == before)
            usleep(100);
    });
    dispatch_sync(queue, ^{
                  });
}

static void interrupt(const objcrt_wait *wait)
{
    if (wait->may_throw)
        @throw @"interrupted";
    objcrt_wait_sleep(wait);
}

static void an_interrupted_sync_is_withdrawn(void)
{
    dispatch_queue_t queue = dispatch_queue_create("suspended", NULL);
    __block int runs = 0;
    dispatch_block_t count = ^{
        runs++;
    };
    dispatch_suspend(queue);
    dispatch_async(queue, count);
    objcrt_wait_hook hook = objcrt_set_wait_hook(interrupt);
    CHECK_THROWS(dispatch_sync(queue, count));
    objcrt_set_wait_hook(hook);
    CHECK_EQ(runs, 0);
    dispatch_resume(queue);
    dispatch_sync(queue, count);
    CHECK_EQ(runs, 2);
    CHECK_FAULT("Over-resume", dispatch_resume(queue));
}

static void increment(void *counter)
{
    ++*(int *)counter;
}

static void objects_die_with_their_last_use(void)
{
    static char key;
    int destroyed = 0;
    __weak id weak_queue, weak_capture;
    @autoreleasepool {
        dispatch_queue_t queue = dispatch_queue_create("brief", NULL);
        weak_queue = queue;
        dispatch_queue_set_specific(queue, &key, &destroyed, increment);
        dispatch_sync(queue, ^{
            CHECK(dispatch_get_specific(&key) != NULL);
        });
        CHECK(dispatch_get_specific(&key) == NULL);
    }
    CHECK(weak_queue == nil);
    CHECK_EQ(destroyed, 1);

    dispatch_queue_t queue = dispatch_queue_create(NULL, NULL);
    dispatch_suspend(queue);
    @autoreleasepool {
        id capture = [NSObject new];
        weak_capture = capture;
        dispatch_async(queue, ^{
            [capture self];
        });
    }
    dispatch_async_f(queue, &destroyed, increment);
    dispatch_resume(queue);
    dispatch_sync_f(queue, &destroyed, increment);
    CHECK(weak_capture == nil);
    CHECK_EQ(destroyed, 3);
}

int main(void)
{
    serial_queues_keep_order();
    barriers_run_alone();
    the_pool_grows_past_blocked_workers();
    groups_and_semaphores();
    delayed_work_runs_in_order_of_time();
    once_runs_once();
    waiting_on_oneself_is_reported();
    @autoreleasepool {
        exceptions_leave_queues_usable();
    }
    an_interrupted_sync_is_withdrawn();
    objects_die_with_their_last_use();
}
