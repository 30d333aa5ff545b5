#include "python/objects/wrap.h"

#include "python/classes/built_in.h"
#include "python/classes/class.h"
#include "python/classes/protocol.h"
#include "python/control/guard.h"
#include "python/objects/block_layout.h"
#include "python/objects/box.h"
#include "python/objects/collector.h"
#include "python/objects/parking.h"
#include "python/objects/pin.h"
#include "python/objects/proxy.h"
#include "python/objects/state.h"
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/support/lock.h"

#include <Block_private.h>
#include <objc/objc-internal.h>
#include <objc/objc-tagged.h>
#include <objcrt/abi.h>
#include <objcrt/direct.h>
#include <objcrt/host.h>
#include <objcrt/instances.h>
#include <objcrt/lookup.h>
#include <objcrt/platform.h>
#include <objcrt/table.h>

enum handover {
    TAKE_REFERENCE, /* the proxy retains, if it needs to */
    USE_REFERENCE,  /* the caller has a reference to give */
    NO_REFERENCE,
};

OBJCRT_INLINE Proxy *proxy_allocate(id object, ClassObject *type, enum proxy_status status)
{
    Proxy *proxy = NULL;
    if (objcrt_unlikely(type->python_finalizer) && collector_install() < 0)
        return NULL;
#ifndef Py_GIL_DISABLED
    if (spare_proxy)
        proxy = (Proxy *)PyObject_Init((PyObject *)spare_proxy, (PyTypeObject *)type);
    spare_proxy = NULL;
#endif
    if (!proxy && !(proxy = PyObject_GC_New(Proxy, (PyTypeObject *)type)))
        return NULL;
    memset(&proxy->unpinned, 0, sizeof *proxy - offsetof(Proxy, unpinned));
    proxy->unpinned = object;
    proxy->status = status;
    PyUnstable_EnableTryIncRef((PyObject *)proxy);
    if (!_objc_isTaggedPointer(object))
        objcrt_mark_host_state(object);
    /* CPython expects what __del__ revives to be tracked. */
    if (objcrt_unlikely(type->python_finalizer)) {
        proxy->counts_by_itself =
            !(objcrt_class_traits(class_of(object)) & OBJCRT_CLASS_DEFAULT_RR);
        collector_begin_tracking(proxy);
    }
    return proxy;
}

PyObject *object_wrap_fresh(id object, PyObject *type)
{
    Proxy *proxy = proxy_allocate(object, (ClassObject *)type, PROXY_OWNS);
    if (!proxy) {
        guard_release(object);
        return NULL;
    }
    tables_lock();
    objcrt_map_set(&proxies, object, proxy);
    tables_unlock();
    if (objcrt_unlikely(class_may_disguise((ClassObject *)type)))
        proxy_retype(proxy);
    return (PyObject *)proxy;
}

/* The object's proxy, which starts out with this status if it is new. */
static Proxy *proxy_for(id object, ClassObject *type, enum proxy_status status, bool *is_new)
{
    Proxy *fresh = proxy_allocate(object, type, PROXY_WATCHES);
    if (!fresh)
        return NULL;

    tables_lock();
    objcrt_table_make_room(&proxies, 2, sizeof(objcrt_map_entry));
    objcrt_map_entry *entry = objcrt_table_find_or_add(&proxies, object, sizeof *entry);
    Proxy *proxy = entry->value;
    *is_new = !proxy || !PyUnstable_TryIncRef((PyObject *)proxy);
    if (*is_new) {
        struct state *state = objcrt_map_get(&states, object);
        fresh->attributes = state ? Py_XNewRef(state->attributes) : NULL;
        fresh->status = status;
        entry->value = proxy = fresh;
    }
    tables_unlock();

    if (!*is_new)
        Py_DECREF(fresh);
    else if (proxy->attributes || (type->kind == CLASS_BLOCK && block_function(object)))
        if (collector_track(proxy) < 0)
            Py_CLEAR(proxy);
    return proxy;
}

