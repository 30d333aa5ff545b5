/* scope_pools.h: the autorelease pools of scopes, which need not end in the order of a stack. */
#ifndef PYOBJRT_SCOPES_SCOPE_POOLS_H
#define PYOBJRT_SCOPES_SCOPE_POOLS_H

#include "python/support/cpython.h"

/* A scope's autorelease pool. It belongs to the thread that pushed it, which alone can pop it. */
struct scope_pool;

struct scope_pool *scope_pool_push(void);

/* Gives the pool up, even if it fails. It is popped now if that is safe, and otherwise later. */
int scope_pool_leave(struct scope_pool *pool);

#endif
