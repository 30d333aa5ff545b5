#include "python/calls/special.h"

#include "python/calls/send.h"
#include "python/calls/site.h"
#include "python/calls/to_native.h"
#include "python/classes/class.h"
#include "python/control/guard.h"
#include "python/control/thread.h"
#include "python/objects/pin.h"
#include "python/objects/proxy.h"
#include "python/objects/state.h"
#include "python/objects/unwrap.h"
#include "python/support/errors.h"
#include "python/support/names.h"
#include "python/support/spelling.h"

#include <objc/objc-tagged.h>
#include <objcrt/abi.h>
#include <objcrt/foundation.h>

static struct activation *activation_for(id object)
{
    struct activation *activation = this_thread.activation;
    return activation && activation->object == object ? activation : NULL;
}

static PyObject *send_retain(const struct site *site, PyObject *receiver, id object)
{
    PyObject *result = call_native(site, receiver, object, NULL, 0);
    if (result && result != Py_False && proxy_status((Proxy *)receiver) != PROXY_DEAD)
        state_add_retain(object);
    return result;
}

/* Whether this is NSObject's own method, sent past a built-in class that counts in another way. */
static bool skips_own_counting(const struct site *site, id object)
{
    SEL name = site->callee.facts.role == OBJCRT_ROLE_AUTORELEASE ? OBJCRT_SEL("autorelease")
                                                                  : OBJCRT_SEL("release");
    if (site->imp != objcrt_built_in_imp(OBJCRT_CLASS(NSObject), name))
        return false;
    for (Class cls = object_getClass(object); cls && cls->superclass; cls = cls->superclass)
        if (objcrt_built_in_imp(cls, name))
            return true;
    return false;
}

/* Python gives up only what it holds: first its own retains, then the proxy's reference. */
static PyObject *send_release(const struct site *site, PyObject *receiver, id object)
{
    Proxy *proxy = (Proxy *)receiver;
    if (skips_own_counting(site, object))
        return PyErr_Format(PyExc_TypeError, "%s manages its own memory; send it %s, not to super",
                            Py_TYPE(proxy)->tp_name, sel_getName(site->selector));
    if (!state_take_retain(object) && !proxy_disown(proxy))
        return PyErr_Format(OverReleaseError,
                            "-[%s %s]: Python holds no reference to %p that it could give up",
                            Py_TYPE(proxy)->tp_name, sel_getName(site->selector), object);

    /* That balanced a retain which did not count. A pool must not be left with the address. */
    if (object_is_dying(object) &&
        !(activation_for(object) && activation_for(object)->role == OBJCRT_ROLE_RELEASE))
        return Py_NewRef(site->role == OBJCRT_ROLE_RELEASE ? Py_None : receiver);

    bool is_in_use = __atomic_load_n(&proxy->busy, __ATOMIC_SEQ_CST) > 1; /* besides this send */
    if (is_in_use && !activation_for(object) && proxy_status(proxy) != PROXY_OWNS &&
        proxy_outlast_uses(proxy) < 0)
        return NULL;
    return call_native(site, receiver, object, NULL, 0);
}

static PyObject *send_dealloc(const struct site *site, PyObject *receiver, id object)
{
    struct activation *activation = activation_for(object);
    if (activation && activation->chains)
        Py_RETURN_NONE;
    if (!activation || activation->has_sent_dealloc || site->role == OBJCRT_ROLE_STRUCTOR ||
        (activation->role != OBJCRT_ROLE_DEALLOC && activation->role != OBJCRT_ROLE_RELEASE))
        return PyErr_Format(RuntimeFault,
                            "%s cannot be sent to %R directly: it runs once, at the last release",
                            sel_getName(site->selector), receiver);
    activation->has_sent_dealloc = true;
    Class sender = object_getClass(object);
    while (sender && sender->superclass != site->cls)
        sender = sender->superclass;
    struct site next = *site;
    next.imp = hidden_dealloc(sender) ?: site->imp;
    return call_native(&next, receiver, object, NULL, 0);
}

/* NSObject's own would take whatever the method leaves in a register for an object. */
static PyObject *send_perform(PyObject *receiver, PyObject *const *args, size_t count)
{
    SEL selector;
    if (stack_check() < 0 || selector_from_python(args[0], &selector) < 0)
        return NULL;
    return send_message(receiver, Nil, selector, args + 1,
                        Py_MIN(count - 1, selector_arity(selector)));
}

/* Any other Python type travels in a box, which is counted. */
static bool is_class_or_protocol(PyObject *receiver)
{
    const void *address;
    return PyType_Check(receiver) && object_address(receiver, &address) > 0;
}

PyObject *call_special(const struct site *site, PyObject *receiver, id object,
                       PyObject *const *args, size_t count)
{
    if (count != site->signature->argument_count - 2 && !site->is_variadic)
        return error_argument_count(site, site->signature->argument_count - 2, count);
    switch (site->role) {
    case OBJCRT_ROLE_DEALLOC:
    case OBJCRT_ROLE_STRUCTOR:
        return send_dealloc(site, receiver, object);
    case OBJCRT_ROLE_PERFORM:
        return send_perform(receiver, args, count);
    case OBJCRT_ROLE_ALLOC:
    case OBJCRT_ROLE_ROOT_ALLOC:
        if (is_class(receiver) && ((ClassObject *)receiver)->kind >= CLASS_META)
            return PyErr_Format(PyExc_TypeError, "%R does not make instances with %s", receiver,
                                sel_getName(site->selector));
        if (site->role == OBJCRT_ROLE_ROOT_ALLOC && is_class(receiver) &&
            class_allocates_plainly((ClassObject *)receiver))
            return guard_finish(call_root_alloc((ClassObject *)receiver));
        break;
    default:
        if (_objc_isTaggedPointer(object) || is_class_or_protocol(receiver))
            break; /* these are not counted */
        if (!is_proxy(receiver))
            return PyErr_Format(PyExc_TypeError, "%s needs an Objective-C object, not %s",
                                sel_getName(site->selector), Py_TYPE(receiver)->tp_name);
        return site->role <= OBJCRT_ROLE_TRY_RETAIN ? send_retain(site, receiver, object)
                                                    : send_release(site, receiver, object);
    }
    return call_native(site, receiver, object, args, count);
}
