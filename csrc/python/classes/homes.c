/* homes.c: the method that each built-in IMP was written for. */
#include "python/classes/classes.h"

#include <dispatch/dispatch.h>
#include <objc/objc-internal.h>
#include <objcrt/foundation.h>

static struct home *homes; /* sorted by IMP, and constant once they are known */
static size_t home_count;
static bool are_known;

static void add_homes(Class cls)
{
    unsigned count;
    Method *methods = class_copyMethodList(cls, &count);
    struct home *grown = reallocarray(homes, home_count + count + 1, sizeof(*homes));
    if (grown == NULL)
        Py_FatalError("no memory for the table of built-in methods");
    homes = grown;
    for (unsigned i = 0; i < count; i++)
        if (is_built_in((const void *)method_getImplementation(methods[i])))
            homes[home_count++] = (struct home){(uintptr_t)method_getImplementation(methods[i]),
                                                cls, method_getName(methods[i])};
    free(methods);
}

static int compare_homes(const void *first, const void *second)
{
    uintptr_t a = ((const struct home *)first)->imp, b = ((const struct home *)second)->imp;
    return (a > b) - (a < b);
}

static void find_homes(void *unused)
{
    Class samples[] = {OBJCRT_CLASS(NSObject), OBJCRT_CLASS(NSString), box_class};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(samples); i++) {
        const char *image = class_getImageName(samples[i]);
        Class *classes = image != NULL ? objc_copyClassesForImage(image, NULL) : NULL;
        for (Class *cls = classes; cls != NULL && *cls != Nil; cls++) {
            add_homes(*cls);
            add_homes(object_getClass((id)*cls));
        }
        free(classes);
    }
    qsort(homes, home_count, sizeof(*homes), compare_homes);
    __atomic_store_n(&are_known, true, __ATOMIC_RELEASE);
}

void imp_note_home(IMP imp)
{
    static dispatch_once_t once;
    if (is_built_in((const void *)imp))
        dispatch_once_f(&once, NULL, find_homes);
}

/* A root class's methods need nothing of an instance, and of a class only that it is one. */
bool class_is_at_home(Class cls, Class home)
{
    if (cls != Nil && home == OBJCRT_CLASS(NSObject))
        return true;
    if (home == object_getClass((id)OBJCRT_CLASS(NSObject)))
        return class_isMetaClass(cls);
    return objcrt_class_descends_from(cls, home);
}

const struct home *home_of(IMP imp, Class cls, SEL selector)
{
    if (!__atomic_load_n(&are_known, __ATOMIC_ACQUIRE) || !is_built_in((const void *)imp))
        return NULL;
    struct home key = {.imp = (uintptr_t)imp};
    const struct home *each = bsearch(&key, homes, home_count, sizeof(key), compare_homes);
    if (each == NULL)
        return NULL;
    while (each > homes && each[-1].imp == key.imp)
        each--;
    const struct home *best = each;
    for (; each < homes + home_count && each->imp == key.imp; each++)
        if (class_is_at_home(cls, each->cls) &&
            (each->selector == selector || !class_is_at_home(cls, best->cls)))
            best = each;
    return best;
}

const struct home *home_named(Class cls, SEL selector)
{
    for (size_t i = 0; __atomic_load_n(&are_known, __ATOMIC_ACQUIRE) && i < home_count; i++)
        if (homes[i].selector == selector && (cls == Nil || homes[i].cls == cls))
            return &homes[i];
    return NULL;
}
