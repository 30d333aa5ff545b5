#include "python/objects/pin.h"

#include "python/classes/built_in.h"
#include "python/control/guard.h"
#include "python/control/thread.h"
#include "python/objects/block_layout.h"
#include "python/objects/proxy.h"
#include "python/objects/unretained.h"
#include "python/objects/unwrap.h"
#include "python/objects/wrap.h"
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/support/lock.h"

#include <Block_private.h>
#include <objc/objc-internal.h>
#include <objc/objc-tagged.h>
#include <objcrt/abi.h>
#include <objcrt/contract.h>
#include <objcrt/define.h>
#include <objcrt/direct.h>
#include <objcrt/host.h>
#include <objcrt/instances.h>
#include <objcrt/lookup.h>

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
    if (_objc_isTaggedPointerOrNil(object))
        return 0;
    if (!counts_by_default(object))
        return objcrt_direct_is_immortal(object) ? 0 : guard_apply(objc_retain, object);
    objc_retain(object);
    return 0;
}

PyObject *proxy_raise_dead(Proxy *proxy, SEL selector)
{
    const char *name = Py_TYPE(proxy)->tp_name;
    if (selector)
        return error_zombie(proxy->unpinned, "-[%s %s]: message sent to deallocated instance %p",
                            name, sel_getName(selector), proxy->unpinned);
    return error_zombie(proxy->unpinned, "<%s: %p> is a deallocated instance", name,
                        proxy->unpinned);
}

/* The caller of a counting method keeps the object meanwhile. That also covers a class whose
 * -dealloc is sent later, or on another thread, than its last release. */
static bool is_ending_here(id object)
{
    const struct activation *activation = this_thread.activation;
    while (activation && activation->object != object)
        activation = activation->outer;
    return activation || objcrt_is_deallocating_here(object);
}

bool root_does_the_counting(Class cls)
{
    SEL retain = OBJCRT_SEL("retain");
    Class owner;
    Method method;
    while ((method = objcrt_find_method(cls, retain, &owner)) && owner->superclass &&
           objcrt_imp_origin(method_getImplementation(method)) == OBJCRT_ORIGIN_HOST)
        cls = owner->superclass;
    return method && owner == OBJCRT_CLASS(NSObject) && !class_overrides(owner, retain);
}

static enum pin pin_in_root_locked(id object)
{
    return _objc_rootTryRetain(object) ? PIN_TAKEN
           : is_ending_here(object)    ? PIN_NEEDLESS
                                       : PIN_TOO_LATE;
}

enum pin object_pin_locked(id object)
{
    bool can_pin = !_objc_isTaggedPointer(object) &&
                   (counts_by_default(object) || class_of(object) == (Class)_NSConcreteMallocBlock);
    return can_pin ? pin_in_root_locked(object) : PIN_NEEDLESS;
}

static int retain_watched(Proxy *proxy)
{
    id object = proxy->unpinned;
    Class cls = watched_class(proxy);
    bool has_overrides = cls && !_objc_isTaggedPointer(object) &&
                         !(objcrt_class_traits(cls) & OBJCRT_CLASS_DEFAULT_RR) &&
                         !is_ending_here(object) && root_does_the_counting(cls);
    tables_lock();
    enum pin pin = proxy->status == PROXY_DEAD ? PIN_TOO_LATE
                   : has_overrides             ? pin_in_root_locked(object)
                                               : object_pin_locked(object);
    tables_unlock();
    if (pin == PIN_TOO_LATE) {
        proxy_raise_dead(proxy, NULL);
        return -1;
    }
    if (pin == PIN_NEEDLESS || !has_overrides)
        return pin == PIN_TAKEN;
    /* The overrides will see the release, so they must see a retain. */
    int status = object_retain(object);
    return guard_apply(_objc_rootRelease, object) < 0 || status < 0 ? -1 : 1;
}

int proxy_pin(Proxy *proxy, id *object)
{
    *object = proxy->unpinned;
    int retained = retain_watched(proxy);
    if (retained <= 0 || !load_relaxed(&proxy->is_parked))
        return retained;
    proxy_adopt(proxy);
    return 0;
}

struct reading {
    Proxy *proxy;
    void (*read)(id object, void *context);
    void *context;
};

static void read_unless_dead(id object, void *context)
{
    const struct reading *reading = context;
    if (proxy_status(reading->proxy) != PROXY_DEAD)
        reading->read(object, reading->context);
}

int proxy_read(Proxy *proxy, void (*read)(id object, void *context), void *context)
{
    struct reading reading = {proxy, read, context};
    /* What the registry does not have is either dead by now, or never dies. */
    if (proxy_enter(proxy) || !objcrt_visit_instance(proxy->unpinned, read_unless_dead, &reading))
        read_unless_dead(proxy->unpinned, &reading);
    proxy_leave(proxy);
    return object_check_alive((PyObject *)proxy);
}

Class watched_class(Proxy *proxy)
{
    tables_lock();
    Class cls = proxy->status == PROXY_DEAD ? Nil : class_of(proxy->unpinned);
    tables_unlock();
    return cls;
}

bool proxy_is_ending_here(Proxy *proxy)
{
    if (proxy_status(proxy) != PROXY_WATCHES)
        return false;
    tables_lock();
    id object = proxy->unpinned;
    bool is_ending = proxy->status == PROXY_WATCHES && object_is_dying(object) &&
                     (!counts_by_default(object) || is_ending_here(object));
    tables_unlock();
    return is_ending;
}

int proxy_outlast_uses(Proxy *proxy)
{
    proxy_enter(proxy);
    int status = object_retain(proxy->unpinned);
    if (status == 0)
        __atomic_add_fetch(&proxy->owed, 1, __ATOMIC_SEQ_CST);
    proxy_leave(proxy);
    return status;
}

void proxy_settle(Proxy *proxy)
{
    unsigned owed = __atomic_exchange_n(&proxy->owed, 0, __ATOMIC_ACQ_REL);
    if (owed & OWES_TEXTS)
        unretained_free_replaced_texts(proxy->unpinned);
    for (owed &= ~OWES_TEXTS; owed && proxy_status(proxy) != PROXY_DEAD; owed--)
        guard_release(proxy->unpinned);
}

bool proxy_disown(Proxy *proxy)
{
    uint8_t owning = PROXY_OWNS;
    return __atomic_compare_exchange_n(&proxy->status, &owning, PROXY_WATCHES, false,
                                       __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
}
