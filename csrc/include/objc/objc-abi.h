/* objc-abi.h: entry points that the compiler calls for properties, super sends and class stubs. */
#ifndef OBJC_OBJC_ABI_H
#define OBJC_OBJC_ABI_H

#include <objc/message.h>

OBJC_HEADER_BEGIN

/* Synthesized accessors. `offset` is that of the ivar; `copy` is 1 for copy, 2 for mutableCopy. */
OBJC_EXPORT id objc_getProperty(id self, SEL selector, ptrdiff_t offset, BOOL atomic);
OBJC_EXPORT void objc_setProperty(id self, SEL selector, ptrdiff_t offset, id value, BOOL atomic,
                                  signed char copy);
OBJC_EXPORT void objc_setProperty_atomic(id self, SEL selector, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_nonatomic(id self, SEL selector, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_atomic_copy(id self, SEL selector, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_setProperty_nonatomic_copy(id self, SEL selector, id value, ptrdiff_t offset);
OBJC_EXPORT void objc_copyStruct(void *destination, const void *source, ptrdiff_t size, BOOL atomic,
                                 BOOL hasStrong);
OBJC_EXPORT void objc_copyCppObjectAtomic(void *destination, const void *source,
                                          void (*copy)(void *destination, const void *source));

/* Like objc_msgSendSuper, but super_class is the current class, and the search starts above it. */
OBJC_EXPORT id objc_msgSendSuper2(struct objc_super *super, SEL selector, ...);
OBJC_EXPORT void objc_msgSendSuper2_stret(struct objc_super *super, SEL selector,
                                          ...) OBJC_ARM64_UNAVAILABLE;

/* What the cache field of a compiled class points at. */
OBJC_EXPORT struct objc_cache _objc_empty_cache;

/* The record in an image's objc_imageinfo section. */
typedef struct objc_image_info {
    uint32_t version;
    uint32_t flags;
} objc_image_info;

/* Reads a class reference. One with its low bit set points at a stub, which is called to make the
 * class and is then replaced by it. */
OBJC_EXPORT Class objc_loadClassref(Class *reference);

OBJC_HEADER_END

#endif
