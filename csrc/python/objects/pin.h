/* pin.h: the one rule by which Python uses an object or a class.
 *
 * Pin it, use it, unpin it. Meanwhile a release from Python, on any thread, does not free the
 * object, and the class is not disposed of. A send pins its receiver with proxy_enter, and all else
 * goes through object_pin. CI checks that no other folder reads the pointer out of a proxy. */
#ifndef PYOBJRT_OBJECTS_PIN_H
#define PYOBJRT_OBJECTS_PIN_H

#include "python/classes/class.h"
#include "python/objects/proxy.h"
#include "python/support/compat.h"

/* Tries to retain an object that has host state. While the lock is held the notice of its death
 * cannot arrive, so the memory stays. A dying object may be used by the thread that is
 * deallocating it, and by no other. */
enum pin { PIN_NEEDLESS, PIN_TAKEN, PIN_TOO_LATE };

enum pin object_pin_locked(id object);

void proxy_settle(Proxy *proxy);

/* Gives the object, or nil if the proxy does not own it and proxy_pin is needed too. Leave in
 * either case. */
OBJCRT_INLINE id proxy_enter(Proxy *proxy)
{
    add_uses(proxy, 1);
    return __atomic_load_n(&proxy->status, __ATOMIC_SEQ_CST) == PROXY_OWNS ? proxy->unpinned : nil;
}

OBJCRT_INLINE void proxy_leave(Proxy *proxy)
{
    if (add_uses(proxy, -1) == 0 && objcrt_unlikely(load_relaxed(&proxy->owed)))
        proxy_settle(proxy);
}

Class watched_class(Proxy *proxy);

/* The object's real class, or Nil if it is dead. */
OBJCRT_INLINE Class proxy_class(Proxy *proxy)
{
#ifdef Py_GIL_DISABLED
    Class cls =
        objcrt_likely(proxy_enter(proxy)) ? class_of(proxy->unpinned) : watched_class(proxy);
    proxy_leave(proxy);
    return cls;
#else
    return objcrt_likely(proxy_status(proxy) == PROXY_OWNS) ? class_of(proxy->unpinned)
                                                            : watched_class(proxy);
#endif
}

/* Keeps the object alive until the uses that are in progress have ended. */
int proxy_outlast_uses(Proxy *proxy);

/* Python's overrides always leave the count to NSObject. Compiled ones may keep their own. */
bool root_does_the_counting(Class cls);

int object_retain(id object); /* which may run an override */
bool object_is_dying(id object);
bool object_is_kind_of(id object, Class cls);

/* Keeps a watched object alive. Returns 1 if it took a reference, which guard_release gives back; 0
 * if the object is safe to use without; -1 with ZombieError. */
int proxy_pin(Proxy *proxy, id *object);

/* For what shows an object's count, which a pin could change: calls `read` while the memory cannot
 * be freed. It must not use Python or release anything. Raises ZombieError for a dead object. */
int proxy_read(Proxy *proxy, void (*read)(id object, void *context), void *context);

/* Whether this thread is deallocating the proxy's object. */
bool proxy_is_ending_here(Proxy *proxy);

/* Raises ZombieError; the selector may be null. */
PyObject *proxy_raise_dead(Proxy *proxy, SEL selector);

/* Turns an owning proxy into a watching one; true if the caller now has its reference. */
bool proxy_disown(Proxy *proxy);

#endif
