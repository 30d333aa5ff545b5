#include "python/support/lock.h"

#include "python/support/compat.h"

#include <objcrt/lock.h>

enum {
    SPINS_BEFORE_SLEEP = 2000, /* the lock is held for tens of nanoseconds at a time */
    SLEEP_NS = 50000,          /* unlocking is a plain store, which wakes nobody */
};

uint32_t tables_are_locked;

void tables_wait(void)
{
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++)
        if (!load_relaxed(&tables_are_locked))
            return;
    objcrt_wait_once(&(objcrt_wait){.what = "proxy table lock",
                                    .resource = &tables_are_locked,
                                    .word = &tables_are_locked,
                                    .value = 1,
                                    .timeout_ns = SLEEP_NS});
}
