/* abi.h: the records that clang emits for Apple's modern runtime, and how an image announces them.
 *
 * Lists are written in place when their class is realized (selectors are made unique, methods are
 * sorted), so they must lie in writable memory. */
#ifndef OBJCRT_ABI_H
#define OBJCRT_ABI_H

#include <objcrt/base.h>

/* Changes with the code that is linked into images: start.o, send.o and arc.o. */
#define OBJCRT_LAYOUT_VERSION 2

struct objc_method {
    SEL name; /* a plain C string until the list is prepared */
    const char *types;
    IMP imp;
};

/* The variable is 64 bits wide on x86-64 and 32 on AArch64; only its low 32 bits are ever used. */
struct objc_ivar {
    int32_t *offset;
    const char *name;
    const char *type;
    uint32_t log2_alignment;
    uint32_t size;
};

struct objc_property {
    const char *name;
    const char *attributes;
};

/* Entries follow the header, entry_size bytes apart. Its top half and its low two bits are flags.
 */
struct objcrt_list {
    uint32_t entry_size;
    uint32_t count;
};

struct objcrt_protocol_list {
    uintptr_t count;
    struct objcrt_protocol *protocols[];
};

struct objcrt_protocol {
    Class isa;
    const char *name;
    struct objcrt_protocol_list *protocols;
    struct objcrt_list *methods;
    struct objcrt_list *class_methods;
    struct objcrt_list *optional_methods;
    struct objcrt_list *optional_class_methods;
    struct objcrt_list *properties;
    uint32_t size; /* older compilers stop before the fields below */
    uint32_t flags;
    const char **extended_types;
    const char *demangled_name;
    struct objcrt_list *class_properties;
};

enum {
    OBJCRT_RO_META = 0x1,
    OBJCRT_RO_ROOT = 0x2,
    OBJCRT_RO_HAS_CXX_STRUCTORS = 0x4,
    OBJCRT_RO_HIDDEN = 0x10,
    OBJCRT_RO_EXCEPTION = 0x20,
    OBJCRT_RO_HAS_SWIFT_INITIALIZER = 0x40, /* a function pointer follows the class_ro */
    OBJCRT_RO_IS_ARC = 0x80,
    OBJCRT_RO_HAS_CXX_DTOR_ONLY = 0x100,
    OBJCRT_RO_HAS_WEAK_WITHOUT_ARC = 0x200,
    OBJCRT_RO_FORBIDS_ASSOCIATED_OBJECTS = 0x400,
    OBJCRT_RO_RAW_ISA = 0x8000,       /* inherited: instances keep their counts out of the isa */
    OBJCRT_RO_NEVER_SLIDES = 0x10000, /* defined in C, by a struct that has its superclass's too */
};

struct objcrt_class_ro {
    uint32_t flags;
    uint32_t instance_start;
    uint32_t instance_size;
    uint32_t reserved;
    const uint8_t *strong_layout;
    const char *name;
    struct objcrt_list *methods;
    struct objcrt_protocol_list *protocols;
    struct objcrt_list *ivars;
    const uint8_t *weak_layout;
    struct objcrt_list *properties;
};

/* layouts.h explains the last five fields. */
struct objc_class {
    Class isa;
    Class superclass;
    void *cache; /* the bucket array, with the mask in the top 16 bits */
    uint32_t mask;
    uint16_t occupied;
    uint16_t flags;
    void *data; /* the class_ro, and once realized the class_rw; its spare bits are flags */
};

struct objc_category {
    const char *name;
    Class cls;
    struct objcrt_list *methods;
    struct objcrt_list *class_methods;
    struct objcrt_protocol_list *protocols;
    struct objcrt_list *properties;
    struct objcrt_list *class_properties;
};

/* The sections that an image announces; each is named objc_<name> in the ELF file. */
/* clang-format off */
#define OBJCRT_SECTIONS(X)                                                                         \
    X(classlist) X(nlclslist) X(catlist) X(catlist2) X(nlcatlist) X(protolist) X(protorefs)        \
    X(selrefs) X(classrefs) X(superrefs) X(stublist) X(imageinfo)
/* clang-format on */

struct objcrt_section {
    void **start;
    void **stop;
};

struct objcrt_image_record {
    uint32_t layout_version;
    const void *header; /* the image's ELF header, which stands in for a mach_header */
#define OBJCRT_SECTION_FIELD(name) struct objcrt_section name;
    OBJCRT_SECTIONS(OBJCRT_SECTION_FIELD)
#undef OBJCRT_SECTION_FIELD
};

/* Reads an image and calls its +load methods. The start-up object calls this, first of all the
 * image's constructors. */
OBJCRT_EXPORT void objcrt_image_announce(const struct objcrt_image_record *record);

OBJCRT_EXPORT struct objc_cache _objc_empty_cache;

#ifndef __OBJC__ /* where a Class has no fields */
/* For realized classes. A class descends from itself. */
static inline bool objcrt_class_descends_from(Class cls, Class ancestor)
{
    while (cls && cls != ancestor)
        cls = cls->superclass;
    return cls != Nil;
}
#endif

#endif
