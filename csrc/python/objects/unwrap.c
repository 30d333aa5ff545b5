#include "python/objects/unwrap.h"

#include "python/classes/class.h"
#include "python/classes/protocol.h"
#include "python/control/thread.h"
#include "python/objects/box.h"
#include "python/objects/from_python.h"
#include "python/objects/keep.h"
#include "python/objects/pin.h"
#include "python/objects/proxy.h"
#include "python/support/errors.h"

/* It pins nothing. */
static int object_peek(PyObject *value, id *object)
{
    if (is_proxy(value)) {
        *object = ((Proxy *)value)->unpinned;
        if (proxy_status((Proxy *)value) != PROXY_DEAD)
            return 1;
        proxy_raise_dead((Proxy *)value, NULL);
        return -1;
    }
    if (value == Py_None) {
        *object = nil;
        return 1;
    }
    if (is_class(value))
        return class_from_python(value, (Class *)object) < 0 ? -1 : 1;
    if (PyObject_TypeCheck(value, &ObjCProtocol_Type))
        return protocol_from_python(value, (Protocol **)object) < 0 ? -1 : 1;
    return 0;
}

int object_peek_class(PyObject *value, Class *cls)
{
    id object = nil;
    *cls = is_proxy(value) ? proxy_class((Proxy *)value) : Nil;
    int found = *cls ? 1 : object_peek(value, &object);
    if (found > 0 && !*cls)
        *cls = object_getClass(object);
    return found;
}

/* For a value that is not a proxy. Returns 1 if the caller owns the object. */
static int convert(PyObject *value, id *object)
{
    id tagged = tagged_from_python(value);
    if (tagged) {
        *object = tagged;
        return 0;
    }
    int status = object_peek(value, object);
    if (status > 0 && is_class(value)) {
        ((ClassObject *)value)->may_be_stored = true;
        return class_check_usable((ClassObject *)value);
    }
    if (status)
        return status < 0 ? -1 : 0;
    if (stack_check() < 0)
        return -1;
    status = foundation_from_python(value, object);
    if (status == 0)
        *object = box_new(value);
    return status < 0 ? -1 : 1;
}

int object_from_python(PyObject *value, id *object, struct keep *keep)
{
    int status;
    if (is_proxy(value)) {
        *object = ((Proxy *)value)->unpinned;
        if (keep_busy(keep, (Proxy *)value) < 0)
            return -1;
        status = is_owning_proxy(value) ? 0 : proxy_pin((Proxy *)value, object);
    } else {
        status = convert(value, object);
    }
    return status > 0 ? keep_add(keep, KEPT_OBJECT, *object) : status;
}

int object_pin(PyObject *value, id *object, struct keep *keep)
{
    if (is_proxy(value) || is_class(value))
        return receiver_hold(value, object, keep) < 0 ? -1 : 1;
    return object_peek(value, object);
}

int object_address(PyObject *value, const void **address)
{
    return object_peek(value, (id *)address);
}

int object_check_alive(PyObject *value)
{
    id object;
    return object_peek(value, &object) < 0 ? -1 : 0;
}

int receiver_hold(PyObject *receiver, id *object, struct keep *keep)
{
    return is_class(receiver) ? keep_class(keep, receiver, (Class *)object)
                              : object_from_python(receiver, object, keep);
}

int object_check_keepable(PyObject *value)
{
    if (!is_proxy(value) || !proxy_is_ending_here((Proxy *)value))
        return 0;
    PyErr_Format(RuntimeFault, "%R cannot be kept: it is being deallocated", value);
    return -1;
}

int object_from_python_retained(PyObject *value, id *object)
{
    id found = nil;
    int status;
    if (is_proxy(value)) {
        found = ((Proxy *)value)->unpinned;
        status = proxy_enter((Proxy *)value) ? 0 : proxy_pin((Proxy *)value, &found);
        if (status == 0)
            status = object_check_keepable(value);
        if (status == 0)
            status = object_retain(found);
        proxy_leave((Proxy *)value);
    } else {
        status = convert(value, &found);
    }
    *object = status < 0 ? nil : found;
    return status < 0 ? -1 : 0;
}
