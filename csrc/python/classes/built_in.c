/* built_in.c: telling this project's own classes and methods from a user's. */
#include "python/classes/classes.h"

#include <objcrt/foundation.h>
#include <objcrt/platform.h>

static objcrt_extent built_in_images[3];

bool is_built_in(const void *address)
{
    for (size_t i = 0; i < Py_ARRAY_LENGTH(built_in_images); i++)
        if ((uintptr_t)address >= built_in_images[i].start &&
            (uintptr_t)address < built_in_images[i].end)
            return true;
    return false;
}

bool class_overrides(Class cls, SEL selector)
{
    Class owner;
    Method method = objcrt_find_method(cls, selector, &owner);
    Class root = OBJCRT_CLASS(NSObject);
    return method && !((owner == root || owner == root->isa) &&
                       is_built_in((const void *)method_getImplementation(method)));
}

void built_in_init(void)
{
    Class landmarks[] = {OBJCRT_CLASS(NSObject), OBJCRT_CLASS(NSString), box_class};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(built_in_images); i++)
        built_in_images[i] = objcrt_image_extent(landmarks[i]);
}
