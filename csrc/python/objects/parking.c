/* parking.c: making weakref.ref(proxy) last as long as the object does.
 *
 * When Python drops a proxy that has weak references while others still own the object, the proxy
 * is parked: it gives its reference up, and the table of proxies owns it instead. It owns again
 * once it is used, or if Python holds it when the object's last reference is about to go.
 *
 * The collector clears the weak references to whatever only garbage refers to. So for the length of
 * a collection, we hold each proxy in it that would be parked. */
#include "python/objects/parking.h"

#include "python/control/deferred_work.h"
#include "python/control/guard.h"
#include "python/objects/collector.h"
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

/* Under tables_lock. Both map a proxy to itself, and only the second owns it. The first has those
 * that are in the collector's two young generations, so that a young collection stays cheap. */
static objcrt_table young_proxies, sheltered_proxies;

void parking_note_tracked(Proxy *proxy)
{
    tables_lock();
    objcrt_map_set(&young_proxies, proxy, proxy);
    tables_unlock();
}

void parking_forget_locked(Proxy *proxy)
{
    objcrt_map_remove(&young_proxies, proxy);
}

void parking_begin_collection(bool is_full, bool ages_the_young)
{
    tables_lock();
    OBJCRT_FOR_EACH_SLOT (objcrt_map_entry, entry, is_full ? &proxies : &young_proxies) {
        Proxy *proxy = entry->value;
        if (proxy->is_tracked && load_relaxed(&proxy->weak_references) &&
            proxy->status == PROXY_OWNS && !proxy_is_sole_owner(proxy) &&
            !objcrt_map_get(&sheltered_proxies, proxy) && PyUnstable_TryIncRef((PyObject *)proxy))
            objcrt_map_set(&sheltered_proxies, proxy, proxy);
    }
    if (ages_the_young)
        objcrt_table_destroy(&young_proxies);
    tables_unlock();
}

void parking_end_collection(void)
{
    tables_lock();
    objcrt_table sheltered = sheltered_proxies;
    sheltered_proxies = (objcrt_table){0};
    tables_unlock();
    OBJCRT_FOR_EACH_SLOT (objcrt_map_entry, entry, &sheltered)
        Py_DECREF((PyObject *)entry->value);
    objcrt_table_destroy(&sheltered);
}
