#include "python/attributes/missing.h"

#include "python/attributes/attributes.h"
#include "python/attributes/members.h"
#include "python/calls/bound.h"
#include "python/calls/forward.h"
#include "python/calls/message.h"
#include "python/calls/send.h"
#include "python/calls/site.h"
#include "python/classes/built_in.h"
#include "python/classes/class.h"
#include "python/classes/mixins.h"
#include "python/control/thread.h"
#include "python/objects/exceptions.h"
#include "python/objects/keep.h"
#include "python/objects/pin.h"
#include "python/objects/proxy.h"
#include "python/objects/unwrap.h"
#include "python/support/errors.h"
#include "python/support/names.h"
#include "python/support/spelling.h"

#include <objcrt/abi.h>
#include <objcrt/callee.h>
#include <objcrt/define.h>
#include <objcrt/lookup.h>

struct lookup {
    PyObject *receiver, *name;
    id object;
    Class cls, start;
};

/* The object whose forwarding methods this thread is asking about an assignment. They may well read
 * the attribute that is being assigned for the first time, which must not be forwarded in turn. */
static __thread PyObject *being_assigned;

static bool class_resolves(Class cls)
{
    return class_isMetaClass(cls) ? class_overrides(cls, OBJCRT_SEL("resolveClassMethod:")) ||
                                        class_overrides(cls, OBJCRT_SEL("resolveInstanceMethod:"))
                                  : class_overrides(cls->isa, OBJCRT_SEL("resolveInstanceMethod:"));
}

/* A run of misses, as of hasattr() or of str's methods, tends to be on one class. */
static bool class_is_dynamic(Class cls)
{
    static __thread struct {
        Class cls;
        uint64_t epoch;
    } last_static;
    uint64_t epoch = __atomic_load_n(&objcrt_class_epoch, __ATOMIC_ACQUIRE);
    if (last_static.cls == cls && last_static.epoch == epoch)
        return false;
    if (class_resolves(cls) || class_forwards(cls))
        return true;
    last_static.cls = cls;
    last_static.epoch = epoch;
    return false;
}

static bool may_forward(const struct lookup *lookup)
{
    return !name_is_private(lookup->name) && lookup->receiver != being_assigned &&
           class_forwards(lookup->cls);
}

static PyObject *bind(const struct lookup *lookup, SEL selector, PyObject *route)
{
    struct message *message = message_for(selector, PyUnicode_AsUTF8(lookup->name));
    return message ? message_bind(message, lookup->receiver, lookup->start, route) : NULL;
}

/* Whether something at the route's end takes the name. If it is a property, this gives its value.
 */
static int forward_route_reaches(PyObject *route, PyObject *name, PyObject **property)
{
    PyObject *target = PyTuple_GET_ITEM(route, 0);
    struct member member;
    Class cls;
    *property = NULL;
    if (target == Py_None)
        return PyTuple_GET_ITEM(route, 1) != Py_None;
    int found = stack_check() < 0 ? -1 : object_peek_class(target, &cls);
    if (found <= 0)
        return found;
    if (member_find(is_class(target) ? (PyTypeObject *)target : Py_TYPE(target), cls, name,
                    &member) < 0)
        return -1;
    if (member.kind == MEMBER_METHOD)
        return 1;
    PyObject *value = member.kind == MEMBER_PROPERTY ? member_get(&member, target, Nil)
                                                     : member_missing(target, cls, Nil, name);
    if (!value && member.kind != MEMBER_PROPERTY && PyErr_ExceptionMatches(PyExc_AttributeError)) {
        PyErr_Clear();
        return 0;
    }
    if (value && is_bound_message(value))
        Py_DECREF(value);
    else
        *property = value;
    return value ? 1 : -1;
}

/* The rest return null with no exception if the receiver has no way to take the selector. */

static PyObject *bind_by_forwarding(const struct lookup *lookup, SEL selector)
{
    PyObject *route = may_forward(lookup) ? forward_route(lookup->receiver, selector) : NULL;
    PyObject *value = NULL;
    if (route && forward_route_reaches(route, lookup->name, &value) > 0 && !value)
        value = bind(lookup, selector, route);
    Py_XDECREF(route);
    return value;
}

