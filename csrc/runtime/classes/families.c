/* families.c: ARC's method families, which are all that a selector's spelling may decide. */
#include "runtime/support/basics.h"
#include <objcrt/contract.h>

/* As "init" starts _initWithName: and not initialize. */
static bool is_in_family(SEL selector, const char *family)
{
    const char *name = sel_getName(selector);
    name += strspn(name, "_");
    size_t length = strlen(family);
    return strncmp(name, family, length) == 0 && (name[length] < 'a' || name[length] > 'z');
}

static bool makes_instance(SEL selector)
{
    return is_in_family(selector, "alloc") || is_in_family(selector, "new");
}

objcrt_result_rule objcrt_family_result(SEL selector, bool is_class_method)
{
    if (is_in_family(selector, "init"))
        return is_class_method ? OBJCRT_RESULT_LENT : OBJCRT_RESULT_INITIALIZED;
    bool is_owned = makes_instance(selector) || is_in_family(selector, "copy") ||
                    is_in_family(selector, "mutableCopy");
    return is_owned ? OBJCRT_RESULT_OWNED : OBJCRT_RESULT_LENT;
}

objcrt_role objcrt_family_role(SEL selector, bool is_class_method)
{
    if (selector == OBJCRT_SEL("retain"))
        return OBJCRT_ROLE_RETAIN;
    if (selector == OBJCRT_SEL("release"))
        return OBJCRT_ROLE_RELEASE;
    if (selector == OBJCRT_SEL("autorelease"))
        return OBJCRT_ROLE_AUTORELEASE;
    if (selector == OBJCRT_SEL("dealloc"))
        return OBJCRT_ROLE_DEALLOC;
    if (selector == OBJCRT_SEL("_tryRetain") || selector == OBJCRT_SEL("retainWeakReference"))
        return OBJCRT_ROLE_TRY_RETAIN;
    if (selector == OBJCRT_SEL(".cxx_construct") || selector == OBJCRT_SEL(".cxx_destruct"))
        return OBJCRT_ROLE_STRUCTOR;
    if (selector == OBJCRT_SEL("retainCount") || selector == OBJCRT_SEL("allowsWeakReference") ||
        selector == OBJCRT_SEL("_isDeallocating"))
        return OBJCRT_ROLE_COUNT_QUERY;
    return is_class_method && makes_instance(selector) ? OBJCRT_ROLE_ALLOC : OBJCRT_ROLE_PLAIN;
}
