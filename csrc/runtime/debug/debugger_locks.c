/* debugger_locks.c: lets a debugger read the runtime while a stopped thread holds its locks. */
#include "runtime/threads/fork.h"
#include <objcrt/debugger.h>

enum { MOST_LOCKS = 8 * STRIPE_COUNT };

static struct {
    objcrt_lock *lock;
    objcrt_lock state;
} lifted[MOST_LOCKS];
static size_t lifted_count;
static const objcrt_lock *held;
#ifdef OBJCRT_DEBUG
static uint8_t ranks_held[sizeof this_thread.locks_held];
#endif

static void note_if_held(objcrt_lock *lock)
{
    if (lock_is_mine(lock))
        held = lock;
}

const char *objcrt_debugger_held_lock(void)
{
    held = NULL;
    for_each_lock(note_if_held);
    return held ? lock_rank_names[held->rank] : NULL;
}

/* A free lock is noted too, in case the reader crashes while it holds one. */
static void lift(objcrt_lock *lock)
{
    if (lifted_count == MOST_LOCKS)
        halt("the runtime has more locks than a debugger can lift");
    lifted[lifted_count].lock = lock;
    lifted[lifted_count++].state = *lock;
    *lock = (objcrt_lock){.rank = lock->rank};
}

void objcrt_debugger_lift_locks(void)
{
    for_each_lock(lift);
#ifdef OBJCRT_DEBUG
    memcpy(ranks_held, this_thread.locks_held, sizeof ranks_held);
    memset(this_thread.locks_held, 0, sizeof ranks_held);
#endif
}

void objcrt_debugger_restore_locks(void)
{
#ifdef OBJCRT_DEBUG
    if (lifted_count)
        memcpy(this_thread.locks_held, ranks_held, sizeof ranks_held);
#endif
    for (; lifted_count; lifted_count--)
        *lifted[lifted_count - 1].lock = lifted[lifted_count - 1].state;
}
