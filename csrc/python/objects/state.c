#include "python/objects/state.h"

#include "python/control/deferred_work.h"
#include "python/objects/block_layout.h"
#include "python/objects/box.h"
#include "python/objects/parking.h"
#include "python/objects/proxy.h"
#include "python/objects/unretained.h"
#include "python/objects/wrap.h"
#include "python/support/compat.h"
#include "python/support/lock.h"

#include <objcrt/instances.h>
#include <objcrt/table.h>

objcrt_table states;

struct state *state_of_locked(id object)
{
    struct state *state = objcrt_map_get(&states, object);
    if (!state) {
        state = objcrt_malloc(sizeof *state);
        *state = (struct state){0};
        objcrt_map_set(&states, object, state);
    }
    return state;
}

void state_add_retain(id object)
{
    tables_lock();
    state_of_locked(object)->retains++;
    tables_unlock();
}

bool state_take_retain(id object)
{
    tables_lock();
    struct state *state = objcrt_map_get(&states, object);
    bool taken = state && state->retains;
    if (taken)
        state->retains--;
    tables_unlock();
    return taken;
}

static void empty_and_decref(void *attributes)
{
    PyDict_Clear(attributes);
    Py_DECREF((PyObject *)attributes);
}

void state_object_died(id object)
{
    tables_lock();
    Proxy *proxy = objcrt_map_remove(&proxies, object);
    struct state *state = objcrt_map_remove(&states, object);
    /* A dead proxy must not keep the attributes' values alive. In a collection it does, for the
     * sake of the deallocs that are still to run. */
    bool must_empty = proxy && !proxy->collected;
    if (proxy)
        store_relaxed(&proxy->status, PROXY_DEAD);
    bool was_parked = proxy_unpark_locked(proxy);
    if (state)
        unretained_forget_locked(state);
    tables_unlock();

    if (was_parked)
        defer_work(deferred_decref, proxy);
    if (state) {
        if (state->attributes)
            defer_work(must_empty ? empty_and_decref : deferred_decref, state->attributes);
        objcrt_free(state);
    }
}

static void retype(void *object)
{
    PyObject *proxy = proxy_find_owning(object);
    if (proxy)
        proxy_retype((Proxy *)proxy);
    Py_XDECREF(proxy);
}

void state_object_class_changed(id object)
{
    defer_work(retype, object);
}

void object_holdings(id object, struct holdings *holdings)
{
    *holdings = (struct holdings){0};
    tables_lock();
    Proxy *proxy = objcrt_map_get(&proxies, object);
    struct state *state = objcrt_map_get(&states, object);
    if (proxy && PyUnstable_TryIncRef((PyObject *)proxy)) {
        holdings->proxy = (PyObject *)proxy;
        holdings->proxy_owns = proxy->status == PROXY_OWNS;
    }
    if (state) {
        holdings->attributes = Py_XNewRef(state->attributes);
        holdings->retains = state->retains;
    }
    tables_unlock();
    holdings->payload = object_getClass(object) == box_class ? box_value(object)
                                                             : Py_XNewRef(block_function(object));
}
