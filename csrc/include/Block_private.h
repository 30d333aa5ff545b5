/* Block_private.h: the layout of blocks and __block variables, and questions to ask of a block. */
#ifndef OBJCRT_BLOCK_PRIVATE_H
#define OBJCRT_BLOCK_PRIVATE_H

#include <Block.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

OBJC_HEADER_BEGIN

/* Block_layout.flags. A count above 32,767 carries into bits 16 to 20. */
enum {
    BLOCK_DEALLOCATING = 0x0001,
    BLOCK_REFCOUNT_MASK = 0xfffe, /* two for each reference */
    BLOCK_IS_NOESCAPE = 1 << 23,
    BLOCK_NEEDS_FREE = 1 << 24,
    BLOCK_HAS_COPY_DISPOSE = 1 << 25,
    BLOCK_HAS_CTOR = 1 << 26,
    BLOCK_IS_GC = 1 << 27,
    BLOCK_IS_GLOBAL = 1 << 28,
    BLOCK_USE_STRET = 1 << 29,
    BLOCK_HAS_SIGNATURE = 1 << 30,
    BLOCK_HAS_EXTENDED_LAYOUT = -0x7fffffff - 1,
};

/* A descriptor is the first of these, followed by each of the others that the flags announce. */
struct Block_descriptor_1 {
    uintptr_t reserved;
    uintptr_t size;
};

struct Block_descriptor_2 { /* BLOCK_HAS_COPY_DISPOSE */
    void (*copy)(void *destination, const void *source);
    void (*dispose)(const void *block);
};

struct Block_descriptor_3 { /* BLOCK_HAS_SIGNATURE */
    const char *signature;
    const char *layout; /* below 0x1000, three nibbles that count strong, byref and weak captures */
};

/* The captured variables follow. */
struct Block_layout {
    void *isa;
    int32_t flags;
    int32_t reserved;
    void (*invoke)(void *block, ...);
    struct Block_descriptor_1 *descriptor;
};

/* Block_byref.flags, which also hold a count under BLOCK_REFCOUNT_MASK. */
enum {
    BLOCK_BYREF_NEEDS_FREE = 1 << 24,
    BLOCK_BYREF_HAS_COPY_DISPOSE = 1 << 25,
    BLOCK_BYREF_LAYOUT_EXTENDED = 1 << 28,
    BLOCK_BYREF_LAYOUT_NON_OBJECT = 2 << 28,
    BLOCK_BYREF_LAYOUT_STRONG = 3 << 28,
    BLOCK_BYREF_LAYOUT_WEAK = 4 << 28,
    BLOCK_BYREF_LAYOUT_UNRETAINED = 5 << 28,
    BLOCK_BYREF_LAYOUT_MASK = -0x10000000,
};

/* A __block variable is this, then the parts that its flags announce, then the value. */
struct Block_byref {
    void *isa;
    struct Block_byref *forwarding; /* the heap copy once there is one, and until then itself */
    int32_t flags;
    uint32_t size;
};

struct Block_byref_2 { /* BLOCK_BYREF_HAS_COPY_DISPOSE */
    void (*byref_keep)(struct Block_byref *destination, struct Block_byref *source);
    void (*byref_destroy)(struct Block_byref *variable);
};

struct Block_byref_3 { /* BLOCK_BYREF_LAYOUT_EXTENDED */
    const char *layout;
};

/* An extended layout is a string of bytes: one of these in the high nibble, and a count less one in
 * the low. */
enum {
    BLOCK_LAYOUT_ESCAPE = 0,
    BLOCK_LAYOUT_NON_OBJECT_BYTES = 1,
    BLOCK_LAYOUT_NON_OBJECT_WORDS = 2,
    BLOCK_LAYOUT_STRONG = 3,
    BLOCK_LAYOUT_BYREF = 4,
    BLOCK_LAYOUT_WEAK = 5,
    BLOCK_LAYOUT_UNRETAINED = 6,
};

/* The flags of _Block_object_assign and _Block_object_dispose. */
enum {
    BLOCK_FIELD_IS_OBJECT = 3,
    BLOCK_FIELD_IS_BLOCK = 7,
    BLOCK_FIELD_IS_BYREF = 8,
    BLOCK_FIELD_IS_WEAK = 16,
    BLOCK_BYREF_CALLER = 128, /* the field lies in a __block variable, which does not own it */
};

#ifndef OBJCRT_DEFINING_BLOCK_CLASSES
BLOCK_EXPORT void *_NSConcreteMallocBlock[32];
#endif

BLOCK_EXPORT size_t Block_size(void *block);
BLOCK_EXPORT bool _Block_has_signature(void *block);
BLOCK_EXPORT bool _Block_use_stret(void *block);

/* Each gives null if the block has none. An extended layout with no captures in it is "". */
BLOCK_EXPORT const char *_Block_signature(void *block);
BLOCK_EXPORT const char *_Block_layout(void *block);
BLOCK_EXPORT const char *_Block_extended_layout(void *block);

BLOCK_EXPORT bool _Block_tryRetain(const void *block);
BLOCK_EXPORT bool _Block_isDeallocating(const void *block);

OBJC_HEADER_END

#endif
