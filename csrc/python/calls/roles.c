/* roles.c: what a selector says about how its method counts references. */
#include "python/calls/calls.h"
#include "python/convert/convert.h"

#include <objcrt/define.h>

static struct special_method {
    const char *name;
    enum role role;
    SEL selector;
} special_methods[] = {
    {.name = "retain", ROLE_RETAIN},
    {.name = "release", ROLE_RELEASE},
    {.name = "autorelease", ROLE_AUTORELEASE},
    {.name = "dealloc", ROLE_DEALLOC},
    {.name = "_tryRetain", ROLE_TRY_RETAIN},
    {.name = "retainWeakReference", ROLE_TRY_RETAIN},
    {.name = "retainCount", ROLE_COUNT_QUERY},
    {.name = "allowsWeakReference", ROLE_COUNT_QUERY},
    {.name = "_isDeallocating", ROLE_COUNT_QUERY},
    {.name = ".cxx_destruct", ROLE_DEALLOC},
    {.name = ".cxx_construct", ROLE_DEALLOC},
};

IMP root_alloc, root_init;

enum role selector_role(SEL selector)
{
    for (size_t i = 0; i < Py_ARRAY_LENGTH(special_methods); i++)
        if (special_methods[i].selector == selector)
            return special_methods[i].role;
    return ROLE_PLAIN;
}

enum family selector_family(SEL selector, const objcrt_signature *signature)
{
    return (enum family)objcrt_method_family(selector, signature);
}

/* A built-in IMP counts references in its own way, under whatever name it is swizzled to. */
static SEL written_for(const struct site *site)
{
    const struct home *home =
        site->is_built_in ? home_of(site->imp, site->cls, site->selector) : NULL;
    return home ? home->selector : site->selector;
}

enum family site_family(const struct site *site)
{
    enum family family = selector_family(written_for(site), site->signature);
    return family == FAMILY_INIT && class_isMetaClass(site->cls) ? FAMILY_NONE : family;
}

bool selectors_count_alike(SEL first, SEL second, const objcrt_signature *signature)
{
    return selector_role(first) == selector_role(second) &&
           selector_family(first, signature) == selector_family(second, signature);
}

static bool makes_instance(const struct site *site)
{
    return site_family(site) == FAMILY_RETAINED &&
           !strcasestr(sel_getName(written_for(site)), "copy");
}

enum role site_role(const struct site *site)
{
    enum role role = selector_role(site->selector);
    if (role == ROLE_PLAIN)
        role = selector_role(written_for(site));
    if (role == ROLE_COUNT_QUERY)
        return ROLE_PLAIN;
    if (role != ROLE_PLAIN)
        return role;
    if (site->closure)
        return site->closure->kind == CLOSURE_DEALLOC ? ROLE_DEALLOC : ROLE_PLAIN;
    if (!site->is_built_in)
        return ROLE_PLAIN;
    if (class_isMetaClass(site->cls) && makes_instance(site))
        return ROLE_ALLOC;
    SEL selector = written_for(site);
    return selector == OBJCRT_SEL("performSelector:") ||
                   selector == OBJCRT_SEL("performSelector:withObject:") ||
                   selector == OBJCRT_SEL("performSelector:withObject:withObject:")
               ? ROLE_PERFORM
               : ROLE_PLAIN;
}

static IMP root_imp(SEL selector)
{
    Method method = objcrt_find_method(OBJCRT_CLASS(NSObject), selector, NULL);
    return method ? method_getImplementation(method) : NULL;
}

int roles_init(PyObject *module)
{
    for (size_t i = 0; i < Py_ARRAY_LENGTH(special_methods); i++)
        special_methods[i].selector = sel_registerName(special_methods[i].name);
    root_init = root_imp(OBJCRT_SEL("init"));
    root_alloc = method_getImplementation(
        objcrt_find_method(OBJCRT_CLASS(NSObject)->isa, OBJCRT_SEL("alloc"), NULL));
    return 0;
}
