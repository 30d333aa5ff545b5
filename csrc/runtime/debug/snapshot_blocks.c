/* snapshot_blocks.c: a block, what it captured, and its __block variables. */
#include "runtime/blocks/block.h"
#include "runtime/debug/snapshot.h"
#include <objcrt/references.h>

static const char *kind_of(const struct Block_layout *block)
{
    return block->isa == OBJCRT_CLASS(__NSGlobalBlock__)   ? "global"
           : block->isa == OBJCRT_CLASS(__NSStackBlock__)  ? "stack"
           : block->isa == OBJCRT_CLASS(__NSMallocBlock__) ? "malloc"
                                                           : NULL;
}

static void put_byref(objcrt_snapshot *out, const char *field, const struct Block_byref *variable)
{
    int32_t flags = load_relaxed(&variable->flags), layout = flags & BLOCK_BYREF_LAYOUT_MASK;
    size_t offset = byref_value_offset(flags);
    uintptr_t value = 0;
    if (offset + sizeof value <= variable->size)
        memcpy(&value, (const char *)variable + offset, sizeof value);
    bool is_object = layout == BLOCK_BYREF_LAYOUT_STRONG || layout == BLOCK_BYREF_LAYOUT_WEAK ||
                     layout == BLOCK_BYREF_LAYOUT_UNRETAINED;

    BEGIN_RECORD(field, "Byref");
    PUT_NUMBER("address", variable);
    PUT_NUMBER("forwarding", variable->forwarding);
    PUT_FLAG("on_heap", flags & BLOCK_BYREF_NEEDS_FREE);
    PUT_NUMBER("refcount", block_count_in(flags));
    PUT_NUMBER("size", variable->size);
    PUT_FLAG("is_object", is_object);
    PUT_NUMBER("value", value);
    put_contents(out, variable, variable->size);
    PUT_TEXT("class_name", is_object ? referent_class_name((id)value, false) : NULL);
    if (variable->forwarding != variable)
        put_byref(out, "forwarded", variable->forwarding);
    END();
}

static void put_capture(const objcrt_reference *reference, void *out)
{
    static const char *const kinds[] = {[OBJCRT_STRONG] = "strong",
                                        [OBJCRT_WEAK] = "weak",
                                        [OBJCRT_UNRETAINED] = "unretained",
                                        [OBJCRT_BYREF] = "byref"};
    BEGIN_RECORD(NULL, "Capture");
    PUT_NUMBER("offset", reference->place);
    PUT_TEXT("kind", kinds[reference->strength]);
    PUT_NUMBER("value", reference->target);
    if (reference->strength != OBJCRT_BYREF)
        PUT_TEXT("class_name",
                 referent_class_name((id)reference->target, reference->strength == OBJCRT_STRONG));
    else if (reference->target)
        put_byref(out, "byref", reference->target);
    END();
}

void objcrt_snapshot_block(objcrt_snapshot *out, id object)
{
    struct Block_layout *block = (struct Block_layout *)object, header;
    struct Block_descriptor_1 descriptor;
    if (platform_read(&header, block, sizeof header) < sizeof header || !kind_of(&header) ||
        platform_read(&descriptor, header.descriptor, sizeof descriptor) < sizeof descriptor) {
        PUT_NOTHING(NULL);
        return;
    }
    BEGIN_RECORD(NULL, "Block");
    PUT_NUMBER("address", block);
    PUT_TEXT("kind", kind_of(block));
    PUT_TEXT("class_name", class_name(block->isa));
    PUT_NUMBER("flags", (uint32_t)header.flags);
    PUT_NUMBER("refcount", header.flags & BLOCK_NEEDS_FREE ? block_retain_count(block) : 0);
    PUT_NUMBER("size", descriptor.size);
    put_contents(out, block, descriptor.size);
    PUT_NUMBER("invoke", header.invoke);
    PUT_TEXT("signature", _Block_signature(block));
    BEGIN_LIST("captures");
    objcrt_each_capture(block, put_capture, out);
    END();
    END();
}
