/* layouts.h: the structures that the runtime builds, laid out as objc4-951 has them.
 *
 * abi.h has the records that the compiler emits, and the class itself. These are for reading by
 * hand, from a debugger or a program that studies the runtime. No lock is taken for you, so read
 * them while no other thread changes their subject. Each comment starts with objc4's name, and the
 * runtime keeps whatever else it needs after the last field that is declared here. */
#ifndef OBJCRT_LAYOUTS_H
#define OBJCRT_LAYOUTS_H

#include <objcrt/abi.h>

/* class_data_bits_t: a class's `data`. */
#define OBJCRT_DATA_IS_SWIFT_LEGACY (1UL << 0)
#define OBJCRT_DATA_IS_SWIFT_STABLE (1UL << 1)
#define OBJCRT_DATA_HAS_DEFAULT_RR (1UL << 2)
#define OBJCRT_DATA_IS_RW (1UL << 63) /* the pointer is to a class_rw, and not a class_ro */
#ifdef __aarch64__
#define OBJCRT_DATA_MASK 0x0000fffffffffff8UL /* Linux has one more bit of address there */
#else
#define OBJCRT_DATA_MASK 0x00007ffffffffff8UL
#endif

/* cache_t: a class's `cache` is the address of `mask` + 1 buckets, with that mask on top. */
#define OBJCRT_CACHE_MASK_SHIFT 48

/* bucket_t */
struct objcrt_bucket {
    SEL selector; /* null in an empty bucket */
    IMP imp;
};

/* cache_t's _flags: a class's `flags`. */
enum {
    OBJCRT_FAST_META = 1 << 0,
    OBJCRT_FAST_HAS_CXX_CTOR = 1 << 1,
    OBJCRT_FAST_HAS_CXX_DTOR = 1 << 2,
    OBJCRT_FAST_ALLOC_MASK = 0x0ff8,   /* an instance's size plus 8, or zero if that is too much */
    OBJCRT_FAST_ALLOC_MASK16 = 0x0ff0, /* so these bits are the size, rounded up to 16 */
    OBJCRT_FAST_HAS_CUSTOM_DEALLOC_INITIATION = 1 << 12,
    OBJCRT_FAST_REQUIRES_RAW_ISA = 1 << 13,
    OBJCRT_FAST_HAS_DEFAULT_AWZ = 1 << 14,
    OBJCRT_FAST_HAS_DEFAULT_CORE = 1 << 15,
};

#define OBJCRT_RW_META (1U << 0)
#define OBJCRT_RW_REALIZING (1U << 19) /* it stays set, but for a class that was registered */
#define OBJCRT_RW_FORBIDS_ASSOCIATED_OBJECTS (1U << 20)
#define OBJCRT_RW_LOADED (1U << 23)       /* its +load, if it has one, has been queued */
#define OBJCRT_RW_CONSTRUCTED (1U << 25)  /* by objc_allocateClassPair, and registered */
#define OBJCRT_RW_CONSTRUCTING (1U << 26) /* the same, but not yet registered */
#define OBJCRT_RW_COPIED_RO (1U << 27)    /* its class_ro is on the heap */
#define OBJCRT_RW_INITIALIZING (1U << 28) /* these two are set in the metaclass */
#define OBJCRT_RW_INITIALIZED (1U << 29)
#define OBJCRT_RW_FUTURE (1U << 30)
#define OBJCRT_RW_REALIZED (1U << 31) /* never set in a class_ro, whose flags also come first */

/* class_rw_t */
struct objcrt_class_rw {
    uint32_t flags;
    uint16_t witness;       /* always zero */
    uintptr_t ro_or_rw_ext; /* the class_ro, or with the low bit set the class_rw_ext */
    Class first_subclass;
    Class next_sibling;
};

/* class_rw_ext_t. Each set of lists is null, one list, or with the low bit set a list array. */
struct objcrt_class_rw_ext {
    const struct objcrt_class_ro *ro;
    uintptr_t methods;
    uintptr_t properties;
    uintptr_t protocols;
    const char *demangled_name; /* of a Swift class, once it has been asked for */
    uint32_t version;
};

/* list_array_tt::array_t. The newest list is first, and the class_ro's is last. */
struct objcrt_list_array {
    uint32_t count;
    void *lists[];
};

/* In a method list's entry_size. */
#define OBJCRT_LIST_FLAGS 0xffff0003U
#define OBJCRT_LIST_IS_RELATIVE 0x80000000U

/* method_t::small. Each field is the distance from itself to its target, or zero for none. */
struct objcrt_relative_method {
    int32_t name; /* to a selector reference */
    int32_t types;
    int32_t imp;
};

/* swift_class_t: a class whose data word has one of the Swift bits. */
struct objcrt_swift_class {
    struct objc_class cls;
    uint32_t flags;
    uint32_t instance_address_offset;
    uint32_t instance_size;
    uint16_t instance_align_mask;
    uint16_t reserved;
    uint32_t class_size;           /* of all its metadata, */
    uint32_t class_address_offset; /* which starts this far before the class */
    void *description;
};

/* stub_class_t: stands for a class that Swift has yet to make. */
#define OBJCRT_STUB_ISA_LIMIT 16
struct objcrt_stub_class {
    uintptr_t isa; /* from 1 up to the limit */
    _objc_swiftMetadataInitializer initializer;
};

