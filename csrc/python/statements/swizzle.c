/* swizzle.c: swizzle(), the exchange that never changes a superclass. */
#include "python/calls/site.h"
#include "python/classes/class.h"
#include "python/objects/closure.h"
#include "python/objects/exceptions.h"
#include "python/support/encodings.h"
#include "python/support/errors.h"
#include "python/support/module_parts.h"
#include "python/support/names.h"

#include <objcrt/abi.h>
#include <objcrt/contract.h>
#include <objcrt/lookup.h>
#include <objcrt/signature.h>

struct side {
    SEL selector;
    Method method;
    Class owner;
};

/* Neither Python nor a user's compiled code is there to make up for a change of meaning. */
static bool is_ready_made(Method method)
{
    IMP imp = method_getImplementation(method);
    struct closure *closure = closure_of(imp);
    return closure ? closure->kind >= CLOSURE_GETTER
                   : objcrt_imp_origin(imp) == OBJCRT_ORIGIN_BUILT_IN;
}

static int check_exchange(const struct side *a, const struct side *b)
{
    const char *types = method_getTypeEncoding(a->method);
    if (method_encodings_match(a->selector, types, b->selector, method_getTypeEncoding(b->method)) <
        0)
        return -1;
    const objcrt_signature *signature = signature_get(types);
    if (!is_ready_made(a->method) || !is_ready_made(b->method) ||
        selectors_count_alike(a->selector, b->selector, signature))
        return 0;
    PyErr_Format(PyExc_TypeError,
                 "%s and %s count references differently, so they cannot be swapped",
                 sel_getName(a->selector), sel_getName(b->selector));
    return -1;
}

static PyObject *swizzle(PyObject *module, PyObject *args)
{
    PyObject *type, *names[2];
    Class cls;
    if (!PyArg_ParseTuple(args, "OOO:swizzle", &type, &names[0], &names[1]))
        return NULL;
    if (class_from_python(type, &cls) < 0) {
        error_add_context("cannot swizzle %.200R and %.200R", names[0], names[1]);
        return NULL;
    }
    const char *first = name_from_python(names[0], "selector");
    const char *second = first ? name_from_python(names[1], "selector") : NULL;
    if (!second)
        return NULL;
    if (*first == '+' ? *second == '-' : *second == '+')
        return PyErr_Format(PyExc_TypeError, "cannot swap %s and %s: only one is a class method",
                            first, second);
    if (*first == '+')
        cls = cls->isa;

    struct side sides[2];
    for (struct side *side = sides; side < sides + 2; side++) {
        const char *name = side == sides ? first : second;
        side->selector = sel_registerName(name + (*name == '+' || *name == '-'));
        side->method = objcrt_find_method(cls, side->selector, &side->owner);
        if (!side->method)
            return error_no_method(cls, sel_getName(side->selector), nil);
    }
    if (check_exchange(&sides[0], &sides[1]) < 0)
        return NULL;

    /* An inherited method is first copied down, so that the superclass stays as it is. */
    for (struct side *side = sides; side < sides + 2; side++)
        if (side->owner != cls)
            class_addMethod(cls, side->selector, method_getImplementation(side->method),
                            method_getTypeEncoding(side->method));
    method_exchangeImplementations(objcrt_find_method(cls, sides[0].selector, NULL),
                                   objcrt_find_method(cls, sides[1].selector, NULL));
    Py_RETURN_NONE;
}

int swizzle_init(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"swizzle", swizzle, METH_VARARGS,
         "swizzle(cls, a, b, /)\n--\n\n"
         "Exchanges the implementations of two methods, in this class and its subclasses only.\n\n"
         "A selector that begins with + names a class method."},
        {0}};
    return PyModule_AddFunctions(module, functions);
}
