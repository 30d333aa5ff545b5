/* imp_checks.c: whether an IMP written for one method is safe as another. */
#include "python/calls/site.h"
#include "python/capi/capi.h"
#include "python/classes/built_in.h"
#include "python/convert/imp.h"
#include "python/objects/closure.h"

#include <objcrt/contract.h>
#include <objcrt/define.h>
#include <objcrt/signature.h>

static bool counts_plainly(SEL selector, const objcrt_signature *signature)
{
    return selectors_count_alike(selector, OBJCRT_SEL("self"), signature);
}

/* Swizzling parks an IMP under a name of the user's own, which only the user's code sends. Any
 * other name is sent by code that relies on how it counts references. */
static bool is_parking_name(SEL selector, const objcrt_signature *signature)
{
    return counts_plainly(selector, signature) && !selector_has_built_in_row(selector);
}

static int check_receivers(PyObject *wrapped, const objcrt_contract *contract, Class cls)
{
    /* To move their own code into their own superclass is a mistake that users make on purpose. */
    if (contract->origin != OBJCRT_ORIGIN_BUILT_IN)
        return imp_check_class(wrapped, cls, !class_is_built_in(cls));
    if (objcrt_class_suits_owner(cls, contract->owner))
        return 0;
    PyErr_Format(PyExc_TypeError, "a built-in %s method of %s cannot run on %s %s",
                 class_isMetaClass(contract->owner) ? "class" : "instance",
                 class_getName(contract->owner),
                 class_isMetaClass(cls) ? "the class" : "an instance of", class_getName(cls));
    return -1;
}

int imp_check_fit(PyObject *wrapped, Class cls, SEL selector, const char *types)
{
    IMP imp = imp_address(wrapped);
    objcrt_contract contract = objcrt_contract_for(imp, cls, selector);
    bool is_built_in = contract.origin == OBJCRT_ORIGIN_BUILT_IN;
    const struct closure *closure = closure_of(imp);
    if (check_receivers(wrapped, &contract, cls) < 0 ||
        (closure != NULL && method_check_implementable(cls, selector) < 0))
        return -1;
    const objcrt_signature *signature = types != NULL ? objcrt_signature_get(types, NULL) : NULL;
    if (signature != NULL && imp_is_forwarder(imp) && class_is_built_in(cls) &&
        !counts_plainly(selector, signature)) {
        PyErr_Format(PyExc_TypeError,
                     "%s cannot forward %s: forwarding itself makes and frees objects",
                     class_getName(cls), sel_getName(selector));
        return -1;
    }
    bool is_accessor = closure != NULL && closure->kind >= CLOSURE_GETTER;
    if (signature == NULL || (!is_built_in && !is_accessor))
        return 0;
    SEL written_for = is_built_in ? contract.selector : OBJCRT_SEL("self");
    if (selectors_count_alike(written_for, selector, signature) ||
        is_parking_name(selector, signature))
        return 0;
    PyErr_Format(PyExc_TypeError,
                 "the IMP of %s cannot serve as %s, which counts references differently",
                 is_built_in ? sel_getName(written_for) : "an accessor", sel_getName(selector));
    return -1;
}
