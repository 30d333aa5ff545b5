/* once.c: dispatch_once.
 *
 * The predicate is zero, then names the thread that runs the work, and at last is all ones. The
 * thread's number is in the low half, which waiters sleep on. The fork generation is in the high
 * half, so that a child does not wait for a thread that it does not have. */
#include "object.h"

#include <limits.h>

#undef dispatch_once
#undef dispatch_once_f

static const dispatch_once_t DONE = -1;

struct attempt {
    dispatch_once_t *predicate;
    dispatch_once_t outcome;
};

static void publish(const struct attempt *attempt)
{
    objcrt_happens_before(attempt->predicate);
    __atomic_store_n(attempt->predicate, attempt->outcome, __ATOMIC_RELEASE);
    objcrt_wake((uint32_t *)attempt->predicate, INT_MAX);
}

/* Returns true if this thread is to run the work, and false once another has. */
static bool claim(dispatch_once_t *predicate)
{
    uint32_t thread = objcrt_thread_number();
    dispatch_once_t mine = (dispatch_once_t)fork_generation << 32 | thread;
    for (dispatch_once_t seen; (seen = __atomic_load_n(predicate, __ATOMIC_ACQUIRE)) != DONE;) {
        uint32_t holder = (uint32_t)seen;
        if (holder == thread)
            objcrt_fail(OBJCRT_FAULT_DEADLOCK, NULL, NULL,
                        "deadlock: dispatch_once is trying to lock recursively");
        if (holder != 0 && seen >> 32 == fork_generation)
            wait_until((objcrt_wait){.what = "dispatch_once",
                                     .resource = predicate,
                                     .word = (uint32_t *)predicate,
                                     .value = holder,
                                     .holder = holder,
                                     .may_throw = true},
                       DISPATCH_TIME_FOREVER);
        else if (__sync_bool_compare_and_swap(predicate, seen, mine))
            return true;
    }
    return false;
}

__attribute__((noinline)) static void run_once(dispatch_once_t *predicate, void *context,
                                               dispatch_function_t function)
{
    if (!claim(predicate))
        return;
    OBJCRT_CLEANUP(publish) struct attempt attempt = {predicate, 0};
    function(context);
    attempt.outcome = DONE;
}

void dispatch_once_f(dispatch_once_t *predicate, void *context, dispatch_function_t function)
{
    if (objcrt_unlikely(__atomic_load_n(predicate, __ATOMIC_ACQUIRE) != DONE))
        run_once(predicate, context, function);
    objcrt_happens_after(predicate);
}

void dispatch_once(dispatch_once_t *predicate, dispatch_block_t block)
{
    dispatch_once_f(predicate, block, call_block);
}
