/* parking.c: making weakref.ref(proxy) last as long as the object does.
 *
 * When Python drops a proxy that has weak references while others still own the object, the proxy
 * is parked: it gives its reference up, and the table of proxies owns it instead. It owns again
 * once it is used, or if Python holds it when the object's last reference is about to go. */
#include "python/objects/parking.h"

#include "python/control/deferred_work.h"
#include "python/control/guard.h"
#include "python/objects/proxy.h"
#include "python/support/compat.h"
#include "python/support/lock.h"

#include <objc/objc-tagged.h>
#include <objcrt/host.h>
#include <objcrt/table.h>

size_t parked_proxy_count;

bool proxy_park(Proxy *proxy)
{
    id object = proxy->unpinned;
    if (_objc_isTaggedPointer(object) || objcrt_is_uniquely_referenced(object))
        return false;
    tables_lock();
    bool parks = proxy->status == PROXY_OWNS && objcrt_map_get(&proxies, object) == proxy;
    if (parks) {
        Py_SET_REFCNT(proxy, 1);
        store_relaxed(&proxy->status, PROXY_WATCHES);
        store_relaxed(&proxy->is_parked, true);
        store_relaxed(&parked_proxy_count, parked_proxy_count + 1);
    }
    tables_unlock();
    if (parks)
        guard_release(object);
    return parks;
}

bool proxy_unpark_locked(Proxy *proxy)
{
    if (!proxy || !proxy->is_parked)
        return false;
    store_relaxed(&proxy->is_parked, false);
    store_relaxed(&parked_proxy_count, parked_proxy_count - 1);
    return true;
}

bool parked_proxy_takes_last_reference(id object)
{
    tables_lock();
    Proxy *proxy = objcrt_map_get(&proxies, object);
    bool takes = proxy && proxy->is_parked && Py_REFCNT(proxy) > 1 && proxy_unpark_locked(proxy);
    if (takes)
        __atomic_store_n(&proxy->status, PROXY_OWNS, __ATOMIC_SEQ_CST);
    tables_unlock();
    if (takes)
        defer_work(deferred_decref, proxy);
    return takes;
}
