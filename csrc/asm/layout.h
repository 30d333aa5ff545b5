/* layout.h: the constants that C and assembly share. dispatch/cache.c asserts the offsets. */
#ifndef ASM_LAYOUT_H
#define ASM_LAYOUT_H

/* Linux gives AArch64 processes 48 bits of address, one more than objc4's class field holds. */
#ifdef __aarch64__
#define ISA_CLASS_MASK 0x0000fffffffffff8
#else
#define ISA_CLASS_MASK 0x00007ffffffffff8
#endif

#define CLASS_SUPERCLASS_OFFSET 8
#define CLASS_CACHE_OFFSET 16
#define METHOD_IMP_OFFSET 16

/* A class's cache word is the address of the buckets, with capacity - 1 in its top bits. Selectors
 * and buckets are both 16 bytes apart, so selector & (mask << 4) is the first probe's offset. */
#define CACHE_MASK_SHIFT 48
#define BUCKET_SHIFT 4
#define BUCKET_SIZE 16

/* In place of a selector, in the only bucket of a sealed class: the constant table follows it. Zero
 * marks an empty bucket. */
#define BUCKET_SEALED 1

/* Fields in front of the buckets. */
#define CACHE_OWNER_OFFSET (-8)
#define CACHE_MULTIPLIER_OFFSET (-16)
#define CACHE_OFFSET_MASK_OFFSET (-24)
#define CACHE_STEP_OFFSET (-28)
#define SEALED_HASH_SHIFT 44

/* Tagged pointers have the low bit set. Bits 0-3 index one table of classes, unless they are all
 * set; then bits 4-11 index another. */
#define TAG_SLOT_MASK 0xf
#define TAG_EXTENDED_SHIFT 4
#define TAG_EXTENDED_MASK 0xff

/* How an x86-64 miss finds out how wide the vector argument registers are. */
#define VECTORS_ARE_SSE 0
#define VECTORS_ARE_AVX 1
#define VECTORS_ASK_CPU 2

#endif
