/* Dispatch: one source for this project and for libdispatch. Times are the whole process's CPU
 * time, and each row checks that all of its blocks ran. */
#define ROW_CLOCK CLOCK_PROCESS_CPUTIME_ID
#include "rows.h"

#include <dispatch/dispatch.h>
#include <pthread.h>
#include <stdlib.h>

enum { MARKS = 1000000 };

static dispatch_queue_t serial, concurrent, global;
static dispatch_group_t group;
static long ran;

static void count_atomically(long count)
{
    __atomic_fetch_add(&ran, count, __ATOMIC_RELAXED);
}

static void expect_runs(long count)
{
    if (ran != count) {
        fprintf(stderr, "%ld of %ld blocks ran\n", ran, count);
        exit(1);
    }
    ran = 0;
}

static void async_serial(long n)
{
    REPEAT dispatch_async(serial, ^{
        ran += i >= 0;
    });
    dispatch_sync(serial, ^{
                  });
    expect_runs(n);
}

static void group_async_global(long n)
{
    REPEAT dispatch_group_async(group, global, ^{
        count_atomically(i >= 0);
    });
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
    expect_runs(n);
}

static void sync_serial(long n)
{
    REPEAT dispatch_sync(serial, ^{
        ran++;
    });
    expect_runs(n);
}

static void *sync_on_own_queue(void *count)
{
    dispatch_queue_t own = dispatch_queue_create("own", DISPATCH_QUEUE_SERIAL);
    __block long done = 0;
    while (done < (long)count)
        dispatch_sync(own, ^{
            done++;
        });
    count_atomically(done);
    dispatch_release(own);
    return NULL;
}

static void sync_2_threads_own_queues(long n)
{
    pthread_t thread;
    pthread_create(&thread, NULL, sync_on_own_queue, (void *)(n / 2));
    sync_on_own_queue((void *)(n / 2));
    pthread_join(thread, NULL);
    expect_runs(n);
}

static void sync_concurrent(long n)
{
    REPEAT dispatch_sync(concurrent, ^{
        ran++;
    });
    expect_runs(n);
}

static void apply_1m(long n)
{
    static char marks[MARKS];
    memset(marks, 0, sizeof marks);
    dispatch_apply(n, global, ^(size_t index) {
        marks[index]++;
    });
    long sum = 0;
    REPEAT sum += marks[i];
    ran = sum;
    expect_runs(n);
}

static void apply_8(long n)
{
    REPEAT dispatch_apply(8, global, ^(size_t index) {
        if (index == 0)
            count_atomically(1);
    });
    expect_runs(n);
}

static void semaphore_uncontended(long n)
{
    dispatch_semaphore_t gate = dispatch_semaphore_create(1);
    REPEAT
    {
        dispatch_semaphore_wait(gate, DISPATCH_TIME_FOREVER);
        dispatch_semaphore_signal(gate);
    }
    dispatch_release(gate);
}

static void group_enter_leave(long n)
{
    REPEAT
    {
        dispatch_group_enter(group);
        dispatch_group_leave(group);
    }
}

static void async_round_trip(long n)
{
    dispatch_semaphore_t done = dispatch_semaphore_create(0);
    REPEAT
    {
        dispatch_async(serial, ^{
            ran++;
            dispatch_semaphore_signal(done);
        });
        dispatch_semaphore_wait(done, DISPATCH_TIME_FOREVER);
    }
    dispatch_sync(serial, ^{
                  });
    dispatch_release(done);
    expect_runs(n);
}

static void once(long n)
{
    static dispatch_once_t predicate;
    REPEAT
    {
        dispatch_once(&predicate, ^{
                      });
        KEEP(i);
    }
}

static void queue_create(long n)
{
    REPEAT dispatch_release(dispatch_queue_create("brief", DISPATCH_QUEUE_SERIAL));
}

static const struct row rows[] = {
    ROW(async_serial, 50000),
    ROW(group_async_global, 50000),
    ROW(sync_serial, 200000),
    ROW(sync_2_threads_own_queues, 2000000),
    ROW(sync_concurrent, 200000),
    ROW(apply_1m, MARKS),
    ROW(apply_8, 2000),
    ROW(semaphore_uncontended, 200000),
    ROW(group_enter_leave, 200000),
    ROW(async_round_trip, 1000),
    ROW(once, 1000000),
    ROW(queue_create, 20000),
};

int main(int argc, char **argv)
{
    serial = dispatch_queue_create("serial", DISPATCH_QUEUE_SERIAL);
    concurrent = dispatch_queue_create("concurrent", DISPATCH_QUEUE_CONCURRENT);
    global = dispatch_get_global_queue(0, 0);
    group = dispatch_group_create();
    return RUN_ROWS(rows, argc, argv);
}
