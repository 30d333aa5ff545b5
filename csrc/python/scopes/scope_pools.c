/* scope_pools.c: the autorelease pools of scopes, which need not end in the order of a stack.
 *
 * Popping a pool pops those inside it, so the scopes that are still open get new ones. */
#include "python/scopes/scope_pools.h"

#include "python/control/callback.h"
#include "python/control/thread.h"
#include "python/support/compat.h"
#include "python/support/module_parts.h"

#include <objcrt/host.h>
#include <objcrt/platform.h>
#include <unistd.h>

struct scope_pool {
    struct scope_pool *outer;
    PyObject *manager; /* an autoreleasepool */
    size_t pool_depth;
    unsigned send_depth;
    bool is_on_main_thread;
    bool is_left; /* the only field that another thread sets, after which the pool may be freed */
};

static PyObject *autoreleasepool;
static __thread struct scope_pool *innermost;

static int open_pool(struct scope_pool *pool)
{
    PyObject *entered = PyObject_CallMethod(pool->manager, "__enter__", NULL);
    Py_XDECREF(entered);
    pool->pool_depth = objcrt_pool_depth();
    pool->send_depth = this_thread.depth;
    pool->outer = innermost;
    innermost = pool;
    return entered ? 0 : -1;
}

static bool is_left(const struct scope_pool *pool)
{
    return __atomic_load_n(&pool->is_left, __ATOMIC_ACQUIRE);
}

static int pop(struct scope_pool *pool)
{
    /* Deallocs may use scopes too, so these leave the thread's list before any runs. */
    struct scope_pool *inner = NULL;
    while (innermost != pool) {
        struct scope_pool *moved = innermost;
        innermost = moved->outer;
        moved->outer = inner;
        inner = moved;
    }
    innermost = pool->outer;

    bool was_popped = objcrt_pool_depth() < pool->pool_depth; /* along with an outer one */
    Py_XDECREF(PyObject_CallMethod(pool->manager, "__exit__", NULL));
    if (was_popped)
        PyErr_Clear();
    Py_DECREF(pool->manager);
    free(pool);

    PyObject *error = PyErr_GetRaisedException();
    for (struct scope_pool *next; inner; inner = next) {
        next = inner->outer;
        if (open_pool(inner) < 0)
            PyErr_WriteUnraisable(NULL);
    }
    PyErr_SetRaisedException(error);
    return error ? -1 : 0;
}

/* A pool must wait while a method that it encloses is running, or a pool that is not a scope's is
 * open inside it. But the pool of a scope that ends in order pops those, as in Objective-C. */
static struct scope_pool *next_to_pop(const struct scope_pool *ending)
{
    size_t inner_count = 0;
    for (struct scope_pool *pool = innermost; pool; pool = pool->outer, inner_count++)
        if (is_left(pool) && this_thread.depth <= pool->send_depth &&
            ((pool == ending && pool == innermost) ||
             objcrt_pool_depth() <= pool->pool_depth + inner_count))
            return pool;
    return NULL;
}

static int pop_left_pools(const struct scope_pool *ending)
{
    for (struct scope_pool *pool; (pool = next_to_pop(ending)); ending = NULL)
        if (pop(pool) < 0)
            return -1;
    return 0;
}

static int pop_left_pools_unasked(void *unused)
{
    if (pop_left_pools(NULL) < 0)
        PyErr_WriteUnraisable(NULL);
    return 0;
}

struct scope_pool *scope_pool_push(void)
{
    pop_left_pools_unasked(NULL);
    struct scope_pool *pool = calloc(1, sizeof *pool);
    if (!pool)
        return (void *)PyErr_NoMemory();
    if (!(pool->manager = PyObject_CallNoArgs(autoreleasepool))) {
        free(pool);
        return NULL;
    }
    pool->is_on_main_thread = objcrt_thread_id() == getpid();
    pool->is_left = open_pool(pool) < 0;
    return pool->is_left ? NULL : pool;
}

int scope_pool_leave(struct scope_pool *pool)
{
    bool must_ask_main_thread = pool->is_on_main_thread && objcrt_thread_id() != getpid();
    __atomic_store_n(&pool->is_left, true, __ATOMIC_RELEASE);
    if (must_ask_main_thread)
        callback_on_main_thread(pop_left_pools_unasked);
    return pop_left_pools(pool);
}

int scope_pools_init(PyObject *module)
{
    return (autoreleasepool = PyObject_GetAttrString(module, "autoreleasepool")) ? 0 : -1;
}
