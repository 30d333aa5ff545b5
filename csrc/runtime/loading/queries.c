/* queries.c: listing images and classes. */
#include "runtime/classes/protocol.h"
#include "runtime/classes/swift.h"
#include "runtime/classes/swift_names.h"
#include "runtime/loading/image.h"
#include "runtime/loading/remap.h"
#include "runtime/platform/platform.h"
#include <Block_private.h>

/* Null if no image that has been read holds the address. It takes the dynamic loader's lock. */
static struct image *image_containing(const void *address)
{
    return image_with_header(platform_image_containing(address));
}

static struct image *image_named(const char *path)
{
    FOR_EACH_IMAGE (image) {
        if (path && strcmp(image->path, path) == 0)
            return image;
    }
    return NULL;
}

static BOOL find_image_name(Class cls, const char **name)
{
    struct image *image = image_containing(class_ro(cls));
    *name = image ? image->path : NULL;
    return image != NULL;
}

static objc_hook_getImageName image_name_hook = find_image_name;

void objc_setHook_getImageName(objc_hook_getImageName hook, objc_hook_getImageName *previous)
{
    CHAIN_HOOK(&image_name_hook, hook, previous);
}

const char *class_getImageName(Class cls)
{
    const char *name;
    return cls && load_acquire(&image_name_hook)(cls, &name) ? name : NULL;
}

const char **objc_copyImageNames(unsigned *count)
{
    pointer_vector names = {0};
    FOR_EACH_IMAGE (image) {
        vector_push(&names, (void *)image->path);
    }
    return pointer_vector_finish(&names, count);
}

static pointer_vector classes_of(const struct image *image)
{
    pointer_vector classes = {0};
    if (image == NULL)
        return classes;
    HOLD(&runtime_lock);
    FOR_EACH_IN_SECTION (Class, place, image, classlist) {
        Class cls = class_remap_locked(*place);
        if (cls)
            vector_push(&classes, cls);
    }
    return classes;
}

Class *objc_copyClassesForImage(const char *path, unsigned *count)
{
    pointer_vector classes = classes_of(image_named(path));
    return pointer_vector_finish(&classes, count);
}

const char **objc_copyClassNamesForImage(const char *path, unsigned *count)
{
    pointer_vector names = classes_of(image_named(path));
    for (size_t i = 0; i < names.count; i++)
        names.items[i] = (void *)swift_class_demangle(class_getName(names.items[i]));
    return pointer_vector_finish(&names, count);
}

static bool is_listed(Class cls)
{
    return !(class_fast_flags(cls) & OBJCRT_FAST_META) &&
           !class_has_flag(cls, RW_CONSTRUCTING | RW_ZOMBIE);
}

static pointer_vector realized_classes_locked(bool only_dynamic)
{
    pointer_vector classes = {0};
    FOR_EACH_IN_SUBTREE (cls, Nil)
        if (is_listed(cls) && (!only_dynamic || class_has_flag(cls, RW_ALLOCATED)))
            vector_push(&classes, cls);
    return classes;
}

/* Walking the tree misses the processor's cache at each class, so the last list is kept. */
Class *objc_copyRealizedClassList(unsigned *count)
{
    static pointer_vector kept;
    static uint64_t epoch, generation;
    HOLD(&runtime_lock);
    if (epoch != load_relaxed(&objcrt_class_epoch) ||
        generation != objc_debug_realized_class_generation_count) {
        epoch = load_relaxed(&objcrt_class_epoch);
        generation = objc_debug_realized_class_generation_count;
        vector_clear(&kept);
        kept = realized_classes_locked(false);
        vector_push(&kept, NULL);
    }
    if (count)
        *count = (unsigned)kept.count - 1;
    return checked_copy(kept.items, kept.count * sizeof *kept.items);
}

size_t _objc_getRealizedClassList_trylock(Class *buffer, size_t length)
{
    if (!objcrt_lock_try(&runtime_lock))
        return SIZE_MAX;
    HOLDING(&runtime_lock);
    size_t count = 0;
    FOR_EACH_IN_SUBTREE (cls, Nil) {
        if (!is_listed(cls))
            continue;
        if (buffer && count < length)
            buffer[count] = cls;
        count++;
    }
    return count;
}

Class *objc_copyClassList(unsigned *count)
{
    FOR_EACH_IMAGE (image) {
        pointer_vector listed OBJCRT_CLEANUP(pointer_vector_clear) = classes_of(image);
        for (size_t i = 0; i < listed.count; i++)
            if (!class_is_realized(listed.items[i]))
                class_realize_and_follow(listed.items[i]);
        FOR_EACH_IN_SECTION (Class, stub, image, stublist) {
            if (class_remap(*stub) == *stub)
                swift_run_initializer(*stub);
        }
    }
    return objc_copyRealizedClassList(count);
}

int objc_getClassList(Class *buffer, int buffer_count)
{
    unsigned count;
    Class *classes = objc_copyClassList(&count);
    for (int i = 0; buffer && i < buffer_count && i < (int)count; i++)
        buffer[i] = classes[i];
    free(classes);
    return (int)count;
}

static pointer_vector classes_to_enumerate(const void *which, const void *caller)
{
    if (which == OBJC_DYNAMIC_CLASSES) {
        HOLD(&runtime_lock);
        return realized_classes_locked(true);
    }
    if (which == NULL)
        return classes_of(image_containing(caller));
    /* A dlopen handle lies in no image. */
    bool is_header = platform_image_containing(which) == which;
    return classes_of(image_with_header(is_header ? which : platform_image_for_handle(which)));
}

void objc_enumerateClasses(const void *image, const char *prefix, Protocol *protocol,
                           Class superclass, void *block)
{
    pointer_vector classes OBJCRT_CLEANUP(pointer_vector_clear) =
        classes_to_enumerate(image, __builtin_return_address(0));
    void (*visit)(void *, Class, BOOL *) =
        OBJCRT_CAST(__typeof__(visit), ((struct Block_layout *)block)->invoke);
    BOOL stop = NO;
    for (size_t i = 0; i < classes.count && !stop; i++) {
        Class cls = classes.items[i];
        if (prefix && strncmp(class_getName(cls), prefix, strlen(prefix)) != 0)
            continue;
        cls = class_realize_and_follow(cls);
        if (cls && (!superclass || class_inherits_from(cls->superclass, superclass)) &&
            (!protocol || class_conforms_or_inherits(cls, protocol)))
            visit(block, cls, &stop);
    }
}
