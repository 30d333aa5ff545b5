// When the pool of workers grows, and a seeded storm of every way to use a tree of queues.
#import "_faults.h"

#include <sched.h>

#define GLOBAL dispatch_get_global_queue(0, 0)

static int processor_count(void)
{
    return MAX(2, (int)NSProcessInfo.processInfo.activeProcessorCount);
}

/* The workers never block, so the only thread that is added is the serial queue's. */
static void busy_workers_hold_up_all_but_serial_queues(void)
{
    static _Atomic int started;
    static _Atomic bool may_stop;
    dispatch_group_t group = dispatch_group_create();
    for (int i = 0; i < processor_count() + 40; i++)
        dispatch_group_async(group, GLOBAL, ^{
            for (started++; !may_stop;)
                sched_yield();
        });
    dispatch_semaphore_t ran = dispatch_semaphore_create(0);
    dispatch_queue_t queues[2 * processor_count()];
    for (int i = 0; i < 2 * processor_count(); i++) {
        queues[i] = dispatch_queue_create("serial", NULL);
        dispatch_group_async(group, queues[i], ^{
            for (dispatch_semaphore_signal(ran); !may_stop;)
                sched_yield();
        });
    }
    for (int i = 0; i < 2 * processor_count(); i++)
        AWAIT(ran);
    usleep(50 * 1000);
    CHECK(started <= processor_count() + 6); /* a page fault can look like blocking */
    may_stop = true;
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
}

static void workers_blocked_in_the_system_are_replaced(void)
{
    enum { COUNT = 12 };
    static pthread_barrier_t everyone;
    pthread_barrier_init(&everyone, NULL, COUNT);
    dispatch_group_t group = dispatch_group_create();
    for (int i = 0; i < COUNT; i++)
        dispatch_group_async(group, GLOBAL, ^{
            pthread_barrier_wait(&everyone);
        });
    CHECK_EQ(dispatch_group_wait(group, dispatch_time(0, 60 * NSEC_PER_SEC)), 0);
}

/* Each queue counts who is inside it, and its plain counter shows a sanitizer any missing order. */
static struct lane {
    _Atomic int readers, writers;
    long writes;
} lanes[6];

static void enter(struct lane *lane, bool is_barrier)
{
    _Atomic int *mine = is_barrier ? &lane->writers : &lane->readers;
    __c11_atomic_fetch_add(mine, 1, __ATOMIC_RELAXED);
    CHECK_EQ(__c11_atomic_load(&lane->writers, __ATOMIC_RELAXED), is_barrier);
    CHECK(!is_barrier || __c11_atomic_load(&lane->readers, __ATOMIC_RELAXED) == 0);
    CHECK((is_barrier ? lane->writes++ : lane->writes) >= 0);
    __c11_atomic_fetch_sub(mine, 1, __ATOMIC_RELAXED);
}

static void queues_keep_their_promises_in_a_storm(void)
{
    enum { COUNT = 6, THREADS = 4, STEPS = 6000 };
    NSMutableArray<dispatch_queue_t> *queues = [NSMutableArray array];
    for (int i = 0; i < COUNT; i++)
        [queues addObject:dispatch_queue_create("storm", i % 2 ? DISPATCH_QUEUE_CONCURRENT : NULL)];
    dispatch_group_t group = dispatch_group_create();
    static _Atomic long barriers;
    for (unsigned thread = 0; thread < THREADS; thread++) {
        dispatch_group_enter(group);
        [NSThread detachNewThreadWithBlock:^{
            unsigned seed = thread;
            for (int step = 0; step < STEPS; step++) {
                int index = rand_r(&seed) % COUNT, choice = rand_r(&seed) % 100;
                dispatch_queue_t queue = queues[index];
                bool is_barrier = index % 2 == 0 || choice % 4 == 0;
                dispatch_block_t work = ^{
                    enter(&lanes[index], is_barrier);
                    dispatch_group_leave(group);
                };
                barriers += is_barrier;
                dispatch_group_enter(group);
                if (choice < 30)
                    (is_barrier ? dispatch_barrier_sync : dispatch_sync)(queue, work);
                else
                    (is_barrier ? dispatch_barrier_async : dispatch_async)(queue, work);
                if (choice == 99) {
                    dispatch_suspend(queue);
                    dispatch_resume(queue);
                } else if (choice == 98) {
                    dispatch_set_target_queue(
                        queue, index > 0 && step % 3 ? queues[rand_r(&seed) % index] : nil);
                }
            }
            dispatch_group_leave(group);
        }];
    }
    CHECK_EQ(dispatch_group_wait(group, dispatch_time(0, 100 * NSEC_PER_SEC)), 0);
    for (int i = 0; i < COUNT; i++)
        barriers -= lanes[i].writes;
    CHECK_EQ(barriers, 0);
}

static void timed_out_waits_lose_no_permit(void)
{
    enum { COUNT = 3000 };
    dispatch_semaphore_t permits = dispatch_semaphore_create(0);
    dispatch_async(dispatch_queue_create("signals", NULL), ^{
        for (int i = 0; i < 2 * COUNT; i++)
            dispatch_semaphore_signal(permits);
    });
    dispatch_apply(2, GLOBAL, ^(size_t unused) {
        for (int taken = 0; taken < COUNT;)
            taken += dispatch_semaphore_wait(permits, dispatch_time(0, 2000)) == 0;
    });
    CHECK(dispatch_semaphore_wait(permits, DISPATCH_TIME_NOW) != 0);
}

int main(void)
{
    busy_workers_hold_up_all_but_serial_queues();
    workers_blocked_in_the_system_are_replaced();
    queues_keep_their_promises_in_a_storm();
    timed_out_waits_lose_no_permit();
}
