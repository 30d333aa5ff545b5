/* dispatch.h: queues, groups, semaphores and once, after Grand Central Dispatch.
 *
 * Dispatch objects are Objective-C objects, so ARC manages them. Each function that takes a block
 * has an _f form that takes a context and a function instead. */
#ifndef OBJCRT_DISPATCH_H
#define OBJCRT_DISPATCH_H

#include <objcrt/base.h>

#define OS_OBJECT_USE_OBJC 1

#ifdef __OBJC__
#import <objc/NSObject.h>

@protocol OS_dispatch_object <NSObject>
@end
typedef NSObject<OS_dispatch_object> *dispatch_object_t;

#define DISPATCH_DECL(name)                                                                        \
    @protocol OS_                                                                                  \
    ##name<OS_dispatch_object> @end                                                                \
    typedef NSObject<OS_##name> *name##_t
#define DISPATCH_RETURNS_RETAINED __attribute__((ns_returns_retained))
#else
typedef void *dispatch_object_t;

#define DISPATCH_DECL(name) typedef struct name##_s *name##_t
#define DISPATCH_RETURNS_RETAINED
#endif

DISPATCH_DECL(dispatch_queue);
DISPATCH_DECL(dispatch_group);
DISPATCH_DECL(dispatch_semaphore);

typedef dispatch_queue_t dispatch_queue_global_t, dispatch_queue_main_t;
typedef dispatch_queue_t dispatch_queue_serial_t, dispatch_queue_concurrent_t;
typedef const struct dispatch_queue_attr_s *dispatch_queue_attr_t;
typedef void (*dispatch_function_t)(void *context);

#ifdef __BLOCKS__
typedef void (^dispatch_block_t)(void);
typedef void (^dispatch_apply_block_t)(size_t index);
#define DISPATCH_NOESCAPE __attribute__((noescape))
#else
typedef void *dispatch_block_t, *dispatch_apply_block_t;
#define DISPATCH_NOESCAPE
#endif

/* Objects. */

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

/* Time, in nanoseconds on the monotonic clock. */

typedef uint64_t dispatch_time_t;

#define DISPATCH_TIME_NOW (0ull)
#define DISPATCH_TIME_FOREVER (~0ull)
#define NSEC_PER_SEC 1000000000ull
#define NSEC_PER_MSEC 1000000ull
#define NSEC_PER_USEC 1000ull
#define USEC_PER_SEC 1000000ull
#define MSEC_PER_SEC 1000ull

OBJCRT_EXPORT dispatch_time_t dispatch_time(dispatch_time_t when, int64_t delta);

/* Queues. Each priority names its own global queue; all share one pool of equal threads. */

typedef enum {
    QOS_CLASS_UNSPECIFIED = 0x00,
    QOS_CLASS_BACKGROUND = 0x09,
    QOS_CLASS_UTILITY = 0x11,
    QOS_CLASS_DEFAULT = 0x15,
    QOS_CLASS_USER_INITIATED = 0x19,
    QOS_CLASS_USER_INTERACTIVE = 0x21,
} qos_class_t;

#define DISPATCH_QUEUE_PRIORITY_HIGH 2
#define DISPATCH_QUEUE_PRIORITY_DEFAULT 0
#define DISPATCH_QUEUE_PRIORITY_LOW (-2)
#define DISPATCH_QUEUE_PRIORITY_BACKGROUND INT16_MIN

#define DISPATCH_QUEUE_SERIAL ((dispatch_queue_attr_t)0)
#define DISPATCH_QUEUE_CONCURRENT ((dispatch_queue_attr_t)1)
#define DISPATCH_CURRENT_QUEUE_LABEL NULL
#define DISPATCH_APPLY_AUTO NULL

OBJCRT_EXPORT dispatch_queue_t dispatch_get_main_queue(void);
OBJCRT_EXPORT dispatch_queue_t dispatch_get_global_queue(intptr_t identifier, uintptr_t flags);
OBJCRT_EXPORT DISPATCH_RETURNS_RETAINED dispatch_queue_t
dispatch_queue_create(const char *label, dispatch_queue_attr_t attributes);
OBJCRT_EXPORT const char *dispatch_queue_get_label(dispatch_queue_t queue);

OBJCRT_EXPORT void dispatch_suspend(dispatch_queue_t queue);
OBJCRT_EXPORT void dispatch_resume(dispatch_queue_t queue);

