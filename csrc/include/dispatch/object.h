/* dispatch/object.h: what all dispatch objects can do. */
#ifndef OBJCRT_DISPATCH_OBJECT_H
#define OBJCRT_DISPATCH_OBJECT_H

#include <dispatch/base.h>

#if defined(__OBJC__) && defined(__has_feature)
#if __has_feature(objc_arc)
#define DISPATCH_NOT_UNDER_ARC __attribute__((unavailable("ARC manages dispatch objects")))
#endif
#endif
#ifndef DISPATCH_NOT_UNDER_ARC
#define DISPATCH_NOT_UNDER_ARC
#endif

OBJCRT_EXPORT void dispatch_retain(dispatch_object_t object) DISPATCH_NOT_UNDER_ARC;
OBJCRT_EXPORT void dispatch_release(dispatch_object_t object) DISPATCH_NOT_UNDER_ARC;

/* Once an object is gone, its finalizer gets its context, unless null, on its target queue. */
OBJCRT_EXPORT void *dispatch_get_context(dispatch_object_t object);
OBJCRT_EXPORT void dispatch_set_context(dispatch_object_t object, void *context);
OBJCRT_EXPORT void dispatch_set_finalizer_f(dispatch_object_t object,
                                            dispatch_function_t finalizer);

/* The queue on which the object's work is done. A queue that is busy changes over as soon as the
 * work that it has started is finished. */
#define DISPATCH_TARGET_QUEUE_DEFAULT NULL
OBJCRT_EXPORT void dispatch_set_target_queue(dispatch_object_t object, dispatch_queue_t queue);

/* For queues and sources. Resuming one that is inactive and not suspended activates it. */
OBJCRT_EXPORT void dispatch_activate(dispatch_object_t object);
OBJCRT_EXPORT void dispatch_suspend(dispatch_object_t object);
OBJCRT_EXPORT void dispatch_resume(dispatch_object_t object);

#endif
