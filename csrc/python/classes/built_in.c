/* built_in.c: telling this project's own classes and methods from a user's. */
#include "python/classes/classes.h"

#include <link.h>
#include <objcrt/foundation.h>

static struct image_range {
    const void *landmark;
    uintptr_t start, end;
} built_in_images[3];

static int measure_image(struct dl_phdr_info *image, size_t size, void *unused)
{
    uintptr_t end = 0;
    for (int i = 0; i < image->dlpi_phnum; i++)
        if (image->dlpi_phdr[i].p_type == PT_LOAD)
            end = image->dlpi_addr + image->dlpi_phdr[i].p_vaddr + image->dlpi_phdr[i].p_memsz;
    for (size_t i = 0; i < Py_ARRAY_LENGTH(built_in_images); i++) {
        struct image_range *range = &built_in_images[i];
        if ((uintptr_t)range->landmark >= image->dlpi_addr && (uintptr_t)range->landmark < end)
            *range = (struct image_range){range->landmark, image->dlpi_addr, end};
    }
    return 0;
}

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
    built_in_images[0].landmark = OBJCRT_CLASS(NSObject);
    built_in_images[1].landmark = OBJCRT_CLASS(NSString);
    built_in_images[2].landmark = box_class;
    dl_iterate_phdr(measure_image, NULL);
}
