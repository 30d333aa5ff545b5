#include "python/objects/proxy.h"

#include "python/classes/built_in.h"
#include "python/classes/class.h"
#include "python/control/guard.h"
#include "python/objects/collector.h"
#include "python/objects/parking.h"
#include "python/objects/pin.h"
#include "python/support/compat.h"
#include "python/support/lock.h"
#include "python/support/module_parts.h"

#include <objc/objc-gdb.h>
#include <objcrt/abi.h>
#include <objcrt/define.h>
#include <objcrt/lock.h>
#include <objcrt/lookup.h>
#include <objcrt/table.h>

uintptr_t isa_class_mask;
objcrt_table proxies;

#ifndef Py_GIL_DISABLED
Proxy *spare_proxy, *recent_proxies[256];
#endif

static void proxy_free(Proxy *proxy)
{
#ifndef Py_GIL_DISABLED
    /* The collector's header remembers a finalizer's run, so only an untouched one will do. */
    if (!spare_proxy && !proxy->is_tracked) {
        spare_proxy = proxy;
        return;
    }
#endif
    PyObject_GC_Del(proxy);
}

void proxy_dealloc(PyObject *self)
{
    Proxy *proxy = (Proxy *)self;
    PyTypeObject *type = Py_TYPE(self);
    if (objcrt_unlikely(((ClassObject *)type)->python_finalizer) &&
        proxy_status(proxy) == PROXY_OWNS) {
        proxy->is_leaving = true;
        bool is_revived = PyObject_CallFinalizerFromDealloc(self) < 0;
        proxy->is_leaving = false;
        if (is_revived)
            return;
        type = Py_TYPE(self);
    }
    if (objcrt_unlikely(proxy->weak_references) && proxy_status(proxy) == PROXY_OWNS &&
        proxy_park(proxy))
        return;
    if (proxy->is_tracked)
        PyObject_GC_UnTrack(self);

    /* Another thread may have seen the count at zero, and put a new proxy in this one's place. */
    id object = proxy->unpinned;
#ifndef Py_GIL_DISABLED
    *recent_proxy_at(object) = NULL;
#endif
    tables_lock();
    objcrt_map_entry *listed = objcrt_table_find(&proxies, object, sizeof *listed);
    if (objcrt_likely(listed && listed->value == proxy))
        objcrt_table_remove(&proxies, listed, sizeof *listed);
    if (objcrt_unlikely(proxy->is_tracked))
        parking_forget_locked(proxy);
    bool owns = proxy->status == PROXY_OWNS;
    tables_unlock();

    if (proxy->weak_references)
        PyObject_ClearWeakRefs(self);
    Py_XDECREF(proxy->attributes);
    Py_XDECREF(proxy->text);
    proxy_free(proxy);
    Py_DECREF(type);
    if (owns && !_objc_isTaggedPointer(object))
        guard_release(object);
}

struct disguise {
    id object;
    Class cls;
};

/* A -class that throws makes an exception, whose own proxy would ask again, without end. */
enum { MOST_NESTED_QUESTIONS = 2 };
static __thread unsigned nested_questions;

/* The IMP is called directly, so that looking leaves the class's cache alone. */
static void ask_class(void *context)
{
    struct disguise *disguise = context;
    Method method = objcrt_find_method(disguise->cls, OBJCRT_SEL("class"), NULL);
    if (method)
        disguise->cls = OBJCRT_CAST(Class(*)(id, SEL), method_getImplementation(method))(
            disguise->object, OBJCRT_SEL("class"));
}

static void retype_pinned(Proxy *proxy)
{
    Class real = object_getClass(proxy->unpinned);
    struct disguise disguise = {proxy->unpinned, real};
    /* A Python -class would need a reference, which a proxy for a counting method must not take. */
    bool may_ask = proxy_status(proxy) == PROXY_OWNS || object_is_dying(proxy->unpinned);
    if (may_ask && nested_questions < MOST_NESTED_QUESTIONS &&
        class_overrides(real, OBJCRT_SEL("class"))) {
        nested_questions++;
        if (guard_call(ask_class, &disguise) < 0) {
            PyErr_WriteUnraisable((PyObject *)proxy);
            disguise.cls = real;
        }
        nested_questions--;
    }
    if (!object_isClass((id)disguise.cls))
        disguise.cls = real;

    PyObject *type = class_wrap(disguise.cls);
    if (type && ((ClassObject *)type)->kind != CLASS_PLAIN &&
        !objcrt_class_descends_from(real, disguise.cls))
        Py_SETREF(type, class_wrap(real));
    if (!type) {
        PyErr_WriteUnraisable((PyObject *)proxy);
        return;
    }
    PyTypeObject *old;
    Py_BEGIN_CRITICAL_SECTION(proxy);
    old = Py_TYPE(proxy);
    Py_SET_TYPE(proxy, (PyTypeObject *)type);
    Py_CLEAR(proxy->text);
    Py_END_CRITICAL_SECTION();
    Py_DECREF(old);
}

/* Asking for the class gives up the GIL, and another thread may release the object meanwhile. */
void proxy_retype(Proxy *proxy)
{
    proxy_enter(proxy);
    retype_pinned(proxy);
    proxy_leave(proxy);
}

static PyObject *proxy_repr(Proxy *self)
{
    return PyUnicode_FromFormat("<%s: %p%s>", Py_TYPE(self)->tp_name, self->unpinned,
                                proxy_status(self) == PROXY_DEAD ? ", deallocated" : "");
}

PyTypeObject Proxy_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt.ObjCInstance",
    .tp_doc = "An Objective-C object. Its methods are called, and its declared properties and "
              "ivars are attributes.",
    .tp_basicsize = sizeof(Proxy),
    .tp_flags = Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_dictoffset = offsetof(Proxy, attributes),
    .tp_weaklistoffset = offsetof(Proxy, weak_references),
    .tp_traverse = proxy_traverse,
    .tp_clear = proxy_clear,
    .tp_repr = (reprfunc)proxy_repr,
};

int proxy_init(PyObject *module)
{
    isa_class_mask = objc_debug_isa_class_mask;
    objcrt_at_fork(tables_lock, tables_unlock, tables_unlock);
    return PyModule_AddType(module, &Proxy_Type);
}
