/* homes.c: whether an IMP written for one method is safe as another. */
#include "python/capi/capi.h"

#include "python/calls/calls.h"

#include <dispatch/dispatch.h>
#include <objcrt/foundation.h>

/* Built-in IMPs, each with the methods that it was written for, sorted by address. */

static struct home {
    uintptr_t imp;
    Class cls;
    SEL selector;
} * homes;
static size_t home_count;

static void add_homes(Class cls)
{
    unsigned count;
    Method *methods = class_copyMethodList(cls, &count);
    struct home *grown = reallocarray(homes, home_count + count + 1, sizeof(*homes));
    if (grown == NULL)
        Py_FatalError("no memory for the table of built-in methods");
    homes = grown;
    for (unsigned i = 0; i < count; i++)
        homes[home_count++] = (struct home){(uintptr_t)method_getImplementation(methods[i]), cls,
                                            method_getName(methods[i])};
    free(methods);
}

static int compare_homes(const void *first, const void *second)
{
    uintptr_t a = ((const struct home *)first)->imp, b = ((const struct home *)second)->imp;
    return (a > b) - (a < b);
}

static void find_homes(void *unused)
{
    Class samples[] = {OBJCRT_CLASS(NSObject), OBJCRT_CLASS(NSString), box_class};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(samples); i++) {
        const char *image = class_getImageName(samples[i]);
        Class *classes = image != NULL ? objc_copyClassesForImage(image, NULL) : NULL;
        for (Class *cls = classes; cls != NULL && *cls != Nil; cls++) {
            add_homes(*cls);
            add_homes(object_getClass((id)*cls));
        }
        free(classes);
    }
    qsort(homes, home_count, sizeof(*homes), compare_homes);
}

void imp_note_home(IMP imp)
{
    static dispatch_once_t once;
    if (is_built_in((const void *)imp))
        dispatch_once_f(&once, NULL, find_homes);
}

/* A root class's methods need nothing of an instance, and of a class only that it is one. */
static bool is_at_home(Class cls, Class home)
{
    if (cls != Nil && home == OBJCRT_CLASS(NSObject))
        return true;
    if (home == object_getClass((id)OBJCRT_CLASS(NSObject)))
        return class_isMetaClass(cls);
    return class_descends_from(cls, home);
}

/* Null if the IMP is not built in. Of several homes, it gives the one most like the method. */
static const struct home *home_of(IMP imp, Class cls, SEL selector)
{
    if (!is_built_in((const void *)imp))
        return NULL;
    imp_note_home(imp);
    struct home key = {(uintptr_t)imp};
    const struct home *each = bsearch(&key, homes, home_count, sizeof(key), compare_homes);
    if (each == NULL)
        return NULL;
    while (each > homes && each[-1].imp == key.imp)
        each--;
    const struct home *best = each;
    for (; each < homes + home_count && each->imp == key.imp; each++)
        if (is_at_home(cls, each->cls) &&
            (each->selector == selector || !is_at_home(cls, best->cls)))
            best = each;
    return best;
}

/* Swizzling parks an IMP under a name of the user's own, which only the user's code sends. Any
 * other name is sent by code that relies on how it counts references. */
static bool is_parking_name(SEL selector, const objcrt_signature *signature)
{
    for (size_t i = 0; i < home_count; i++)
        if (homes[i].selector == selector)
            return false;
    return selectors_count_alike(selector, OBJCRT_SEL("self"), signature);
}

int imp_check_fit(PyObject *wrapped, Class cls, SEL selector, const char *types)
{
    IMP imp = imp_address(wrapped);
    const struct home *home = home_of(imp, cls, selector);
    /* To move their own code into their own superclass is a mistake that users make on purpose. */
    bool is_own = !is_built_in((const void *)imp) && !is_built_in(cls);
    if (home == NULL && imp_check_class(wrapped, cls, is_own) < 0)
        return -1;
    if (home != NULL && !is_at_home(cls, home->cls)) {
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
    const struct home *home = home_of(imp, cls, NULL);
    Class owner = home != NULL ? home->cls : cls;
    if (owner != OBJCRT_CLASS(NSObject) && imp_restrict(wrapped, owner) < 0)
        Py_CLEAR(wrapped);
    return wrapped;
}
