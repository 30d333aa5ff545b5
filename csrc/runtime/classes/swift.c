#include "runtime/classes/swift.h"

#include "runtime/classes/category.h"
#include "runtime/loading/image.h"
#include "runtime/loading/remap.h"

struct fixup_handler {
    void (*function)(Class original, Class copy);
    struct fixup_handler *next;
};

/* It only grows, under runtime_lock, and so is walked with no lock. */
static struct fixup_handler *first_handler;

BOOL _class_isSwift(Class cls)
{
    return cls && class_is_swift(cls);
}

_objc_swiftMetadataInitializer swift_initializer_of(Class cls)
{
    if (class_is_stub(cls))
        return ((struct objcrt_stub_class *)cls)->initializer;
    const struct objcrt_class_ro *ro = class_ro(cls);
    bool has_one = class_is_swift(cls) && (ro->flags & OBJCRT_RO_HAS_SWIFT_INITIALIZER);
    return has_one ? *(const _objc_swiftMetadataInitializer *)(ro + 1) : NULL;
}

Class swift_run_initializer(Class cls)
{
    /* The initializer should have made this call itself, and a second one changes nothing. */
    return _objc_realizeClassFromSwift(swift_initializer_of(cls)(cls, NULL), cls);
}

static void note_move_locked(Class previous, Class cls)
{
    class_add_remap_locked(previous, cls);
    if (cls)
        category_attach_parked_locked(previous, cls);
    if (class_is_stub(previous))
        return;
    class_drop_name_locked(previous);
    images_remap_references_locked();
}

Class _objc_realizeClassFromSwift(Class cls, void *previously)
{
    HOLD(&runtime_lock);
    if (cls)
        class_realize_locked(cls);
    if (previously && class_remap_locked(previously) != cls)
        note_move_locked(previously, cls);
    /* It stands for a class of an image, which a rollback would not take away either. */
    if (cls && class_ro(cls)->name && class_named_locked(class_name(cls)) == Nil)
        class_restore_name_locked(cls);
    return cls;
}

Class objc_loadClassref(Class *reference)
{
    uintptr_t bits = (uintptr_t)load_acquire(reference);
    if (likely(!(bits & 1)))
        return (Class)bits;
    Class cls = swift_run_initializer((Class)(bits - 1));
    store_release(reference, cls);
    return cls;
}

Class class_object_allocate(Class model, size_t extra_bytes, uint32_t *prefix)
{
    *prefix = 0;
    if (model == Nil || !class_is_swift(model))
        return checked_calloc(sizeof(struct objc_class) + extra_bytes);
    const struct objcrt_swift_class *original = (struct objcrt_swift_class *)model;
    *prefix = original->class_address_offset;
    char *block = checked_calloc(original->class_size + extra_bytes);
    memcpy(block, (char *)model - *prefix, original->class_size);
    struct objcrt_swift_class *copy = (struct objcrt_swift_class *)(block + *prefix);
    copy->cls = (struct objc_class){.data = (void *)(class_data(model) & DATA_IS_SWIFT)};
    copy->description = NULL; /* which tells Swift that no source declares this class */
    return &copy->cls;
}

void _objc_setClassCopyFixupHandler(void (*function)(Class, Class))
{
    HOLD(&runtime_lock);
    struct fixup_handler **end = &first_handler;
    while (*end)
        end = &(*end)->next;
    store_release(end, checked_copy(&(struct fixup_handler){function, NULL}, sizeof **end));
}

void swift_report_copy(Class model, Class copy)
{
    if (!class_is_swift(copy))
        return;
    for (struct fixup_handler *each = load_acquire(&first_handler); each;
         each = load_acquire(&each->next))
        each->function(model, copy);
}