void proxy_adopt(Proxy *proxy)
{
    uint8_t seen = PROXY_WATCHES;
    tables_lock();
    bool adopts = __atomic_compare_exchange_n(&proxy->status, &seen, PROXY_OWNS, false,
                                              __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
    bool was_parked = adopts && proxy_unpark_locked(proxy);
    tables_unlock();
    if (was_parked)
        Py_DECREF(proxy);
    else if (seen == PROXY_OWNS)
        guard_release(proxy->unpinned);
}

static PyObject *wrap_instance(id object, ClassObject *type, enum handover handover)
{
    bool is_new = false;
    bool is_dying = !_objc_isTaggedPointer(object) && object_is_dying(object);
    bool owns_at_once = !is_dying && (handover == USE_REFERENCE || (handover == TAKE_REFERENCE &&
                                                                    _objc_isTaggedPointer(object)));
    Proxy *proxy = proxy_for(object, type, owns_at_once ? PROXY_OWNS : PROXY_WATCHES, &is_new);
    if (is_dying || handover == NO_REFERENCE || (is_new && owns_at_once)) {
        /* A dying object counts no references, so the caller has none to give; or it is given. */
    } else if (!proxy) {
        if (handover == USE_REFERENCE)
            guard_release(object);
    } else if (handover == USE_REFERENCE || object_retain(object) == 0) {
        proxy_adopt(proxy);
    } else {
        Py_CLEAR(proxy);
    }
    if (proxy && is_new && class_may_disguise(type))
        proxy_retype(proxy);
    return (PyObject *)proxy;
}

static PyObject *wrap(id object, enum handover handover)
{
    if (!object)
        Py_RETURN_NONE;
    Class cls = class_of(object);

    tables_lock();
    Proxy *proxy = objcrt_map_get(&proxies, object);
    bool is_ready = proxy && (proxy->status == PROXY_OWNS || handover == NO_REFERENCE) &&
                    PyUnstable_TryIncRef((PyObject *)proxy);
    ClassObject *type =
        is_ready ? NULL : (ClassObject *)Py_XNewRef(objcrt_map_get(&class_types, cls));
    tables_unlock();

    PyObject *result = (PyObject *)proxy;
    if (!is_ready) {
        if (!cls)
            return PyErr_Format(RuntimeFault, "%p is not an object", object);
        if (type ? type->kind == CLASS_META : class_isMetaClass(cls)) {
            Py_XDECREF(type);
            return class_wrap((Class)object);
        }
        if (!type)
            type = (ClassObject *)class_wrap(cls);
        if (!type) {
            result = NULL;
        } else if (type->kind == CLASS_BOX) {
            result = box_value(object);
        } else if (type->kind == CLASS_PROTOCOL) {
            result = protocol_wrap((Protocol *)object);
        } else {
            id copy = object;
            if (cls == (Class)_NSConcreteStackBlock && handover != NO_REFERENCE) {
                copy = _Block_copy(object);
            }
            result =
                copy == object ? wrap_instance(object, type, handover) : wrap(copy, USE_REFERENCE);
            handover = NO_REFERENCE;
        }
        Py_XDECREF(type);
    }
    if (handover == USE_REFERENCE && !_objc_isTaggedPointer(object))
        guard_release(object);
    return result;
}

/* Tagged pointers and constants come up again and again, and keeping one alive does no harm. */
static PyObject *kept_if_immortal(id object, PyObject *wrapped)
{
    static PyObject *recent[256];
    if (!wrapped || Py_REFCNT(wrapped) > 1 ||
        !(_objc_isTaggedPointer(object) ||
          (is_proxy(wrapped) && ((ClassObject *)Py_TYPE(wrapped))->kind == CLASS_FOUNDATION &&
           objcrt_direct_is_immortal(object))))
        return wrapped;
    PyObject **place = &recent[objcrt_hash_address(object) % Py_ARRAY_LENGTH(recent)];
    Py_XDECREF(__atomic_exchange_n(place, Py_NewRef(wrapped), __ATOMIC_ACQ_REL));
    return wrapped;
}

PyObject *object_wrap(id object)
{
    return kept_if_immortal(object, wrap(object, TAKE_REFERENCE));
}

PyObject *object_wrap_retained(id object)
{
    return kept_if_immortal(object, wrap(object, USE_REFERENCE));
}

/* A member is likely to have no proxy yet, and the class of the one before. */
PyObject *object_wrap_in_passing(id object, PyObject **last_type)
{
    ClassObject *type = (ClassObject *)load_relaxed(last_type);
    if (type && object && type->cls == class_of(object))
        return wrap_instance(object, type, USE_REFERENCE);
    PyObject *wrapped = wrap(object, USE_REFERENCE);
    type = wrapped && is_proxy(wrapped) ? (ClassObject *)Py_TYPE(wrapped) : NULL;
    if (type && type->kind == CLASS_FOUNDATION && class_is_built_in(type->cls))
        store_relaxed(last_type, (PyObject *)type); /* such a type lasts for good */
    return wrapped;
}

PyObject *object_wrap_borrowed(id object)
{
    return wrap(object, NO_REFERENCE);
}

/* Within four steps, the isa chain of any object reaches a root metaclass, which is its own isa. */
static bool looks_like_object(const void *address)
{
    if (_objc_isTaggedPointer(address) || objcrt_instance_is_live(address))
        return true;
    for (int step = 0;
         step < 4 && (uintptr_t)address % sizeof(id) == 0 && objcrt_is_readable(address); step++) {
        const void *isa = object_getClass((id)address);
        bool is_known = tables_get(&class_types, isa);
        if (is_known || isa == address)
            return is_known || step > 0;
        address = isa;
    }
    return false;
}

PyObject *object_wrap_address(const void *address)
{
    PyObject *known = proxy_find_owning(address);
    if (known || (known = class_known_type((Class)address)))
        return known;
    if (address && !looks_like_object(address))
        return PyErr_Format(PyExc_ValueError, "there is no object at %p", address);
    return object_wrap((id)address);
}
