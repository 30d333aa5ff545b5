#include "runtime/threads/lock.h"

#include "runtime/platform/platform.h"
#include "runtime/threads/reservation.h"
#include <objcrt/thread_sanitizer.h>

enum {
    /* About as long as the runtime's own critical sections, and far less than a sleep. */
    SPINS_BEFORE_SLEEP = 6,
    LONGEST_SLEEP_NS = 20 * 1000 * 1000,
    /* A thread that holds a lock by a reservation wakes nobody. */
    SLEEP_WHILE_RESERVED_NS = 100 * 1000,
};

objcrt_lock runtime_lock = OBJCRT_LOCK_INIT(RUNTIME);

static objcrt_wait_hook wait_hook = objcrt_wait_sleep;

const char *const lock_rank_names[] = {
#define RANK_NAME(name, text) text,
    OBJCRT_LOCK_RANKS(RANK_NAME)
#undef RANK_NAME
};

objcrt_wait_hook objcrt_set_wait_hook(objcrt_wait_hook hook)
{
    return exchange(&wait_hook, hook);
}

void objcrt_wait_once(const objcrt_wait *wait)
{
    objcrt_wait_hook hook = load_acquire(&wait_hook);
    if (hook == objcrt_wait_sleep && wait->will_be_woken)
        platform_sleep_on(wait->word, wait->value, wait->timeout_ns);
    else
        hook(wait);
}

void objcrt_wait_sleep(const objcrt_wait *wait)
{
    bool ends_sooner = wait->timeout_ns >= 0 && wait->timeout_ns < LONGEST_SLEEP_NS;
    platform_sleep_on(wait->word, wait->value, ends_sooner ? wait->timeout_ns : LONGEST_SLEEP_NS);
}

void objcrt_wake(const uint32_t *word, int count)
{
    platform_wake(word, count);
}

#ifdef OBJCRT_DEBUG
void lock_check_order(const objcrt_lock *lock)
{
    if (lock->rank <= OBJCRT_RANK_LOAD)
        return;
    if (lock_is_mine(lock))
        halt("lock order: the %s is already held by this thread", lock_rank_names[lock->rank]);
    for (size_t rank = lock->rank + 1U; rank < COUNT_OF(lock_rank_names); rank++)
        if (this_thread.locks_held[rank])
            halt("lock order: taking the %s under the %s", lock_rank_names[lock->rank],
                 lock_rank_names[rank]);
}
#endif

/* A release wakes one thread and clears the request, so that later releases make no system call
 * while that thread has yet to run. It then asks again, for any that still sleep. */
static void ask_for_wake(objcrt_lock **lock)
{
    __atomic_store_n(&(*lock)->waiters, 1, __ATOMIC_SEQ_CST);
}

static void sleep_while_held(objcrt_lock *lock)
{
    objcrt_lock *waited_for OBJCRT_CLEANUP(ask_for_wake) = lock;
    ask_for_wake(&waited_for);
    uint32_t owner = load_relaxed(&lock->owner);
    if (owner && thread_was_lost_in_fork(owner))
        compare_and_swap(&lock->owner, &owner, 0);
    else if (owner)
        objcrt_wait_once(&(objcrt_wait){
            .what = lock_rank_names[lock->rank],
            .resource = lock,
            .word = &lock->owner,
            .value = owner,
            .holder = owner & ~OBJCRT_LOCK_RESERVED,
            .timeout_ns = owner & OBJCRT_LOCK_RESERVED ? SLEEP_WHILE_RESERVED_NS : -1,
            .may_throw = lock->rank == OBJCRT_RANK_USER,
        });
}

/* Whether users' data can pass from thread to thread under this lock. Telling ThreadSanitizer of
 * the others would only hide races from it. */
static bool orders_users_data(const objcrt_lock *lock)
{
    return lock->rank <= OBJCRT_RANK_PROPERTY || lock->rank == OBJCRT_RANK_SIDE_TABLE;
}

static bool take_if_free(objcrt_lock *lock)
{
    uint32_t owner = load_relaxed(&lock->owner);
    return owner & OBJCRT_LOCK_RESERVED ? reservation_take(lock, owner)
                                        : !owner && lock_try_as(lock, thread_number());
}

void lock_acquire_slow(objcrt_lock *lock)
{
    OBJCRT_PROBE(LOCK, lock, Nil, NULL, lock->rank);
    for (unsigned attempt = 0; !take_if_free(lock);) {
        if (attempt == SPINS_BEFORE_SLEEP) {
            sleep_while_held(lock);
            continue;
        }
        for (unsigned pauses = 2U << attempt++; pauses; pauses--)
            objcrt_spin_pause();
    }
    if (orders_users_data(lock))
        objcrt_happens_after(lock);
}

void lock_release_and_wake(objcrt_lock *lock)
{
    bool wakes = exchange(&lock->waiters, 0);
    store_release(&lock->owner, 0);
    if (wakes)
        platform_wake(&lock->owner, 1);
}

void lock_release_slow(objcrt_lock *lock)
{
    objcrt_lock_rank rank = lock->rank;
    if (orders_users_data(lock))
        objcrt_happens_before(lock);
    lock_release_and_wake(lock);
    OBJCRT_PROBE(UNLOCK, lock, Nil, NULL, rank);
}

void lock_recover_from_fork(objcrt_lock *lock)
{
    lock->waiters = 0;
    if (!lock_is_mine(lock))
        lock->owner = 0;
}

void objcrt_lock_acquire(objcrt_lock *lock)
{
    lock_acquire(lock);
}

bool objcrt_lock_try(objcrt_lock *lock)
{
    OBJCRT_PROBE(LOCK, lock, Nil, NULL, lock->rank);
    if (!lock_try_as(lock, thread_number()))
        return false;
    if (orders_users_data(lock))
        objcrt_happens_after(lock);
    return true;
}

void objcrt_lock_release(objcrt_lock *lock)
{
    lock_release(lock);
}
