/* roles.c: what a selector says about how its method counts references. */
#include "python/calls/calls.h"
#include "python/convert/convert.h"

#include <objcrt/define.h>

static struct special_method {
    const char *name;
    enum role role;
    SEL selector;
    IMP original; /* NSObject's, which keeps its role under whatever name it is swizzled to */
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

static bool begins_with_word(const char *name, const char *word)
{
    size_t length = strlen(word);
    return strncmp(name, word, length) == 0 && !Py_ISLOWER(name[length]);
}

static const char *family_name(SEL selector)
{
    const char *name = sel_getName(selector);
    return name + strspn(name, "_");
}

static bool makes_instance(SEL selector)
{
    return begins_with_word(family_name(selector), "alloc") ||
           begins_with_word(family_name(selector), "new");
}

bool selector_is_init(SEL selector)
{
    return begins_with_word(family_name(selector), "init");
}

enum family selector_family(SEL selector, const objcrt_signature *signature)
{
    if (!selector || !type_is_object(signature->result.type))
        return FAMILY_NONE;
    const char *name = family_name(selector);
    if (selector_is_init(selector))
        return FAMILY_INIT;
    return makes_instance(selector) || begins_with_word(name, "copy") ||
                   begins_with_word(name, "mutableCopy")
               ? FAMILY_RETAINED
               : FAMILY_NONE;
}

enum family site_family(const struct site *site)
{
    enum family family = selector_family(site->selector, site->signature);
    return family == FAMILY_INIT && class_isMetaClass(site->cls) ? FAMILY_NONE : family;
}

bool selectors_count_alike(SEL first, SEL second, const objcrt_signature *signature)
{
    return selector_role(first) == selector_role(second) &&
           selector_family(first, signature) == selector_family(second, signature);
}

enum role site_role(const struct site *site)
{
    enum role role = selector_role(site->selector);
    for (size_t i = 0; role == ROLE_PLAIN && i < Py_ARRAY_LENGTH(special_methods); i++)
        if (special_methods[i].original == site->imp && special_methods[i].role < ROLE_COUNT_QUERY)
            role = special_methods[i].role;
    if (role == ROLE_COUNT_QUERY)
        return ROLE_PLAIN;
    if (role != ROLE_PLAIN)
        return role;
    if (site->closure)
        return site->closure->kind == CLOSURE_DEALLOC ? ROLE_DEALLOC : ROLE_PLAIN;
    if (!site->is_built_in)
        return ROLE_PLAIN;
    if (class_isMetaClass(site->cls) && makes_instance(site->selector))
        return ROLE_ALLOC;
    return site->selector == OBJCRT_SEL("performSelector:") ||
                   site->selector == OBJCRT_SEL("performSelector:withObject:") ||
                   site->selector == OBJCRT_SEL("performSelector:withObject:withObject:")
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
    for (size_t i = 0; i < Py_ARRAY_LENGTH(special_methods); i++) {
        special_methods[i].selector = sel_registerName(special_methods[i].name);
        special_methods[i].original = root_imp(special_methods[i].selector);
    }
    root_init = root_imp(OBJCRT_SEL("init"));
    root_alloc = method_getImplementation(
        objcrt_find_method(OBJCRT_CLASS(NSObject)->isa, OBJCRT_SEL("alloc"), NULL));
    return 0;
}
