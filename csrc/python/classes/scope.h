/* scope.h: the parts of scope(). All of them need the GIL.
 *
 * Entering and leaving are written in C, where Ctrl-C cannot come between two steps. Scopes end in
 * any order and on any thread. */
#ifndef PYOBJRT_SCOPE_H
#define PYOBJRT_SCOPE_H

#include "python/bridge.h"

/* A scope's autorelease pool. It belongs to the thread that pushed it, which alone can pop it. */
struct scope_pool;

struct scope_pool *scope_pool_push(void);

/* Gives the pool up, even if it fails. It is popped now if that is safe, and otherwise later. */
int scope_pool_leave(struct scope_pool *pool);

int scope_pools_init(PyObject *module);

/* Disposes of the classes in a list, which it may change. Those that are still in use are tried
 * again by later calls. */
int classes_dispose_when_unused(PyObject *types);

int disposal_init(void);

#endif
