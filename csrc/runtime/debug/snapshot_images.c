/* snapshot_images.c: the sections that an image announced, and what each entry stands for. */
#include "runtime/classes/swift.h"
#include "runtime/debug/snapshot.h"
#include "runtime/loading/image.h"
#include <stdio.h>

/* A reference to a stub has its low bit set, and one to a weakly linked class may be null. */
static const char *name_of_class(const void *cls)
{
    if (cls == NULL)
        return "nil";
    return ((uintptr_t)cls & 1) || class_is_stub((Class)cls) ? "<stub>" : class_name((Class)cls);
}

static void put_class(objcrt_snapshot *out, const void *place)
{
    PUT_TEXT(NULL, name_of_class(load_acquire((void *const *)place)));
}

static void put_category(objcrt_snapshot *out, const void *place)
{
    const struct objc_category *category = *(struct objc_category *const *)place;
    const char *class = name_of_class(category->cls);
    char *name = checked_calloc(strlen(class) + strlen(category->name) + sizeof "()");
    stpcpy(stpcpy(stpcpy(stpcpy(name, class), "("), category->name), ")");
    PUT_TEXT(NULL, name);
    free(name);
}

static void put_protocol(objcrt_snapshot *out, const void *place)
{
    PUT_TEXT(NULL, (*(struct objcrt_protocol *const *)place)->name);
}

static void put_selector(objcrt_snapshot *out, const void *place)
{
    PUT_TEXT(NULL, *(const SEL *)place);
}

static void put_info(objcrt_snapshot *out, const void *place)
{
    objc_image_info info;
    memcpy(&info, place, sizeof info);
    char text[48];
    (void)snprintf(text, sizeof text, "version %u, flags %#x", info.version, info.flags);
    PUT_TEXT(NULL, text);
}

#define PUT_classlist put_class
#define PUT_nlclslist put_class
#define PUT_classrefs put_class
#define PUT_superrefs put_class
#define PUT_stublist put_class
#define PUT_catlist put_category
#define PUT_catlist2 put_category
#define PUT_nlcatlist put_category
#define PUT_protolist put_protocol
#define PUT_protorefs put_protocol
#define PUT_selrefs put_selector
#define PUT_imageinfo put_info

/* Every kind of entry takes eight bytes. */
static void put_section(objcrt_snapshot *out, const char *name, struct objcrt_section section,
                        void (*put_entry)(objcrt_snapshot *, const void *))
{
    BEGIN_RECORD(NULL, "Section");
    PUT_TEXT("name", name);
    PUT_NUMBER("address", section.start);
    BEGIN_LIST("entries");
    for (const char *place = (char *)section.start; place < (char *)section.stop; place += 8)
        put_entry(out, place);
    END();
    END();
}

void objcrt_snapshot_image_at(objcrt_snapshot *out, const void *address)
{
    const struct image *image = image_with_header(platform_image_containing(address));
    if (image == NULL) {
        PUT_NOTHING(NULL);
        return;
    }
    HOLD(&runtime_lock);
    BEGIN_RECORD(NULL, "Sections");
    PUT_TEXT("path", image->path);
    PUT_NUMBER("address", image->record.header);
    BEGIN_LIST("items");
#define PUT_SECTION(name) put_section(out, "objc_" #name, image->record.name, PUT_##name);
    OBJCRT_SECTIONS(PUT_SECTION)
    END();
    END();
}

void objcrt_snapshot_image(objcrt_snapshot *out, Class cls)
{
    objcrt_snapshot_image_at(out, class_ro(cls));
}
