#include "python/objects/closure.h"

#include "python/control/deferred_work.h"
#include "python/support/compat.h"
#include "python/support/module_parts.h"

#include <objcrt/contract.h>
#include <objcrt/signature.h>
#include <objcrt/table.h>
#include <sched.h>

/* The runtime asks about IMPs under its own locks, so this lock only ever spins. */
static bool is_locked;
static objcrt_table by_imp;
static objcrt_table unused; /* signature -> the newest of a ring, whose next is the oldest */

static size_t retirements;

objcrt_closure_handler closure_handler;

/* A sender may have read an IMP just before its method went, so closures are not reused at once. */
enum { RETIREMENTS_BEFORE_REUSE = 1024 };

static void lock(void)
{
    while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE))
        sched_yield();
}

static void unlock(void)
{
    __atomic_clear(&is_locked, __ATOMIC_RELEASE);
}

static struct closure *take_unused(const objcrt_signature *signature)
{
    lock();
    struct closure *newest = objcrt_map_get(&unused, signature);
    struct closure *oldest = newest ? newest->next_unused : NULL;
    if (oldest && retirements - oldest->retired_as < RETIREMENTS_BEFORE_REUSE)
        oldest = NULL;
    if (oldest && oldest == newest)
        objcrt_map_remove(&unused, signature);
    else if (oldest)
        newest->next_unused = oldest->next_unused;
    unlock();
    return oldest;
}

static void retire(void *argument)
{
    struct closure *closure = argument;
    cache_lock(closure);
    PyObject *held[] = {closure->function, (PyObject *)closure->owner, (PyObject *)closure->holder};
    closure->kind = CLOSURE_UNUSED;
    closure->function = NULL;
    closure->owner = closure->holder = NULL;
    closure->category = NULL;
    cache_unlock(closure);

    lock();
    closure->retired_as = ++retirements;
    struct closure *newest = objcrt_map_get(&unused, closure->native->signature);
    closure->next_unused = newest ? newest->next_unused : closure;
    if (newest)
        newest->next_unused = closure;
    objcrt_map_set(&unused, closure->native->signature, closure);
    unlock();
    for (size_t i = 0; i < Py_ARRAY_LENGTH(held); i++)
        Py_XDECREF(held[i]);
}

struct closure *closure_new(enum closure_kind kind, const objcrt_signature *signature,
                            PyObject *function)
{
    struct closure *closure = take_unused(signature);
    if (!closure) {
        closure = calloc(1, sizeof *closure);
        if (closure)
            closure->native = objcrt_closure_create(signature, closure_handler, closure);
        if (!closure || !closure->native) {
            free(closure);
            return (struct closure *)PyErr_NoMemory();
        }
        lock();
        objcrt_map_set(&by_imp, (const void *)closure_imp(closure), closure);
        unlock();
    }
    if (kind != CLOSURE_BLOCK)
        objcrt_contract_declare(&(objcrt_contract){
            .imp = closure_imp(closure),
            .types = signature->types,
            .origin = OBJCRT_ORIGIN_HOST,
            .facts.role = kind == CLOSURE_DEALLOC ? OBJCRT_ROLE_DEALLOC : OBJCRT_ROLE_PLAIN});
    closure->kind = kind;
    closure->home = Nil;
    closure->function = Py_XNewRef(function);
    __atomic_store_n(&closure->references, 1, __ATOMIC_RELEASE);
    return closure;
}

struct closure *closure_of(IMP imp)
{
    lock();
    struct closure *closure = objcrt_map_get(&by_imp, (const void *)imp);
    unlock();
    return closure;
}

SEL closure_category(IMP imp)
{
    struct closure *closure = closure_of(imp);
    return closure ? closure->category : NULL;
}

/* A count that has reached zero stays there, whatever is done with a stale IMP. */
static unsigned change_references(struct closure *closure, int change)
{
    unsigned seen = load_relaxed(&closure->references);
    while (seen && !__atomic_compare_exchange_n(&closure->references, &seen, seen + change, true,
                                                __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {
    }
    return seen;
}

bool closure_retain(struct closure *closure)
{
    return change_references(closure, 1) != 0;
}

void closure_release(struct closure *closure)
{
    if (change_references(closure, -1) == 1)
        defer_work(retire, closure);
}

void imp_retain(IMP imp)
{
    struct closure *closure = closure_of(imp);
    if (closure)
        closure_retain(closure);
}

void imp_release(IMP imp)
{
    struct closure *closure = closure_of(imp);
    if (closure)
        closure_release(closure);
}

PyObject *imp_function(IMP imp)
{
    struct closure *closure = closure_of(imp);
    return closure ? closure_function(closure) : NULL;
}

/* This lock comes after all the runtime's, so it cannot be taken before a fork. The tables are
 * whole all the same, as they change only under the GIL, which the forking thread holds. */
int closures_init(PyObject *module)
{
    pthread_atfork(NULL, NULL, unlock);
    return 0;
}
