/* layouts.c: whether memory laid out for one class is safe as another. */
#include "python/capi/capi.h"
#include "python/classes/built_in.h"

#include <objc/objc-internal.h>
#include <objcrt/abi.h>
#include <objcrt/encoding.h>

Class opaque_ancestor(Class cls)
{
    while (cls != Nil && !class_is_built_in(cls))
        cls = class_getSuperclass(cls);
    return class_getSuperclass(cls) != Nil ? cls : Nil; /* a root class has only its isa */
}

Ivar ivar_at_offset(Class cls, ptrdiff_t offset)
{
    Ivar found = NULL;
    for (; cls != Nil && found == NULL; cls = class_getSuperclass(cls)) {
        Ivar *ivars = class_copyIvarList(cls, NULL);
        for (Ivar *ivar = ivars; ivar != NULL && *ivar != NULL; ivar++)
            if (ivar_getOffset(*ivar) == offset)
                found = *ivar;
        free(ivars);
    }
    return found;
}

static bool holds_pointer(Ivar ivar)
{
    const char *type = ivar_getTypeEncoding(ivar);
    return type == NULL || strpbrk(type, "@#:*^") != NULL;
}

static bool has_twin(Ivar ivar, Class cls, Class other)
{
    Ivar twin = ivar_at_offset(other, ivar_getOffset(ivar));
    objcrt_encoding type, twin_type;
    return twin != NULL && objcrt_encoding_parse(ivar_getTypeEncoding(ivar) ?: "", &type, NULL) &&
           objcrt_encoding_parse(ivar_getTypeEncoding(twin) ?: "", &twin_type, NULL) &&
           objcrt_encoding_matches(&type, &twin_type) &&
           _class_getIvarMemoryManagement(cls, ivar) == _class_getIvarMemoryManagement(other, twin);
}

/* Whether the other class treats alike each pointer of this one that it can reach. A weak ivar
 * counts even beyond its end, since the weak table would go on pointing there. */
static bool pointers_agree(Class cls, Class other)
{
    bool agree = true;
    ptrdiff_t reach = (ptrdiff_t)class_getInstanceSize(other);
    for (; agree && cls != Nil && !objcrt_class_descends_from(other, cls);
         cls = class_getSuperclass(cls)) {
        Ivar *ivars = class_copyIvarList(cls, NULL);
        for (Ivar *each = ivars; agree && each != NULL && *each != NULL; each++) {
            ptrdiff_t offset = ivar_getOffset(*each);
            bool is_weak = _class_getIvarMemoryManagement(cls, *each) == objc_ivar_memoryWeak;
            if (offset > 0 && holds_pointer(*each) && (offset < reach || is_weak))
                agree = has_twin(*each, cls, other);
        }
        free(ivars);
    }
    return agree;
}

const char *layout_obstacle(Class new, Class old)
{
    if (opaque_ancestor(new) != opaque_ancestor(old))
        return "they do not descend from the same built-in class";
    if (class_getInstanceSize(new) > class_getInstanceSize(old))
        return "its instances are larger";
    if (!pointers_agree(new, old) || !pointers_agree(old, new))
        return "they do not keep the same kinds of pointer in the same places";
    return NULL;
}
