/* object.h: what every dispatch object starts with. */
#ifndef FOUNDATION_DISPATCH_OBJECT_H
#define FOUNDATION_DISPATCH_OBJECT_H

#include "foundation/concurrency/callout.h"

#include <objcrt/layouts.h>
#include <objcrt/thread_sanitizer.h>

OBJCRT_DECLARE_CLASS(OS_dispatch_object);
OBJCRT_DECLARE_CLASS(OS_dispatch_queue);
OBJCRT_DECLARE_CLASS(OS_dispatch_source);

struct dispatch_object {
    Class isa;
    void *context;
    dispatch_function_t finalizer;
    dispatch_queue_t target; /* owned; null for the default */
};

/* Whether the object's class is exactly this one. It makes no call. An isa keeps its class in
 * the same bits as a class keeps its data. */
OBJCRT_INLINE bool has_class(const void *object, Class cls)
{
    if (objcrt_unlikely(object == NULL) || objcrt_unlikely(_objc_isTaggedPointer(object)))
        return false;
    uintptr_t isa = __atomic_load_n((const uintptr_t *)object, __ATOMIC_RELAXED);
    return objcrt_likely((isa & OBJCRT_DATA_MASK) == (uintptr_t)cls);
}

OBJCRT_INLINE void *expect_dispatch(const void *object, Class cls, const char *caller)
{
    return objcrt_likely(has_class(object, cls)) ? (void *)object
                                                 : expect_instance(object, cls, caller);
}

/* Ends a dealloc. */
void dispatch_object_finish(struct dispatch_object *object);

/* What holds a queue or a source back. */
struct suspension {
    uint32_t count;
    bool is_inactive;
};

typedef enum { SUSPEND, RESUME, ACTIVATE } suspension_change;

/* Returns false, and changes nothing, for a resume too many. */
bool suspension_apply(struct suspension *suspension, suspension_change change);

static inline bool is_suspended(const struct suspension *suspension)
{
    return suspension->count != 0 || suspension->is_inactive;
}

/* source.c. The second takes over a reference to the target, and returns the one it replaces. */
bool source_change_suspension(dispatch_source_t source, suspension_change change);
dispatch_queue_t source_exchange_target(dispatch_source_t source, dispatch_queue_t target);

#endif
