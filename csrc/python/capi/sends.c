/* sends.c: objc_msgSend and its kin. */
#include "python/calls/send.h"
#include "python/capi/capi.h"
#include "python/support/names.h"

static PyObject *invoke_method(struct call *call)
{
    PyObject *arguments = PyTuple_New((Py_ssize_t)call->count);
    PyObject *selector = selector_wrap(method_getName(call->argv[1].method));
    PyObject *imp = imp_wrap_method(call->argv[1].method, handle_owner(call->args[1])),
             *result = NULL;
    if (arguments != NULL && selector != NULL && imp != NULL) {
        for (size_t i = 0; i < call->count; i++)
            PyTuple_SET_ITEM(arguments, i, Py_NewRef(i == 1 ? selector : call->args[i]));
        result =
            call->args[0] == Py_None ? Py_NewRef(Py_None) : PyObject_Call(imp, arguments, NULL);
    }
    Py_XDECREF(arguments);
    Py_XDECREF(selector);
    Py_XDECREF(imp);
    return result;
}

static PyObject *send(struct call *call)
{
    return send_message(call->args[0], Nil, call->argv[1].selector, call->args + 2,
                        call->count - 2);
}

static PyObject *send_with_super(struct call *call, bool starts_above)
{
    PyObject *super = call->args[0];
    if (!PyTuple_Check(super) || PyTuple_GET_SIZE(super) != 2) {
        call_refuse(call, PyExc_TypeError, "expected objc_super(receiver, super_class), not %R",
                    super);
        return NULL;
    }
    return send_from(PyTuple_GET_ITEM(super, 1), starts_above, PyTuple_GET_ITEM(super, 0),
                     call->argv[1].selector, call->args + 2, call->count - 2, NULL);
}

static PyObject *send_super(struct call *call)
{
    return send_with_super(call, false);
}

static PyObject *send_super2(struct call *call)
{
    return send_with_super(call, true);
}

#define SEND(name)                                                                                 \
    {                                                                                              \
        CUSTOM(name), "any(any? receiver, SEL selector, ...)",                                     \
            "Sends a message. The method's signature picks the real entry point.", .body = send    \
    }
#define SEND_SUPER(name, where, function)                                                          \
    {                                                                                              \
        CUSTOM(name), "any(any super, SEL selector, ...)",                                         \
            "Sends a message to objc_super(receiver, super_class), searching from " where ".",     \
            .body = (function)                                                                     \
    }
#define INVOKE(name)                                                                               \
    {                                                                                              \
        CUSTOM(name), "any(any? receiver, Method method, ...)", "Calls a method with no lookup.",  \
            .body = invoke_method                                                                  \
    }

const struct entry send_entries[] = {
    SEND(objc_msgSend),
    SEND(objc_msgSend_stret),
    SEND(objc_msgSend_fpret),
    SEND(objc_msgSend_fp2ret),
    SEND_SUPER(objc_msgSendSuper, "that class", send_super),
    SEND_SUPER(objc_msgSendSuper_stret, "that class", send_super),
    SEND_SUPER(objc_msgSendSuper2, "above that class", send_super2),
    SEND_SUPER(objc_msgSendSuper2_stret, "above that class", send_super2),
    INVOKE(method_invoke),
    INVOKE(method_invoke_stret),
    {NULL},
};
