#include "python/classes/built_in.h"

#include "python/classes/class.h"

#include <objc/objc-internal.h>
#include <objcrt/abi.h>
#include <objcrt/contract.h>
#include <objcrt/define.h>
#include <objcrt/foundation.h>
#include <objcrt/lookup.h>
#include <objcrt/platform.h>

enum { IMAGE_COUNT = 3 };

static objcrt_extent built_in_images[IMAGE_COUNT];

static Class landmark(size_t image)
{
    return (Class[]){OBJCRT_CLASS(NSObject), OBJCRT_CLASS(NSString), instance_parts.box}[image];
}

static bool is_in_built_in_image(const void *address)
{
    for (size_t i = 0; i < IMAGE_COUNT; i++)
        if ((uintptr_t)address >= built_in_images[i].start &&
            (uintptr_t)address < built_in_images[i].end)
            return true;
    return false;
}

bool class_is_built_in(Class cls)
{
    return is_in_built_in_image(cls);
}

bool ivar_is_attribute(Ivar ivar)
{
    return !is_in_built_in_image(ivar) && ivar_getOffset(ivar) != 0;
}

bool class_overrides(Class cls, SEL selector)
{
    Class owner;
    Method method = objcrt_find_method(cls, selector, &owner);
    Class root = OBJCRT_CLASS(NSObject);
    return method &&
           !((owner == root || owner == root->isa) &&
             objcrt_imp_origin(method_getImplementation(method)) == OBJCRT_ORIGIN_BUILT_IN);
}

/* Looking for the method realizes the class, which files its rows. */
static bool has_row(Class cls, SEL selector)
{
    return objcrt_find_method(cls, selector, NULL) && objcrt_built_in_imp(cls, selector);
}

bool selector_has_built_in_row(SEL selector)
{
    bool has_one = false;
    for (size_t i = 0; i < IMAGE_COUNT && !has_one; i++) {
        Class *classes = objc_copyClassesForImage(class_getImageName(landmark(i)), NULL);
        for (Class *cls = classes; cls && *cls && !has_one; cls++)
            has_one = has_row(*cls, selector) || has_row((*cls)->isa, selector);
        free((void *)classes);
    }
    return has_one;
}

void built_in_init(void)
{
    for (size_t i = 0; i < IMAGE_COUNT; i++)
        built_in_images[i] = objcrt_image_extent(landmark(i));
}
