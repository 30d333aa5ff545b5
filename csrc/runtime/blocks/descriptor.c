/* descriptor.c: what the compiler recorded about a block. */
#include "runtime/blocks/block.h"

static const struct Block_descriptor_3 *signature_part(const struct Block_layout *block)
{
    int32_t flags = block_flags(block);
    if (!(flags & BLOCK_HAS_SIGNATURE))
        return NULL;
    const char *part = (const char *)(block->descriptor + 1);
    if (flags & BLOCK_HAS_COPY_DISPOSE)
        part += sizeof(struct Block_descriptor_2);
    return (const struct Block_descriptor_3 *)part;
}

size_t Block_size(void *block)
{
    return ((struct Block_layout *)block)->descriptor->size;
}

const char *_Block_signature(void *block)
{
    const struct Block_descriptor_3 *part = signature_part(block);
    return part ? part->signature : NULL;
}

bool _Block_has_signature(void *block)
{
    return _Block_signature(block) != NULL;
}

/* Compilers from before signatures gave the bit another meaning. */
bool _Block_use_stret(void *block)
{
    return signature_part(block) && (block_flags(block) & BLOCK_USE_STRET);
}

const char *_Block_layout(void *block)
{
    const struct Block_descriptor_3 *part = signature_part(block);
    return part && !(block_flags(block) & BLOCK_HAS_EXTENDED_LAYOUT) ? part->layout : NULL;
}

const char *_Block_extended_layout(void *block)
{
    const struct Block_descriptor_3 *part = signature_part(block);
    if (!part || !(block_flags(block) & BLOCK_HAS_EXTENDED_LAYOUT))
        return NULL;
    return part->layout ? part->layout : "";
}
