/* proxy.c: the Python type that every class's type descends from. */
#include "python/calls/calls.h"
#include "python/classes/classes.h"
#include "python/classes/constructor.h"
#include "python/control/control.h"
#include "python/objects/objects.h"

#include <objc/objc-gdb.h>
#include <objcrt/define.h>
#include <objcrt/lock.h>

uintptr_t isa_class_mask;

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
    id object = proxy->object;
#ifndef Py_GIL_DISABLED
    *recent_proxy_at(object) = NULL;
#endif
    tables_lock();
    Proxy *listed = objcrt_map_remove(&proxies, object);
    if (objcrt_unlikely(listed && listed != proxy))
        objcrt_map_set(&proxies, object, listed);
    bool owns = proxy->status == PROXY_OWNS;
    tables_unlock();

    if (proxy->weak_references)
        PyObject_ClearWeakRefs(self);
    Py_XDECREF(proxy->attributes);
    proxy_free(proxy);
    Py_DECREF(type);
    if (owns)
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

void proxy_retype(Proxy *proxy)
{
    Class real = object_getClass(proxy->object);
    struct disguise disguise = {proxy->object, real};
    /* A Python -class would need a reference, which a proxy for a counting method must not take. */
    bool may_ask = proxy_status(proxy) == PROXY_OWNS || object_is_dying(proxy->object);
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
    Py_END_CRITICAL_SECTION();
    Py_DECREF(old);
}

static PyObject *proxy_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    if (!is_class((PyObject *)type))
        return PyErr_Format(PyExc_TypeError, "%s is not an Objective-C class", type->tp_name);
    if (type->tp_init != PyBaseObject_Type.tp_init)
        return send_alloc_init((ClassObject *)type); /* the arguments are for __init__ */
    if (PyTuple_GET_SIZE(args))
        return PyErr_Format(PyExc_TypeError,
                            "%s() takes no positional arguments; keywords name an initializer, as "
                            "name= does initWithName:",
                            type->tp_name);
    return has_keywords(keywords) ? class_construct((PyObject *)type, keywords)
                                  : send_alloc_init((ClassObject *)type);
}

PyObject *class_vectorcall(PyObject *type, PyObject *const *args, size_t flags, PyObject *names)
{
    if (objcrt_likely(!PyVectorcall_NARGS(flags) && !names &&
                      ((PyTypeObject *)type)->tp_new == proxy_new &&
                      ((PyTypeObject *)type)->tp_init == PyBaseObject_Type.tp_init))
        return send_alloc_init((ClassObject *)type);
    PyObject *tuple = PyTuple_New(PyVectorcall_NARGS(flags)),
             *keywords = tuple ? PyDict_New() : NULL;
    for (Py_ssize_t i = 0; tuple && i < PyTuple_GET_SIZE(tuple); i++)
        PyTuple_SET_ITEM(tuple, i, Py_NewRef(*args++));
    for (Py_ssize_t i = 0; keywords && names && i < PyTuple_GET_SIZE(names); i++)
        if (PyDict_SetItem(keywords, PyTuple_GET_ITEM(names, i), args[i]) < 0)
            Py_CLEAR(keywords);
    PyObject *result = keywords ? PyType_Type.tp_call(type, tuple, keywords) : NULL;
    Py_XDECREF(keywords);
    Py_XDECREF(tuple);
    return result;
}

static PyObject *proxy_repr(Proxy *self)
{
    return PyUnicode_FromFormat("<%s: %p%s>", Py_TYPE(self)->tp_name, self->object,
                                proxy_status(self) == PROXY_DEAD ? ", deallocated" : "");
}

/* Whether a live proxy's class has a method of its own in place of NSObject's. */
static bool overrides(PyObject *self, SEL selector)
{
    Class cls = proxy_class((Proxy *)self);
    return cls && class_overrides(cls, selector);
}

static PyObject *proxy_str(PyObject *self)
{
    if (!overrides(self, OBJCRT_SEL("description")))
        return PyObject_Repr(self);
    PyObject *description = send_message(self, Nil, OBJCRT_SEL("description"), NULL, 0);
    if (!description)
        return NULL;
    PyObject *text = description == self ? PyObject_Repr(self) : PyObject_Str(description);
    Py_DECREF(description);
    return text;
}

static Py_hash_t proxy_hash(PyObject *self)
{
    if (!overrides(self, OBJCRT_SEL("hash")))
        return (Py_hash_t)((uintptr_t)((Proxy *)self)->object >> 1);
    PyObject *number = send_message(self, Nil, OBJCRT_SEL("hash"), NULL, 0);
    Py_hash_t hash = number ? PyObject_Hash(number) : -1;
    Py_XDECREF(number);
    return hash;
}

static PyObject *proxy_compare(PyObject *self, PyObject *other, int operation)
{
    if ((operation != Py_EQ && operation != Py_NE) || !is_proxy(other) ||
        proxy_status((Proxy *)other) == PROXY_DEAD || !overrides(self, OBJCRT_SEL("isEqual:")))
        Py_RETURN_NOTIMPLEMENTED;
    PyObject *answer = send_message(self, Nil, OBJCRT_SEL("isEqual:"), &other, 1);
    int is_equal = answer ? PyObject_IsTrue(answer) : -1;
    Py_XDECREF(answer);
    return is_equal < 0 ? NULL : PyBool_FromLong(is_equal == (operation == Py_EQ));
}

static PyObject *proxy_get_dict(PyObject *self, void *unused)
{
    return Py_XNewRef(proxy_attributes((Proxy *)self));
}

static PyObject *proxy_dir(PyObject *self, PyObject *unused)
{
    Proxy *proxy = (Proxy *)self;
    PyObject *real = class_wrap(proxy_class(proxy));
    return helper_call("_describe", "instance_names", "(ONO)", Py_TYPE(self), real,
                       proxy->attributes ? proxy->attributes : Py_None);
}

static PyObject *proxy_reduce(PyObject *self, PyObject *unused)
{
    return helper_call("foundation._pickling", "reduce", "(O)", self);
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
    .tp_new = proxy_new,
    .tp_traverse = proxy_traverse,
    .tp_clear = proxy_clear,
    .tp_getattro = proxy_getattro,
    .tp_setattro = proxy_setattro,
    .tp_repr = (reprfunc)proxy_repr,
    .tp_str = proxy_str,
    .tp_hash = proxy_hash,
    .tp_richcompare = proxy_compare,
    .tp_getset = (PyGetSetDef[]){{"__dict__", proxy_get_dict, NULL, NULL, NULL}, {0}},
    .tp_methods = (PyMethodDef[]){{"__dir__", proxy_dir, METH_NOARGS, NULL},
                                  {"__reduce__", proxy_reduce, METH_NOARGS, NULL},
                                  {0}},
};

int proxy_init(PyObject *module)
{
    isa_class_mask = objc_debug_isa_class_mask;
    objcrt_at_fork(tables_lock, tables_unlock, tables_unlock);
    return PyModule_AddType(module, &Proxy_Type) < 0 ? -1 : PyModule_AddType(module, &Block_Type);
}
