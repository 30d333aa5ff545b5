#include "python/calls/bound.h"

#include "python/calls/forward.h"
#include "python/calls/message.h"
#include "python/calls/send.h"
#include "python/classes/class.h"
#include "python/objects/proxy.h"
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/support/module_parts.h"
#include "python/support/names.h"
#include "python/support/spelling.h"

#include <objcrt/abi.h>
#include <objcrt/table.h>

typedef struct {
    PyObject ob_base;
    vectorcallfunc vectorcall;
    struct message *message;
    PyObject *receiver;
    PyObject *start; /* the type of the class at which a send to super begins, or null */
    PyObject *route; /* found when the name was looked up; it serves the first call */
} Bound;

static PyTypeObject Bound_Type;

/* Base.method(self, ...) runs the class's own instance method, as it does in Python. */
static bool is_explicit_call(Bound *self, Class cls, PyObject *const *args, size_t count,
                             PyObject *names)
{
    struct message *message = self->message;
    if (!cls || !count || !is_proxy(args[0]) ||
        !PyObject_TypeCheck(args[0], (PyTypeObject *)self->receiver))
        return false;
    if (names ? count != 2
              : count == message->arity && class_has_method(cls->isa, message->selector))
        return false;
    if (names || !message->stem_length || message->arity)
        return true;
    SEL with_argument =
        selector_with_suffix(sel_getName(message->selector), message->stem_length, ":", false);
    return count > 1 || !with_argument || !class_has_method(cls->isa, with_argument);
}

static PyObject *call_with_route(Bound *self, PyObject *const *args, size_t count, PyObject *names)
{
    PyObject *route = __atomic_exchange_n(&self->route, NULL, __ATOMIC_ACQ_REL);
    PyObject *result =
        route && !names && count == self->message->arity
            ? forward_along(route, self->receiver, self->message->selector, args, count)
            : message_send(self->message, self->receiver, Nil, args, count, names);
    Py_XDECREF(route);
    return result;
}

static PyObject *bound_call(PyObject *object, PyObject *const *args, size_t flags, PyObject *names)
{
    Bound *self = (Bound *)object;
    size_t count = PyVectorcall_NARGS(flags);
    Class start = Nil;
    if (objcrt_unlikely(load_relaxed(&self->route) != NULL))
        return call_with_route(self, args, count, names);
    if (self->start) {
        if (class_from_python(self->start, &start) < 0 ||
            send_check_start(self->receiver, start) < 0)
            return NULL;
    } else if (count && is_class(self->receiver)) {
        Class cls = ((ClassObject *)self->receiver)->cls;
        if (is_explicit_call(self, cls, args, count, names) &&
            class_has_method(cls, self->message->selector))
            return send_check_start(args[0], cls) < 0
                       ? NULL
                       : message_send(self->message, args[0], cls, args + 1, count - 1, names);
    }
    return message_send(self->message, self->receiver, start, args, count, names);
}

#ifndef Py_GIL_DISABLED
static Bound *spare; /* most are called once and dropped */
#endif

PyObject *message_bind(struct message *message, PyObject *receiver, Class start, PyObject *route)
{
    PyObject *start_type = start ? class_wrap(start) : NULL;
    if (start && !start_type)
        return NULL;
    Bound *self = NULL;
#ifndef Py_GIL_DISABLED
    if (spare)
        self = (Bound *)PyObject_Init((PyObject *)spare, &Bound_Type);
    spare = NULL;
#endif
    if (!self && !(self = PyObject_GC_New(Bound, &Bound_Type))) {
        Py_XDECREF(start_type);
        return NULL;
    }
    self->vectorcall = bound_call;
    self->message = message;
    self->receiver = Py_NewRef(receiver);
    self->start = start_type;
    self->route = Py_XNewRef(route);
    PyObject_GC_Track(self);
    return (PyObject *)self;
}

bool is_bound_message(PyObject *value)
{
    return Py_IS_TYPE(value, &Bound_Type);
}

static void bound_dealloc(Bound *self)
{
    PyObject_GC_UnTrack(self);
    Py_DECREF(self->receiver);
    Py_XDECREF(self->start);
    Py_XDECREF(self->route);
#ifndef Py_GIL_DISABLED
    if (!spare) {
        spare = self;
        return;
    }
#endif
    PyObject_GC_Del(self);
}

static int bound_traverse(Bound *self, visitproc visit, void *arg)
{
    Py_VISIT(self->receiver);
    Py_VISIT(self->start);
    Py_VISIT(self->route);
    return 0;
}

/* Having __get__ is what makes help() and inspect take this for a method. */
static PyObject *bound_get(PyObject *self, PyObject *instance, PyObject *type)
{
    return Py_NewRef(self);
}

static PyObject *bound_describe(PyObject *object, void *aspect)
{
    Bound *self = (Bound *)object;
    return helper_call("_describe", "describe_method", "(ONis)", self->receiver,
                       selector_wrap(self->message->selector), self->message->stem_length != 0,
                       aspect);
}

static PyObject *bound_repr(Bound *self)
{
    return PyUnicode_FromFormat("<method %s of %R>", sel_getName(self->message->selector),
                                self->receiver);
}

static PyObject *bound_compare(Bound *self, Bound *other, int operation)
{
    if (!Py_IS_TYPE(other, &Bound_Type) || (operation != Py_EQ && operation != Py_NE))
        Py_RETURN_NOTIMPLEMENTED;
    bool is_same = self->message->selector == other->message->selector &&
                   self->receiver == other->receiver && self->start == other->start;
    return PyBool_FromLong(is_same == (operation == Py_EQ));
}

static Py_hash_t bound_hash(Bound *self)
{
    return (Py_hash_t)(objcrt_hash_address(self->receiver) ^
                       objcrt_hash_address(self->message->selector));
}

static PyObject *bound_get_selector(PyObject *self, void *unused)
{
    return selector_wrap(((Bound *)self)->message->selector);
}

static PyTypeObject Bound_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt.BoundMethod",
    .tp_basicsize = sizeof(Bound),
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_HAVE_GC,
    .tp_vectorcall_offset = offsetof(Bound, vectorcall),
    .tp_call = PyVectorcall_Call,
    .tp_dealloc = (destructor)bound_dealloc,
    .tp_traverse = (traverseproc)bound_traverse,
    .tp_descr_get = bound_get,
    .tp_repr = (reprfunc)bound_repr,
    .tp_richcompare = (richcmpfunc)bound_compare,
    .tp_hash = (hashfunc)bound_hash,
    .tp_members =
        (PyMemberDef[]){{"__self__", T_OBJECT, offsetof(Bound, receiver), READONLY, NULL}, {0}},
    .tp_getset = (PyGetSetDef[]){{"selector", bound_get_selector, NULL, NULL, NULL},
                                 {"__name__", bound_describe, NULL, NULL, "name"},
                                 {"__doc__", bound_describe, NULL, NULL, "doc"},
                                 {"__objclass__", bound_describe, NULL, NULL, "owner"},
                                 {"__signature__", bound_describe, NULL, NULL, "signature"},
                                 {0}},
};

int bound_init(PyObject *module)
{
    return PyType_Ready(&Bound_Type);
}
