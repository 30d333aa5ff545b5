/* objects.h: proxies, and what Python keeps about native objects.
 *
 * An object has at most one proxy, found through a table that does not own it. A proxy owns one
 * reference, or merely watches; the runtime's notice of death turns either kind dead, so no proxy
 * ever dangles. What belongs to the object and outlives proxies is its state, in a second table.
 *
 * The tables, a proxy's status and a state's fields change only under tables_lock. */
#ifndef PYOBJRT_OBJECTS_H
#define PYOBJRT_OBJECTS_H

#include "python/lock.h"

#include <objc/objc-tagged.h>

extern uintptr_t isa_class_mask;

OBJCRT_INLINE Class class_of(id object)
{
    if (objcrt_unlikely(_objc_isTaggedPointer(object)))
        return object_getClass(object);
    return (Class)(load_relaxed((uintptr_t *)object) & isa_class_mask);
}

enum proxy_status { PROXY_OWNS, PROXY_WATCHES, PROXY_DEAD };

/* C strings have been replaced that a use in progress may be reading. */
enum { OWES_TEXTS = 1 << 30 };

typedef struct {
    PyObject ob_base;
    id object;            /* once the proxy is dead, only an address to report */
    PyObject *attributes; /* a second reference to the state's dictionary, or null */
    PyObject *weak_references;
    uint8_t status;
    bool collected;        /* the collector gave up the reference; see collector.c */
    bool is_tracked;       /* by the collector, which only matters once there can be a cycle */
    bool is_leaving;       /* its last reference has gone, and __del__ is running */
    bool is_parked;        /* see parking.c */
    bool counts_by_itself; /* the class may keep a count that the collector cannot see */
    uint32_t owed; /* references taken for the sake of the uses in progress, and OWES_TEXTS */
    uint32_t busy; /* uses in progress */
} Proxy;

struct state {
    PyObject *attributes;
    size_t retains;            /* sent from Python and not yet balanced */
    Class widest_class;        /* what it was before object_setClass first made it smaller */
    struct referent *referent; /* shared with the notes that name this object */
    objcrt_table notes;        /* key -> referent, for what this object points to unretained */
    struct referent *replaced_texts;
};

extern objcrt_table proxies, states;

/* Proxies come and go in quick succession, so the last one's memory is kept for the next. */
#ifndef Py_GIL_DISABLED
extern Proxy *spare_proxy;
#endif

void proxy_dealloc(PyObject *self);
PyObject *class_vectorcall(PyObject *type, PyObject *const *args, size_t flags, PyObject *names);

/* Whether a value is a proxy. Every class's type has this very deallocator. */
static inline bool is_proxy(PyObject *value)
{
    return Py_TYPE(value)->tp_dealloc == proxy_dealloc;
}

