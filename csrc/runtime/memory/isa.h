/* isa.h: the first word of an object, and tagged pointers.
 *
 * A non-pointer isa has objc4's x86-64 layout:
 *
 *     63    56   55        54     53      52   47  46     3   2     1       0
 *     extra_rc | sidetable | host | weakly | magic | class | dtor | assoc | nonpointer
 *
 * On AArch64 the class takes the lowest magic bit too. The retain count is extra_rc plus what the
 * side table holds; with neither, the object is deallocating. Any thread may change the word by
 * compare-and-swap. Moving counts to or from the side table also needs that table's lock.
 *
 * A raw isa is just the class, and may lie in read-only memory. Classes, blocks and constant
 * strings have one. An object never changes from one kind to the other. */
#ifndef RUNTIME_ISA_H
#define RUNTIME_ISA_H

#include "asm/layout.h"
#include "runtime/classes/class.h"

#define ISA_NONPOINTER (1UL << 0)
#define ISA_HAS_ASSOC (1UL << 1)
#define ISA_HAS_CXX_DTOR (1UL << 2)
#define ISA_MAGIC_MASK ((0x3fUL << 47) & ~ISA_CLASS_MASK)
#define ISA_MAGIC ((0x3bUL << 47) & ~ISA_CLASS_MASK)
#define ISA_WEAKLY_REFERENCED (1UL << 53)
#define ISA_HAS_HOST_STATE (1UL << 54)
#define ISA_HAS_SIDETABLE_RC (1UL << 55)
#define ISA_RC_SHIFT 56
#define ISA_RC_ONE (1UL << ISA_RC_SHIFT)
#define ISA_RC_MAX 255UL
#define ISA_RC_HALF 128UL

#define ISA_NEEDS_TEARDOWN                                                                         \
    (ISA_HAS_ASSOC | ISA_HAS_CXX_DTOR | ISA_WEAKLY_REFERENCED | ISA_HAS_HOST_STATE)

static inline bool is_tagged(const void *object)
{
    return (uintptr_t)object & 1;
}

static inline bool is_nil_or_tagged(const void *object)
{
    return unlikely(object == NULL) || unlikely(is_tagged(object));
}

static inline uintptr_t *isa_word(id object)
{
    return (uintptr_t *)object;
}

static inline uintptr_t isa_load(id object)
{
    return load_acquire(isa_word(object));
}

static inline Class isa_class(uintptr_t isa)
{
    return (Class)(isa & ISA_CLASS_MASK);
}

static inline bool isa_is_raw(uintptr_t isa)
{
    return !(isa & ISA_NONPOINTER);
}

/* Whether the object that has this isa is itself a class. */
static inline bool isa_is_of_class(uintptr_t isa)
{
    return class_is_meta(isa_class(isa));
}

static inline uintptr_t isa_extra_rc(uintptr_t isa)
{
    return isa >> ISA_RC_SHIFT;
}

/* For a non-pointer isa. */
static inline bool isa_is_deallocating(uintptr_t isa)
{
    return isa < ISA_HAS_SIDETABLE_RC;
}

static inline uintptr_t isa_class_bits(Class cls, unsigned fast_flags)
{
    return (uintptr_t)cls | (fast_flags & OBJCRT_FAST_HAS_CXX_DTOR ? ISA_HAS_CXX_DTOR : 0);
}

/* What is allocated from a metaclass is counted like any instance, as it is no class. */
static inline uintptr_t isa_for_new_instance(Class cls, unsigned fast_flags)
{
    return unlikely(fast_flags & OBJCRT_FAST_REQUIRES_RAW_ISA) && !(fast_flags & OBJCRT_FAST_META)
               ? (uintptr_t)cls
               : isa_class_bits(cls, fast_flags) | ISA_MAGIC | ISA_NONPOINTER | ISA_RC_ONE;
}

/* For a non-pointer isa. */
static inline void isa_set_flag(id object, uintptr_t flag)
{
    if (!(isa_load(object) & flag))
        __atomic_fetch_or(isa_word(object), flag, __ATOMIC_ACQ_REL);
}

void tagged_pointers_start(void);
Class tagged_pointer_class(const void *object);

/* For anything but nil. */
static inline Class class_of(id object)
{
    return unlikely(is_tagged(object)) ? tagged_pointer_class(object) : isa_class(isa_load(object));
}

#endif
