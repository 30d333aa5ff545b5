/* lookup.h: method lookup for callers that make the call themselves, and the forward hook. */
#ifndef OBJCRT_LOOKUP_H
#define OBJCRT_LOOKUP_H

#include <objcrt/base.h>

/* What the class's cache holds for a selector, or null. It takes no lock and changes nothing. It
 * also gives null for a forwarded selector, and always while probes are on. */
OBJCRT_EXPORT IMP objcrt_cached_imp(Class cls, SEL selector);

/* Where the published cache keeps the IMP for a selector, or null. While the class's `cache` field
 * stays the same, that place holds the IMP that a send would use, or else one that is no method's.
 */
OBJCRT_EXPORT const IMP *objcrt_cache_slot(Class cls, SEL selector);

/* All that a send does short of the jump, starting at `cls`: it may run +initialize and the
 * resolvers, and so may throw. Gives null if the message would be forwarded. */
OBJCRT_EXPORT IMP objcrt_lookup_imp(id receiver, Class cls, SEL selector);

/* Searches the method lists alone: no cache, resolver or +initialize. `owner` may be null. */
OBJCRT_EXPORT Method objcrt_find_method(Class cls, SEL selector, Class *owner);

/* Counts changes to methods, properties, protocols and superclasses, and disposals, in all
 * classes. Whatever was derived from a class is still good while this stays the same. */
OBJCRT_EXPORT uint64_t objcrt_class_epoch;

/* The class's name, without locking or realizing it. */
OBJCRT_EXPORT const char *objcrt_class_name(Class cls);

enum {
    OBJCRT_CLASS_REALIZED = 1 << 0,
    OBJCRT_CLASS_INITIALIZED = 1 << 1,
    /* These four are set once the class is initialized, while it keeps NSObject's own: */
    OBJCRT_CLASS_DEFAULT_RR = 1 << 2,      /* retain, release, autorelease and their kin */
    OBJCRT_CLASS_DEFAULT_ALLOC = 1 << 3,   /* on a metaclass: alloc and allocWithZone: */
    OBJCRT_CLASS_DEFAULT_CORE = 1 << 4,    /* new, self, class, isKindOfClass:, respondsTo... */
    OBJCRT_CLASS_DEFAULT_DEALLOC = 1 << 5, /* dealloc */
    OBJCRT_CLASS_HAS_CXX_CTOR = 1 << 6,
    OBJCRT_CLASS_HAS_CXX_DTOR = 1 << 7,
    OBJCRT_CLASS_RAW_ISA = 1 << 8,
    OBJCRT_CLASS_META = 1 << 9,
    OBJCRT_CLASS_CUSTOM_DEALLOC_START = 1 << 10,
    OBJCRT_CLASS_FORBIDS_ASSOCIATIONS = 1 << 11,
};

OBJCRT_EXPORT uint32_t objcrt_class_traits(Class cls);

/* Gives the class a constant, collision-free cache of all the methods it answers to, which lasts
 * until one of them changes. It initializes the class. Returns false if no table can be found. */
OBJCRT_EXPORT bool objcrt_class_seal(Class cls);
OBJCRT_EXPORT bool objcrt_class_is_sealed(Class cls);

/* The default forward handler tries forwardingTargetForSelector: and then this hook. The hook
 * returns a function that is jumped to with the message's original arguments, or null, which leads
 * to doesNotRecognizeSelector:. `stret` is true when x86-64 passes a result buffer first. */
typedef IMP (*objcrt_forward_hook)(id receiver, SEL selector, bool stret);

OBJCRT_EXPORT objcrt_forward_hook objcrt_set_forward_hook(objcrt_forward_hook hook);

#endif
