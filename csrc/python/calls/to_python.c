/* to_python.c: a send from Python that ends in Python.
 *
 * It needs no native frame, but the values arrive as they would have through one. */
#include "python/calls/to_python.h"

#include "python/calls/site.h"
#include "python/calls/to_native.h"
#include "python/classes/class.h"
#include "python/control/guard.h"
#include "python/control/thread.h"
#include "python/convert/storage.h"
#include "python/convert/values.h"
#include "python/objects/closure.h"
#include "python/objects/ivar.h"
#include "python/objects/proxy.h"
#include "python/support/names.h"

#include <objcrt/abi.h>
#include <objcrt/signature.h>

static bool is_live_class(PyObject *value)
{
    return is_class(value) && ((ClassObject *)value)->cls;
}

static inline PyObject *pass_through(const objcrt_type *type, PyObject *value)
{
    int overflow;
    bool is_unchanged =
        type->kind == OBJCRT_KIND_OBJECT
            ? value == Py_None || is_owning_proxy(value) || is_live_class(value)
        : type->code == 'q'
            ? PyLong_CheckExact(value) && (PyLong_AsLongAndOverflow(value, &overflow), !overflow)
            : type->code == 'd' && PyFloat_CheckExact(value);
    return is_unchanged ? Py_NewRef(value) : value_coerce(type, value);
}

static PyObject *call_function(const struct site *site, PyObject *function, size_t lead,
                               PyObject *receiver, PyObject *const *args, size_t count)
{
    const objcrt_signature *signature = site->signature;
    const objcrt_parameter *parameters = signature->arguments + signature->argument_count - count;
    PyObject *values[2 + count], *result = NULL;
    values[0] = receiver;
    if (lead == 2 && !(values[1] = selector_wrap(site->selector)))
        return NULL;
    size_t done = 0;
    while (done < count && (values[lead + done] = pass_through(parameters[done].type, args[done])))
        done++;

    if (objcrt_unlikely(done < count)) {
        error_in_argument(site, done + 1);
    } else {
        this_thread.depth++;
        result =
            PyFunction_Check(function)
                ? ((PyFunctionObject *)function)->vectorcall(function, values, lead + count, NULL)
                : PyObject_Vectorcall(function, values, lead + count, NULL);
        if (result && signature->result.type->kind == OBJCRT_KIND_VOID) {
            Py_SETREF(result, Py_NewRef(Py_None));
        } else if (result) {
            Py_SETREF(result, pass_through(signature->result.type, result));
            if (!result)
                error_in_argument(site, 0);
        }
        this_thread.depth--;
    }
    for (size_t i = lead > 0; i < lead + done; i++)
        Py_DECREF(values[i]);
    return result;
}

PyObject *call_python(const struct site *site, PyObject *receiver, id object, PyObject *const *args,
                      size_t count)
{
    struct closure *closure = site->closure;
    enum closure_kind kind = closure->kind;
    if (objcrt_unlikely(count + (site->selector ? 2 : 1) != site->signature->argument_count))
        return call_native(site, receiver, object, args, count);

    if (kind >= CLOSURE_GETTER && !closure->holder && site->cls &&
        objcrt_class_descends_from(site->cls, closure->owner->cls)) {
        if (kind == CLOSURE_GETTER)
            return storage_get(&closure->storage, object);
        struct storage storage = closure->storage;
        int status = storage_set(&storage, object, args[0]);
        if (status < 0)
            error_in_argument(site, 1);
        return status < 0 ? NULL : Py_NewRef(Py_None);
    }

    PyObject *function = kind < CLOSURE_DEALLOC && (is_proxy(receiver) || is_class(receiver))
                             ? closure_function(closure)
                             : NULL;
    if (!function)
        return call_native(site, receiver, object, args, count);
    size_t lead = kind == CLOSURE_METHOD ? 1 : kind == CLOSURE_FUNCTION ? 2 : 0;
    PyObject *result =
        stack_check() < 0 ? NULL : call_function(site, function, lead, receiver, args, count);
    Py_DECREF(function);
    return guard_finish(result);
}
