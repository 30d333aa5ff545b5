/* reentry.c: raising where coming back to a collection would deadlock or never end. */
#include "support.h"

void guard_enter_slowly(objcrt_lock *lock)
{
    if (!objcrt_object_lock_acquire(lock))
        objcrt_raise(NSGenericException, "*** A collection was used by the retain of its member.");
}

static _Thread_local const struct nesting *innermost;

void nesting_enter(struct nesting *level)
{
    /* A user's method may come back to a collection once or twice and then stop by itself. */
    enum { MAX_RETURNS = 3 };
    unsigned depth = 0, returns = 0;
    level->outer = innermost;
    for (const struct nesting *outer = innermost; outer; outer = outer->outer, depth++)
        returns += outer->first == level->first && outer->second == level->second;
    if (returns >= MAX_RETURNS)
        objcrt_raise(NSGenericException, "*** Collection <%s: %p> contains itself.",
                     object_getClassName(level->first), level->first);
    if (depth >= MAX_NESTING || stack_is_low())
        objcrt_raise(NSGenericException, "*** Collections are nested too deeply (%u levels).",
                     depth);
    innermost = level;
}

void nesting_leave(struct nesting *level)
{
    innermost = level->outer;
}