static PyObject *bind_dynamically(const struct lookup *lookup, SEL selector)
{
    IMP imp = NULL;
    if (!selector || site_look_up(lookup->object, lookup->cls, selector, &imp) < 0)
        return NULL;
    return imp ? bind(lookup, selector, NULL) : bind_by_forwarding(lookup, selector);
}

static SEL stem_with(const struct lookup *lookup, const char *suffix)
{
    const char *text = PyUnicode_AsUTF8(lookup->name);
    return selector_with_suffix(text, spelling_of(text).stem_length, suffix, true);
}

static PyObject *bind_for_keywords(const struct lookup *lookup, PyObject *keywords)
{
    const char *text = PyUnicode_AsUTF8(lookup->name);
    PyObject *taken = bind_dynamically(
        lookup, selector_for_call(text, spelling_of(text).stem_length, 1, keywords));
    if (taken && is_bound_message(taken))
        Py_SETREF(taken, bind(lookup, stem_with(lookup, ":"), NULL));
    return taken;
}

/* See pyobjrt/_call_sites.py. */
static PyObject *shape_of_call(PyObject *name)
{
    PyFrameObject *frame = PyEval_GetFrame();
    return frame ? helper_call("_call_sites", "shape_of_call", "(NiO)", PyFrame_GetCode(frame),
                               PyFrame_GetLasti(frame), name)
                 : Py_NewRef(Py_None);
}

static PyObject *bind_either_spelling(const struct lookup *lookup)
{
    PyObject *bound = bind_dynamically(lookup, stem_with(lookup, ""));
    return bound || PyErr_Occurred() ? bound : bind_dynamically(lookup, stem_with(lookup, ":"));
}

static PyObject *bind_for_shape(const struct lookup *lookup, PyObject *shape)
{
    if (shape == Py_None)
        return bind_either_spelling(lookup);
    long count = PyLong_AsLong(PyTuple_GET_ITEM(shape, 0));
    PyObject *keywords = PyTuple_GET_ITEM(shape, 1);
    if (count < 0)
        return bind(lookup, stem_with(lookup, ""), NULL); /* the call will tell */
    PyObject *bound = PyTuple_GET_SIZE(keywords)
                          ? bind_for_keywords(lookup, keywords)
                          : bind_dynamically(lookup, stem_with(lookup, count ? ":" : ""));
    if (bound || PyErr_Occurred() || !count)
        return bound;
    /* What is called may be the value of a forwarded property. */
    bound = bind_by_forwarding(lookup, stem_with(lookup, ""));
    if (bound && is_bound_message(bound))
        Py_CLEAR(bound);
    return bound;
}

static PyObject *bind_missing(const struct lookup *lookup, const char *text)
{
    /* +initialize may add methods, and a send would run it first. But tools probe for private
     * names, and looking must not initialize. */
    bool is_dynamic = class_is_dynamic(lookup->cls);
    if (!is_dynamic && (name_is_private(lookup->name) ||
                        objcrt_class_traits(lookup->cls) & OBJCRT_CLASS_INITIALIZED))
        return NULL;
    if (spelling_of(text).has_colons)
        return bind_dynamically(lookup, selector_spelled_by(text, true));
    PyObject *shape = shape_of_call(lookup->name);
    PyObject *bound = shape ? bind_for_shape(lookup, shape) : NULL;
    Py_XDECREF(shape);
    return bound;
}

static PyObject *find_missing(const struct lookup *lookup, const char *text)
{
    PyObject *value = bind_missing(lookup, text);
    if (value || PyErr_Occurred())
        return value;
    /* rubicon-objc's names, which give way to any member of the class. */
    if (!lookup->start && strcmp(text, "ptr") == 0)
        return helper_call("_ctypes", "void_pointer", "(N)", PyLong_FromVoidPtr(lookup->object));
    if (!lookup->start && strcmp(text, "objc_class") == 0)
        return class_wrap(lookup->cls);
    value = python_type_method(lookup->receiver, lookup->cls, lookup->name);
    return value || PyErr_Occurred() ? value : error_no_method(lookup->cls, text, lookup->object);
}

