#include "properties.h"

#include "allocation.h"
#include <ctype.h>
#include <objc/objc-internal.h>
#include <objcrt/callee.h>

bool objcrt_property_has_attribute(objc_property_t property, const char *attribute)
{
    FREED char *value = property_copyAttributeValue(property, attribute);
    return value != NULL;
}

SEL objcrt_property_accessor(objc_property_t property, bool is_setter)
{
    FREED char *custom = property_copyAttributeValue(property, is_setter ? "S" : "G");
    const char *name = property_getName(property);
    if (custom != NULL || !is_setter)
        return sel_registerName(custom != NULL ? custom : name);
    return objcrt_setter_for_name(name);
}

SEL objcrt_setter_for_name(const char *name)
{
    FREED char *setter = objcrt_malloc(strlen(name) + sizeof "set:");
    memcpy(stpcpy(stpcpy(setter, "set"), name), ":", sizeof ":");
    setter[3] = (char)toupper((unsigned char)setter[3]);
    return sel_registerName(setter);
}

objc_property_t property_with_accessor(Class *owner, SEL selector, bool is_setter)
{
    for (; *owner != Nil; *owner = (*owner)->superclass) {
        unsigned count;
        FREED objc_property_t *properties = class_copyPropertyList(*owner, &count);
        for (unsigned i = 0; i < count; i++) {
            if (objcrt_property_accessor(properties[i], is_setter) == selector)
                return properties[i];
        }
    }
    return NULL;
}

Ivar property_ivar(Class owner, objc_property_t property)
{
    FREED char *name = property_copyAttributeValue(property, "V");
    return name != NULL ? class_getInstanceVariable(owner, name) : NULL;
}

bool property_is_unretained(Class owner, objc_property_t property, Ivar ivar)
{
    if (objcrt_property_has_attribute(property, "&") ||
        objcrt_property_has_attribute(property, "C") ||
        objcrt_property_has_attribute(property, "W"))
        return false;
    /* A read-only property need not declare its ownership, but ARC records the ivar's. */
    objc_ivar_memory_management_t ownership = _class_getIvarMemoryManagement(owner, ivar);
    return ownership != objc_ivar_memoryStrong && ownership != objc_ivar_memoryWeak;
}
