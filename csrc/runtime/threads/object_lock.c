#include "runtime/threads/object_lock.h"

#include "runtime/threads/lock.h"
#include <limits.h>

enum {
    NAP_NS = 1000 * 1000,
    /* The wait hook lets a host's other threads run, which a host that is forking may not expect.
     * So the hook is used only after this many naps. */
    NAPS_WITHOUT_HOOK = 200,
    MOST_NAPS = 2000,
};

/* Never freed, so that a fork can read it whatever has become of its thread. */
struct held_count {
    uint32_t count; /* written by its thread alone */
    bool is_in_use;
    struct held_count *next;
    char padding[CACHE_LINE];
};

static struct held_count *all_counts;
static uint32_t gate;     /* the number of the thread that is forking, or zero */
static unsigned closings; /* by that thread */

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

bool object_locks_are_held(void)
{
    return this_thread.object_locks && load_relaxed(&this_thread.object_locks->count);
}

void object_locks_end_thread(void)
{
    if (this_thread.object_locks)
        store_release(&this_thread.object_locks->is_in_use, false);
    this_thread.object_locks = NULL;
}

static void nap(const uint32_t *word, uint32_t value, void (*sleep)(const objcrt_wait *))
{
    sleep(&(objcrt_wait){
        .what = "fork", .resource = &gate, .word = word, .value = value, .timeout_ns = NAP_NS});
}

NOINLINE static bool acquire_slow(objcrt_lock *lock)
{
    if (lock_is_mine(lock))
        return false;
    if (!this_thread.object_locks)
        this_thread.object_locks = claim_count();
    struct held_count *held = this_thread.object_locks;
    for (unsigned naps = 0;; naps++) {
        lock_acquire(lock);
        /* One that holds another such lock must go on, since the fork is waiting for it. */
        bool is_nested = __atomic_fetch_add(&held->count, 1, __ATOMIC_SEQ_CST) != 0;
        uint32_t forker = __atomic_load_n(&gate, __ATOMIC_SEQ_CST);
        if (!forker || forker == this_thread.number || is_nested || naps == MOST_NAPS)
            return true;
        objcrt_object_lock_release(lock);
        nap(&gate, forker, objcrt_wait_once);
    }
}

bool objcrt_object_lock_acquire(objcrt_lock *lock)
{
    struct held_count *held = this_thread.object_locks;
    if (likely(held)) {
        /* Taking the lock is the barrier between this store and the load of the gate. */
        uint32_t count = load_relaxed(&held->count);
        store_release(&held->count, count + 1);
        if (likely(lock_try_fast(lock))) {
            if (likely(!load_acquire(&gate)))
                return true;
            lock_release_unprobed(lock);
        }
        store_release(&held->count, count);
    }
    return acquire_slow(lock);
}

void objcrt_object_lock_release(objcrt_lock *lock)
{
    struct held_count *held = this_thread.object_locks;
    store_release(&held->count, load_relaxed(&held->count) - 1);
    lock_release(lock);
}

void object_locks_close_gate(void)
{
    for (uint32_t forker = 0; !__atomic_compare_exchange_n(&gate, &forker, thread_number(), false,
                                                           __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) &&
                              forker != thread_number();
         forker = 0)
        nap(&gate, forker, objcrt_wait_once);
    if (closings++)
        return;
    unsigned naps = 0;
    for (struct held_count *held = load_acquire(&all_counts); held; held = held->next) {
        for (uint32_t count; held != this_thread.object_locks && naps < MOST_NAPS &&
                             (count = __atomic_load_n(&held->count, __ATOMIC_SEQ_CST));
             naps++)
            nap(&held->count, count,
                naps < NAPS_WITHOUT_HOOK ? objcrt_wait_sleep : objcrt_wait_once);
    }
}

void object_locks_open_gate(void)
{
    if (--closings)
        return;
    store_release(&gate, 0);
    objcrt_wake(&gate, INT_MAX);
}

void object_locks_open_gate_in_child(void)
{
    for (struct held_count *held = all_counts; held; held = held->next)
        if (held != this_thread.object_locks)
            *held = (struct held_count){.next = held->next};
    object_locks_open_gate();
}
