/* hold.c: keeping an object alive while Python uses it, whoever owns it. */
#include "python/calls/calls.h"
#include "python/control/control.h"

#include <Block_private.h>
#include <objc/objc-internal.h>

bool object_is_dying(id object)
{
    if (_objc_isTaggedPointer(object))
        return false;
    return class_is_block(object_getClass(object)) ? _Block_isDeallocating(object)
                                                   : _objc_rootIsDeallocating(object);
}

bool object_is_kind_of(id object, Class cls)
{
    return objcrt_class_descends_from(object_getClass(object), cls);
}

static bool counts_by_default(id object)
{
    return objcrt_class_traits(object_getClass(object)) & OBJCRT_CLASS_DEFAULT_RR;
}

int object_retain(id object)
{
    if (_objc_isTaggedPointer(object))
        return 0;
    if (!counts_by_default(object))
        return guard_apply(objc_retain, object);
    objc_retain(object);
    return 0;
}

PyObject *proxy_raise_dead(Proxy *proxy, SEL selector)
{
    const char *name = Py_TYPE(proxy)->tp_name;
    if (selector)
        return error_zombie(proxy->object, "-[%s %s]: message sent to deallocated instance %p",
                            name, sel_getName(selector), proxy->object);
    return error_zombie(proxy->object, "<%s: %p> is a deallocated instance", name, proxy->object);
}

/* A class may have its -dealloc sent later, or on another thread, than its last release. */
static bool is_ending_here(id object)
{
    const struct activation *activation = this_thread.activation;
    while (activation && activation->object != object)
        activation = activation->outer;
    return activation || objcrt_is_deallocating_here(object);
}

enum pin object_pin_locked(id object)
{
    if (_objc_isTaggedPointer(object) || !counts_by_default(object))
        return PIN_NEEDLESS;
    if (_objc_rootTryRetain(object))
        return PIN_TAKEN;
    return is_ending_here(object) ? PIN_NEEDLESS : PIN_TOO_LATE;
}

int proxy_pin(Proxy *proxy)
{
    tables_lock();
    enum pin pin = proxy->status == PROXY_DEAD ? PIN_TOO_LATE : object_pin_locked(proxy->object);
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

bool proxy_is_ending_here(Proxy *proxy)
{
    if (proxy_status(proxy) != PROXY_WATCHES)
        return false;
    tables_lock();
    id object = proxy->object;
    bool is_ending = proxy->status == PROXY_WATCHES && object_is_dying(object) &&
                     (!counts_by_default(object) || is_ending_here(object));
    tables_unlock();
    return is_ending;
}

int proxy_outlast_uses(Proxy *proxy)
{
    proxy_begin_use(proxy);
    int status = object_retain(proxy->object);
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
