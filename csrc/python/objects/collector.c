/* collector.c: letting Python's collector free cycles that run through native objects.
 *
 * An object's attributes (and a block's function) are referred to from native memory, which the
 * collector cannot see. A proxy that holds the only reference to its object claims that reference
 * as its own, and so the cycle shows.
 *
 * If anything can notice the object's end, that is, a dealloc, a release or a weak reference, the
 * proxy gives the object up in the finalizer pass, while all attributes are whole, and never claims
 * again. So whatever races with a collection, a live object keeps its attributes. Weak loads on
 * other threads wait meanwhile, so that they cannot revive one member of a half-freed cycle. */
#include "python/objects/collector.h"

#include "python/classes/class.h"
#include "python/control/guard.h"
#include "python/objects/block_layout.h"
#include "python/objects/parking.h"
#include "python/objects/pin.h"
#include "python/objects/proxy.h"
#include "python/support/compat.h"

#include <Block_private.h>
#include <objc/objc-internal.h>
#include <objc/objc-tagged.h>
#include <objcrt/host.h>
#include <objcrt/lookup.h>

/* A finalizer may be waiting for the very thread that the freeze has stopped. */
enum { LONGEST_FREEZE_SECONDS = 2 };

bool collector_is_running;
static time_t frozen_at;

static time_t seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_sec;
}

static void thaw(void)
{
    if (__atomic_exchange_n(&collector_is_running, false, __ATOMIC_ACQ_REL))
        objcrt_thaw_weak_loads();
}

void collector_limit_freeze(void)
{
    if (load_relaxed(&collector_is_running) &&
        seconds() - load_relaxed(&frozen_at) > LONGEST_FREEZE_SECONDS)
        thaw();
}

static PyObject *on_collection(PyObject *self, PyObject *args)
{
    long generation;
    int is_starting = collection_is_starting(args, &generation);
    if (is_starting < 0)
        return NULL;
    if (is_starting) {
        parking_begin_collection(generation == OLDEST_GENERATION, generation > 0);
        objcrt_freeze_weak_loads();
        store_relaxed(&frozen_at, seconds());
        store_relaxed(&collector_is_running, true);
    } else {
        thaw();
        parking_end_collection();
    }
    Py_RETURN_NONE;
}

int collection_is_starting(PyObject *args, long *generation)
{
    const char *phase;
    PyObject *info;
    if (!PyArg_ParseTuple(args, "sO", &phase, &info))
        return -1;
    PyObject *number = PyMapping_GetItemString(info, "generation");
    *generation = number ? PyLong_AsLong(number) : -1;
    Py_XDECREF(number);
#ifdef Py_GIL_DISABLED
    *generation = OLDEST_GENERATION; /* it has no generations, whichever it is asked for */
#endif
    return PyErr_Occurred() ? -1 : strcmp(phase, "start") == 0;
}

int collector_add_callback(PyMethodDef *definition, bool *is_added)
{
    if (load_relaxed(is_added) || __atomic_exchange_n(is_added, true, __ATOMIC_RELAXED))
        return 0;
    PyObject *gc = PyImport_ImportModule("gc");
    PyObject *callbacks = gc ? PyObject_GetAttrString(gc, "callbacks") : NULL;
    PyObject *callback = callbacks ? PyCFunction_New(definition, NULL) : NULL;
    int status = callback ? PyList_Append(callbacks, callback) : -1;
    Py_XDECREF(callback);
    Py_XDECREF(callbacks);
    Py_XDECREF(gc);
    return status;
}

/* Until some proxy is tracked, collections cost nothing extra. */
int collector_install(void)
{
    static PyMethodDef definition = {"freeze_weak_loads", on_collection, METH_VARARGS, NULL};
    static bool is_installed;
    return collector_add_callback(&definition, &is_installed);
}

void collector_begin_tracking(Proxy *proxy)
{
    if (__atomic_exchange_n(&proxy->is_tracked, true, __ATOMIC_RELAXED))
        return;
    parking_note_tracked(proxy);
    PyObject_GC_Track(proxy);
}

int collector_track(Proxy *proxy)
{
    if (collector_install() < 0)
        return -1;
    Class cls = proxy_class(proxy);
    if (cls && !(objcrt_class_traits(cls) & OBJCRT_CLASS_DEFAULT_RR))
        proxy->counts_by_itself = !root_does_the_counting(cls);
    collector_begin_tracking(proxy);
    return 0;
}

bool proxy_is_sole_owner(Proxy *proxy)
{
    if (proxy_status(proxy) != PROXY_OWNS || _objc_isTaggedPointer(proxy->unpinned))
        return false;
    if (block_function(proxy->unpinned))
        return (load_relaxed(&((struct Block_layout *)proxy->unpinned)->flags) &
                BLOCK_REFCOUNT_MASK) == 2;
    return !proxy->counts_by_itself && objcrt_is_uniquely_referenced(proxy->unpinned);
}

/* A block stays to the last, as a dealloc may want to call it. */
static bool end_is_noticed(id object)
{
    const uint32_t quiet = OBJCRT_CLASS_DEFAULT_DEALLOC | OBJCRT_CLASS_DEFAULT_RR;
    return !block_function(object) &&
           (objcrt_is_weakly_referenced(object) ||
            (objcrt_class_traits(object_getClass(object)) & quiet) != quiet);
}

int proxy_traverse(PyObject *self, visitproc visit, void *arg)
{
    Proxy *proxy = (Proxy *)self;
    Py_VISIT(proxy->attributes);
    if (proxy_is_sole_owner(proxy) &&
        !(PyObject_GC_IsFinalized(self) && end_is_noticed(proxy->unpinned))) {
        Py_VISIT(proxy->attributes);
        Py_VISIT(block_function(proxy->unpinned));
    }
    return 0;
}

static void give_up(Proxy *proxy)
{
    proxy->collected = true;
    if (proxy_disown(proxy))
        guard_release(proxy->unpinned);
}

void proxy_finalize(PyObject *self)
{
    Proxy *proxy = (Proxy *)self;
    destructor python_finalizer = ((ClassObject *)Py_TYPE(self))->python_finalizer;
    if (python_finalizer)
        python_finalizer(self);
    if (!proxy->is_leaving && proxy_is_sole_owner(proxy) && end_is_noticed(proxy->unpinned))
        give_up(proxy);
}

int proxy_clear(PyObject *self)
{
    give_up((Proxy *)self);
    return 0;
}