OBJCRT_EXPORT void dispatch_queue_set_specific(dispatch_queue_t queue, const void *key,
                                               void *context, dispatch_function_t destructor);
OBJCRT_EXPORT void *dispatch_queue_get_specific(dispatch_queue_t queue, const void *key);
OBJCRT_EXPORT void *dispatch_get_specific(const void *key);

/* Serves the main queue for ever. The main thread's run loop serves it too. */
OBJCRT_EXPORT void dispatch_main(void) __attribute__((noreturn));

/* As on Apple, where <pthread.h> declares it: whether this is the process's main thread. */
OBJCRT_EXPORT int pthread_main_np(void);

/* Submitting work. */

OBJCRT_EXPORT void dispatch_async(dispatch_queue_t queue, dispatch_block_t block);
OBJCRT_EXPORT void dispatch_sync(dispatch_queue_t queue, DISPATCH_NOESCAPE dispatch_block_t block);
OBJCRT_EXPORT void dispatch_barrier_async(dispatch_queue_t queue, dispatch_block_t block);
OBJCRT_EXPORT void dispatch_barrier_sync(dispatch_queue_t queue,
                                         DISPATCH_NOESCAPE dispatch_block_t block);
OBJCRT_EXPORT void dispatch_after(dispatch_time_t when, dispatch_queue_t queue,
                                  dispatch_block_t block);
OBJCRT_EXPORT void dispatch_apply(size_t iterations, dispatch_queue_t queue,
                                  DISPATCH_NOESCAPE dispatch_apply_block_t block);

OBJCRT_EXPORT void dispatch_async_f(dispatch_queue_t queue, void *context,
                                    dispatch_function_t function);
OBJCRT_EXPORT void dispatch_sync_f(dispatch_queue_t queue, void *context,
                                   dispatch_function_t function);
OBJCRT_EXPORT void dispatch_barrier_async_f(dispatch_queue_t queue, void *context,
                                            dispatch_function_t function);
OBJCRT_EXPORT void dispatch_barrier_sync_f(dispatch_queue_t queue, void *context,
                                           dispatch_function_t function);
OBJCRT_EXPORT void dispatch_after_f(dispatch_time_t when, dispatch_queue_t queue, void *context,
                                    dispatch_function_t function);
OBJCRT_EXPORT void dispatch_apply_f(size_t iterations, dispatch_queue_t queue, void *context,
                                    void (*function)(void *context, size_t index));

/* Once. The predicate starts at zero. If the work throws, the next caller tries again. */

typedef intptr_t dispatch_once_t;

OBJCRT_EXPORT void dispatch_once(dispatch_once_t *predicate,
                                 DISPATCH_NOESCAPE dispatch_block_t block);
OBJCRT_EXPORT void dispatch_once_f(dispatch_once_t *predicate, void *context,
                                   dispatch_function_t function);

/* Groups. A wait returns zero, or non-zero if it timed out. */

OBJCRT_EXPORT DISPATCH_RETURNS_RETAINED dispatch_group_t dispatch_group_create(void);
OBJCRT_EXPORT void dispatch_group_enter(dispatch_group_t group);
OBJCRT_EXPORT void dispatch_group_leave(dispatch_group_t group);
OBJCRT_EXPORT intptr_t dispatch_group_wait(dispatch_group_t group, dispatch_time_t timeout);
OBJCRT_EXPORT void dispatch_group_async(dispatch_group_t group, dispatch_queue_t queue,
                                        dispatch_block_t block);
OBJCRT_EXPORT void dispatch_group_notify(dispatch_group_t group, dispatch_queue_t queue,
                                         dispatch_block_t block);
OBJCRT_EXPORT void dispatch_group_async_f(dispatch_group_t group, dispatch_queue_t queue,
                                          void *context, dispatch_function_t function);
OBJCRT_EXPORT void dispatch_group_notify_f(dispatch_group_t group, dispatch_queue_t queue,
                                           void *context, dispatch_function_t function);

/* Semaphores. A signal returns non-zero if a thread was waiting. */

OBJCRT_EXPORT DISPATCH_RETURNS_RETAINED dispatch_semaphore_t
dispatch_semaphore_create(intptr_t value);
OBJCRT_EXPORT intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore,
                                               dispatch_time_t timeout);
OBJCRT_EXPORT intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore);

#endif
