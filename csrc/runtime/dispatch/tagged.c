/* tagged.c: the classes of tagged pointers. The tables are indexed by the obfuscated bits. */
#include "runtime/debug/options.h"
#include "runtime/memory/isa.h"
#include "runtime/platform/platform.h"

OBJCRT_DECLARE_CLASS(__NSUnrecognizedTaggedPointer);

_Static_assert(TAG_SLOT_MASK == _OBJC_TAG_SLOT_MASK &&
                   TAG_EXTENDED_SHIFT == _OBJC_TAG_EXT_SLOT_SHIFT &&
                   TAG_EXTENDED_MASK == _OBJC_TAG_EXT_SLOT_MASK,
               "the send functions decode tagged pointers");

uintptr_t objc_debug_taggedpointer_mask = _OBJC_TAG_MASK;
uintptr_t objc_debug_taggedpointer_obfuscator;
unsigned objc_debug_taggedpointer_slot_shift = _OBJC_TAG_SLOT_SHIFT;
uintptr_t objc_debug_taggedpointer_slot_mask = _OBJC_TAG_SLOT_MASK;
unsigned objc_debug_taggedpointer_payload_lshift = _OBJC_TAG_PAYLOAD_LSHIFT;
unsigned objc_debug_taggedpointer_payload_rshift = _OBJC_TAG_PAYLOAD_RSHIFT;
Class objc_debug_taggedpointer_classes[_OBJC_TAG_SLOT_COUNT];
uintptr_t objc_debug_taggedpointer_ext_mask = _OBJC_TAG_EXT_MASK;
unsigned objc_debug_taggedpointer_ext_slot_shift = _OBJC_TAG_EXT_SLOT_SHIFT;
uintptr_t objc_debug_taggedpointer_ext_slot_mask = _OBJC_TAG_EXT_SLOT_MASK;
unsigned objc_debug_taggedpointer_ext_payload_lshift = _OBJC_TAG_EXT_PAYLOAD_LSHIFT;
unsigned objc_debug_taggedpointer_ext_payload_rshift = _OBJC_TAG_EXT_PAYLOAD_RSHIFT;
Class objc_debug_taggedpointer_ext_classes[_OBJC_TAG_EXT_SLOT_COUNT];

/* Its place in the basic table says "look in the extended one". */
#define EXTENDED_MARKER OBJCRT_CLASS(__NSUnrecognizedTaggedPointer)

OBJCRT_DEFINE_CLASS(__NSUnrecognizedTaggedPointer, NSObject, sizeof(Class), (), ());

void tagged_pointers_start(void)
{
    if (options.DISABLE_TAGGED_POINTERS)
        objc_debug_taggedpointer_mask = objc_debug_taggedpointer_ext_mask = 0;
    else if (!options.DISABLE_TAG_OBFUSCATION)
        objc_debug_taggedpointer_obfuscator = platform_random_word() & ~_OBJC_TAG_MASK;
}

static Class *basic_slot(const void *object)
{
    return &objc_debug_taggedpointer_classes[(uintptr_t)object & TAG_SLOT_MASK];
}

static Class *extended_slot(const void *object)
{
    size_t index = ((uintptr_t)object >> TAG_EXTENDED_SHIFT) & TAG_EXTENDED_MASK;
    return &objc_debug_taggedpointer_ext_classes[index];
}

Class tagged_pointer_class(const void *object)
{
    Class cls = load_acquire(basic_slot(object));
    return cls == EXTENDED_MARKER ? load_acquire(extended_slot(object)) : cls;
}

/* Null if there is no such tag. */
static Class *slot_for_tag(objc_tag_index_t tag)
{
    const void *sample = _objc_makeTaggedPointer(tag, 0);
    if (tag <= OBJC_TAG_Last60BitPayload)
        return basic_slot(sample);
    bool is_extended = tag >= OBJC_TAG_First52BitPayload && tag <= OBJC_TAG_Last52BitPayload;
    return is_extended ? extended_slot(sample) : NULL;
}

void _objc_registerTaggedPointerClass(objc_tag_index_t tag, Class cls)
{
    if (!_objc_taggedPointersEnabled())
        objcrt_fail(OBJCRT_FAULT_MISUSE, cls, NULL, "tagged pointers are disabled");
    Class *slot = slot_for_tag(tag);
    if (slot == NULL)
        objcrt_fail(OBJCRT_FAULT_MISUSE, cls, NULL, "tag index %u is invalid", (unsigned)tag);
    Class old = load_acquire(slot);
    if (cls && old && cls != old)
        objcrt_fail(OBJCRT_FAULT_MISUSE, cls, NULL,
                    "tag index %u used for two different classes (was %p %s, now %p %s)",
                    (unsigned)tag, (void *)old, class_name(old), (void *)cls, class_name(cls));
    store_release(slot, cls);
    if (tag >= OBJC_TAG_First52BitPayload)
        store_release(basic_slot(_objc_makeTaggedPointer(tag, 0)), EXTENDED_MARKER);
}

Class _objc_getClassForTag(objc_tag_index_t tag)
{
    Class *slot = slot_for_tag(tag);
    return slot ? load_acquire(slot) : Nil;
}
