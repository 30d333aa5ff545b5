/* message.c: the callables that method names give.
 *
 * A message is called with its receiver first, and knows no class. A name such as `initWithName`
 * is only a stem, which the call's arguments and keywords complete. */
#include "python/calls/calls.h"
#include "python/control/control.h"
#include "python/convert/convert.h"

typedef struct message Message;

typedef struct {
    PyObject ob_base;
    vectorcallfunc vectorcall;
    Message *message;
    PyObject *receiver;
    PyObject *start; /* the type of the class at which a send to super begins, or null */
    PyObject *route; /* found when the name was looked up; it serves the first call */
} Bound;

static PyTypeObject Message_Type, Bound_Type;
static struct table messages[2]; /* by selector: whole names, and stems */

/* A keyword loses the underscore after a Python keyword, and any "__suffix" that makes it unique.
 */
static PyObject *selector_part(PyObject *keyword)
{
    const char *text = name_from_python(keyword, "keyword");
    if (!text)
        return NULL;
    const char *suffix = strstr(text, "__");
    size_t length = suffix ? (size_t)(suffix - text) : strlen(text);
    if (length > 1 && text[length - 1] == '_' && is_python_keyword(text, length - 1))
        length--;
    PyObject *part = PyBytes_FromStringAndSize(text, (Py_ssize_t)length);
    PyBytes_ConcatAndDel(&part, PyBytes_FromString(":"));
    return part;
}

static SEL complete_stem(Message *message, size_t count, PyObject *names)
{
    PyObject *text =
        PyBytes_FromStringAndSize(sel_getName(message->selector), message->stem_length);
    if (count)
        PyBytes_ConcatAndDel(&text, PyBytes_FromString(":"));
    for (Py_ssize_t i = 0; text && names && i < PyTuple_GET_SIZE(names); i++)
        PyBytes_ConcatAndDel(&text, selector_part(PyTuple_GET_ITEM(names, i)));
    SEL selector = text ? sel_registerName(PyBytes_AS_STRING(text)) : NULL;
    Py_XDECREF(text);
    return selector;
}

static SEL other_selector(Message *message, size_t count, PyObject *names)
{
    SEL selector;
    Py_BEGIN_CRITICAL_SECTION(message);
    selector = message->other_names == names ? message->other_selector : NULL;
    if (!selector && (selector = complete_stem(message, count, names))) {
        message->other_selector = selector;
        Py_XSETREF(message->other_names, Py_XNewRef(names));
    }
    Py_END_CRITICAL_SECTION();
    return selector;
}

static bool has_method(Class cls, SEL selector)
{
    return objcrt_cached_imp(cls, selector) || objcrt_find_method(cls, selector, NULL);
}

/* For a call whose arguments are not simply those of the message's own selector. */
static SEL choose_selector(Message *message, Class cls, size_t count, PyObject *names)
{
    if (names && (!message->stem_length || count != 1)) {
        PyErr_Format(PyExc_TypeError,
                     "%s: keywords go with the selector's first part and one positional argument, "
                     "as in initWithName(name, age=36)",
                     sel_getName(message->selector));
        return NULL;
    }
    if (!names && (!message->stem_length || (count && message->arity)))
        return message->selector;
    SEL selector = other_selector(message, count, names);
    /* Then the error is about the arguments, and not about a selector that nobody meant. */
    if (selector && !names && cls && !has_method(cls, selector) &&
        has_method(cls, message->selector) && !class_forwards(cls))
        return message->selector;
    return selector;
}

static Class receiver_class(PyObject *receiver)
{
    id object = nil;
    if (is_proxy(receiver))
        return proxy_class((Proxy *)receiver);
    if (object_peek(receiver, &object) < 0) {
        PyErr_Clear(); /* the send will say so */
        return Nil;
    }
    return object_getClass(object);
}

static NOINLINE PyObject *send_otherwise(Message *message, PyObject *receiver, Class start,
                                         PyObject *const *args, size_t count, PyObject *names)
{
    if (names && !PyTuple_GET_SIZE(names))
        names = NULL;
    SEL selector =
        !names && count == message->arity
            ? message->selector
            : choose_selector(message, start ? start : receiver_class(receiver), count, names);
    if (!selector)
        return NULL;
    return send_message(receiver, start, selector, args,
                        count + (names ? PyTuple_GET_SIZE(names) : 0));
}

