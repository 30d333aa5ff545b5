#include "python/calls/send.h"

#include "python/calls/fast_path.h"
#include "python/calls/forward.h"
#include "python/calls/message.h"
#include "python/calls/site.h"
#include "python/calls/special.h"
#include "python/calls/to_native.h"
#include "python/calls/to_python.h"
#include "python/calls/variadic.h"
#include "python/classes/class.h"
#include "python/control/guard.h"
#include "python/objects/keep.h"
#include "python/objects/pin.h"
#include "python/objects/proxy.h"
#include "python/objects/unwrap.h"
#include "python/objects/wrap.h"
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/support/module_parts.h"
#include "python/support/names.h"

#include <objc/objc-internal.h>
#include <objcrt/abi.h>
#include <objcrt/contract.h>
#include <objcrt/define.h>
#include <objcrt/foundation.h>
#include <objcrt/lookup.h>
#include <objcrt/probes.h>

PyObject *call_site(const struct site *site, PyObject *receiver, id object, PyObject *const *args,
                    size_t count)
{
    /* While probes are on, a Python method is called as compiled code would call it. */
    if (site->closure && !objcrt_mode_is_on(OBJCRT_MODE_PROBES))
        return call_python(site, receiver, object, args, count);
    if (objcrt_unlikely(site->role != OBJCRT_ROLE_PLAIN))
        return call_special(site, receiver, object, args, count);
    return call_native(site, receiver, object, args, count);
}

static NOINLINE PyObject *resolve_and_call(PyObject *receiver, id object, Class cls, SEL selector,
                                           PyObject *const *args, size_t count)
{
    struct site site;
    int found = site_resolve(&site, object, cls, selector);
    if (found < 0 || object_check_alive(receiver) < 0) /* +initialize or a resolver may have run */
        return NULL;
    return found ? call_site(&site, receiver, object, args, count)
                 : forward_message(receiver, object, cls, selector, args, count);
}

NOINLINE PyObject *call_copy(const struct site *known, PyObject *receiver, id object,
                             PyObject *const *args, size_t count)
{
    struct site site = *known;
    return call_site(&site, receiver, object, args, count);
}

static PyObject *dispatch(PyObject *receiver, id object, Class start, SEL selector,
                          PyObject *const *args, size_t count)
{
    Class cls = start ? start : class_of(object);
    struct known_site *known = known_site_for(cls, selector);
    READ_SITE(site, known);
    if (objcrt_unlikely(!site_is_good(site, cls, selector)))
        return resolve_and_call(receiver, object, cls, selector, args, count);
    return call_known(site, receiver, object, args, count);
}

static NOINLINE PyObject *guess_again(struct message *message, PyObject *receiver,
                                      PyObject *const *args, size_t count)
{
    if (is_proxy(receiver))
        store_relaxed(&message->last_site,
                      known_site_for(proxy_class((Proxy *)receiver), message->selector));
    return send_message(receiver, Nil, message->selector, args, count);
}

PyObject *send_own(struct message *message, PyObject *receiver, PyObject *const *args, size_t count)
{
    if (objcrt_likely(is_proxy(receiver))) {
        Proxy *proxy = (Proxy *)receiver;
        struct known_site *known = load_relaxed(&message->last_site);
        READ_SITE(site, known);
        id object = proxy_enter(proxy);
        if (objcrt_likely(object && site_is_good(site, class_of(object), message->selector))) {
            PyObject *result = call_known(site, receiver, object, args, count);
            proxy_leave(proxy);
            return result;
        }
        proxy_leave(proxy);
    }
    return guess_again(message, receiver, args, count);
}

PyObject *result_without_pin(SEL selector, PyObject *result)
{
    if (result && selector == OBJCRT_SEL("retainCount") && PyLong_Check(result))
        Py_SETREF(result, PyLong_FromSsize_t(PyLong_AsSsize_t(result) - 1));
    return result;
}

static NOINLINE PyObject *send_to_watched(Proxy *proxy, Class start, SEL selector,
                                          PyObject *const *args, size_t count)
{
    if (proxy_status(proxy) == PROXY_DEAD)
        return proxy_raise_dead(proxy, selector);
    id object;
    int pinned = proxy_pin(proxy, &object);
    if (pinned < 0)
        return NULL;
    PyObject *result = dispatch((PyObject *)proxy, object, start, selector, args, count);
    if (!pinned)
        return result;
    guard_release(object);
    return result_without_pin(selector, result);
}

static NOINLINE PyObject *send_to_other(PyObject *receiver, Class start, SEL selector,
                                        PyObject *const *args, size_t count)
{
    if (receiver == Py_None)
        Py_RETURN_NONE;
    struct keep keep;
    keep.count = 0;
    id object;
    PyObject *result = NULL;
    if (receiver_hold(receiver, &object, &keep) < 0)
        error_add_context("cannot send %s", sel_getName(selector));
    else
        result = dispatch(receiver, object, start, selector, args, count);
    keep_clear(&keep);
    return result;
}

