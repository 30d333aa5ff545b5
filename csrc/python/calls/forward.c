/* forward.c: forwarding a send from Python.
 *
 * The arguments cannot be converted until the signature is known, and only the forwarding methods
 * know it. Leaving the rest to the runtime would ask them all again, so the steps are taken here.
 */
#include "python/calls/forward.h"

#include "python/calls/send.h"
#include "python/calls/site.h"
#include "python/calls/to_native.h"
#include "python/classes/built_in.h"
#include "python/classes/class.h"
#include "python/control/guard.h"
#include "python/control/thread.h"
#include "python/objects/exceptions.h"
#include "python/objects/keep.h"
#include "python/objects/proxy.h"
#include "python/objects/unwrap.h"
#include "python/support/encodings.h"
#include "python/support/names.h"

#include <objcrt/callee.h>
#include <objcrt/contract.h>
#include <objcrt/define.h>
#include <objcrt/foundation.h>
#include <objcrt/invocation.h>
#include <objcrt/lookup.h>
#include <objcrt/probes.h>
#include <objcrt/signature.h>

bool class_forwards(Class cls)
{
    return class_overrides(cls, OBJCRT_SEL("forwardingTargetForSelector:")) ||
           class_overrides(cls, OBJCRT_SEL("methodSignatureForSelector:"));
}

static PyObject *ask(PyObject *receiver, Class cls, SEL question, SEL selector)
{
    if (!objcrt_find_method(cls, question, NULL))
        Py_RETURN_NONE;
    PyObject *name = selector_wrap(selector);
    PyObject *answer = name ? send_message(receiver, Nil, question, &name, 1) : NULL;
    Py_XDECREF(name);
    return answer;
}

static id address_for_probe(PyObject *value)
{
    return is_proxy(value)   ? (id)proxy_address((Proxy *)value)
           : is_class(value) ? (id)((ClassObject *)value)->cls
                             : nil;
}

/* The route is a tuple of the new target and the method signature; at least one is None. */
PyObject *forward_route(PyObject *receiver, SEL selector)
{
    Class cls;
    if (object_peek_class(receiver, &cls) < 0)
        return NULL;
    id object = address_for_probe(receiver);
    OBJCRT_PROBE(FORWARD, object, cls, selector, 0);
    PyObject *target = ask(receiver, cls, OBJCRT_SEL("forwardingTargetForSelector:"), selector);
    if (!target)
        return NULL;
    OBJCRT_PROBE(FORWARD_TARGET, object, cls, selector, address_for_probe(target));
    if (target != Py_None && target != receiver)
        return Py_BuildValue("NO", target, Py_None);
    Py_DECREF(target);
    PyObject *signature = ask(receiver, cls, OBJCRT_SEL("methodSignatureForSelector:"), selector);
    if (signature)
        OBJCRT_PROBE(FORWARD_SIGNATURE, object, cls, selector, address_for_probe(signature));
    return Py_BuildValue("ON", Py_None, signature);
}

static void read_signature(void *context)
{
    struct site *site = context;
    site->callee =
        objcrt_method_signature_callee(site->method_signature, site->cls, site->selector);
}

static int describe_forwarded(struct site *site, PyObject *method_signature, struct keep *keep)
{
    objcrt_callee *callee = &site->callee;
    if (object_from_python(method_signature, &site->method_signature, keep) < 0 ||
        guard_call(read_signature, site) < 0)
        return -1;
    if (!signature_is_for_method(callee->signature)) {
        PyErr_Format(PyExc_ValueError, "\"%s\" is not the encoding of a method",
                     callee->signature->types);
        return -1;
    }
    if (callee->facts.variadic != OBJCRT_NOT_VARIADIC ||
        objcrt_role_gives_up_receiver(callee->facts.role)) {
        PyErr_Format(PyExc_TypeError, "%s cannot be forwarded, as it %s",
                     sel_getName(site->selector),
                     callee->facts.variadic ? "is variadic" : "gives up its receiver");
        return -1;
    }
    callee->facts.role = OBJCRT_ROLE_PLAIN;
    if (callee->origin == OBJCRT_ORIGIN_UNKNOWN)
        callee->leads_to_host =
            objcrt_callee_in_class(site->cls, OBJCRT_SEL("forwardInvocation:")).leads_to_host;
    return site_classify(site);
}

static PyObject *not_recognized(PyObject *receiver, id object, SEL selector)
{
    Class cls = object_getClass(object);
    OBJCRT_PROBE(UNRECOGNIZED, object, cls, selector, 0);
    PyObject *answer = ask(receiver, cls, OBJCRT_SEL("doesNotRecognizeSelector:"), selector);
    if (!answer)
        return NULL;
    Py_DECREF(answer);
    return error_no_method(cls, sel_getName(selector), object);
}

PyObject *forward_along(PyObject *route, PyObject *receiver, SEL selector, PyObject *const *args,
                        size_t count)
{
    PyObject *target = PyTuple_GET_ITEM(route, 0), *signature = PyTuple_GET_ITEM(route, 1);
    if (target != Py_None)
        return stack_check() < 0 ? NULL : send_message(target, Nil, selector, args, count);
    struct keep keep = KEEP_INIT;
    id object;
    PyObject *result = NULL;
    if (receiver_hold(receiver, &object, &keep) < 0) {
        /* nothing more to do */
    } else if (signature == Py_None) {
        result = not_recognized(receiver, object, selector);
    } else {
        struct site site = {.cls = object_getClass(object), .selector = selector};
        if (describe_forwarded(&site, signature, &keep) == 0)
            result = call_native(&site, receiver, object, args, count);
    }
    keep_clear(&keep);
    return result;
}

PyObject *forward_message(PyObject *receiver, id object, Class cls, SEL selector,
                          PyObject *const *args, size_t count)
{
    /* With nothing to ask, the runtime's handler can have it, and needs no arguments to refuse. */
    if (!class_forwards(object_getClass(object)) || !(is_proxy(receiver) || is_class(receiver))) {
        struct site site = {
            .cls = cls, .selector = selector, .signature = signature_get("v@:"), .is_words = true};
        site.imp = objcrt_signature_forwarder(site.signature);
        return call_native(&site, receiver, object, NULL, 0);
    }
    PyObject *route = forward_route(receiver, selector);
    PyObject *result = route ? forward_along(route, receiver, selector, args, count) : NULL;
    Py_XDECREF(route);
    return result;
}
