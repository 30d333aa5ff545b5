/* type_slots.c: the one place where lower folders are given what they need of higher ones.
 *
 * A folder makes and recognizes its Python types, but what they do when called, compared or asked
 * for an attribute belongs further up. */
#include "python/attributes/attributes.h"
#include "python/attributes/instance_dict.h"
#include "python/calls/callables.h"
#include "python/calls/constructor.h"
#include "python/calls/from_native.h"
#include "python/calls/send.h"
#include "python/classes/built_in.h"
#include "python/classes/class.h"
#include "python/classes/protocol.h"
#include "python/control/thread.h"
#include "python/convert/block.h"
#include "python/convert/imp.h"
#include "python/objects/box.h"
#include "python/objects/closure.h"
#include "python/objects/collector.h"
#include "python/objects/exceptions.h"
#include "python/objects/numbers.h"
#include "python/objects/pin.h"
#include "python/objects/proxy.h"
#include "python/statements/class.h"
#include "python/statements/protocol.h"
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/support/module_parts.h"
#include "python/support/names.h"

#include <objcrt/define.h>

static PyObject *class_new(PyTypeObject *metatype, PyObject *args, PyObject *keywords)
{
    if (PyTuple_GET_SIZE(args) != 1 || has_keywords(keywords))
        return class_define(metatype, args, keywords);
    PyObject *value = name_decoded(PyTuple_GET_ITEM(args, 0));
    if (value && !is_class(value))
        Py_SETREF(value, class_named(value));
    return value;
}

static PyObject *class_dir(PyObject *self, PyObject *unused)
{
    return helper_call("_describe", "class_names", "(O)", self);
}

static PyObject *protocol_new(PyTypeObject *metatype, PyObject *args, PyObject *keywords)
{
    if (PyTuple_GET_SIZE(args) != 1 || has_keywords(keywords))
        return protocol_define(metatype, args, keywords);
    const char *name = name_from_python(PyTuple_GET_ITEM(args, 0), "protocol name");
    Protocol *protocol = name ? objc_getProtocol(name) : NULL;
    if (name && !protocol)
        PyErr_Format(PyExc_NameError, "there is no protocol named '%s'", name);
    return protocol ? protocol_wrap(protocol) : NULL;
}

static PyObject *subclass_check(PyObject *self, PyObject *other)
{
    Protocol *protocol = ((ProtocolObject *)self)->protocol;
    if (PyObject_TypeCheck(other, &ObjCProtocol_Type))
        return PyBool_FromLong(!protocol || protocol_conformsToProtocol(
                                                ((ProtocolObject *)other)->protocol, protocol));
    for (Class cls = protocol && is_class(other) ? ((ClassObject *)other)->cls : Nil; cls;
         cls = class_getSuperclass(cls))
        if (class_conformsToProtocol(cls, protocol))
            Py_RETURN_TRUE;
    Py_RETURN_FALSE;
}

/* An object that overrides conformsToProtocol:, as a forwarding proxy may, answers for itself. */
static PyObject *instance_check(PyObject *self, PyObject *value)
{
    SEL question = sel_registerName("conformsToProtocol:");
    if (!((ProtocolObject *)self)->protocol || !is_owning_proxy(value) ||
        !class_overrides(proxy_class((Proxy *)value), question))
        return is_proxy(value) ? subclass_check(self, (PyObject *)Py_TYPE(value))
                               : Py_NewRef(Py_False);
    return send_message(value, Nil, question, &self, 1);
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
        return (Py_hash_t)((uintptr_t)proxy_address((Proxy *)self) >> 1);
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

static void fill_type_slots(void)
{
    static PyGetSetDef proxy_fields[] = {{"__dict__", proxy_get_dict, NULL, NULL, NULL}, {0}};
    static PyMethodDef proxy_methods[] = {{"__dir__", proxy_dir, METH_NOARGS, NULL},
                                          {"__reduce__", proxy_reduce, METH_NOARGS, NULL},
                                          {0}};
    Proxy_Type.tp_new = proxy_new;
    Proxy_Type.tp_getattro = proxy_getattro;
    Proxy_Type.tp_setattro = proxy_setattro;
    Proxy_Type.tp_str = proxy_str;
    Proxy_Type.tp_hash = proxy_hash;
    Proxy_Type.tp_richcompare = proxy_compare;
    Proxy_Type.tp_getset = proxy_fields;
    Proxy_Type.tp_methods = proxy_methods;

    static PyMethodDef class_methods[] = {{"__dir__", class_dir, METH_NOARGS, NULL}, {0}};
    ObjCClass_Type.tp_new = class_new;
    ObjCClass_Type.tp_getattro = class_getattro;
    ObjCClass_Type.tp_setattro = class_setattro;
    ObjCClass_Type.tp_methods = class_methods;

    static PyMethodDef protocol_methods[] = {{"__instancecheck__", instance_check, METH_O, NULL},
                                             {"__subclasscheck__", subclass_check, METH_O, NULL},
                                             {0}};
    ObjCProtocol_Type.tp_new = protocol_new;
    ObjCProtocol_Type.tp_methods = protocol_methods;

    Block_Type.tp_call = block_call;
    imp_vectorcall = imp_call;
}

void connect_layers(void)
{
    fill_type_slots();
    control_upcalls = (struct control_upcalls){.raise_thrown = error_set_thrown,
                                               .raise_unrecognized = error_unrecognized,
                                               .object_to_throw = error_as_object,
                                               .before_wait = collector_limit_freeze};
    instance_parts = (struct instance_parts){.base = &Proxy_Type,
                                             .block = &Block_Type,
                                             .construct = class_vectorcall,
                                             .finalize = proxy_finalize,
                                             .dealloc = proxy_dealloc,
                                             .box = box_class,
                                             .enum_box = enum_box_class};
    closure_handler = closure_enter;
}
