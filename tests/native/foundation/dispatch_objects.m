// Target queues, attributes, contexts, sources, cancellable blocks and data.
// FLAGS: -O1 -fobjc-arc-exceptions
#import "_faults.h"

#include <objcrt/pending_work.h>

#define GLOBAL dispatch_get_global_queue(0, 0)
#define FOREVER DISPATCH_TIME_FOREVER
#define SERIAL(label) dispatch_queue_create(label, DISPATCH_QUEUE_SERIAL)

static dispatch_semaphore_t done;
static const dispatch_block_t nothing = ^{
};
static const dispatch_block_t signal_done = ^{
    dispatch_semaphore_signal(done);
};

static void signal_done_f(void *context)
{
    ++*(int *)context;
    signal_done();
}

static void a_serial_target_serializes_its_queues(void)
{
    static char key;
    dispatch_queue_t target = SERIAL("target");
    dispatch_queue_set_specific(target, &key, &key, NULL);
    dispatch_queue_t wide =
        dispatch_queue_create_with_target("wide", DISPATCH_QUEUE_CONCURRENT, target);
    dispatch_queue_t queues[] = {dispatch_queue_create_with_target("inner", NULL, wide), wide,
                                 target};
    dispatch_group_t group = dispatch_group_create();
    __block int count = 0, in_order = 0;
    for (int i = 0; i < 900; i++) {
        dispatch_queue_t queue = queues[i % 3];
        dispatch_block_t work = ^{
            count++;
            CHECK(i % 3 != 0 || in_order++ == i / 3);
            CHECK(dispatch_get_current_queue() == queue && dispatch_get_specific(&key) == &key);
            dispatch_assert_queue(target);
            dispatch_assert_queue_not(dispatch_get_global_queue(QOS_CLASS_UTILITY, 0));
        };
        if (i % 50 == 49)
            dispatch_sync(queue, work);
        else
            dispatch_group_async(group, queue, work);
    }
    dispatch_apply(100, wide, ^(size_t i) {
        count++;
    });
    dispatch_group_wait(group, FOREVER);
    CHECK_EQ(count, 1000);

    dispatch_queue_t inner = queues[0];
    dispatch_sync(target, ^{
        CHECK_FAULT("\"target\"", dispatch_sync(inner, nothing));
    });
    dispatch_sync(inner, nothing);
    CHECK_FAULT("its own target", dispatch_set_target_queue(target, inner));
    CHECK_FAULT("expected to execute on queue [target]", dispatch_assert_queue(target));
}

static void a_busy_queue_changes_target_between_blocks(void)
{
    dispatch_queue_t queue = SERIAL("moves"), main = dispatch_get_main_queue();
    __block int runs = 0;
    dispatch_suspend(queue);
    dispatch_async(queue, ^{
        dispatch_set_target_queue(queue, main);
        dispatch_assert_queue_not(main);
    });
    for (int i = 0; i < 100; i++)
        dispatch_async(queue, ^{
            CHECK(pthread_main_np() && runs++ == i);
        });
    dispatch_resume(queue);
    dispatch_async(GLOBAL, ^{
        dispatch_sync(queue, ^{
            CHECK(pthread_main_np() && runs == 100);
            CFRunLoopStop(CFRunLoopGetMain());
        });
    });
    CFRunLoopRun();
}

static void suspension_takes_effect_between_blocks(void)
{
    dispatch_queue_t queue = dispatch_queue_create("inactive", DISPATCH_QUEUE_SERIAL_INACTIVE);
    static _Atomic int runs;
    for (int i = 0; i < 100; i++)
        dispatch_async(queue, ^{
            CHECK_EQ(runs++, i);
            if (i == 40) {
                dispatch_suspend(queue);
                signal_done();
            }
        });
    CHECK(dispatch_semaphore_wait(done, SOON) != 0 && runs == 0);
    dispatch_activate(queue);
    AWAIT(done);
    CHECK(dispatch_semaphore_wait(done, SOON) != 0 && runs == 41);
    dispatch_resume(queue);
    dispatch_async_and_wait(queue, ^{
        CHECK_EQ(runs, 100);
    });
}

