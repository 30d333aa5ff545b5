/* fitting.c: whether an IMP written for one method is safe as another. */
#include "python/capi/capi.h"

#include "python/calls/calls.h"

#include <objcrt/foundation.h>

/* Swizzling parks an IMP under a name of the user's own, which only the user's code sends. Any
 * other name is sent by code that relies on how it counts references. */
static bool is_parking_name(SEL selector, const objcrt_signature *signature)
{
    return home_named(Nil, selector) == NULL &&
           selectors_count_alike(selector, OBJCRT_SEL("self"), signature);
}

int imp_check_fit(PyObject *wrapped, Class cls, SEL selector, const char *types)
{
    IMP imp = imp_address(wrapped);
    imp_note_home(imp);
    const struct home *home = home_of(imp, cls, selector);
    /* To move their own code into their own superclass is a mistake that users make on purpose. */
    bool is_own = !is_built_in((const void *)imp) && !is_built_in(cls);
    if (home == NULL && imp_check_class(wrapped, cls, is_own) < 0)
        return -1;
    if (home != NULL && !class_is_at_home(cls, home->cls)) {
        PyErr_Format(PyExc_TypeError, "a built-in %s method of %s cannot run on %s %s",
                     class_isMetaClass(home->cls) ? "class" : "instance", class_getName(home->cls),
                     class_isMetaClass(cls) ? "the class" : "an instance of", class_getName(cls));
        return -1;
    }
    const struct closure *closure = closure_of(imp);
    bool is_accessor = closure != NULL && closure->kind >= CLOSURE_GETTER;
    const objcrt_signature *signature = types != NULL ? objcrt_signature_get(types, NULL) : NULL;
    if (signature != NULL && imp_is_forwarder(imp) && is_built_in(cls) &&
        !selectors_count_alike(selector, OBJCRT_SEL("self"), signature)) {
        PyErr_Format(PyExc_TypeError,
                     "%s cannot forward %s: forwarding itself makes and frees objects",
                     class_getName(cls), sel_getName(selector));
        return -1;
    }
    if (signature == NULL || (home == NULL && !is_accessor))
        return 0;
    SEL written_for = home != NULL ? home->selector : OBJCRT_SEL("self");
    if (selectors_count_alike(written_for, selector, signature) ||
        is_parking_name(selector, signature))
        return 0;
    PyErr_Format(PyExc_TypeError,
                 "the IMP of %s cannot serve as %s, which counts references differently",
                 home != NULL ? sel_getName(written_for) : "an accessor", sel_getName(selector));
    return -1;
}

/* An IMP with no home, such as a compiled one or an observed setter's, stays with the class that
 * has it. */
PyObject *imp_wrap_from(Class cls, IMP imp, const char *types)
{
    PyObject *wrapped = imp_wrap(imp, types);
    if (wrapped == NULL || imp_is_forwarder(imp))
        return wrapped;
    imp_note_home(imp);
    const struct home *home = home_of(imp, cls, NULL);
    Class owner = home != NULL ? home->cls : cls;
    if (owner != OBJCRT_CLASS(NSObject) && imp_restrict(wrapped, owner) < 0)
        Py_CLEAR(wrapped);
    return wrapped;
}
