/* variables.c: naming the memory at an address. */
#include "explorer/explorer.h"
#include "explorer/shadow.h"

#include <objc/runtime.h>
#include <objcrt/instances.h>
#include <stdlib.h>

enum { LARGEST_INSTANCE = 4096 };

static bool tell_ivar(Class cls, ptrdiff_t offset)
{
    for (; cls; cls = class_getSuperclass(cls)) {
        Ivar *ivars = class_copyIvarList(cls, NULL), found = NULL;
        for (Ivar *each = ivars; each && *each && ivar_getOffset(*each) <= offset; each++)
            found = *each;
        free((void *)ivars);
        if (found) {
            tell("ivar");
            tell("%s->%s", class_getName(cls), ivar_getName(found));
            return true;
        }
    }
    return false;
}

/* The concrete class is private, and its superclass is the one that the program knows. */
static const char *public_class_name(Class cls)
{
    while (class_getName(cls)[0] == '_')
        cls = class_getSuperclass(cls);
    return class_getName(cls);
}

void tell_variable(const void *address, bool is_contents)
{
    uintptr_t place = (uintptr_t)address;
    if (is_contents) {
        tell("contents");
        tell("%s", public_class_name(object_getClass((id)address)));
        return;
    }
    for (uintptr_t start = place & ~(uintptr_t)15; place - start < LARGEST_INSTANCE; start -= 16)
        if (objcrt_instance_is_live((const void *)start)) {
            Class cls = object_getClass((id)start);
            if (place - start < class_getInstanceSize(cls) &&
                tell_ivar(cls, (ptrdiff_t)(place - start)))
                return;
            break;
        }
    tell("%s", program_offset(place) ? "global" : "memory");
    tell("%u", program_offset(place));
}
