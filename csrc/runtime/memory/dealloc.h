/* dealloc.h: the end of an object.
 *
 * The last release sends -dealloc. NSObject's then tears the object down in objc4's order: ivars
 * from the most derived class up, associations, weak variables, the side table's entry. The host
 * hears of it last, and the memory goes. */
#ifndef RUNTIME_DEALLOC_H
#define RUNTIME_DEALLOC_H

#include "runtime/memory/alloc_cache.h"
#include "runtime/memory/isa.h"

/* Whether sending -dealloc would come to nothing more than freeing the memory. */
static inline bool dealloc_is_just_free(uintptr_t isa, uint32_t traits)
{
    const uint32_t deciding = OBJCRT_CLASS_DEFAULT_DEALLOC | OBJCRT_CLASS_CUSTOM_DEALLOC_START;
    return (traits & deciding) == OBJCRT_CLASS_DEFAULT_DEALLOC && !(isa & ISA_NEEDS_TEARDOWN);
}

/* For an object whose count has just reached zero. When deallocs are nested so deeply that the
 * stack is at risk, the message waits until the outermost one has returned. */
void dealloc_start(id object);

/* Runs the ivar destructors of `cls` and its ancestors. */
void destruct_ivars(id object, Class cls);

/* The class to give a torn-down object so that every message to it is reported. */
Class zombie_class_for(id object);

#endif
