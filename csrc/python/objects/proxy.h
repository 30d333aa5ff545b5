/* proxy.h: the Python object that stands for a native one.
 *
 * An object has at most one proxy, found through a table that does not own it. A proxy owns one
 * reference, or only watches the object. The runtime's notice of death turns either kind dead, so
 * no proxy ever dangles. The table and a proxy's status change only under tables_lock. */
#ifndef PYOBJRT_OBJECTS_PROXY_H
#define PYOBJRT_OBJECTS_PROXY_H

#include "python/support/compat.h"

#include <objc/objc-gdb.h>
#include <objc/objc-tagged.h>
#include <objcrt/table.h>

enum proxy_status { PROXY_OWNS, PROXY_WATCHES, PROXY_DEAD };

/* C strings have been replaced that a use in progress may be reading. */
enum { OWES_TEXTS = 1 << 30 };

typedef struct {
    PyObject ob_base;
    id unpinned;          /* the object, which only this folder may read from here; see pin.h */
    PyObject *attributes; /* a second reference to the state's dictionary, or null */
    PyObject *weak_references;
    PyObject *text; /* of a string that has been converted; see foundation/strings.c */
    uint8_t status;
    bool collected;        /* the collector gave up the reference; see collector.c */
    bool is_tracked;       /* by the collector, which only matters once there can be a cycle */
    bool is_leaving;       /* its last reference has gone, and __del__ is running */
    bool is_parked;        /* see parking.c */
    bool counts_by_itself; /* the class may keep a count that the collector cannot see */
    uint32_t owed; /* references taken for the sake of the uses in progress, and OWES_TEXTS */
    uint32_t busy; /* uses in progress */
} Proxy;

extern PyTypeObject Proxy_Type; /* the base of every class's type */
#define Proxy_Check(value) PyObject_TypeCheck(value, &Proxy_Type)

extern uintptr_t isa_class_mask;

OBJCRT_INLINE Class class_of(id object)
{
    if (objcrt_unlikely(_objc_isTaggedPointer(object)))
        return _objc_hasExtendedTag(object)
                   ? object_getClass(object)
                   : objc_debug_taggedpointer_classes[(uintptr_t)object & _OBJC_TAG_SLOT_MASK];
    return (Class)(load_relaxed((uintptr_t *)object) & isa_class_mask);
}

extern objcrt_table proxies; /* by object; it does not own them */

/* Proxies come and go in quick succession, so the last one's memory is kept for the next. */
#ifndef Py_GIL_DISABLED
extern Proxy *spare_proxy;
#endif

void proxy_dealloc(PyObject *self);

/* Whether a value is a proxy. Every class's type has this very deallocator. */
static inline bool is_proxy(PyObject *value)
{
    return Py_TYPE(value)->tp_dealloc == proxy_dealloc;
}

static inline enum proxy_status proxy_status(const Proxy *proxy)
{
    return load_relaxed(&proxy->status);
}

/* To show or compare. The object may be gone. */
static inline const void *proxy_address(const Proxy *proxy)
{
    return proxy->unpinned;
}

static inline bool is_owning_proxy(PyObject *value)
{
    return is_proxy(value) && proxy_status((Proxy *)value) == PROXY_OWNS;
}

/* Where there is a GIL, it guards a cache in front of the table, so a hit takes no lock. An entry
 * owns nothing: a proxy takes itself out as it goes. */
#ifndef Py_GIL_DISABLED
extern Proxy *recent_proxies[256];

static inline Proxy **recent_proxy_at(const void *address)
{
    return &recent_proxies[(uintptr_t)address / 16 % Py_ARRAY_LENGTH(recent_proxies)];
}
#endif

/* Makes the proxy's type follow the object's -class. */
void proxy_retype(Proxy *proxy);

#endif
