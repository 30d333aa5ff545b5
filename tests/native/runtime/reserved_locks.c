// A lock that is reserved for one thread still excludes every other, and is still not recursive.
// EXCEPT: tsan asan -- locks are watched there, and so never reserved
#include "check.h"

#include <objcrt/object_lock.h>
#include <pthread.h>
#include <unistd.h>

enum { ENOUGH_TO_RESERVE = 10000, HANDOVERS = 300 };

static objcrt_lock lock;
static volatile long total;
static _Atomic bool is_over, has_got_in;

static void add_one(void)
{
    CHECK(objcrt_object_lock_acquire(&lock));
    long before = total;
    objcrt_spin_pause();
    total = before + 1;
    objcrt_object_lock_release(&lock);
}

static bool is_reserved(const objcrt_lock *one)
{
    return __atomic_load_n(&one->owner, __ATOMIC_RELAXED) & OBJCRT_LOCK_RESERVED;
}

static void keep_using(objcrt_lock *one)
{
    for (int i = 0; i < ENOUGH_TO_RESERVE; i++) {
        CHECK(objcrt_object_lock_acquire(one));
        objcrt_object_lock_release(one);
    }
}

static void *add_until_over(void *count)
{
    for (; !is_over; ++*(long *)count)
        add_one();
    return NULL;
}

static void no_change_is_lost_in_a_handover(void)
{
    long theirs = 0;
    total = 0;
    pthread_t thread;
    pthread_create(&thread, NULL, add_until_over, &theirs);
    for (int i = 0; i < HANDOVERS; i++) {
        while (!is_reserved(&lock))
            usleep(10);
        add_one();
    }
    is_over = true;
    pthread_join(thread, NULL);
    CHECK_EQ(total, theirs + HANDOVERS);
}

static void *get_in(void *unused)
{
    add_one();
    has_got_in = true;
    return NULL;
}

static void a_holder_keeps_others_and_itself_out(void)
{
    keep_using(&lock);
    CHECK(objcrt_object_lock_acquire(&lock));
    CHECK(is_reserved(&lock));
    pthread_t thread;
    pthread_create(&thread, NULL, get_in, NULL);
    for (int i = 0; i < 50; i++) {
        usleep(1000);
        CHECK(!objcrt_object_lock_acquire(&lock));
    }
    CHECK(!has_got_in);
    objcrt_object_lock_release(&lock);
    pthread_join(thread, NULL);
    CHECK(has_got_in);
}

static void two_may_be_held_and_released_in_either_order(void)
{
    objcrt_lock pair[2] = {0};
    for (int first = 0; first < 2; first++) {
        keep_using(&pair[0]);
        keep_using(&pair[1]);
        CHECK(is_reserved(&pair[0]) && is_reserved(&pair[1]));
        CHECK(objcrt_object_lock_acquire(&pair[0]) && objcrt_object_lock_acquire(&pair[1]));
        CHECK(!objcrt_object_lock_acquire(&pair[0]) && !objcrt_object_lock_acquire(&pair[1]));
        objcrt_object_lock_release(&pair[first]);
        CHECK(!objcrt_object_lock_acquire(&pair[!first]));
        objcrt_object_lock_release(&pair[!first]);
    }
}

static void a_queues_lock_is_never_reserved(void)
{
    objcrt_lock shared = OBJCRT_LOCK_INIT(FOUNDATION);
    keep_using(&shared);
    CHECK_EQ(shared.owner, 0);
}

int main(void)
{
    a_holder_keeps_others_and_itself_out();
    no_change_is_lost_in_a_handover();
    two_may_be_held_and_released_in_either_order();
    a_queues_lock_is_never_reserved();
}
