#include "python/calls/variadic.h"

#include "python/calls/format_arguments.h"
#include "python/calls/send.h"
#include "python/calls/site.h"
#include "python/calls/to_native.h"
#include "python/convert/aggregates.h"
#include "python/objects/keep.h"
#include "python/objects/numbers.h"
#include "python/objects/pin.h"
#include "python/objects/proxy.h"
#include "python/objects/unwrap.h"
#include "python/support/encodings.h"
#include "python/support/errors.h"

#include <objcrt/abi.h>
#include <objcrt/define.h>
#include <objcrt/foundation.h>
#include <objcrt/invocation.h>
#include <objcrt/signature.h>

static PyObject *promoted_encoding(PyObject *value)
{
    if (is_ctypes_value(value))
        return helper_call("_ctypes", "promoted_encoding", "(O)", value);
    PyObject *plain = number_or_same(value);
    if (plain)
        Py_SETREF(plain, PyUnicode_FromString(PyLong_Check(plain)    ? "q"
                                              : PyFloat_Check(plain) ? "d"
                                              : PyBytes_Check(plain) ? "r*"
                                                                     : "@"));
    return plain;
}

/* Gives the site a signature for `count` arguments, of which those past its own have these
 * encodings or, if that is null, types that follow from their values. A final nil goes in too: it
 * ends a list, and a format never reads it. */
static int add_variadics(struct site *site, PyObject *const *args, size_t count, const char *codes)
{
    size_t fixed = site->signature->argument_count - 2;
    PyObject *types = PyUnicode_FromFormat("%s%s", site->signature->types, codes ? codes : "");
    for (size_t i = fixed; types && !codes && i < count; i++)
        PyUnicode_AppendAndDel(&types, promoted_encoding(args[i]));
    if (types)
        PyUnicode_AppendAndDel(&types, PyUnicode_FromString("@"));
    const objcrt_signature *signature = types ? signature_get(PyUnicode_AsUTF8(types)) : NULL;
    Py_XDECREF(types);
    if (!signature) {
        error_add_context("%s with %zu arguments", sel_getName(site->selector), count);
        return -1;
    }
    site->signature = signature;
    site->is_words = site->is_variadic = false;
    site->ends_with_nil = true;
    return 0;
}

/* A format is read twice, here and by the method, so it must be one that cannot change. */
static int freeze_format(const struct site *site, PyObject **args, size_t fixed, struct keep *keep)
{
    if (!fixed || !objcrt_follows_format(site->callee.facts.variadic) ||
        !is_proxy(args[fixed - 1]) ||
        !objcrt_class_descends_from(proxy_class((Proxy *)args[fixed - 1]), OBJCRT_CLASS(NSString)))
        return 0;
    args[fixed - 1] = PyObject_Str(args[fixed - 1]);
    return args[fixed - 1] ? keep_add(keep, KEPT_PYTHON, args[fixed - 1]) : -1;
}

PyObject *call_variadic(struct site site, PyObject *receiver, id object, PyObject *const *args,
                        size_t count)
{
    size_t fixed = site.signature->argument_count - 2;
    if (count < fixed)
        return error_argument_count(&site, fixed, count);
    struct keep keep = KEEP_INIT;
    PyObject **own = keep_allocate(&keep, (count + 1) * sizeof *own), *result = NULL;
    char *codes = own ? keep_allocate(&keep, count - fixed + 1) : NULL;
    if (codes) {
        memcpy(own, args, count * sizeof *own);
        if (freeze_format(&site, own, fixed, &keep) == 0 &&
            type_variadic_arguments(site.callee.facts.variadic, site.selector, own, fixed, count,
                                    codes) == 0 &&
            add_variadics(&site, own, count, codes) == 0)
            result = call_native(&site, receiver, object, own, count);
    }
    keep_clear(&keep);
    return result;
}

static bool may_be_variadic(const struct site *site)
{
    return site->role == OBJCRT_ROLE_PLAIN && (site->callee.facts.variadic != OBJCRT_NOT_VARIADIC ||
                                               site->callee.origin == OBJCRT_ORIGIN_UNKNOWN);
}

/* A compiled list may hold other things than objects, and then its caller must type them. */
static bool is_typed_by_contract(const struct site *site)
{
    return site->callee.facts.variadic == OBJCRT_VARIADIC_FORMAT ||
           (site->is_variadic && site->callee.origin == OBJCRT_ORIGIN_BUILT_IN);
}

static PyObject *send_variadic(PyObject *receiver, Class start, SEL selector, PyObject *const *args,
                               size_t count, PyObject *extra)
{
    if (!PyList_Check(extra) && !PyTuple_Check(extra))
        return PyErr_Format(PyExc_TypeError, "varargs must be a list, not %s",
                            Py_TYPE(extra)->tp_name);
    if (receiver == Py_None)
        Py_RETURN_NONE;
    PyObject *all = PySequence_List(extra), *result = NULL;
    for (size_t i = 0; all && i < count; i++)
        if (PyList_Insert(all, (Py_ssize_t)i, args[i]) < 0)
            Py_CLEAR(all);
    struct keep keep = KEEP_INIT;
    struct site site;
    id object;
    int found =
        !all || receiver_hold(receiver, &object, &keep) < 0
            ? -1
            : site_resolve(&site, object, start ? start : object_getClass(object), selector);
    if (found == 0 || (found > 0 && is_typed_by_contract(&site)))
        result = send_message(receiver, start, selector, PySequence_Fast_ITEMS(all),
                              PyList_GET_SIZE(all));
    else if (found > 0 && count != site.signature->argument_count - 2)
        error_argument_count(&site, site.signature->argument_count - 2, count);
    else if (found > 0 && !may_be_variadic(&site))
        PyErr_Format(PyExc_TypeError, "%s is not variadic", sel_getName(selector));
    else if (found > 0 &&
             add_variadics(&site, PySequence_Fast_ITEMS(all), PyList_GET_SIZE(all), NULL) == 0)
        result =
            call_native(&site, receiver, object, PySequence_Fast_ITEMS(all), PyList_GET_SIZE(all));
    keep_clear(&keep);
    Py_XDECREF(all);
    return result;
}

PyObject *send_with_keywords(PyObject *receiver, Class start, SEL selector, PyObject *const *args,
                             size_t count, PyObject *names)
{
    if (!names || !PyTuple_GET_SIZE(names))
        return send_message(receiver, start, selector, args, count);
    if (PyTuple_GET_SIZE(names) != 1 ||
        PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(names, 0), "varargs") != 0)
        return PyErr_Format(PyExc_TypeError, "the only keyword that a send takes is varargs");
    return send_variadic(receiver, start, selector, args, count, args[count]);
}
