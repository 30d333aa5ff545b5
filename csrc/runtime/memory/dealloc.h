/* dealloc.h: the end of an object.
 *
 * The last release sends -dealloc. NSObject's then tears the object down in objc4's order: ivars
 * from the most derived class up, associations, weak variables, the side table's entry. The host
 * hears of it last, and the memory goes. */
#ifndef RUNTIME_DEALLOC_H
#define RUNTIME_DEALLOC_H

#include "runtime/memory/alloc_cache.h"
#include "runtime/memory/isa.h"
#include "runtime/support/host.h"

static inline bool dealloc_is_default(uint32_t traits)
{
    const uint32_t deciding = OBJCRT_CLASS_DEFAULT_DEALLOC | OBJCRT_CLASS_CUSTOM_DEALLOC_START;
    return (traits & deciding) == OBJCRT_CLASS_DEFAULT_DEALLOC;
}

/* Whether sending -dealloc would come to nothing more than freeing the memory. */
static inline bool dealloc_is_just_free(uintptr_t isa, uint32_t traits)
{
    return dealloc_is_default(traits) && !(isa & ISA_NEEDS_TEARDOWN);
}

/* Sends -dealloc to an object whose count has just reached zero, through dealloc_nest. */
void dealloc_start(id object);

/* Up to this depth, which any stack has room for, nobody is asked whether to go deeper. */
enum { UNCHECKED_DEALLOC_DEPTH = 16 };

struct dealloc {
    id object;
    void (*run)(id object);
};

/* One for each dealloc that is running on the thread. */
struct dealloc_frame {
    id object;
    struct dealloc_frame *outer;
    size_t depth;
};

bool dealloc_defer_if_deep(struct dealloc dealloc, size_t depth);
void dealloc_run_deferred(struct dealloc_frame *outermost);

static inline void dealloc_leave(const struct dealloc_frame *frame)
{
    this_thread.innermost_dealloc = frame->outer;
}

/* Calls run(object), which may release other objects. When such calls are nested so deeply that the
 * stack is at risk, this one waits until the outermost has returned. */
/* NOLINTBEGIN(clang-analyzer-core.StackAddressEscape): the cleanup unlinks the frame */
ALWAYS_INLINE void dealloc_nest(id object, void (*run)(id))
{
    struct dealloc_frame *outer = this_thread.innermost_dealloc;
    struct dealloc_frame frame OBJCRT_CLEANUP(dealloc_leave) = {object, outer,
                                                                outer ? outer->depth + 1 : 0};
    if (unlikely(frame.depth >= UNCHECKED_DEALLOC_DEPTH) &&
        dealloc_defer_if_deep((struct dealloc){object, run}, frame.depth))
        return;
    this_thread.innermost_dealloc = &frame;
    run(object);
    if (unlikely(this_thread.deferred_deallocs.count) && outer == NULL)
        dealloc_run_deferred(&frame);
} /* NOLINTEND(clang-analyzer-core.StackAddressEscape) */

/* Runs the ivar destructors of `cls` and its ancestors. */
void destruct_ivars(id object, Class cls);

/* The class to give a torn-down object so that every message to it is reported. */
Class zombie_class_for(id object);

static inline bool host_takes_last_reference(id object, uintptr_t isa)
{
    return (isa & ISA_HAS_HOST_STATE) && isa_is_deallocating(isa - ISA_RC_ONE) &&
           host.takes_last_reference && host.takes_last_reference(object);
}

#endif