static inline PyObject *message_send(Message *message, PyObject *receiver, Class start,
                                     PyObject *const *args, size_t count, PyObject *names)
{
    if (objcrt_likely(!names && count == message->arity))
        return start ? send_message(receiver, start, message->selector, args, count)
                     : send_own(message, receiver, args, count);
    return send_otherwise(message, receiver, start, args, count, names);
}

static PyObject *message_call(PyObject *self, PyObject *const *args, Py_ssize_t count,
                              PyObject *names)
{
    if (objcrt_unlikely(!count))
        return PyErr_Format(PyExc_TypeError, "a message needs a receiver");
    return message_send((Message *)self, args[0], Nil, args + 1, (size_t)count - 1, names);
}

Message *message_for(SEL selector, const char *python_name)
{
    const char *name = sel_getName(selector);
    size_t stem = strcspn(name, ":"), arity = selector_arity(selector);
    bool is_stem = stem && arity <= 1 && strncmp(name, python_name, stem) == 0 &&
                   (!python_name[stem] ||
                    (strcmp(python_name + stem, "_") == 0 && is_python_keyword(name, stem)));
    tables_lock();
    Message *message = table_get(&messages[is_stem], selector);
    tables_unlock();
    if (message)
        return message;

    Message *fresh = (Message *)Message_Type.tp_alloc(&Message_Type, 0);
    if (!fresh)
        return NULL;
    static PyMethodDef definition = {"send", BRIDGE_FUNCTION(message_call),
                                     METH_FASTCALL | METH_KEYWORDS, NULL};
    fresh->function = PyCFunction_New(&definition, (PyObject *)fresh);
    if (!fresh->function) {
        Py_DECREF(fresh);
        return NULL;
    }
    fresh->selector = selector;
    fresh->arity = arity;
    fresh->last_site = known_sites;
    fresh->stem_length = is_stem ? stem : 0;
    tables_lock();
    message = table_get(&messages[is_stem], selector);
    if (!message)
        table_set(&messages[is_stem], selector, message = fresh);
    tables_unlock();
    if (message != fresh) {
        Py_DECREF(fresh->function);
        Py_DECREF(fresh);
    }
    return message;
}

static PyTypeObject Message_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt.Message",
    .tp_basicsize = sizeof(Message),
};

/* Base.method(self, ...) runs the class's own instance method, as it does in Python. */
static bool is_explicit_call(Bound *self, Class cls, PyObject *const *args, size_t count,
                             PyObject *names)
{
    Message *message = self->message;
    if (!cls || !count || !is_proxy(args[0]) ||
        !PyObject_TypeCheck(args[0], (PyTypeObject *)self->receiver))
        return false;
    if (names ? count != 2 : count == message->arity && has_method(cls->isa, message->selector))
        return false;
    if (names || !message->stem_length || message->arity)
        return true;
    SEL with_argument =
        selector_with_suffix(sel_getName(message->selector), message->stem_length, ":", false);
    return count > 1 || !with_argument || !has_method(cls->isa, with_argument);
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
    } else if (count && PyType_Check(self->receiver)) {
        Class cls = ((ClassObject *)self->receiver)->cls;
        if (is_explicit_call(self, cls, args, count, names) &&
            has_method(cls, self->message->selector))
            return send_check_start(args[0], cls) < 0
                       ? NULL
                       : message_send(self->message, args[0], cls, args + 1, count - 1, names);
    }
    return message_send(self->message, self->receiver, start, args, count, names);
}

#ifndef Py_GIL_DISABLED
static Bound *spare; /* most are called once and dropped */
#endif

PyObject *message_bind(Message *message, PyObject *receiver, Class start, PyObject *route)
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
    return (Py_hash_t)(address_hash(self->receiver) ^ address_hash(self->message->selector));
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

int messages_init(PyObject *module)
{
    return PyType_Ready(&Message_Type) < 0 ? -1 : PyType_Ready(&Bound_Type);
}