#define OBJCRT_WEAK_INLINE_COUNT 4
#define OBJCRT_WEAK_OUT_OF_LINE 2

/* weak_entry_t. Addresses are stored negated, so that no leak checker takes them for references. */
struct objcrt_weak_entry {
    uintptr_t referent;
    union {
        uintptr_t inline_referrers[OBJCRT_WEAK_INLINE_COUNT]; /* unused ones are zero */
        struct {
            uintptr_t *referrers; /* mask + 1 of them */
            uintptr_t out_of_line_ness : 2;
            uintptr_t count : 62;
            uintptr_t mask;
            uintptr_t max_hash_displacement;
        } out_of_line; /* if out_of_line_ness is OBJCRT_WEAK_OUT_OF_LINE */
    };
};

/* weak_table_t. The side tables start at objc_debug_side_tables_map, and each holds one. */
#define OBJCRT_SIDE_TABLE_COUNT 64
#define OBJCRT_SIDE_TABLE_SIZE 64
#define OBJCRT_SIDE_TABLE_WEAK_OFFSET 32
struct objcrt_weak_table {
    struct objcrt_weak_entry *entries; /* mask + 1 of them, or null */
    size_t count;
    uintptr_t mask;
    uintptr_t max_hash_displacement; /* no entry lies further than this from its first choice */
};

/* AutoreleasePoolPage. It is as aligned as it is large, so a pool's token leads to its page. */
#define OBJCRT_POOL_PAGE_SIZE 4096
#define OBJCRT_POOL_PAGE_SLOTS 505
#define OBJCRT_POOL_MAGIC                                                                          \
    "\xa1\xa1\xa1\xa1"                                                                             \
    "AUTORELEASE!"
#define OBJCRT_POOL_COUNT_SHIFT 48
struct objcrt_pool_page {
    uint32_t magic[4];
    uintptr_t *next; /* the first free slot */
    uintptr_t thread;
    struct objcrt_pool_page *parent, *child;
    uint32_t depth; /* pages before this one */
    uint32_t hiwat; /* the most slots that were in use when the page was entered */
    /* Zero for a pool's boundary. Otherwise an object, and on top its autoreleases after the first.
     */
    uintptr_t slots[OBJCRT_POOL_PAGE_SLOTS];
};

#ifdef __cplusplus
#define OBJCRT_CHECK_LAYOUT(condition) static_assert(condition, "this is objc4's layout")
#else
#define OBJCRT_CHECK_LAYOUT(condition) _Static_assert(condition, "this is objc4's layout")
#endif
#define OBJCRT_CHECK_OFFSET(type, field, offset)                                                   \
    OBJCRT_CHECK_LAYOUT(offsetof(struct type, field) == (offset))

OBJCRT_CHECK_OFFSET(objc_class, cache, 16);
OBJCRT_CHECK_OFFSET(objc_class, mask, 24);
OBJCRT_CHECK_OFFSET(objc_class, occupied, 28);
OBJCRT_CHECK_OFFSET(objc_class, flags, 30);
OBJCRT_CHECK_OFFSET(objc_class, data, 32);
OBJCRT_CHECK_OFFSET(objcrt_class_ro, name, 24);
OBJCRT_CHECK_OFFSET(objcrt_class_ro, properties, 64);
OBJCRT_CHECK_OFFSET(objcrt_class_rw, ro_or_rw_ext, 8);
OBJCRT_CHECK_OFFSET(objcrt_class_rw, first_subclass, 16);
OBJCRT_CHECK_OFFSET(objcrt_class_rw, next_sibling, 24);
OBJCRT_CHECK_OFFSET(objcrt_class_rw_ext, methods, 8);
OBJCRT_CHECK_OFFSET(objcrt_class_rw_ext, protocols, 24);
OBJCRT_CHECK_OFFSET(objcrt_class_rw_ext, demangled_name, 32);
OBJCRT_CHECK_OFFSET(objcrt_class_rw_ext, version, 40);
OBJCRT_CHECK_OFFSET(objcrt_list_array, lists, 8);
OBJCRT_CHECK_OFFSET(objcrt_swift_class, class_size, 56);
OBJCRT_CHECK_OFFSET(objcrt_swift_class, description, 64);
OBJCRT_CHECK_OFFSET(objcrt_weak_entry, out_of_line.mask, 24);
OBJCRT_CHECK_OFFSET(objcrt_weak_table, max_hash_displacement, 24);
OBJCRT_CHECK_OFFSET(objcrt_pool_page, next, 16);
OBJCRT_CHECK_OFFSET(objcrt_pool_page, parent, 32);
OBJCRT_CHECK_OFFSET(objcrt_pool_page, depth, 48);
OBJCRT_CHECK_OFFSET(objcrt_pool_page, slots, 56);
OBJCRT_CHECK_LAYOUT(sizeof(struct objcrt_relative_method) == 12);
OBJCRT_CHECK_LAYOUT(sizeof(struct objcrt_weak_entry) == 40);
OBJCRT_CHECK_LAYOUT(sizeof(struct objcrt_pool_page) == OBJCRT_POOL_PAGE_SIZE);

#endif
