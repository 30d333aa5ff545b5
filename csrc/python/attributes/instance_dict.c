#include "python/attributes/instance_dict.h"

#include "python/attributes/members.h"
#include "python/attributes/missing.h"
#include "python/calls/bound.h"
#include "python/objects/collector.h"
#include "python/objects/pin.h"
#include "python/objects/proxy.h"
#include "python/objects/state.h"
#include "python/objects/wrap.h"
#include "python/support/compat.h"
#include "python/support/lock.h"
#include "python/support/module_parts.h"

typedef struct {
    PyDictObject dict;
    const void *address; /* of the object, or of whatever has taken its place */
} InstanceDict;

/* The value of the property or ivar that an assignment to the name would set. Null, with no
 * exception, if there is none. */
static PyObject *native_value(PyObject *proxy, PyObject *name)
{
    struct member member;
    Class cls = proxy_class((Proxy *)proxy);
    if (!cls || !PyUnicode_Check(name) || member_find(Py_TYPE(proxy), cls, name, &member) < 0)
        return NULL;
    if (member.kind == MEMBER_PROPERTY || member.kind == MEMBER_IVAR)
        return PyObject_GetAttr(proxy, name);
    if (member.kind != MEMBER_NONE || member_assign_forwarded(proxy, cls, name, NULL) <= 0)
        return NULL;
    PyObject *value = PyObject_GetAttr(proxy, name);
    if (value && is_bound_message(value)) /* a getter that is reached by an invocation */
        Py_SETREF(value, PyObject_CallNoArgs(value));
    return value;
}

static PyObject *dict_missing(PyObject *self, PyObject *name)
{
    PyObject *proxy = proxy_find_owning(((InstanceDict *)self)->address);
    PyObject *value = proxy && load_relaxed(&((Proxy *)proxy)->attributes) == self
                          ? native_value(proxy, name)
                          : NULL;
    PyObject *arguments = value || PyErr_Occurred() ? NULL : PyTuple_Pack(1, name);
    if (arguments)
        PyErr_SetObject(PyExc_KeyError, arguments);
    Py_XDECREF(arguments);
    Py_XDECREF(proxy);
    return value;
}

static PyObject *dict_reduce(PyObject *self, PyObject *unused)
{
    return Py_BuildValue("O(N)", &PyDict_Type, PyDict_Copy(self));
}

static PyTypeObject InstanceDict_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt._core.InstanceDict",
    .tp_basicsize = sizeof(InstanceDict),
    .tp_methods = (PyMethodDef[]){{"__missing__", dict_missing, METH_O, NULL},
                                  {"__reduce__", dict_reduce, METH_NOARGS, NULL},
                                  {0}},
};

/* It does not retain the object, and may outlive it. */
static PyObject *instance_dict_new(const void *address)
{
    PyObject *nothing = PyTuple_New(0);
    PyObject *self = nothing ? PyDict_Type.tp_new(&InstanceDict_Type, nothing, NULL) : NULL;
    Py_XDECREF(nothing);
    if (self)
        ((InstanceDict *)self)->address = address;
    return self;
}

int instance_dict_init(PyObject *module)
{
    InstanceDict_Type.tp_base = &PyDict_Type;
    return PyType_Ready(&InstanceDict_Type);
}

PyObject *proxy_attributes(Proxy *proxy)
{
    PyObject *attributes = load_relaxed(&proxy->attributes);
    if (attributes)
        return attributes;
    PyObject *fresh = instance_dict_new(proxy_address(proxy));
    if (!fresh)
        return NULL;

    tables_lock();
    bool is_first = proxy->status != PROXY_DEAD && !proxy->attributes;
    if (is_first) {
        state_of_locked((id)proxy_address(proxy))->attributes = Py_NewRef(fresh);
        __atomic_store_n(&proxy->attributes, fresh, __ATOMIC_RELEASE);
    }
    attributes = proxy->attributes;
    tables_unlock();

    if (!is_first)
        Py_DECREF(fresh);
    if (!attributes)
        return proxy_raise_dead(proxy, NULL);
    return is_first && collector_track(proxy) < 0 ? NULL : attributes;
}
