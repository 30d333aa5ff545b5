/* state.c: what Python keeps about an object for as long as the object lives. */
#include "python/control/control.h"
#include "python/objects/objects.h"

#include <objc/objc-internal.h>

/* Outlives its object, to tell a reused address from the object that had it first. */
struct grave {
    id object;
    size_t users;
    bool is_dead;
};

struct table proxies, states;

static void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        Py_FatalError("pyobjrt is out of memory");
    return memory;
}

static struct state *state_of_locked(id object)
{
    struct state *state = table_get(&states, object);
    if (!state) {
        state = allocate(sizeof *state);
        table_set(&states, object, state);
    }
    return state;
}

PyObject *proxy_attributes(Proxy *proxy)
{
    PyObject *attributes = load_relaxed(&proxy->attributes);
    if (attributes)
        return attributes;
    PyObject *fresh = PyDict_New();
    if (!fresh)
        return NULL;

    tables_lock();
    bool is_first = proxy->status != PROXY_DEAD && !proxy->attributes;
    if (is_first) {
        state_of_locked(proxy->object)->attributes = Py_NewRef(fresh);
        __atomic_store_n(&proxy->attributes, fresh, __ATOMIC_RELEASE);
    }
    attributes = proxy->attributes;
    tables_unlock();

    if (!is_first)
        Py_DECREF(fresh);
    if (!attributes)
        return proxy_raise_dead(proxy, NULL);
    return is_first && collector_track(proxy) < 0 ? NULL : attributes;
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
    struct state *state = table_get(&states, object);
    bool taken = state && state->retains;
    if (taken)
        state->retains--;
    tables_unlock();
    return taken;
}

static void grave_leave_locked(struct grave *grave)
{
    if (grave && --grave->users == 0)
        free(grave);
}

/* Null is a fine key for an association, but not for a table. */
static const void *note_key(const void *key)
{
    return key ? key : &states;
}

static void note(id owner, const void *key, id value, id *slot)
{
    bool is_mortal = !_objc_isTaggedPointerOrNil(value) && !object_isClass(value);
    if (is_mortal) {
        objcrt_mark_host_state(value);
        if (!_objc_isTaggedPointer(owner))
            objcrt_mark_host_state(owner);
    }
    key = note_key(key);

    tables_lock();
    struct state *holder = is_mortal ? state_of_locked(owner) : table_get(&states, owner);
    if (holder)
        grave_leave_locked(table_remove(&holder->notes, key));
    if (is_mortal) {
        struct state *target = state_of_locked(value);
        if (!target->grave) {
            target->grave = allocate(sizeof *target->grave);
            *target->grave = (struct grave){value, 1, false};
        }
        target->grave->users++;
        table_set(&holder->notes, key, target->grave);
    }
    if (slot)
        store_relaxed(slot, value);
    tables_unlock();
}

void unretained_note(id owner, const void *key, id value)
{
    note(owner, key, value, NULL);
}

void unretained_store(id owner, id *slot, id value)
{
    note(owner, slot, value, slot);
}

void unretained_copy(id copy, id original)
{
    size_t size = class_getInstanceSize(object_getClass(original));
    objcrt_mark_host_state(copy);
    tables_lock();
    const struct state *source = table_get(&states, original);
    for (size_t i = 0; source && source->notes.count && i <= source->notes.mask; i++) {
        struct grave *grave = source->notes.entries[i].value;
        size_t offset = (uintptr_t)source->notes.entries[i].key - (uintptr_t)original;
        if (grave && offset < size) {
            grave->users++;
            table_set(&state_of_locked(copy)->notes, (char *)copy + offset, grave);
        }
    }
    tables_unlock();
}

static struct grave *grave_of_locked(id owner, const void *key, id value)
{
    struct state *holder = table_get(&states, owner);
    struct grave *grave = holder ? table_get(&holder->notes, note_key(key)) : NULL;
    return grave && grave->object == value ? grave : NULL;
}

bool unretained_load(id owner, id *slot, id *value)
{
    tables_lock();
    *value = load_relaxed(slot);
    struct grave *grave = grave_of_locked(owner, slot, *value);
    enum pin pin = !grave           ? PIN_NEEDLESS
                   : grave->is_dead ? PIN_TOO_LATE
                                    : object_pin_locked(*value, 1);
    tables_unlock();
    if (pin == PIN_TAKEN)
        objc_autoreleaseReturnValue(*value);
    return pin != PIN_TOO_LATE;
}

static bool has_note(id owner, const void *key, id value, bool must_be_dead)
{
    tables_lock();
    struct grave *grave = grave_of_locked(owner, key, value);
    bool found = grave && (grave->is_dead || !must_be_dead);
    tables_unlock();
    return found;
}

bool unretained_is_noted(id owner, const void *key, id value)
{
    return has_note(owner, key, value, false);
}

bool unretained_is_dead(id owner, const void *key, id value)
{
    return has_note(owner, key, value, true);
}

static void empty_and_decref(void *attributes)
{
    PyDict_Clear(attributes);
    Py_DECREF((PyObject *)attributes);
}

void state_object_died(id object)
{
    tables_lock();
    Proxy *proxy = table_remove(&proxies, object);
    struct state *state = table_remove(&states, object);
    /* A dead proxy must not keep the attributes' values alive. In a collection it does, for the
     * sake of the deallocs that are still to run. */
    bool must_empty = proxy && !proxy->collected;
    if (proxy)
        store_relaxed(&proxy->status, PROXY_DEAD);
    if (state) {
        for (size_t i = 0; state->notes.count && i <= state->notes.mask; i++)
            grave_leave_locked(state->notes.entries[i].value);
        if (state->grave)
            state->grave->is_dead = true;
        grave_leave_locked(state->grave);
    }
    tables_unlock();

    if (state) {
        if (state->attributes)
            chore_add(must_empty ? empty_and_decref : chore_decref, state->attributes);
        free(state->notes.entries);
        free(state);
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
    chore_add(retype, object);
}

void object_holdings(id object, struct holdings *holdings)
{
    *holdings = (struct holdings){0};
    tables_lock();
    Proxy *proxy = table_get(&proxies, object);
    struct state *state = table_get(&states, object);
    if (proxy && PyUnstable_TryIncRef((PyObject *)proxy)) {
        holdings->proxy = (PyObject *)proxy;
        holdings->proxy_owns = proxy->status == PROXY_OWNS;
    }
    if (state) {
        holdings->attributes = Py_XNewRef(state->attributes);
        holdings->retains = state->retains;
    }
    tables_unlock();
    holdings->payload = Py_XNewRef(object_getClass(object) == box_class ? box_value(object)
                                                                        : block_function(object));
}
