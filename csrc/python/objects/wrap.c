/* wrap.c: from objects to their proxies, and back. */
#include "python/classes/classes.h"
#include "python/control/control.h"
#include "python/convert/convert.h"
#include "python/objects/objects.h"

#include <Block_private.h>
#include <objc/objc-internal.h>
#include <objcrt/instances.h>
#include <objcrt/platform.h>

enum handover {
    TAKE_REFERENCE, /* the proxy retains, if it needs to */
    USE_REFERENCE,  /* the caller has a reference to give */
    NO_REFERENCE,
};

bool object_is_dying(id object)
{
    if (_objc_isTaggedPointer(object))
        return false;
    return class_is_block(object_getClass(object)) ? _Block_isDeallocating(object)
                                                   : _objc_rootIsDeallocating(object);
}

bool object_is_kind_of(id object, Class cls)
{
    return class_descends_from(object_getClass(object), cls);
}

static bool counts_by_default(id object)
{
    return objcrt_class_traits(object_getClass(object)) & OBJCRT_CLASS_DEFAULT_RR;
}

static int retain(id object)
{
    if (_objc_isTaggedPointer(object))
        return 0;
    if (!counts_by_default(object))
        return guard_apply(objc_retain, object);
    objc_retain(object);
    return 0;
}

INLINE Proxy *proxy_new(id object, ClassObject *type, enum proxy_status status)
{
    Proxy *proxy = NULL;
#ifndef Py_GIL_DISABLED
    if (spare_proxy)
        proxy = (Proxy *)PyObject_Init((PyObject *)spare_proxy, (PyTypeObject *)type);
    spare_proxy = NULL;
#endif
    if (!proxy && !(proxy = PyObject_GC_New(Proxy, (PyTypeObject *)type)))
        return NULL;
    memset(&proxy->object, 0, sizeof *proxy - offsetof(Proxy, object));
    proxy->object = object;
    proxy->status = status;
    PyUnstable_EnableTryIncRef((PyObject *)proxy);
    objcrt_mark_host_state(object);
    if (objcrt_unlikely(
            type->python_finalizer)) { /* CPython expects that of what __del__ revives */
        proxy->is_tracked = true;
        PyObject_GC_Track(proxy);
    }
    return proxy;
}

PyObject *object_wrap_fresh(id object, PyObject *type)
{
    Proxy *proxy = proxy_new(object, (ClassObject *)type, PROXY_OWNS);
    if (!proxy) {
        guard_release(object);
        return NULL;
    }
    tables_lock();
    table_set(&proxies, object, proxy);
    tables_unlock();
    if (objcrt_unlikely(class_may_disguise((ClassObject *)type)))
        proxy_retype(proxy);
    return (PyObject *)proxy;
}

/* Values that are tagged pointers come up again and again, and keeping one alive does no harm. */
static void keep_recent(Proxy *proxy)
{
    static PyObject *recent[256];
    PyObject **place = &recent[address_hash(proxy->object) % Py_ARRAY_LENGTH(recent)];
    Py_XDECREF(__atomic_exchange_n(place, Py_NewRef(proxy), __ATOMIC_ACQ_REL));
}

/* The object's proxy, which starts out watching if it is new. */
static Proxy *proxy_for(id object, ClassObject *type, bool *is_new)
{
    Proxy *fresh = proxy_new(object, type, PROXY_WATCHES);
    if (!fresh)
        return NULL;

    tables_lock();
    Proxy *proxy = table_get(&proxies, object);
    *is_new = !proxy || !PyUnstable_TryIncRef((PyObject *)proxy);
    if (*is_new) {
        struct state *state = table_get(&states, object);
        fresh->attributes = state ? Py_XNewRef(state->attributes) : NULL;
        table_set(&proxies, object, proxy = fresh);
    }
    tables_unlock();

    if (!*is_new)
        Py_DECREF(fresh);
    else if (proxy->attributes || (type->kind == CLASS_BLOCK && block_function(object)))
        if (collector_track(proxy) < 0)
            Py_CLEAR(proxy);
    return proxy;
}

/* Gives a reference of the caller's to the proxy, unless that has one. */
static void proxy_adopt(Proxy *proxy)
{
    uint8_t watching = PROXY_WATCHES;
    if (!__atomic_compare_exchange_n(&proxy->status, &watching, PROXY_OWNS, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED) &&
        watching == PROXY_OWNS)
        guard_release(proxy->object);
}

static PyObject *wrap_instance(id object, ClassObject *type, enum handover handover)
{
    bool is_new = false;
    bool is_dying = type->kind == CLASS_BLOCK ? _Block_isDeallocating(object)
                                              : _objc_rootIsDeallocating(object);
    Proxy *proxy = proxy_for(object, type, &is_new);
    if (is_dying || handover == NO_REFERENCE) {
        /* A dying object counts no references, so the caller has none to give. */
    } else if (!proxy) {
        if (handover == USE_REFERENCE)
            guard_release(object);
    } else if (handover == USE_REFERENCE || retain(object) == 0) {
        proxy_adopt(proxy);
    } else {
        Py_CLEAR(proxy);
    }
    if (proxy && is_new && class_may_disguise(type))
        proxy_retype(proxy);
    if (proxy && is_new && _objc_isTaggedPointer(object))
        keep_recent(proxy);
    return (PyObject *)proxy;
}

static PyObject *wrap(id object, enum handover handover)
{
    if (!object)
        Py_RETURN_NONE;
    Class cls = class_of(object);

    tables_lock();
    Proxy *proxy = table_get(&proxies, object);
    bool is_ready = proxy && (proxy->status == PROXY_OWNS || handover == NO_REFERENCE) &&
                    PyUnstable_TryIncRef((PyObject *)proxy);
    ClassObject *type = is_ready ? NULL : (ClassObject *)Py_XNewRef(table_get(&class_types, cls));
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
            result = Py_NewRef(box_value(object));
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
    if (handover == USE_REFERENCE)
        guard_release(object);
    return result;
}

