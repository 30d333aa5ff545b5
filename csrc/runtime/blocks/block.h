/* block.h: what the files of the blocks runtime share.
 *
 * Heap blocks and heap __block variables keep their count in their flags word, and no lock guards
 * either. Global blocks lie in read-only memory, so nothing may write to a block without seeing
 * BLOCK_NEEDS_FREE first. */
#ifndef RUNTIME_BLOCKS_BLOCK_H
#define RUNTIME_BLOCKS_BLOCK_H

#define OBJCRT_DEFINING_BLOCK_CLASSES
#include "runtime/support/vector.h"
#include <Block_private.h>
#include <objcrt/define.h>

/* The concrete classes go by the symbols that the compiler puts in a block's isa. */
#define BLOCK_DECLARE_CLASS(Name, symbol)                                                          \
    OBJCRT_EXPORT struct objc_class objcrt_class_##Name __asm__(#symbol);                          \
    extern struct objc_class objcrt_metaclass_##Name

BLOCK_DECLARE_CLASS(__NSGlobalBlock__, _NSConcreteGlobalBlock);
BLOCK_DECLARE_CLASS(__NSStackBlock__, _NSConcreteStackBlock);
BLOCK_DECLARE_CLASS(__NSMallocBlock__, _NSConcreteMallocBlock);

static inline int32_t block_flags(const struct Block_layout *block)
{
    return __atomic_load_n(&block->flags, __ATOMIC_RELAXED);
}

/* A count carries on past BLOCK_REFCOUNT_MASK into five bits that the ABI leaves unused, since
 * 32,767 blocks that share a __block variable are not rare. A full count sticks. */
enum { BLOCK_COUNT_MASK = 0x1ffffe, BLOCK_COUNT_ONE = 2 };

static inline int32_t block_count_in(int32_t flags)
{
    return (flags & BLOCK_COUNT_MASK) / BLOCK_COUNT_ONE;
}

static inline size_t block_retain_count(const struct Block_layout *block)
{
    return (size_t)block_count_in(block_flags(block));
}

/* Where the value of a __block variable starts. An extended layout is in the word before it. */
static inline size_t byref_value_offset(int32_t flags)
{
    bool is_extended = (flags & BLOCK_BYREF_LAYOUT_MASK) == BLOCK_BYREF_LAYOUT_EXTENDED;
    return sizeof(struct Block_byref) +
           (flags & BLOCK_BYREF_HAS_COPY_DISPOSE ? sizeof(struct Block_byref_2) : 0) +
           (is_extended ? sizeof(struct Block_byref_3) : 0);
}

/* Set for good once a heap block's retain or release may have been replaced. Until then,
 * objc_retain and objc_release need not send them. */
extern HIDDEN bool block_counting_was_changed;

/* Says that the runtime knows of a heap block (by a weak reference, an association or host state),
 * so that it must be told of the block's death, and may hand out new references until then. */
void block_note_runtime_state(struct Block_layout *block);

/* Adds the blocks that serve as IMPs. */
void block_imps_list(pointer_vector *blocks);

#endif