PyObject *send_message(PyObject *receiver, Class start, SEL selector, PyObject *const *args,
                       size_t count)
{
    if (!is_proxy(receiver))
        return send_to_other(receiver, start, selector, args, count);
    Proxy *proxy = (Proxy *)receiver;
    id object = proxy_enter(proxy);
    PyObject *result = object ? dispatch(receiver, object, start, selector, args, count)
                              : send_to_watched(proxy, start, selector, args, count);
    proxy_leave(proxy);
    return result;
}

static void allocate(void *context)
{
    *(id *)context = _objc_rootAlloc(*(Class *)context);
}

PyObject *call_root_alloc(ClassObject *type)
{
    id object = (id)type->cls;
    return guard_run(allocate, &object, true) ? object_wrap_fresh(object, (PyObject *)type) : NULL;
}

static bool has_role(Class cls, SEL selector, objcrt_role role)
{
    IMP imp = objcrt_cached_imp(cls, selector);
    return imp && objcrt_contract_for(imp, cls, selector).facts.role == role;
}

/* Whether +alloc and -init are NSObject's own. The answer holds for one epoch. */
static NOINLINE void study_creation(ClassObject *type, uint64_t epoch)
{
    Class cls = type->cls;
    if (!cls || !objcrt_cached_imp(cls, OBJCRT_SEL("init")))
        return; /* the first instance is made by real sends, which initialize the class */
    store_relaxed(&type->studied_epoch, epoch);
    if (has_role(cls->isa, OBJCRT_SEL("alloc"), OBJCRT_ROLE_ROOT_ALLOC) &&
        has_role(cls, OBJCRT_SEL("init"), OBJCRT_ROLE_ROOT_INIT) && class_allocates_plainly(type))
        store_relaxed(&type->plain_epoch, epoch);
}

PyObject *send_alloc_init(ClassObject *type)
{
    uint64_t epoch = load_relaxed(&objcrt_class_epoch);
    add_uses(type, 1);
    bool is_plain = load_relaxed(&type->plain_epoch) == epoch &&
                    __atomic_load_n(&type->cls, __ATOMIC_SEQ_CST) &&
                    !objcrt_mode_is_on(OBJCRT_MODE_PROBES);
    PyObject *fresh = objcrt_likely(is_plain) ? call_root_alloc(type) : NULL;
    add_uses(type, -1);
    if (objcrt_likely(is_plain))
        return fresh;
    if (load_relaxed(&type->studied_epoch) != epoch)
        study_creation(type, epoch);
    fresh = send_message((PyObject *)type, Nil, OBJCRT_SEL("alloc"), NULL, 0);
    if (fresh)
        Py_SETREF(fresh, send_message(fresh, Nil, OBJCRT_SEL("init"), NULL, 0));
    return fresh;
}

int send_check_start(PyObject *receiver, Class start)
{
    Class cls;
    int found = object_peek_class(receiver, &cls);
    if (found < 0)
        return -1;
    if (found && (!cls || objcrt_class_descends_from(cls, start)))
        return 0;
    PyErr_Format(PyExc_TypeError, "%.200R is not an instance of %s", receiver,
                 class_getName(start));
    return -1;
}

static PyObject *send(PyObject *module, PyObject *const *args, Py_ssize_t count, PyObject *names)
{
    SEL selector;
    if (count < 2)
        return PyErr_Format(PyExc_TypeError,
                            "send() takes a receiver, a selector and the arguments");
    if (selector_from_python(args[1], &selector) < 0)
        return NULL;
    return send_with_keywords(args[0], Nil, selector, args + 2, (size_t)count - 2, names);
}

int sends_init(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"send", BRIDGE_FUNCTION(send), METH_FASTCALL | METH_KEYWORDS,
         "send(receiver, selector, /, *args, varargs=())\n--\n\n"
         "Sends any message to any receiver. A message to None gives None.\n\n"
         "`varargs` holds the further arguments of a compiled variadic method."},
        {0}};
    return PyModule_AddFunctions(module, functions);
}

PyObject *send_from(PyObject *type, bool starts_above, PyObject *receiver, SEL selector,
                    PyObject *const *args, size_t count, PyObject *names)
{
    Class start, cls;
    if (class_from_python(type, &start) < 0 || object_peek_class(receiver, &cls) < 0)
        return NULL;
    if (class_isMetaClass(cls) && !class_isMetaClass(start))
        start = start->isa;
    if (send_check_start(receiver, start) < 0) {
        error_add_context("cannot send %s", sel_getName(selector));
        return NULL;
    }
    if (starts_above && !(start = start->superclass))
        return PyErr_Format(PyExc_TypeError, "%R has no superclass to send %s to", type,
                            sel_getName(selector));
    return send_with_keywords(receiver, start, selector, args, count, names);
}
