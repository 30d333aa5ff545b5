#include "runtime/threads/object_lock.h"

#include "runtime/threads/lock.h"
#include "runtime/threads/reservation.h"
#include <limits.h>
#include <objcrt/object_lock.h>

enum {
    NAP_NS = 1000 * 1000,
    /* The wait hook lets a host's other threads run, which a host that is forking may not expect.
     * So the hook is used only after this many naps. */
    NAPS_WITHOUT_HOOK = 200,
    MOST_NAPS = 2000,
    /* A prime, so that a loop over several locks does not always come to the same one. */
    RELEASES_FOR_A_RESERVATION = 4099,
};

/* Never freed, so that a fork can read it whatever has become of its thread. */
struct held_count {
    objcrt_held_locks locks;
    bool is_in_use;
    struct held_count *next;
    char padding[CACHE_LINE];
};

static struct held_count *all_counts;
static unsigned closings; /* by the thread that is forking */

__thread objcrt_held_locks *objcrt_held_object_locks;
uint32_t objcrt_fork_gate;

static struct held_count *claim_count(void)
{
    thread_start();
    for (struct held_count *held = load_acquire(&all_counts); held; held = held->next)
        if (!load_relaxed(&held->is_in_use) && !exchange(&held->is_in_use, true))
            return held;
    struct held_count *held = checked_calloc(sizeof *held);
    held->is_in_use = true;
    while (!compare_and_swap(&all_counts, &held->next, held))
        continue;
    return held;
}

static bool holds_any(const objcrt_held_locks *held)
{
    return __atomic_load_n(&held->count, __ATOMIC_SEQ_CST) || load_acquire(&held->entered);
}

bool object_locks_are_held(void)
{
    return objcrt_held_object_locks && holds_any(objcrt_held_object_locks);
}

bool object_lock_is_entered(const objcrt_lock *lock)
{
    for (struct held_count *held = load_acquire(&all_counts); held; held = held->next)
        if (load_acquire(&held->locks.entered) == lock)
            return true;
    return false;
}

void object_locks_end_thread(void)
{
    if (objcrt_held_object_locks)
        store_release(&((struct held_count *)objcrt_held_object_locks)->is_in_use, false);
    objcrt_held_object_locks = NULL;
}

static void nap(const uint32_t *word, uint32_t value, void (*sleep)(const objcrt_wait *))
{
    sleep(&(objcrt_wait){.what = "fork",
                         .resource = &objcrt_fork_gate,
                         .word = word,
                         .value = value,
                         .timeout_ns = NAP_NS});
}

NOINLINE static bool acquire_slow(objcrt_lock *lock)
{
    if (!objcrt_held_object_locks) {
        objcrt_held_object_locks = &claim_count()->locks;
        objcrt_held_object_locks->thread = this_thread.number;
        objcrt_held_object_locks->releases_left = RELEASES_FOR_A_RESERVATION;
    }
    objcrt_held_locks *held = objcrt_held_object_locks;
    if (lock_is_mine(lock) || held->entered == lock)
        return false;
    for (unsigned naps = 0;; naps++) {
        lock_acquire(lock);
        /* One that holds another such lock must go on, since the fork is waiting for it. */
        bool is_nested = __atomic_fetch_add(&held->count, 1, __ATOMIC_SEQ_CST) || held->entered;
        uint32_t forker = __atomic_load_n(&objcrt_fork_gate, __ATOMIC_SEQ_CST);
        if (!forker || forker == this_thread.number || is_nested || naps == MOST_NAPS)
            return true;
        objcrt_object_lock_release(lock);
        nap(&objcrt_fork_gate, forker, objcrt_wait_once);
    }
}

bool objcrt_object_lock_acquire(objcrt_lock *lock)
{
    return objcrt_object_lock_try(lock) || acquire_slow(lock);
}

void objcrt_object_lock_release(objcrt_lock *lock)
{
    objcrt_held_locks *held = objcrt_held_object_locks;
    if (objcrt_object_lock_try_release(lock))
        return;
    store_release(&held->count, load_relaxed(&held->count) - 1);
    bool is_due = !held->releases_left;
    if (is_due)
        held->releases_left = RELEASES_FOR_A_RESERVATION;
    if (!is_due || !reservation_make(lock))
        lock_release(lock);
}

void object_locks_close_gate(void)
{
    for (uint32_t forker = 0;
         !__atomic_compare_exchange_n(&objcrt_fork_gate, &forker, thread_number(), false,
                                      __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) &&
         forker != thread_number();
         forker = 0)
        nap(&objcrt_fork_gate, forker, objcrt_wait_once);
    if (closings++)
        return;
    unsigned naps = 0;
    bool is_synchronized = false;
    for (struct held_count *held = load_acquire(&all_counts); held; held = held->next) {
        if (&held->locks == objcrt_held_object_locks ||
            !__atomic_load_n(&held->is_in_use, __ATOMIC_SEQ_CST))
            continue;
        if (!is_synchronized)
            reservations_synchronize();
        is_synchronized = true;
        for (; naps < MOST_NAPS && holds_any(&held->locks); naps++)
            nap(&held->locks.count, load_relaxed(&held->locks.count),
                naps < NAPS_WITHOUT_HOOK ? objcrt_wait_sleep : objcrt_wait_once);
    }
}

void object_locks_open_gate(void)
{
    if (--closings)
        return;
    store_release(&objcrt_fork_gate, 0);
    objcrt_wake(&objcrt_fork_gate, INT_MAX);
}

void object_locks_open_gate_in_child(void)
{
    for (struct held_count *held = all_counts; held; held = held->next)
        if (&held->locks != objcrt_held_object_locks)
            *held = (struct held_count){.next = held->next};
    object_locks_open_gate();
}
