/* wrap.h: from objects to their proxies. */
#ifndef PYOBJRT_OBJECTS_WRAP_H
#define PYOBJRT_OBJECTS_WRAP_H

#include "python/objects/proxy.h"
#include "python/support/compat.h"
#include "python/support/lock.h"

#include <objcrt/table.h>

/* The Python face of an object: None, a class's or protocol's type, a boxed value, or the object's
 * one proxy. The caller keeps the object alive meanwhile. */
PyObject *object_wrap(id object);

/* The same, but it uses up a reference of the caller's, even if it fails. */
PyObject *object_wrap_retained(id object);

/* The same, for one of a long run of members, which is not worth keeping at hand. `last_type`
 * starts as null, and is a hint for the next call. */
PyObject *object_wrap_in_passing(id object, PyObject **last_type);

/* Wraps what is at an address that may hold anything; raises if that is plainly no object. */
PyObject *object_wrap_address(const void *address);

/* The proxy that owns a reference to whatever is at this address; null, with no exception, if there
 * is none. It does not read the object. */
static inline PyObject *proxy_find_owning(const void *address)
{
#ifndef Py_GIL_DISABLED
    Proxy **recent = recent_proxy_at(address);
    if (*recent && (*recent)->unpinned == address && proxy_status(*recent) == PROXY_OWNS)
        return Py_NewRef(*recent);
#endif
    tables_lock();
    Proxy *proxy = objcrt_map_get(&proxies, address);
    if (proxy && !(proxy->status == PROXY_OWNS && PyUnstable_TryIncRef((PyObject *)proxy)))
        proxy = NULL;
    tables_unlock();
#ifndef Py_GIL_DISABLED
    *recent = proxy;
#endif
    return (PyObject *)proxy;
}

/* Wraps what +alloc has just made for this type, and takes over its reference. */
PyObject *object_wrap_fresh(id object, PyObject *type);

/* Wraps without counting, for the receiver of a method that does the counting. */
PyObject *object_wrap_borrowed(id object);

/* Gives a reference of the caller's to the proxy, unless that has one. */
void proxy_adopt(Proxy *proxy);

#endif
