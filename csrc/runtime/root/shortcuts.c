/* shortcuts.c: the entry points that a compiler may call in place of a send to one of NSObject's
 * methods. Each sends the message after all if the class overrides it. */
#include "runtime/root/root.h"

id objc_opt_new(Class cls)
{
    return cls && has_default_core((id)cls) ? objc_alloc_init(cls) : OBJCRT_SEND(id, cls, "new");
}

id objc_opt_self(id object)
{
    return object == nil || has_default_core(object) ? object : OBJCRT_SEND(id, object, "self");
}

Class objc_opt_class(id object)
{
    if (object == nil || !has_default_core(object))
        return OBJCRT_SEND(Class, object, "class");
    return object_isClass(object) ? (Class)object : class_of(object);
}

BOOL objc_opt_isKindOfClass(id object, Class cls)
{
    return object && has_default_core(object) ? class_inherits_from(class_of(object), cls)
                                              : OBJCRT_SEND(BOOL, object, "isKindOfClass:", cls);
}

BOOL objc_opt_respondsToSelector(id object, SEL selector)
{
    return object && has_default_core(object)
               ? class_respondsToSelector(class_of(object), selector)
               : OBJCRT_SEND(BOOL, object, "respondsToSelector:", selector);
}