PyObject *object_wrap(id object)
{
    return wrap(object, TAKE_REFERENCE);
}

PyObject *object_wrap_retained(id object)
{
    return wrap(object, USE_REFERENCE);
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
        tables_lock();
        bool is_known = table_get(&class_types, isa);
        tables_unlock();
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

PyObject *proxy_raise_dead(Proxy *proxy, SEL selector)
{
    const char *name = Py_TYPE(proxy)->tp_name;
    if (selector)
        return error_zombie(proxy->object, "-[%s %s]: message sent to deallocated instance %p",
                            name, sel_getName(selector), proxy->object);
    return error_zombie(proxy->object, "<%s: %p> is a deallocated instance", name, proxy->object);
}

enum pin object_pin_locked(id object, unsigned own_depth)
{
    if (_objc_isTaggedPointer(object) || !counts_by_default(object))
        return PIN_NEEDLESS;
    if (_objc_rootTryRetain(object))
        return PIN_TAKEN;
    return this_thread.depth > own_depth ? PIN_NEEDLESS : PIN_TOO_LATE;
}

int proxy_pin(Proxy *proxy)
{
    tables_lock();
    enum pin pin = proxy->status == PROXY_DEAD ? PIN_TOO_LATE : object_pin_locked(proxy->object, 0);
    tables_unlock();
    if (pin != PIN_TOO_LATE)
        return pin == PIN_TAKEN;
    proxy_raise_dead(proxy, NULL);
    return -1;
}

Class watched_class(Proxy *proxy)
{
    tables_lock();
    Class cls = proxy->status == PROXY_DEAD ? Nil : class_of(proxy->object);
    tables_unlock();
    return cls;
}

int proxy_outlast_uses(Proxy *proxy)
{
    proxy_begin_use(proxy);
    int status = retain(proxy->object);
    if (status == 0)
        __atomic_add_fetch(&proxy->owed, 1, __ATOMIC_SEQ_CST);
    proxy_end_use(proxy);
    return status;
}

void proxy_pay_releases(Proxy *proxy)
{
    unsigned owed = __atomic_exchange_n(&proxy->owed, 0, __ATOMIC_ACQ_REL);
    while (owed-- && proxy_status(proxy) != PROXY_DEAD)
        guard_release(proxy->object);
}

bool proxy_disown(Proxy *proxy)
{
    uint8_t owning = PROXY_OWNS;
    return __atomic_compare_exchange_n(&proxy->status, &owning, PROXY_WATCHES, false,
                                       __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
}

int object_peek(PyObject *value, id *object)
{
    if (is_proxy(value)) {
        *object = ((Proxy *)value)->object;
        if (proxy_status((Proxy *)value) != PROXY_DEAD)
            return 1;
        proxy_raise_dead((Proxy *)value, NULL);
        return -1;
    }
    if (value == Py_None) {
        *object = nil;
        return 1;
    }
    if (is_class(value))
        return class_from_python(value, (Class *)object) < 0 ? -1 : 1;
    if (PyObject_TypeCheck(value, &ObjCProtocol_Type))
        return protocol_from_python(value, (Protocol **)object) < 0 ? -1 : 1;
    return 0;
}

/* For a value that is not a proxy. Returns 1 if the caller owns the object. */
static int convert(PyObject *value, id *object)
{
    int status = object_peek(value, object);
    if (status > 0 && is_class(value)) {
        ((ClassObject *)value)->may_be_stored = true;
        return class_check_usable((ClassObject *)value);
    }
    if (status)
        return status < 0 ? -1 : 0;
    if (stack_check() < 0)
        return -1;
    status = foundation_from_python(value, object);
    if (status == 0)
        *object = box_new(value);
    return status < 0 ? -1 : 1;
}

int object_from_python(PyObject *value, id *object, struct keep *keep)
{
    int status;
    if (is_proxy(value)) {
        *object = ((Proxy *)value)->object;
        if (keep_busy(keep, (Proxy *)value) < 0)
            return -1;
        status = is_owning_proxy(value) ? 0 : proxy_pin((Proxy *)value);
    } else {
        status = convert(value, object);
    }
    return status > 0 ? keep_add(keep, KEPT_OBJECT, *object) : status;
}

int receiver_hold(PyObject *receiver, id *object, struct keep *keep)
{
    return is_class(receiver) ? keep_class(keep, receiver, (Class *)object)
                              : object_from_python(receiver, object, keep);
}

int object_check_keepable(PyObject *value)
{
    /* Outside any method, a dying object is another thread's, and cannot even be pinned. */
    if (!is_proxy(value) || proxy_status((Proxy *)value) != PROXY_WATCHES || !this_thread.depth ||
        !object_is_dying(((Proxy *)value)->object))
        return 0;
    PyErr_Format(RuntimeFault, "%R cannot be kept: it is being deallocated", value);
    return -1;
}

int object_from_python_retained(PyObject *value, id *object)
{
    id found = nil;
    int status;
    if (is_proxy(value)) {
        found = ((Proxy *)value)->object;
        status = proxy_enter((Proxy *)value) ? 0 : proxy_pin((Proxy *)value);
        if (status == 0)
            status = object_check_keepable(value);
        if (status == 0)
            status = retain(found);
        proxy_leave((Proxy *)value);
    } else {
        status = convert(value, &found);
    }
    *object = status < 0 ? nil : found;
    return status < 0 ? -1 : 0;
}