static inline enum proxy_status proxy_status(const Proxy *proxy)
{
    return load_relaxed(&proxy->status);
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

/* The proxy that owns a reference to whatever is at this address; null, with no exception, if there
 * is none. It does not read the object. */
static inline PyObject *proxy_find_owning(const void *address)
{
#ifndef Py_GIL_DISABLED
    Proxy **recent = recent_proxy_at(address);
    if (*recent && (*recent)->object == address && proxy_status(*recent) == PROXY_OWNS)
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

/* The pinning rule: Python uses an object or a class only between counting a use and uncounting it.
 * Meanwhile a release from Python, on any thread, does not free the object, and the class is not
 * disposed of. A send counts its receiver here, and all else goes through object_pin. */

#ifdef Py_GIL_DISABLED
#define add_uses(holder, amount) __atomic_add_fetch(&(holder)->busy, amount, __ATOMIC_SEQ_CST)
#else
#define add_uses(holder, amount) ((holder)->busy += (amount))
#endif

void proxy_settle(Proxy *proxy);

/* Says whether the proxy owns its object; if not, proxy_pin is needed too. Leave in either case. */
OBJCRT_INLINE bool proxy_enter(Proxy *proxy)
{
    add_uses(proxy, 1);
    return __atomic_load_n(&proxy->status, __ATOMIC_SEQ_CST) == PROXY_OWNS;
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
    Class cls = objcrt_likely(proxy_enter(proxy)) ? class_of(proxy->object) : watched_class(proxy);
    proxy_leave(proxy);
    return cls;
#else
    return objcrt_likely(proxy_status(proxy) == PROXY_OWNS) ? class_of(proxy->object)
                                                            : watched_class(proxy);
#endif
}

/* Keeps the object alive until the uses that are in progress have ended. */
int proxy_outlast_uses(Proxy *proxy);

/* Wraps what +alloc has just made for this type, and takes over its reference. */
PyObject *object_wrap_fresh(id object, PyObject *type);

/* Like object_from_python, for what a message is sent to: a class is not thereby stored. */
int receiver_hold(PyObject *receiver, id *object, struct keep *keep);

/* Wraps without counting, for the receiver of a method that does the counting. */
PyObject *object_wrap_borrowed(id object);

/* Python's overrides always leave the count to NSObject. Compiled ones may keep their own. */
bool root_does_the_counting(Class cls);

int object_retain(id object); /* which may run an override */
bool object_is_dying(id object);
bool object_is_kind_of(id object, Class cls);

/* Tries to retain an object that has host state. While the lock is held the notice of its death
 * cannot arrive, so the memory stays. A dying object may be used by the thread that is
 * deallocating it, and by no other. */
enum pin { PIN_NEEDLESS, PIN_TAKEN, PIN_TOO_LATE };
enum pin object_pin_locked(id object);

/* An assign ivar, inside a guard. Loading returns the object as a method would, or false if it has
 * died since Python stored it. */
void unretained_store(id owner, id *slot, id value);
bool unretained_load(id owner, id *slot, id *value);

/* Takes over a C string from malloc, which may be null. It lasts until another is kept under the
 * key, or until the owner dies. */
void unretained_keep_text(id owner, const void *key, char *text);

/* Keeps a watched object alive. Returns 1 if it took a reference, which guard_release gives back; 0
 * if the object is safe to use without; -1 with ZombieError. */
int proxy_pin(Proxy *proxy);

/* For what shows an object's count, which a pin could change: calls `read` while the memory cannot
 * be freed. It must not use Python or release anything. Raises ZombieError for a dead object. */
int proxy_read(Proxy *proxy, void (*read)(id object, void *context), void *context);

/* Whether this thread is deallocating the proxy's object. */
bool proxy_is_ending_here(Proxy *proxy);

/* Raises ZombieError; the selector may be null. */
PyObject *proxy_raise_dead(Proxy *proxy, SEL selector);

/* Makes the proxy's type follow the object's -class. */
void proxy_retype(Proxy *proxy);

/* Turns an owning proxy into a watching one; true if the caller now has its reference. */
bool proxy_disown(Proxy *proxy);

/* The object's attributes, made on first use. The reference is borrowed. */
PyObject *proxy_attributes(Proxy *proxy);

/* Python's own retains. Taking one returns false if there is none. These do not need the GIL. */
void state_add_retain(id object);
bool state_take_retain(id object);

struct state *state_of_locked(id object); /* made on first use */
bool unretained_is_target_locked(id object);
void unretained_forget_locked(struct state *state);
void unretained_free_replaced_texts(id owner);

void state_object_died(id object);
void state_object_class_changed(id object);

/* Parking. The first is for a proxy whose count has reached zero, and revives it if it returns
 * true. If the second returns true, the caller has the table's reference to the proxy, which may be
 * null. */

extern size_t parked_proxy_count;
bool proxy_park(Proxy *proxy);
bool proxy_unpark_locked(Proxy *proxy);
bool parked_proxy_takes_last_reference(id object);

/* Gives a reference of the caller's to the proxy, unless that has one. */
void proxy_adopt(Proxy *proxy);

/* The collector. */

extern bool collector_is_running;
int collector_add_callback(PyMethodDef *definition, bool *is_added); /* to gc.callbacks, once */
int collector_track(Proxy *proxy);
void collector_limit_freeze(void);
int proxy_traverse(PyObject *self, visitproc visit, void *arg);
int proxy_clear(PyObject *self);
void proxy_finalize(PyObject *self);

/* Boxes carry Python values of other kinds. */

extern Class const box_class;
id box_new(PyObject *value);
PyObject *box_value(id box);
bool box_takes_last_reference(id box);

/* Blocks. */

extern PyTypeObject Block_Type;
PyObject *block_function(id object); /* borrowed; null unless it is a block made from Python */
bool class_is_block(Class cls);

int proxy_init(PyObject *module);
int weak_init(PyObject *module);

#endif
