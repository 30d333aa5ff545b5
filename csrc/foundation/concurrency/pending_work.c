#include "pending_work.h"

#include "dispatch/queue.h"
#include "run_loops/run_loop.h"
#include <objcrt/pending_work.h>
#include <objcrt/scheduling.h>
#include <pthread.h>

/* The count is in the low half, and the number that have ever begun in the high half. */
static uint64_t state;

static void forget_in_child(void)
{
    state = 0;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, forget_in_child);
}

void pending_work_begin(void)
{
    __atomic_fetch_add(&state, (UINT64_C(1) << 32) + 1, __ATOMIC_SEQ_CST);
}

/* The thread that forked may end what the child has forgotten. */
void pending_work_end(void)
{
    uint64_t seen = __atomic_load_n(&state, __ATOMIC_RELAXED);
    while ((uint32_t)seen != 0 && !__atomic_compare_exchange_n(&state, &seen, seen - 1, true,
                                                               __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
        continue;
}

/* Work flows from the count to the pool to the main thread, so it is looked for in that order. What
 * flows back into the count meanwhile changes the high half. */
bool objcrt_has_pending_work(void)
{
    uint64_t before = __atomic_load_n(&state, __ATOMIC_SEQ_CST);
    return (uint32_t)before != 0 || workers_are_busy() || objcrt_main_queue_backlog() != 0 ||
           run_loop_has_one_shot(CFRunLoopGetMain(), DEFAULT_MODE) ||
           __atomic_load_n(&state, __ATOMIC_SEQ_CST) != before;
}
