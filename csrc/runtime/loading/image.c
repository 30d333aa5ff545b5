/* image.c: reading an image, in objc4's phases: selectors, classes, class references, protocols,
 * categories, and then the classes that cannot wait to be realized. */
#include "runtime/loading/image.h"

#include "runtime/classes/category.h"
#include "runtime/classes/members.h"
#include "runtime/classes/protocol.h"
#include "runtime/classes/swift.h"
#include "runtime/debug/options.h"
#include "runtime/loading/load_methods.h"
#include "runtime/loading/remap.h"
#include "runtime/platform/platform.h"

enum { IMAGE_HAS_CATEGORY_CLASS_PROPERTIES = 0x40 };

/* clang gives the section no alignment. */
struct __attribute__((packed)) image_info {
    uint32_t version;
    uint32_t flags;
};

struct image_observer {
    objc_func_loadImage plain;
    objc_func_loadImage2 with_sections;
};

struct image *first_image;

/* Guarded by load_lock. */
static struct image **end_of_images = &first_image;
static VECTOR(struct image_observer) observers;

static bool superclass_is_missing_locked(Class cls)
{
    for (; !class_is_realized(cls); cls = class_remap_locked(cls->superclass))
        if (class_remap_locked(cls->superclass) == Nil)
            return !(class_ro(cls)->flags & OBJCRT_RO_ROOT);
    return false;
}

/* `duplicates` gets the class that has the name, and then the one that wanted it. */
static void name_class_locked(Class cls, bool replaces, pointer_vector *duplicates)
{
    if (class_ro(cls)->name == NULL)
        return;
    Class existing = replaces ? Nil : class_named_locked(class_name(cls));
    if (existing) {
        vector_push(duplicates, existing);
        vector_push(duplicates, cls);
    } else {
        class_take_name_locked(cls);
    }
}

static void read_class_locked(Class cls, bool replaces, pointer_vector *duplicates)
{
    /* The dynamic linker may have bound this entry to another image's class of the same name. */
    if (unrealized_instance_class(cls->isa) && class_named_locked(class_name(cls)))
        return;
    if (superclass_is_missing_locked(cls)) {
        LOG_IF(PRINT_CLASS_SETUP, "CLASS: IGNORING class '%s' with missing weak-linked superclass",
               class_name(cls));
        class_add_remap_locked(cls, Nil);
        return;
    }
    cls = class_fill_future_locked(cls);
    link_unrealized_metaclass(cls);
    method_list_expand(&class_ro(cls)->methods);
    method_list_expand(&class_ro(cls->isa)->methods);
    name_class_locked(cls, replaces, duplicates);
}

static bool categories_have_class_properties(const struct image *image)
{
    /* There is one record for each object file; a C file has none, and the full structure. */
    FOR_EACH_IN_SECTION (struct image_info, info, image, imageinfo) {
        if (!(info->flags & IMAGE_HAS_CATEGORY_CLASS_PROPERTIES))
            return false;
    }
    return true;
}

static void read_category_locked(struct objc_category *category, bool has_class_properties,
                                 bool replaces)
{
    method_list_expand(&category->methods);
    method_list_expand(&category->class_methods);
    Class target = class_remap_locked(category->cls);
    if (target)
        category_load_locked((struct category_load){category, has_class_properties, replaces},
                             target);
}

static void read_categories_locked(const struct image *image, bool replaces)
{
    bool has_class_properties = categories_have_class_properties(image);
    FOR_EACH_IN_SECTION (struct objc_category *, place, image, catlist) {
        read_category_locked(*place, has_class_properties, replaces);
    }
    FOR_EACH_IN_SECTION (struct objc_category *, place, image, catlist2) {
        read_category_locked(*place, has_class_properties, replaces);
    }
}

/* Other threads may be running the image's code, and an image that has no need is not written. */
static void remap_reference_locked(Class *place)
{
    Class cls = class_remap_locked(load_relaxed(place));
    if (cls != load_relaxed(place))
        store_release(place, cls);
}

static void remap_references_locked(const struct image *image)
{
    FOR_EACH_IN_SECTION (Class, place, image, classrefs) {
        remap_reference_locked(place);
    }
    FOR_EACH_IN_SECTION (Class, place, image, superrefs) {
        remap_reference_locked(place);
    }
}

void images_remap_references_locked(void)
{
    lock_assert_held(&runtime_lock);
    FOR_EACH_IMAGE (image) {
        remap_references_locked(image);
    }
}

static void read_locked(struct image *image, bool replaces, pointer_vector *duplicates)
{
    FOR_EACH_IN_SECTION (SEL, place, image, selrefs) {
        *place = sel_registerName((const char *)*place);
    }
    FOR_EACH_IN_SECTION (Class, place, image, classlist) {
        read_class_locked(*place, replaces, duplicates);
        /* A host reads this list too, so it says where each class is now: Nil, for one ignored. */
        remap_reference_locked(place);
    }
    if (any_class_is_remapped())
        remap_references_locked(image);
    FOR_EACH_IN_SECTION (struct objcrt_protocol *, place, image, protolist) {
        protocol_read_locked(*place, replaces);
    }
    FOR_EACH_IN_SECTION (struct objcrt_protocol *, place, image, protorefs) {
        *place = protocol_canonical_locked(*place);
    }
    read_categories_locked(image, replaces);
    store_release(end_of_images, image);
    end_of_images = &image->next;
}

