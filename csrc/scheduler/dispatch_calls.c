/* dispatch_calls.c: a choice before each call of dispatch that may take no lock, and so would give
 * the scheduler no other. */
#include "scheduler/takeover.h"

#include <dispatch/dispatch.h>

#define DISPATCH_CALLS(X)                                                                          \
    X(dispatch_async)                                                                              \
    X(dispatch_async_f)                                                                            \
    X(dispatch_sync)                                                                               \
    X(dispatch_sync_f)                                                                             \
    X(dispatch_barrier_async)                                                                      \
    X(dispatch_barrier_async_f)                                                                    \
    X(dispatch_barrier_sync)                                                                       \
    X(dispatch_barrier_sync_f)                                                                     \
    X(dispatch_group_async)                                                                        \
    X(dispatch_group_async_f)                                                                      \
    X(dispatch_group_enter)                                                                        \
    X(dispatch_group_leave)                                                                        \
    X(dispatch_group_wait)                                                                         \
    X(dispatch_semaphore_signal)                                                                   \
    X(dispatch_semaphore_wait)                                                                     \
    X(dispatch_block_cancel)                                                                       \
    X(dispatch_block_testcancel)

/* Each takes at most four words, and gives at most one. */
typedef uintptr_t (*dispatch_call)(uintptr_t, uintptr_t, uintptr_t, uintptr_t);

#define DEFINE_STAND_IN(name)                                                                      \
    static uintptr_t scheduled_##name(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d)          \
    {                                                                                              \
        static const volatile dispatch_call real = (dispatch_call)(void (*)(void))name;            \
        struct player *self = scheduled_thread();                                                  \
        if (self)                                                                                  \
            pass_choice(self, #name, CALLER);                                                      \
        return real(a, b, c, d);                                                                   \
    }
DISPATCH_CALLS(DEFINE_STAND_IN)

#define LISTED(name) STAND_IN(name),
const struct stand_in dispatch_stand_ins[] = {DISPATCH_CALLS(LISTED){0}};