static void attributes_and_contexts(void)
{
    dispatch_queue_attr_t attributes =
        dispatch_queue_attr_make_with_qos_class(DISPATCH_QUEUE_CONCURRENT, QOS_CLASS_UTILITY, -3);
    CHECK(dispatch_queue_attr_make_with_qos_class(attributes, QOS_CLASS_UTILITY, 1) == NULL);
    static int finalized;
    @autoreleasepool {
        dispatch_queue_t queue = dispatch_queue_create("utility", attributes);
        int priority;
        CHECK(dispatch_queue_get_qos_class(queue, &priority) == QOS_CLASS_UTILITY &&
              priority == -3);
        dispatch_sync(queue, ^{
            CHECK_EQ(qos_class_self(), QOS_CLASS_UTILITY);
            CHECK_FAULT("barrier", dispatch_assert_queue_barrier(queue));
        });
        dispatch_barrier_sync(queue, ^{
            dispatch_assert_queue_barrier(queue);
        });
        dispatch_set_context(queue, &finalized);
        dispatch_set_finalizer_f(queue, signal_done_f);
        CHECK(dispatch_get_context(queue) == &finalized);
    }
    AWAIT(done);
    CHECK_EQ(finalized, 1);

    /* A group lasts until its members have left, whoever holds it. */
    dispatch_queue_t held = dispatch_queue_create("held", DISPATCH_QUEUE_SERIAL_INACTIVE);
    @autoreleasepool {
        dispatch_group_t group = dispatch_group_create();
        dispatch_set_context(group, &finalized);
        dispatch_set_finalizer_f(group, signal_done_f);
        dispatch_group_async(group, held, nothing);
        dispatch_group_notify(group, GLOBAL, signal_done);
    }
    CHECK(dispatch_semaphore_wait(done, SOON) != 0);
    dispatch_activate(held);
    AWAIT(done);
    AWAIT(done);
    CHECK_EQ(finalized, 2);

    struct timespec in_an_hour = {time(NULL) + 3600, 0};
    dispatch_time_t deadline = dispatch_walltime(&in_an_hour, 0);
    CHECK(deadline > dispatch_time(0, 3000 * NSEC_PER_SEC) &&
          deadline <= dispatch_walltime(NULL, 3600 * NSEC_PER_SEC));
}

static void data_sources_merge(void)
{
    const dispatch_source_type_t types[] = {DISPATCH_SOURCE_TYPE_DATA_ADD,
                                            DISPATCH_SOURCE_TYPE_DATA_OR,
                                            DISPATCH_SOURCE_TYPE_DATA_REPLACE};
    const char *const logs[] = {"r9c", "r7c", "r6c"};
    dispatch_queue_t queue = SERIAL("events");
    for (int i = 0; i < 3; i++) {
        NSMutableString *log = [NSMutableString string];
        __weak id weak_source;
        @autoreleasepool {
            dispatch_source_t source = dispatch_source_create(types[i], 0, 0, queue);
            weak_source = source;
            dispatch_source_set_registration_handler(source, ^{
                [log appendString:@"r"];
            });
            dispatch_source_set_event_handler(source, ^{
                [log appendFormat:@"%lu", dispatch_source_get_data(source)];
                dispatch_source_cancel(source);
                dispatch_source_merge_data(source, 1);
            });
            dispatch_source_set_cancel_handler(source, ^{
                dispatch_assert_queue(queue);
                CHECK(dispatch_source_testcancel(source));
                [log appendString:@"c"];
                signal_done();
            });
            dispatch_source_merge_data(source, 3);
            dispatch_source_merge_data(source, 6);
            dispatch_resume(source);
            CHECK_FAULT("Over-resume", dispatch_resume(source));
        }
        AWAIT(done);
        dispatch_sync(queue, nothing);
        CHECK_STR(log.UTF8String, logs[i]);
        CHECK(weak_source == nil); /* cancelling broke the cycle through its handlers */
    }
    CHECK(dispatch_source_create(DISPATCH_SOURCE_TYPE_DATA_OR, 1, 0, queue) == nil);
}

static void timer_sources_count_their_beats(void)
{
    dispatch_queue_t queue = SERIAL("beats");
    dispatch_source_t timer = dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, queue);
    __block uintptr_t beats = 0;
    __unsafe_unretained dispatch_source_t unretained = timer;
    dispatch_source_set_event_handler(timer, ^{
        beats += dispatch_source_get_data(unretained);
        if (beats >= 20) {
            dispatch_suspend(unretained);
            signal_done();
        }
    });
    dispatch_time_t start = dispatch_time(DISPATCH_TIME_NOW, -10 * (int64_t)NSEC_PER_MSEC);
    dispatch_source_set_timer(timer, start, NSEC_PER_MSEC, 0);
    dispatch_activate(timer);
    AWAIT(done);
    CHECK(start + (beats - 1) * NSEC_PER_MSEC <= dispatch_time(DISPATCH_TIME_NOW, 0));

    /* Setting it again forgets the beats that it missed while suspended. */
    CHECK(dispatch_semaphore_wait(done, SOON) != 0);
    beats = 19;
    dispatch_source_set_timer(timer, DISPATCH_TIME_NOW, FOREVER, 0);
    dispatch_resume(timer);
    AWAIT(done);
    dispatch_resume(timer);
    CHECK(dispatch_semaphore_wait(done, SOON) != 0);
    CHECK_EQ(beats, 20);
    CHECK_FAULT("was given a timer", dispatch_source_merge_data(timer, 1));

    /* Nothing else holds a timer, so releasing it stops it. */
    dispatch_sync(queue, nothing);
    dispatch_source_set_timer(timer, dispatch_time(0, 1000 * NSEC_PER_SEC), FOREVER, 0);
    CHECK(objcrt_has_pending_work());
    __weak id weak_timer = timer;
    timer = nil;
    CHECK(weak_timer == nil);
    while (objcrt_has_pending_work())
        usleep(1000);
}

