/* objc-tagged.h: tagged pointers, in the low-bit form of x86-64 macOS on both CPUs.
 *
 *     basic:     payload:60  tag:3      1        tags 0 to 6
 *     extended:  payload:52  tag-8:8  111 1      tags 8 to 263
 *
 * All but the lowest bit are then XORed with a random obfuscator. objc-internal.h includes this. */
#ifndef OBJC_OBJC_TAGGED_H
#define OBJC_OBJC_TAGGED_H

#include <objc/objc-gdb.h>

OBJC_HEADER_BEGIN

#define OBJC_HAVE_TAGGED_POINTERS 1
#define OBJC_MSB_TAGGED_POINTERS 0
#define OBJC_SPLIT_TAGGED_POINTERS 0

typedef OBJC_ENUM(uint16_t, objc_tag_index_t){
    OBJC_TAG_NSAtom = 0,
    OBJC_TAG_1 = 1,
    OBJC_TAG_NSString = 2,
    OBJC_TAG_NSNumber = 3,
    OBJC_TAG_NSIndexPath = 4,
    OBJC_TAG_NSManagedObjectID = 5,
    OBJC_TAG_NSDate = 6,
    OBJC_TAG_RESERVED_7 = 7, /* marks an extended tag */

    OBJC_TAG_First60BitPayload = 0,
    OBJC_TAG_Last60BitPayload = 6,
    OBJC_TAG_First52BitPayload = 8,
    OBJC_TAG_Last52BitPayload = 263,
    OBJC_TAG_RESERVED_264 = 264,
};

#define _OBJC_TAG_MASK 1UL
#define _OBJC_TAG_INDEX_SHIFT 1
#define _OBJC_TAG_INDEX_MASK 0x7UL
#define _OBJC_TAG_SLOT_SHIFT 0
#define _OBJC_TAG_SLOT_MASK 0xfUL
#define _OBJC_TAG_SLOT_COUNT 16
#define _OBJC_TAG_PAYLOAD_LSHIFT 0
#define _OBJC_TAG_PAYLOAD_RSHIFT 4

#define _OBJC_TAG_EXT_MASK 0xfUL
#define _OBJC_TAG_EXT_INDEX_SHIFT 4
#define _OBJC_TAG_EXT_INDEX_MASK 0xffUL
#define _OBJC_TAG_EXT_SLOT_SHIFT 4
#define _OBJC_TAG_EXT_SLOT_MASK 0xffUL
#define _OBJC_TAG_EXT_SLOT_COUNT 256
#define _OBJC_TAG_EXT_PAYLOAD_LSHIFT 0
#define _OBJC_TAG_EXT_PAYLOAD_RSHIFT 12

/* It is fatal to give a tag that is out of range, or that another class has. */
OBJC_EXPORT void _objc_registerTaggedPointerClass(objc_tag_index_t tag, Class cls);
OBJC_EXPORT Class _objc_getClassForTag(objc_tag_index_t tag);

static inline bool _objc_taggedPointersEnabled(void)
{
    return objc_debug_taggedpointer_mask != 0;
}

static inline bool _objc_isTaggedPointer(const void *pointer)
{
    return ((uintptr_t)pointer & _OBJC_TAG_MASK) != 0;
}

static inline bool _objc_isTaggedPointerOrNil(const void *pointer)
{
    return !pointer || _objc_isTaggedPointer(pointer);
}

static inline void *_objc_encodeTaggedPointer(uintptr_t bits)
{
    return (void *)(bits ^ objc_debug_taggedpointer_obfuscator);
}

static inline uintptr_t _objc_decodeTaggedPointer(const void *pointer)
{
    return (uintptr_t)pointer ^ objc_debug_taggedpointer_obfuscator;
}

/* High bits of the payload that do not fit are dropped. */
static inline void *_objc_makeTaggedPointer(objc_tag_index_t tag, uintptr_t payload)
{
    uintptr_t index = tag;
    if (tag <= OBJC_TAG_Last60BitPayload)
        return _objc_encodeTaggedPointer(payload << _OBJC_TAG_PAYLOAD_RSHIFT |
                                         index << _OBJC_TAG_INDEX_SHIFT | _OBJC_TAG_MASK);
    index -= OBJC_TAG_First52BitPayload;
    return _objc_encodeTaggedPointer(payload << _OBJC_TAG_EXT_PAYLOAD_RSHIFT |
                                     index << _OBJC_TAG_EXT_INDEX_SHIFT | _OBJC_TAG_EXT_MASK);
}

static inline bool _objc_hasExtendedTag(const void *pointer)
{
    return (_objc_decodeTaggedPointer(pointer) & _OBJC_TAG_EXT_MASK) == _OBJC_TAG_EXT_MASK;
}

static inline objc_tag_index_t _objc_getTaggedPointerTag(const void *pointer)
{
    uintptr_t bits = _objc_decodeTaggedPointer(pointer);
    if (!_objc_hasExtendedTag(pointer))
        return (objc_tag_index_t)(bits >> _OBJC_TAG_INDEX_SHIFT & _OBJC_TAG_INDEX_MASK);
    return (objc_tag_index_t)((bits >> _OBJC_TAG_EXT_INDEX_SHIFT & _OBJC_TAG_EXT_INDEX_MASK) +
                              OBJC_TAG_First52BitPayload);
}

static inline int _objc_getTaggedPointerPayloadShift(const void *pointer)
{
    return _objc_hasExtendedTag(pointer) ? _OBJC_TAG_EXT_PAYLOAD_RSHIFT : _OBJC_TAG_PAYLOAD_RSHIFT;
}

static inline uintptr_t _objc_getTaggedPointerValue(const void *pointer)
{
    return _objc_decodeTaggedPointer(pointer) >> _objc_getTaggedPointerPayloadShift(pointer);
}

static inline intptr_t _objc_getTaggedPointerSignedValue(const void *pointer)
{
    return (intptr_t)_objc_decodeTaggedPointer(pointer) >>
           _objc_getTaggedPointerPayloadShift(pointer);
}

OBJC_HEADER_END

#endif
