/* forward.c: forwarding a send from Python.
 *
 * The arguments cannot be converted until the signature is known, and only the forwarding methods
 * know it. Leaving the rest to the runtime would ask them all again, so the steps are taken here.
 */
#include "python/calls/calls.h"
#include "python/control/control.h"
#include "python/convert/convert.h"

#include <objcrt/foundation.h>
#include <objcrt/probes.h>

OBJCRT_DECLARE_CLASS(NSInvocation);
OBJCRT_DECLARE_CLASS(NSMethodSignature);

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
    return is_proxy(value)   ? ((Proxy *)value)->object
           : is_class(value) ? (id)((ClassObject *)value)->cls
                             : nil;
}

/* The route is a tuple of the new target and the method signature; at least one is None. */
PyObject *forward_route(PyObject *receiver, SEL selector)
{
    id object;
    if (object_peek(receiver, &object) < 0)
        return NULL;
    Class cls = object_getClass(object);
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

bool forward_route_leads_to(PyObject *route, PyObject *name)
{
    PyObject *target = PyTuple_GET_ITEM(route, 0);
    if (target == Py_None)
        return PyTuple_GET_ITEM(route, 1) != Py_None;
    PyObject *member = stack_check() < 0 ? NULL : PyObject_GetAttr(target, name);
    if (!member && PyErr_ExceptionMatches(PyExc_AttributeError))
        PyErr_Clear();
    Py_XDECREF(member);
    return member != NULL;
}

static const objcrt_signature *signature_of(PyObject *method_signature)
{
    if (!is_owning_proxy(method_signature) ||
        !object_is_kind_of(((Proxy *)method_signature)->object, OBJCRT_CLASS(NSMethodSignature))) {
        error_expected("an NSMethodSignature from methodSignatureForSelector:", method_signature);
        return NULL;
    }
    PyObject *number =
        send_message(method_signature, Nil, OBJCRT_SEL("numberOfArguments"), NULL, 0);
    Py_ssize_t count = number ? PyLong_AsSsize_t(number) : -1;
    Py_XDECREF(number);
    PyObject *types =
        count < 0 ? NULL
                  : send_message(method_signature, Nil, OBJCRT_SEL("methodReturnType"), NULL, 0);
    for (Py_ssize_t i = 0; types && i < count; i++) {
        PyObject *index = PyLong_FromSsize_t(i);
        PyBytes_ConcatAndDel(&types,
                             index ? send_message(method_signature, Nil,
                                                  OBJCRT_SEL("getArgumentTypeAtIndex:"), &index, 1)
                                   : NULL);
        Py_XDECREF(index);
    }
    const char *text = types ? PyBytes_AsString(types) : NULL;
    const objcrt_signature *signature = text ? signature_get(text) : NULL;
    if (signature && !signature_is_for_method(signature)) {
        PyErr_Format(PyExc_ValueError, "\"%s\" is not the encoding of a method", text);
        signature = NULL;
    }
    Py_XDECREF(types);
    return signature;
}

void forward_invocation(id method_signature, const objcrt_signature *signature, void *result,
                        void *const *arguments)
{
    id receiver = *(id *)arguments[0];
    id invocation = OBJCRT_SEND(id, OBJCRT_CLASS(NSInvocation),
                                "invocationWithMethodSignature:", method_signature);
    for (NSInteger i = 0; i < signature->argument_count; i++)
        OBJCRT_SEND(void, invocation, "setArgument:atIndex:", arguments[i], i);
    OBJCRT_PROBE(FORWARD_INVOCATION, receiver, object_getClass(receiver), *(SEL *)arguments[1],
                 invocation);
    OBJCRT_SEND(void, receiver, "forwardInvocation:", invocation);
    if (signature->result.size)
        OBJCRT_SEND(void, invocation, "getReturnValue:", result);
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
    id object, method_signature;
    PyObject *result = NULL;
    if (object_from_python(receiver, &object, &keep) < 0) {
        /* nothing more to do */
    } else if (signature == Py_None) {
        result = not_recognized(receiver, object, selector);
    } else {
        struct site site = {.cls = object_getClass(object),
                            .selector = selector,
                            .signature = signature_of(signature)};
        if (site.signature && object_from_python(signature, &method_signature, &keep) == 0) {
            site.family = selector_family(selector, site.signature);
            result = call_native(&site, receiver, object, args, count, method_signature);
        }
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
        return call_native(&site, receiver, object, NULL, 0, nil);
    }
    PyObject *route = forward_route(receiver, selector);
    PyObject *result = route ? forward_along(route, receiver, selector, args, count) : NULL;
    Py_XDECREF(route);
    return result;
}