PyObject *member_missing(PyObject *receiver, Class cls, Class start, PyObject *name)
{
    const char *text = name_from_python(name, "name");
    if (!text || !*text || strncmp(text, "__", 2) == 0) {
        PyErr_Clear();
        return PyErr_Format(PyExc_AttributeError, "%R has no attribute %.200R", receiver, name);
    }
    struct lookup lookup = {receiver, name, nil, cls, start};
    struct keep keep = KEEP_INIT;
    PyObject *value =
        object_pin(receiver, &lookup.object, &keep) < 0 ? NULL : find_missing(&lookup, text);
    keep_clear(&keep);
    return value;
}

/* Null, with no exception, if the forwarding methods refuse the selector by throwing, or need an
 * attribute or an item that is not there. */
static PyObject *route_for_assignment(PyObject *receiver, SEL selector)
{
    PyObject *outer = being_assigned;
    being_assigned = receiver;
    PyObject *route = forward_route(receiver, selector);
    being_assigned = outer;
    if (!route &&
        (PyErr_ExceptionMatches(PyExc_AttributeError) ||
         PyErr_ExceptionMatches(PyExc_LookupError) || PyErr_ExceptionMatches(ObjCException)))
        PyErr_Clear();
    return route;
}

static int takes_arguments(PyObject *route, long count)
{
    PyObject *signature = route ? PyTuple_GET_ITEM(route, 1) : Py_None;
    if (signature == Py_None)
        return PyErr_Occurred() ? -1 : 0;
    PyObject *number = send_message(signature, Nil, OBJCRT_SEL("numberOfArguments"), NULL, 0);
    int takes = number ? PyLong_Check(number) && PyLong_AsLong(number) == 2 + count : -1;
    Py_XDECREF(number);
    return takes;
}

/* A forwarder that has one signature for everything does not pass for having a property. */
static int assign_by_invocation(PyObject *route, PyObject *receiver, const char *text,
                                PyObject *value)
{
    int status = takes_arguments(route, 1);
    PyObject *getter = status > 0 ? route_for_assignment(receiver, sel_registerName(text)) : NULL;
    if (status > 0)
        status = takes_arguments(getter, 0);
    Py_XDECREF(getter);
    if (status <= 0 || !value)
        return status;
    PyObject *done = forward_along(route, receiver, objcrt_setter_for_name(text), &value, 1);
    Py_XDECREF(done);
    return done ? 1 : -1;
}

static int assign_to_target(PyObject *target, PyObject *name, PyObject *value)
{
    struct member member;
    Class cls = is_proxy(target) ? proxy_class((Proxy *)target) : Nil;
    if (!cls)
        return 0;
    if (stack_check() < 0 || member_find(Py_TYPE(target), cls, name, &member) < 0)
        return -1;
    if (member.kind == MEMBER_NONE)
        return member_assign_forwarded(target, cls, name, value);
    if (member.kind != MEMBER_PROPERTY)
        return 0;
    return value && PyObject_SetAttr(target, name, value) < 0 ? -1 : 1;
}

int member_assign_forwarded(PyObject *receiver, Class cls, PyObject *name, PyObject *value)
{
    if (!may_forward(&(struct lookup){.receiver = receiver, .name = name, .cls = cls}))
        return 0;
    const char *text = name_from_python(name, "name");
    if (!text) {
        PyErr_Clear(); /* it can still name a Python attribute */
        return 0;
    }
    PyObject *route = route_for_assignment(receiver, objcrt_setter_for_name(text));
    if (!route)
        return PyErr_Occurred() ? -1 : 0;
    PyObject *target = PyTuple_GET_ITEM(route, 0);
    int status = target != Py_None ? assign_to_target(target, name, value)
                                   : assign_by_invocation(route, receiver, text, value);
    Py_DECREF(route);
    return status;
}
