/* families.c: telling what kind of Foundation object something is. */
#include "support.h"

#include <objcrt/lookup.h>
#include <objcrt/observers.h>
#include <objcrt/platform.h>

#define FAMILY_HEAD(NAME, Class) [OBJCRT_FAMILY_##NAME] = OBJCRT_CLASS(Class),
static const Class family_heads[] = {OBJCRT_FAMILIES(FAMILY_HEAD)};
enum { FAMILY_COUNT = sizeof family_heads / sizeof(Class) };

objcrt_family objcrt_family_of_class(Class cls)
{
    for (; cls; cls = cls->superclass) {
        for (int family = 1; family < FAMILY_COUNT; family++) {
            if (cls == family_heads[family])
                return (objcrt_family)family;
        }
    }
    return OBJCRT_FAMILY_NONE;
}

objcrt_family objcrt_family_of(id object)
{
    return objcrt_family_of_class(real_class(object));
}

bool is_in_family(id object, objcrt_family family)
{
    Class head = family_heads[family], root = Nil;
    for (Class cls = real_class(object); cls; root = cls, cls = cls->superclass) {
        if (cls == head)
            return true;
    }
    return root && root != OBJCRT_CLASS(NSObject) &&
           class_respondsToSelector(root, OBJCRT_SEL("isKindOfClass:")) &&
           SEND(BOOL, object, "isKindOfClass:", head);
}

static objcrt_extent this_image;

__attribute__((constructor)) static void measure_this_image(void)
{
    this_image = objcrt_image_extent(&this_image);
}

bool objcrt_is_built_in(id object)
{
    Class cls = object_getClass(object);
    if (!cls)
        return false;
    const char *name = objcrt_class_name(objcrt_class_is_notifying(cls) ? cls->superclass : cls);
    /* A user's class may have such a name too, but keeps it elsewhere. */
    if ((uintptr_t)name < this_image.start || (uintptr_t)name >= this_image.end)
        return false;
    return strncmp(name, "__NS", 4) == 0 || strncmp(name, "NSConcrete", 10) == 0 ||
           strncmp(name, "NSPlaceholder", 13) == 0 || objcrt_string_is_immortal(object);
}

void require_family(id self, SEL cmd, id object, objcrt_family family)
{
    if (is_in_family(object, family))
        return;
    const char *wanted = objcrt_class_name(family_heads[family]);
    if (!object)
        raise_in(self, cmd, NSInvalidArgumentException, "nil argument where an %s is needed",
                 wanted);
    raise_in(self, cmd, NSInvalidArgumentException, "the argument is %s %s, not an %s",
             object_isClass(object) ? "the class" : "an instance of", object_getClassName(object),
             wanted);
}