static Class realize_if_present_locked(Class listed)
{
    Class cls = class_remap_locked(listed);
    if (cls)
        class_realize_locked(cls);
    return cls;
}

static void run_swift_initializer(Class listed)
{
    Class cls = class_remap(listed);
    if (cls && (class_is_stub(cls) || !class_is_realized(cls)) && swift_initializer_of(cls))
        swift_run_initializer(cls);
}

/* For the classes that +load is about to need. */
static void run_swift_initializers(const struct image *image)
{
    FOR_EACH_IN_SECTION (Class, place, image, nlclslist) {
        run_swift_initializer(*place);
    }
    FOR_EACH_IN_SECTION (struct objc_category *, place, image, nlcatlist) {
        run_swift_initializer((*place)->cls);
    }
}

static void schedule_load_methods_locked(const struct image *image)
{
    FOR_EACH_IN_SECTION (Class, place, image, nlclslist) {
        load_schedule_class_locked(realize_if_present_locked(*place));
    }
    FOR_EACH_IN_SECTION (struct objc_category *, place, image, nlcatlist) {
        Class cls = realize_if_present_locked((*place)->cls);
        if (cls)
            load_schedule_category_locked(*place, cls);
    }
}

static const char *image_name_or_unknown(Class cls)
{
    const char *name = class_getImageName(cls);
    return name ? name : "??";
}

static void report_duplicates(const pointer_vector *duplicates)
{
    for (size_t i = 0; i < duplicates->count; i += 2) {
        Class kept = duplicates->items[i], other = duplicates->items[i + 1];
        REPORT(DEBUG_DUPLICATE_CLASSES,
               "Class %s is implemented in both %s (%p) and %s (%p). This may cause spurious "
               "casting failures and mysterious crashes. One of the duplicates must be removed or "
               "renamed.",
               class_name(kept), image_name_or_unknown(kept), (void *)kept,
               image_name_or_unknown(other), (void *)other);
    }
}

Class objc_readClassPair(Class cls, const struct objc_image_info *info)
{
    pointer_vector duplicates OBJCRT_CLEANUP(pointer_vector_clear) = {0};
    {
        HOLD(&runtime_lock);
        if (superclass_is_missing_locked(cls))
            return Nil;
        cls = class_fill_future_locked(cls);
        class_realize_locked(cls);
        name_class_locked(cls, false, &duplicates);
    }
    report_duplicates(&duplicates);
    return cls;
}

static void notify(struct image_observer observer, struct image *image)
{
    if (observer.plain)
        observer.plain(image->record.header);
    else
        observer.with_sections(image->record.header, (void *)&image->record);
}

/* Gives the number of images that the observer came too late for. */
static size_t register_observer(struct image_observer observer)
{
    HOLD_AGAIN(&load_lock);
    vector_push(&observers, observer);
    size_t count = 0;
    FOR_EACH_IMAGE (image) {
        count++;
    }
    return count;
}

/* Observers tend to call dladdr, which under load_lock would deadlock with another's dlopen. */
static void add_observer(struct image_observer observer)
{
    size_t missed = register_observer(observer);
    FOR_EACH_IMAGE (image) {
        if (missed-- == 0)
            break;
        notify(observer, image);
    }
}

void objc_addLoadImageFunc(objc_func_loadImage function)
{
    add_observer((struct image_observer){.plain = function});
}

void objc_addLoadImageFunc2(objc_func_loadImage2 function)
{
    add_observer((struct image_observer){.with_sections = function});
}

void objcrt_replace_with_next_image(bool replace)
{
    this_thread.replaces_with_next_image = replace;
}

struct image *image_with_header(const void *header)
{
    FOR_EACH_IMAGE (image) {
        if (image->record.header == header)
            return image;
    }
    return NULL;
}

void image_store_offset(int32_t *variable, int32_t offset)
{
    FOR_EACH_IMAGE (image) {
        if (platform_store_in_image(image->record.header, variable, offset))
            return;
    }
    *variable = offset;
}

void objcrt_image_announce(const struct objcrt_image_record *record)
{
    if (load_acquire(&first_image) == NULL)
        runtime_start();
    bool replaces = this_thread.replaces_with_next_image;
    this_thread.replaces_with_next_image = false;
    if (record->layout_version != OBJCRT_LAYOUT_VERSION)
        objcrt_fail(OBJCRT_FAULT_MISUSE, NULL, NULL,
                    "this image was built for layout version %u of the runtime, which is now at "
                    "version %d; build it again",
                    record->layout_version, OBJCRT_LAYOUT_VERSION);
    /* The start-up object may have been linked in twice. */
    if (image_with_header(record->header))
        return;
    struct image *image = checked_copy(&(struct image){*record, NULL, NULL}, sizeof *image);
    image->path = platform_pin_image(record->header);
    LOG_IF(PRINT_IMAGES, "IMAGES: loading image for %s", image->path);

    pointer_vector duplicates OBJCRT_CLEANUP(pointer_vector_clear) = {0};
    HOLD_AGAIN(&load_lock);
    lock_acquire(&runtime_lock);
    read_locked(image, replaces, &duplicates);
    lock_release(&runtime_lock);
    run_swift_initializers(image);
    lock_acquire(&runtime_lock);
    schedule_load_methods_locked(image);
    lock_release(&runtime_lock);

    free_dropped_lists();
    report_duplicates(&duplicates);
    for (size_t i = 0, count = observers.count; i < count; i++)
        notify(observers.items[i], image);
    load_call_scheduled_locked();
}