static void blocks_can_be_cancelled_and_awaited(void)
{
    dispatch_queue_t queue = dispatch_queue_create("blocks", DISPATCH_QUEUE_CONCURRENT_INACTIVE);
    __block int runs = 0;
    dispatch_block_t cancelled = dispatch_block_create(0, ^{
        CHECK_FAIL("a cancelled block ran");
    });
    dispatch_block_t barrier = dispatch_block_create(DISPATCH_BLOCK_BARRIER, ^{
        dispatch_assert_queue_barrier(queue);
        runs++;
    });
    dispatch_async(queue, cancelled);
    dispatch_async(queue, barrier);
    dispatch_block_notify(cancelled, GLOBAL, signal_done);
    dispatch_block_cancel(cancelled);
    CHECK(dispatch_block_testcancel(cancelled) && !dispatch_block_testcancel(barrier));
    CHECK(dispatch_block_wait(barrier, SOON) != 0);
    dispatch_activate(queue);
    CHECK_EQ(dispatch_block_wait(barrier, FOREVER), 0);
    AWAIT(done);
    dispatch_sync(queue, barrier);
    CHECK_EQ(runs, 2);
    CHECK(dispatch_block_create(1 << 20, nothing) == nil);
    CHECK_FAULT("Invalid block", dispatch_block_cancel(nothing));
}

static void data_shares_its_regions(void)
{
    static const char kept[] = "hello ";
    @autoreleasepool {
        dispatch_data_t tail;
        @autoreleasepool {
            dispatch_data_t first = dispatch_data_create(kept, 6, NULL, signal_done);
            dispatch_data_t second =
                dispatch_data_create(strdup("wide "), 5, NULL, DISPATCH_DATA_DESTRUCTOR_FREE);
            dispatch_data_t third =
                dispatch_data_create("world", 5, NULL, DISPATCH_DATA_DESTRUCTOR_DEFAULT);
            dispatch_data_t all =
                dispatch_data_create_concat(dispatch_data_create_concat(first, second), third);
            for (size_t start = 0; start <= 16; start++)
                for (size_t length = 0; length <= 17; length++)
                    CHECK([(NSData *)dispatch_data_create_subrange(all, start, length)
                        isEqualToData:[NSData dataWithBytes:&"hello wide world"[start]
                                                     length:MIN(length, 16 - start)]]);
            size_t offset;
            CHECK(dispatch_data_get_size(dispatch_data_copy_region(all, 8, &offset)) == 5 &&
                  offset == 6);
            tail = dispatch_data_create_subrange(all, 4, 100);
        }
        NSMutableString *log = [NSMutableString string];
        CHECK(!dispatch_data_apply(
            tail, ^bool(dispatch_data_t region, size_t offset, const void *bytes, size_t size) {
                CHECK(offset != 0 || bytes == kept + 4);
                [log appendFormat:@"%zu+%zu ", offset, size];
                return offset == 0;
            }));
        CHECK_STR(log.UTF8String, "0+2 2+5 ");
        const void *bytes;
        size_t size;
        NS_VALID_UNTIL_END_OF_SCOPE dispatch_data_t map =
            dispatch_data_create_map(tail, &bytes, &size);
        CHECK(size == 12 && memcmp(bytes, "o wide world", size) == 0 && map != tail);
        CHECK(dispatch_semaphore_wait(done, SOON) != 0);
        CHECK(dispatch_data_create_concat(dispatch_data_empty, tail) == tail);
    }
    AWAIT(done);
}

int main(void)
{
    done = dispatch_semaphore_create(0);
    a_serial_target_serializes_its_queues();
    a_busy_queue_changes_target_between_blocks();
    suspension_takes_effect_between_blocks();
    attributes_and_contexts();
    @autoreleasepool {
        data_sources_merge();
    }
    timer_sources_count_their_beats();
    blocks_can_be_cancelled_and_awaited();
    data_shares_its_regions();
}
